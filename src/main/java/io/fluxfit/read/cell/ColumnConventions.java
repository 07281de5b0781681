package io.fluxfit.read.cell;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.text.Unit;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How each slot's numbers and dates are written, as far as the options or the data have shown. */
public final class ColumnConventions {
  /** The decimal mark; 0 where unknown, which reads 1.234 as usual and doubts 1,234. */
  private final byte[] marks;

  private final DateOrder[] orders;

  /** Null where a post or a message is all there is to go by, and the next may have another. */
  private final @Nullable Unit[] units;

  /** Whether the source is a finished file, which can be mended and read again. */
  boolean recorded;

  final TimeFormat timeFormat;

  /** What the options alone say. */
  public ColumnConventions(ReadOptions options, int slots) {
    timeFormat = new TimeFormat(options.timeFormat());
    marks = new byte[slots];
    orders = new DateOrder[slots];
    units = new Unit[slots];
    Arrays.fill(marks, markOf(options));
    Arrays.fill(orders, timeFormat.order);
  }

  /** Takes what the data shows. An order of day and month in the options stands. */
  public void settle(int slot, byte mark, DateOrder order) {
    marks[slot] = mark;
    if (timeFormat.order == DateOrder.UNKNOWN) orders[slot] = order;
  }

  /** Takes the unit that a file's or a pipe's column is read in. */
  public void settleUnit(int slot, Unit unit, boolean isRecorded) {
    units[slot] = unit;
    recorded = isRecorded;
  }

  @Nullable Unit unit(int slot) {
    return units[slot];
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

  public static String mixedUnits(String text, String column) {
    return Utf8.quote(text)
        + " in "
        + column
        + " has a unit or a suffix that does not go with the column's other cells; write them all"
        + " in one unit, as 1250 for 1.25 K";
  }
}
