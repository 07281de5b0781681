package io.fluxfit.read.csv;

import java.util.List;

/**
 * One line of a table, cut into fields, for judging its shape.
 *
 * @param next where the line after it starts
 * @param number how many lines stand before it
 * @param kinds for each field {@link #EMPTY}, {@link #VALUE}, {@link #WORD} or {@link #LABEL}
 * @param filled how many fields it has up to the last that is not empty
 * @param quoted whether it starts with a quote
 * @param spaced whether a space follows its first separator, as it does in prose
 * @param stamped whether a serial monitor has put its time before it
 */
record TableLine(
    int start,
    int next,
    int number,
    int nextNumber,
    List<String> fields,
    String kinds,
    int filled,
    boolean afterBlank,
    boolean quoted,
    boolean spaced,
    boolean stamped) {
  /** Nothing, or a marker for no reading. */
  static final char EMPTY = '.';

  /** A number, a quantity, a timestamp or a duration. */
  static final char VALUE = '9';

  /** Text with no digit in it. */
  static final char WORD = 'a';

  /** Text with a digit, such as S12. */
  static final char LABEL = 'A';

  int count() {
    return fields.size();
  }

  char kind(int field) {
    return field < kinds.length() ? kinds.charAt(field) : EMPTY;
  }

  boolean isText(int field) {
    return kind(field) == WORD || kind(field) == LABEL;
  }

  boolean hasValue() {
    return kinds.indexOf(VALUE) >= 0;
  }

  /** The first field that is not empty, which is where a row says what it is. */
  int labelField() {
    int field = 0;
    while (field < filled - 1 && fields.get(field).isEmpty()) field++;
    return field;
  }

  String label() {
    return fields.get(labelField());
  }

  char labelKind() {
    return kind(labelField());
  }

  /** Whether it has the fields of a header, leaving aside empty ones at the end of both. */
  boolean fits(List<String> header) {
    int named = CsvDialect.named(header);
    return count() == header.size() || (count() >= named && filled <= named);
  }
}
