package io.fluxfit.read.labelled;

import io.fluxfit.read.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Cuts a line such as {@code 12:01:10.123 -> x=1.0, y: 3.2 V} into its pairs. For one thread. */
final class LabelledLine {
  /** The label of the time that stands before the first pair. */
  static final String TIME = "time";

  private static final int LONGEST_LABEL = 64;

  /** A label, and where its value is. */
  record Pair(String label, int from, int to) {}

  final List<Pair> pairs = new ArrayList<>();

  /** Whether the first pair is the time before the labels. */
  boolean stamped;

  /** Whether other fields stand before the labels, as in a table with a column of notes. */
  boolean followsFields;

  /** Labels of several words, which only the formula can tell from a unit and a label. */
  private final List<String> phrases = new ArrayList<>();

  private byte[] bytes = {};

  LabelledLine(List<String> wanted) {
    for (String name : wanted) {
      for (byte c : name.getBytes(StandardCharsets.UTF_8)) {
        if (isWordByte(c)) continue;
        phrases.add(Utf8.asWord(name.getBytes(StandardCharsets.UTF_8)));
        break;
      }
    }
  }

  void cut(byte[] line, int from, int to) {
    bytes = line;
    pairs.clear();
    stamped = false;
    followsFields = false;
    String label = null;
    int valueAt = from;
    for (int at = from; at < to; at++) {
      if (line[at] != ':' && line[at] != '=') continue;
      int end = at;
      while (end > valueAt && line[end - 1] == ' ') end--;
      int start = phraseStart(valueAt, end);
      if (start < 0) {
        end = beforeUnit(valueAt, end);
        start = wordStart(valueAt, end);
      }
      if (start == end) continue;
      if (label == null) readPrefix(from, start);
      else addPair(label, valueAt, start);
      label = Utf8.of(line, start, end);
      valueAt = at + 1;
    }
    if (label != null) addPair(label, valueAt, to);
  }

  private int phraseStart(int least, int end) {
    for (String phrase : phrases) {
      int start = end - phrase.length();
      if (start >= least && Utf8.startsWith(bytes, start, end, phrase)) return start;
    }
    return -1;
  }

  /** In {@code Temp (C): 21} the label is Temp. */
  private int beforeUnit(int least, int end) {
    if (end == least || (bytes[end - 1] != ')' && bytes[end - 1] != ']')) return end;
    int open = end - 1;
    while (open > least && bytes[open] != '(' && bytes[open] != '[') open--;
    while (open > least && bytes[open - 1] == ' ') open--;
    return open;
  }

  private int wordStart(int least, int end) {
    int start = end;
    while (start > least && isWordByte(bytes[start - 1])) start--;
    boolean afterNumber = start < end && !isInitial(bytes[start]);
    while (start < end && !isInitial(bytes[start])) start++;
    if (afterNumber && start < end && bytes[start] == 'm' && isInColour(start)) start++;
    // The T of 2026-03-14T21:15 is no label.
    boolean clock =
        afterNumber && end - start == 3 && bytes[start] == 'T' && Utf8.isDigit(bytes[start + 1]);
    return clock || end - start > LONGEST_LABEL ? end : start;
  }

  /** Firmware colours its lines with a terminal's codes, as in ESC[0;32m. */
  private boolean isInColour(int at) {
    int open = at - 1;
    while (open > Math.max(1, at - LONGEST_LABEL)
        && (Utf8.isDigit(bytes[open]) || bytes[open] == ';')) open--;
    return open > 0 && bytes[open] == '[' && bytes[open - 1] == '\033';
  }

  private static boolean isInitial(byte c) {
    return Utf8.isLetter(c) || c == '_' || c < 0;
  }

  private static boolean isWordByte(byte c) {
    return isInitial(c) || Utf8.isDigit(c) || c == '.';
  }

  private void readPrefix(int from, int to) {
    while (from < to && (bytes[from] == '[' || Utf8.isBlank(bytes[from]))) from++;
    int end = from;
    boolean colon = false;
    for (int at = from; at < to && Utf8.isDigit(bytes[from]); at++) {
      byte c = bytes[at];
      if (Utf8.isDigit(c) || c == 'Z') end = at + 1;
      else if (":.-/+T ".indexOf(c) < 0 || at > end) break;
      colon |= c == ':';
    }
    stamped = colon && end > from;
    if (stamped) pairs.add(new Pair(TIME, from, end));
    for (int at = stamped ? end + 1 : from; at < to; at++)
      followsFields |=
          at > from
              && Utf8.isDigit(bytes[at - 1])
              && ",;\t|".indexOf(bytes[at]) >= 0
              && !isInColour(at);
  }

  private void addPair(String label, int from, int to) {
    from = Utf8.skipBlank(bytes, from, to);
    int end = from;
    while (end < to
        && (isInNumber(bytes[end]) || !(isDelimiter(end, to) || startsRemark(from, end, to))))
      end++;
    while (end > from && isTrailing(bytes[end - 1])) end--;
    boolean quoted = end - from > 1 && bytes[from] == '"' && bytes[end - 1] == '"';
    if (stamped && label.equalsIgnoreCase(TIME)) {
      pairs.remove(0);
      stamped = false;
    }
    pairs.add(new Pair(label, quoted ? from + 1 : from, quoted ? end - 1 : end));
  }

  /** A digit, or one of the signs just before them in ASCII. */
  private static boolean isInNumber(byte c) {
    return c >= '-' && c <= '9';
  }

  /** As of an arrow, or the end of a sentence. */
  private static boolean isTrailing(byte c) {
    return Utf8.isBlank(c) || c == '>' || c == '-' || c == '.';
  }

  /** After a reading with its unit, or after a wide gap, comes something else. */
  private boolean startsRemark(int from, int at, int to) {
    if (bytes[at] != ' ' || at + 1 == to || (!Utf8.isDigit(bytes[from]) && bytes[from] != '-'))
      return false;
    return bytes[at + 1] == ' ' || (!Utf8.isDigit(bytes[at - 1]) && Utf8.isDigit(bytes[at + 1]));
  }

  /** A comma before a digit is a decimal one. */
  private boolean isDelimiter(int at, int to) {
    return switch (bytes[at]) {
      case ',' -> at + 1 == to || !Utf8.isDigit(bytes[at + 1]);
      case ';', '\t', '|', '&', '(', ')', '[', ']', '}', '\033' -> true;
      default -> false;
    };
  }

  /** Whether the pair's value starts as a number does. */
  boolean isReading(Pair pair) {
    int at = pair.from();
    while (at < pair.to() && "+-.".indexOf(bytes[at]) >= 0) at++;
    return at < pair.to() && Utf8.isDigit(bytes[at]);
  }
}
