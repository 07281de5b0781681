package io.fluxfit.read.csv;

import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.Swar;
import io.fluxfit.read.text.Utf8;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The fast way through the ordinary rows of a table, a block at a time: it reads each number while
 * it looks for the end of its field. It stops at anything unusual, which {@link CsvTokenizer} then
 * cuts.
 */
public final class CsvBlockScanner extends CellBlock {
  private static final int UNUSUAL = -1;

  private static final int SECONDS_MARK = "2026-01-01T00:00".length();

  /** No byte is equal to this. */
  private static final int NO_MARK = 1 << Byte.SIZE;

  /** For each cell, its decimal mark or else 0, and the byte that should end it. */
  private final byte[] marks;

  private final byte[] stops;
  private final byte separator;
  private final boolean numbered;
  private final boolean startsUnread;
  private final boolean endsUnread;
  private int numericFields;

  /** For each row, how many cells that should be numbers are not plain ones. */
  private final int[] irregular = new int[capacity];

  /** {@code markOf} has each slot's decimal mark, or 0 for a slot that holds no numbers. */
  CsvBlockScanner(int[] slotOf, CsvDialect table, byte[] markOf, IntPredicate isUnread) {
    super(slotOf.length, markOf.length, 1);
    separator = table.separator();
    startsUnread = isUnread.test(0);
    endsUnread = isUnread.test(width - 1);
    numbered = table.shape().isNumbered();

    marks = new byte[numbers.length];
    stops = new byte[numbers.length];

    for (int field = 0; field < width; field++) {
      int slot = slotOf[field];
      byte mark = slot < 0 ? 0 : markOf[slot];
      if (slot >= 0) fieldOf[slot] = field;
      if (mark != 0) numericFields++;
      for (int cell = field; cell < numbers.length; cell += width) {
        marks[cell] = mark;
        stops[cell] = field == width - 1 ? (byte) '\n' : separator;
      }
    }
  }

  /**
   * Fills the block, and returns where the next row starts.
   *
   * @param to just after a line feed, which stops every scan, and a word before the array's end
   */
  int read(byte[] text, int from, int to, int mostRows) {
    bytes = text;
    Arrays.fill(irregular, 0, Math.min(capacity, rows + 1), 0);
    rows = readCells(text, from, to, width * Math.min(mostRows, capacity)) / width;
    if (rows == 0) return from;
    int end = ends[rows * width - 1];
    while (text[end] != '\n') end++;
    return end + 1;
  }

  /** One flat loop over the cells of all rows, with few enough variables to stay in registers. */
  private int readCells(byte[] text, int at, int to, int most) {
    int cell = 0;
    for (; cell < most && at < to; cell++) {
      byte c = text[at];
      while (c == ' ') c = text[++at];
      starts[cell] = at;
      byte mark = marks[cell];
      if (mark != 0) {
        // A mark that is also the separator can only be the latter.
        int end = readDecimal(text, at, cell, mark == separator ? NO_MARK : mark);
        if (end > at) {
          ends[cell] = end;
          c = text[end++];
          if (c == '\r' && text[end] == '\n') c = text[end++];
          at = end;
          if (c == stops[cell]) continue;
        }
      }
      at = readText(text, cell, to);
      if (at < 0 || (mark != 0 && !readOtherNumber(cell, mark))) break;
    }
    return cell;
  }

  /** Takes a field that needs no trimming or unescaping, and returns where the next starts. */
  private int readText(byte[] text, int cell, int to) {
    int start = starts[cell];
    if ((cell == 0 || stops[cell - 1] == '\n') && !startsRow(text, start, to)) return UNUSUAL;
    if (endsUnread
        && stops[cell] == '\n'
        && SummaryLabels.mayStart(text, start, to, separator, false)) return UNUSUAL;
    boolean quoted = text[start] == '"';
    if (quoted) start++;
    byte stop = quoted ? (byte) '"' : separator;
    int end = start;
    int passed;
    do {
      passed = Swar.before(Swar.at(text, end), stop);
      end += passed;
    } while (passed == Long.BYTES);
    if (quoted ? text[end] != '"' : end == start && separator == ' ') return UNUSUAL;
    starts[cell] = start;
    int next = quoted ? end + 1 : end;
    while (quoted && start < end && text[start] == ' ') starts[cell] = ++start;
    while (end > start && text[end - 1] == ' ') end--;
    ends[cell] = end;
    if (text[next] == '\r' && text[next + 1] == '\n') next++;
    return text[next] == stops[cell] ? next + 1 : UNUSUAL;
  }

  /** Whether the line is neither a comment nor a summary, and has no byte-order mark. */
  private boolean startsRow(byte[] text, int from, int to) {
    byte first = text[from];
    if (first == '#' || first == (byte) 0xEF) return false;
    return !startsUnread
        || Utf8.isDigit(first)
        || !SummaryLabels.mayStart(text, from, to, separator, numbered);
  }

  /** Takes a number in quotes or with an exponent. A row with no number at all may be a header. */
  private boolean readOtherNumber(int cell, byte mark) {
    int start = starts[cell];
    // No number has a colon, and a timestamp has one before its seconds.
    boolean dated = ends[cell] - start > SECONDS_MARK && bytes[start + SECONDS_MARK] == ':';
    numbers[cell] = dated ? Double.NaN : NumberParser.plain(bytes, start, ends[cell], mark);
    return !Double.isNaN(numbers[cell]) || ++irregular[cell / width] < numericFields;
  }
}
