package io.fluxfit.read.cell;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.QuantityParser;
import io.fluxfit.read.text.SameDayParser;
import io.fluxfit.read.text.TimestampParser;
import io.fluxfit.read.text.Unit;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a cell as a number or a time. A missing value is NaN. For one thread. */
public final class CellParser {
  /** Stands for a cell that is neither missing nor readable. No cell reads as infinite. */
  public static final double UNREADABLE = Double.POSITIVE_INFINITY;

  /** The kinds of clock that show the same time more than once. */
  public enum Clock {
    NONE,
    LOCAL,
    DATELESS,
    COUNTER
  }

  private static final String[] TRUTHS = {"true", "on"};
  private static final String[] FALSEHOODS = {"false", "off"};

  private final ColumnConventions conventions;
  private final MissingMarkers missing;
  private final NumberParser numbers = new NumberParser();
  private final QuantityParser quantities = new QuantityParser(numbers);
  private final TimestampParser timestamps;

  /** By slot, for those that have had anything but numbers. */
  private @Nullable SameDayParser[] days = {};

  /** A marker for no reading, or a pattern, may give a timestamp another meaning. */
  private final boolean hasPlainTimes;

  private final double[] parts = new double[6];
  private byte[] joined = new byte[64];
  private Clock clock = Clock.NONE;
  private boolean date;

  public CellParser(ReadOptions options, ColumnConventions conventions) {
    this.conventions = conventions;
    missing = new MissingMarkers(options.missing());
    hasPlainTimes =
        options.missing().stream().noneMatch(marker -> marker.contains(":"))
            && !conventions.timeFormat.hasPattern();
    timestamps = new TimestampParser(conventions.timeFormat, options.zone());
  }

  /** The kind of clock that the latest value was read from. */
  public Clock clock() {
    return clock;
  }

  /** Whether the latest {@link #number} was written as a date. */
  public boolean wasDate() {
    return date;
  }

  /** The seconds in which a time that is a count of 32 bits wraps. */
  public double counterPeriod() {
    return 0x1p32 / Math.max(1, conventions.timeFormat.unitsPerSecond);
  }

  /** A number, a timestamp as seconds since 1970, a duration in seconds, or a truth as 1 or 0. */
  public double number(RowCells cells, int slot) {
    clock = Clock.NONE;
    date = false;
    double number = cells.number(slot);
    if (Double.isNaN(number)) number = fromText(cells, slot);
    return missing.matches(number) ? Double.NaN : number;
  }

  private double fromText(RowCells cells, int slot) {
    byte[] bytes = cells.bytes(slot);
    int from = cells.start(slot);
    int to = cells.end(slot);
    double value = day(slot).read(bytes, from, to);
    date = !Double.isNaN(value);
    if (!date) value = NumberParser.plain(bytes, from, to, conventions.likelyMark(slot));
    if (!Double.isNaN(value) || missing.matches(cells, slot)) return value;
    value = timestamp(bytes, from, to, slot);
    if (Double.isNaN(value)) value = numbers.written(bytes, from, to, conventions.mark(slot));
    if (Double.isNaN(value)) value = quantity(bytes, from, to, slot);
    return Double.isNaN(value) ? truth(bytes, from, to) : value;
  }

  private double quantity(byte[] bytes, int from, int to, int slot) {
    double value = quantities.read(bytes, from, to, conventions.likelyMark(slot));
    if (Double.isNaN(value) || missing.matches(value)) return value;
    Unit unit = quantities.unit();
    Unit column = conventions.unit(slot);
    if (column == null && (!unit.known() || unit.mayScale())) return Double.NaN;
    value = unit.convert(value, column == null ? unit.unprefixed() : column);
    return Double.isInfinite(value) ? Double.NaN : value;
  }

  /**
   * Whether an {@link #UNREADABLE} cell is a reading on another scale than its column. To skip such
   * cells would leave a fit of only the small readings, or only the large.
   */
  public boolean isOnAnotherScale(RowCells cells, int slot) {
    Unit column = conventions.unit(slot);
    if (column == null || !isQuantity(cells, slot)) return false;
    Unit unit = quantities.unit();
    if (!conventions.recorded && !(quantities.isSetOff() && unit.known())) return false;
    return unit.mayScale() || !column.isNone();
  }

  private boolean isQuantity(RowCells cells, int slot) {
    byte mark = conventions.likelyMark(slot);
    return !Double.isNaN(
        quantities.read(cells.bytes(slot), cells.start(slot), cells.end(slot), mark));
  }

  private double timestamp(byte[] bytes, int from, int to, int slot) {
    double seconds = timestamps.read(bytes, from, to, conventions.order(slot));
    if (hasPlainTimes && Double.isFinite(seconds))
      day(slot).learn(bytes, from, to, timestamps, seconds);
    if (!Double.isNaN(seconds)) return dated(seconds);
    seconds = timestamps.duration(bytes, from, to);
    if (!Double.isNaN(seconds)) clock = Clock.DATELESS;
    return seconds;
  }

  /** The fast way to a timestamp that differs from this slot's latest only in its time of day. */
  public SameDayParser day(int slot) {
    if (slot >= days.length) days = Arrays.copyOf(days, slot + 1);
    SameDayParser day = days[slot];
    if (day == null) days[slot] = day = new SameDayParser();
    return day;
  }

  private double dated(double seconds) {
    if (timestamps.isLocal()) clock = Clock.LOCAL;
    date = Double.isFinite(seconds);
    return orUnreadable(seconds);
  }

  /** 1 or 0 for a word such as true or off; else {@link #UNREADABLE}. */
  public static double truth(byte[] bytes, int from, int to) {
    if (Utf8.isOneOf(bytes, from, to, TRUTHS)) return 1;
    return Utf8.isOneOf(bytes, from, to, FALSEHOODS) ? 0 : UNREADABLE;
  }

  /** Seconds since 1970, from one cell, a date and a time of day, or the parts from year on. */
  public double time(RowCells cells, int[] slots) {
    clock = Clock.NONE;
    if (slots.length == 1) return time(cells, slots[0]);
    if (slots.length == 2) return time(cells, slots[0], slots[1]);
    for (int i = 0; i < parts.length; i++) {
      parts[i] = i < slots.length ? number(cells, slots[i]) : 0;
      if (!Double.isFinite(parts[i])) return parts[i];
    }
    return dated(timestamps.ofParts(parts));
  }

  /** Seconds since 1970, from a timestamp or a count since then; or those of a duration. */
  public double time(RowCells cells, int slot) {
    double seconds = day(slot).read(cells.bytes(slot), cells.start(slot), cells.end(slot));
    return Double.isNaN(seconds) ? anyTime(cells, slot) : seconds;
  }

  private double anyTime(RowCells cells, int slot) {
    byte[] bytes = cells.bytes(slot);
    int from = cells.start(slot);
    int to = cells.end(slot);
    double count = cells.number(slot);
    if (Double.isNaN(count))
      count = NumberParser.plain(bytes, from, to, conventions.likelyMark(slot));
    if (Double.isNaN(count) && missing.matches(cells, slot)) return Double.NaN;
    if (missing.matches(count)) return Double.NaN;
    // As milliseconds, 20260304091500 would lie in the 27th century.
    boolean compact =
        count >= 1.9e13 && count < 2.2e13 && conventions.timeFormat.unitsPerSecond == 0;
    if (Double.isNaN(count) || compact || conventions.timeFormat.hasPattern()) {
      double seconds = timestamp(bytes, from, to, slot);
      if (!Double.isNaN(seconds)) return seconds;
      if (conventions.timeFormat.hasPattern()) return UNREADABLE;
    }
    if (Double.isNaN(count)) count = numbers.written(bytes, from, to, conventions.mark(slot));
    if (Double.isNaN(count) && isQuantity(cells, slot)) {
      double value = quantities.read(bytes, from, to, conventions.likelyMark(slot));
      return orUnreadable(quantities.unit().convert(value, Unit.of("s")));
    }
    if (!conventions.timeFormat.serialDays) clock = Clock.COUNTER;
    // Adding zero makes -0.0 the same moment as 0.0 for a sort.
    return dated(timestamps.ofNumber(count + 0.0));
  }

  private double time(RowCells cells, int date, int hours) {
    if (missing.matches(cells, date) || missing.matches(cells, hours)) return Double.NaN;
    int split = cells.end(date) - cells.start(date);
    int length = split + 1 + cells.end(hours) - cells.start(hours);
    if (length > joined.length) joined = new byte[length];
    System.arraycopy(cells.bytes(date), cells.start(date), joined, 0, split);
    joined[split] = ' ';
    System.arraycopy(cells.bytes(hours), cells.start(hours), joined, split + 1, length - split - 1);
    return dated(timestamps.read(joined, 0, length, conventions.order(date)));
  }

  private static double orUnreadable(double value) {
    return Double.isNaN(value) ? UNREADABLE : value;
  }

  /** The time that quoted text in a condition stands for, or NaN if it is no timestamp. */
  public double instant(String quoted) {
    byte[] bytes = quoted.getBytes(StandardCharsets.UTF_8);
    if (!Double.isNaN(NumberParser.plain(bytes, 0, bytes.length, (byte) '.'))) return Double.NaN;
    double seconds = timestamps.read(bytes, 0, bytes.length, conventions.timeFormat.order);
    if (timestamps.doubtful())
      throw new InputException(ColumnConventions.doubtfulDate(quoted, "`where`"));
    return seconds;
  }

  /** Why a cell is {@link #UNREADABLE} as the {@code kind} of value that it should be. */
  public String explain(RowCells cells, int slot, String column, String kind) {
    byte[] bytes = cells.bytes(slot);
    int from = cells.start(slot);
    int to = cells.end(slot);
    String text = cells.text(slot);
    String subject = Utf8.quote(text) + " in " + column;
    boolean dated = !Double.isNaN(timestamps.read(bytes, from, to, DateOrder.UNKNOWN));
    String zone = timestamps.ambiguousZone();
    if (zone != null) return ColumnConventions.doubtfulZone(zone, column);
    if (timestamps.doubtful() && conventions.order(slot) == DateOrder.UNKNOWN)
      return ColumnConventions.doubtfulDate(text, column);
    if (dated && timestamps.shownOrder() != DateOrder.UNKNOWN)
      return subject + " has day and month in another order than the rows before";
    if (text.matches("\\d\\d?\\.\\d\\d?\\.\\d\\d") && conventions.order(slot) == DateOrder.UNKNOWN)
      return subject + " can be a date or a time of day; for a date, add `time-format day-first`";
    if (text.matches("\\d+:[0-5]\\d"))
      return subject + " can count hours or minutes; add `time-format h:mm` or `time-format mm:ss`";
    if (timestamps.isClock(bytes, from, to))
      return subject + " is a time of day with no date; use `time DATE,TIME` and elapsed";
    numbers.written(bytes, from, to, (byte) 0);
    if (numbers.doubtfulMark() != 0) return ColumnConventions.doubtfulNumber(text, column);
    if (conventions.unit(slot) == null && isQuantity(cells, slot) && quantities.unit().mayScale())
      return subject
          + " has a unit whose prefix may change from one message to the next; send plain numbers";
    return subject + " is not " + kind;
  }
}
