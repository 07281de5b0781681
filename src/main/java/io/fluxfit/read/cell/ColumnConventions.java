package io.fluxfit.read.cell;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.util.Arrays;

/** How each slot's numbers and dates are written, as far as the options or the data have shown. */
public final class ColumnConventions {
  /** The decimal mark; 0 where unknown, which reads 1.234 as usual and doubts 1,234. */
  private final byte[] marks;

  private final DateOrder[] orders;
  final TimeFormat timeFormat;

  /** What the options alone say. */
  public ColumnConventions(ReadOptions options, int slots) {
    timeFormat = new TimeFormat(options.timeFormat());
    marks = new byte[slots];
    orders = new DateOrder[slots];
    Arrays.fill(marks, markOf(options));
    Arrays.fill(orders, timeFormat.order);
  }

  /** Takes what the data shows. An order of day and month in the options stands. */
  public void settle(int slot, byte mark, DateOrder order) {
    marks[slot] = mark;
    if (timeFormat.order == DateOrder.UNKNOWN) orders[slot] = order;
  }

  byte mark(int slot) {
    return marks[slot];
  }

  DateOrder order(int slot) {
    return orders[slot];
  }

  public static byte markOf(ReadOptions options) {
    if (options.decimal() == ReadOptions.Decimal.AUTO) return 0;
    return (byte) (options.decimal() == ReadOptions.Decimal.COMMA ? ',' : '.');
  }

  public byte likelyMark(int slot) {
    return marks[slot] == 0 ? (byte) '.' : marks[slot];
  }

  public static String doubtfulDate(String text, String column) {
    return Utf8.quote(text)
        + " in "
        + column
        + " can have the day or the month first; add `time-format day-first` or"
        + " `time-format month-first`";
  }

  public static String doubtfulNumber(String text, String column) {
    return Utf8.quote(text)
        + " in "
        + column
        + " can have a decimal mark or a thousands mark; add `decimal comma` or `decimal point`";
  }

  public static String doubtfulZone(String name, String column) {
    return "the zone %s in %s is the name of several; say which, as in `zone America/Chicago`"
        .formatted(name, column);
  }
}
