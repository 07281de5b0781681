package io.fluxfit.read.csv;

import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.List;

/** Cuts one row of a table into fields: separators, quotes and the spaces around values. */
final class CsvTokenizer {
  /** As a separator: any run of spaces or tabs. */
  static final byte SPACES = ' ';

  /** As a separator: a run of two or more, so that values can hold single spaces. */
  static final byte GAPS = 1;

  /** The separators of tables, in the order in which they are tried. */
  static final byte[] SEPARATORS = {'\t', ';', ',', '|', SPACES, GAPS};

  /** A quote that is still open after this many bytes of further lines is a stray one. */
  private static final int LONGEST_QUOTED_LINES = 1 << 16;

  private static final int UNFINISHED = -1;
  private static final int STRAY = -2;

  /** How many fields the row has, and how many up to the last that is not empty. */
  int count;

  int filled;

  /** Where the last field that is not empty starts. */
  int lastStart;

  /** The line ends inside quotes. */
  int innerLines;

  /** Whether a quote opens and never properly closes. */
  boolean strayQuote;

  private final RowCells cells;
  private final int[] slotOf;
  private byte separator;
  private boolean aligned;
  private byte[] bytes = new byte[0];
  private int limit;
  private boolean escapes;

  /** With an empty {@code slotOf}, each field goes into the slot of its own number. */
  CsvTokenizer(RowCells cells, int[] slotOf) {
    this.cells = cells;
    this.slotOf = slotOf;
  }

  /** One that keeps every field, for {@link #texts}. */
  static CsvTokenizer keepingAll() {
    return new CsvTokenizer(new RowCells(0), new int[0]);
  }

  /** Returns where the row's text ends, or {@code to} if it may not have ended. */
  int cut(byte[] source, int from, int to, boolean last, byte between) {
    bytes = source;
    cells.setBuffer(source);
    limit = to;
    separator = between;
    aligned = between == SPACES || between == GAPS;
    count = 0;
    filled = 0;
    innerLines = 0;
    strayQuote = false;
    cells.startRow();
    int at = afterStamp(source, from, to);
    while (true) {
      at = skipPadding(at);
      if (aligned && count > 0 && (at == to || Utf8.isLineEnd(source[at]))) return at;
      int end = at < to && source[at] == '"' ? quoted(at, last) : STRAY;
      if (end == UNFINISHED) return to;
      at = end == STRAY ? unquoted(at) : end;
      if (at == to || Utf8.isLineEnd(source[at])) return at;
      if (!aligned) at++;
    }
  }

  /** Passes the {@code 12:01:10.123 -> } that a serial monitor puts before a device's line. */
  static int afterStamp(byte[] source, int from, int to) {
    if (to - from < 3 || source[from + 2] != ':') return from;
    int at = from;
    while (at < to && (Utf8.isDigit(source[at]) || source[at] == ':' || source[at] == '.')) at++;
    return Utf8.startsWith(source, at, to, " -> ") ? at + 4 : from;
  }

  /** The same for a table so wide. If single spaces give too many fields, wider gaps separate. */
  int cutRow(byte[] source, int from, int to, boolean last, byte between, int width) {
    int end = cut(source, from, to, last, between);
    return between != SPACES || count <= width ? end : cut(source, from, to, last, GAPS);
  }

  private boolean isPadding(byte c) {
    return c == ' ' || c == 0 || (c == '\t' && separator != '\t');
  }

  private int skipPadding(int at) {
    while (at < limit && isPadding(bytes[at])) at++;
    return at;
  }

  private boolean endsField(int at) {
    byte c = bytes[at];
    if (c > ' ') return c == separator;
    if (Utf8.isLineEnd(c)) return true;
    if (!aligned) return c == separator;
    return c == '\t'
        || (c == ' ' && (separator == SPACES || at + 1 == limit || Utf8.isBlank(bytes[at + 1])));
  }

  private int unquoted(int from) {
    int end = from;
    while (end < limit && !endsField(end)) end++;
    keep(from, end, false);
    return end;
  }

  private int quoted(int open, boolean last) {
    int lines = 0;
    int giveUp = limit;
    escapes = false;
    for (int at = open + 1; at < giveUp; at++) {
      byte c = bytes[at];
      if (c == '"') {
        if (at + 1 < limit && bytes[at + 1] == '"') {
          escapes = true;
          at++;
          continue;
        }
        int end = aligned ? at + 1 : skipPadding(at + 1);
        if (end < limit && !endsField(end) && !(aligned && isPadding(bytes[end]))) {
          strayQuote |= lines > 0;
          return STRAY;
        }
        innerLines += lines;
        keep(open + 1, at, escapes);
        return end;
      }
      if (c == '\r' || (c == '\n' && bytes[at - 1] != '\r')) {
        if (lines++ == 0) giveUp = Math.min(limit, at + LONGEST_QUOTED_LINES);
      }
    }
    if (giveUp == limit && !last) return UNFINISHED;
    strayQuote = true;
    return STRAY;
  }

  private void keep(int from, int to, boolean doubledQuotes) {
    from = Utf8.skipBlank(bytes, from, to);
    while (to > from && Utf8.isBlank(bytes[to - 1])) to--;
    int field = count++;
    if (to > from) {
      filled = count;
      lastStart = from;
    }
    int slot = field < slotOf.length ? slotOf[field] : -1;
    if (slotOf.length == 0 && field <= InputLimits.MAX_COLUMNS) {
      slot = field;
      cells.ensureSlot(slot);
    }
    if (slot < 0) return;
    if (!doubledQuotes) {
      cells.set(slot, from, to);
      return;
    }
    cells.startCopy(slot, to - from);
    for (int at = from; at < to; at += bytes[at] == '"' ? 2 : 1) cells.append(slot, bytes[at]);
  }

  /** Every field of the row. */
  List<String> texts() {
    if (count > InputLimits.MAX_COLUMNS) throw InputLimits.tooManyColumns();
    List<String> texts = new ArrayList<>(count);
    for (int field = 0; field < count; field++)
      texts.add(cells.text(field).replace('\u00a0', ' ').strip());
    return texts;
  }
}
