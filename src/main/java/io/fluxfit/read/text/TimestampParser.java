package io.fluxfit.read.text;

import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import io.fluxfit.time.ZoneNames;
import io.fluxfit.time.ZoneOffsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Recognises timestamps in their usual spellings, without allocating. For one thread. */
public final class TimestampParser {
  private static final String[] MONTHS = {
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"
  };
  private static final String[] WEEKDAYS = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
  private static final int DAY = 86_400;
  private static final int LONGEST_ZONE_NAME = 5;
  private static final int NO_OFFSET = Integer.MIN_VALUE;

  private DateOrder shownOrder = DateOrder.UNKNOWN;
  private boolean doubtful;
  private boolean hasClock;
  private boolean local;
  private int clockAt;
  private boolean halfDay;
  private @Nullable String ambiguousZone;
  private @Nullable ZoneNames zoneNames;
  private final TimeFormat format;
  private final ZoneId zone;
  private byte[] bytes = new byte[0];
  private int at;
  private int end;
  private int digits;
  private double fraction;
  private int cachedDate = -1;
  private long cachedDay;
  private final ZoneOffsets offsets;

  public TimestampParser(TimeFormat format, ZoneId zone) {
    this.format = format;
    this.zone = zone;
    offsets = new ZoneOffsets(zone);
  }

  /** The order that the latest text shows by itself. */
  public DateOrder shownOrder() {
    return shownOrder;
  }

  /** Whether the latest text is a timestamp but for the question of day and month. */
  public boolean doubtful() {
    return doubtful;
  }

  /** Whether the latest text has a time of day. */
  public boolean hasClock() {
    return hasClock;
  }

  /** Whether the latest time was put into a zone that changes its offset about then. */
  public boolean isLocal() {
    return local;
  }

  /** Where the latest timestamp's time of day starts, or -1. */
  int clockAt() {
    return clockAt;
  }

  /** Whether that has AM or PM. */
  boolean isHalfDay() {
    return halfDay;
  }

  /** The zone's abbreviation, if the latest text is a timestamp but for what that stands for. */
  public @Nullable String ambiguousZone() {
    return ambiguousZone;
  }

  /** Seconds since 1970, or NaN. In the hour that a zone repeats, it is the first pass. */
  public double read(byte[] text, int from, int to, DateOrder order) {
    start(text, from, to);
    if (format.hasPattern()) {
      Temporal time = format.byPattern(Utf8.of(text, from, to));
      hasClock = true;
      if (time instanceof ZonedDateTime zoned) return zoned.toEpochSecond() + zoned.getNano() / 1e9;
      if (time instanceof LocalDateTime plain)
        return inZone(plain.toEpochSecond(ZoneOffset.UTC))
            + plain.get(ChronoField.NANO_OF_SECOND) / 1e9;
    }
    int clock = usualIso();
    hasClock = true;
    if (clock < 0) clock = dateAndClock(order);
    int offset = clock < 0 ? NO_OFFSET : offset();
    if (clock < 0 || at != end) {
      doubtful = false;
      ambiguousZone = null;
      shownOrder = DateOrder.UNKNOWN;
      return Double.NaN;
    }
    if (doubtful || ambiguousZone != null) return Double.NaN;
    long shown = cachedDay * DAY + clock;
    return (offset == NO_OFFSET ? inZone(shown) : (double) (shown - offset)) + fraction;
  }

  /** Seconds since 1970, or NaN, from the year, month, day, hour, minute and second. */
  public double ofParts(double[] parts) {
    for (int i = 0; i < 5; i++) {
      if (parts[i] != Math.rint(parts[i]) || parts[i] < 0 || parts[i] > 9999) return Double.NaN;
    }
    int year = parts[0] < 100 ? inCentury((int) parts[0]) : (int) parts[0];
    double clock = (parts[3] * 60 + parts[4]) * 60 + parts[5];
    if (parts[4] > 59 || parts[5] < 0 || parts[5] >= 61 || clock > DAY) return Double.NaN;
    if (parts[1] > 12 || parts[2] > 31 || !setDate(year, (int) parts[1], (int) parts[2]))
      return Double.NaN;
    return inZone(cachedDay * DAY + (long) clock) + clock % 1;
  }

  /**
   * The seconds in a duration or a time of day, or NaN: 26:04:22, 9:15 PM, 04:22.5, 1 day, 2:04:22.
   * Two whole numbers, as in 12:30, need the format to say what they count.
   */
  public double duration(byte[] text, int from, int to) {
    start(text, from, to);
    int sign = take('-') ? -1 : 1;
    long days = 0;
    int first = number(9);
    if (first >= 0 && sign > 0 && (take(" days") || take(" day"))) {
      days = first;
      skipPunctuation();
      first = number(2);
    }
    int second = first >= 0 && take(':') ? number(2) : -1;
    if (second < 0 || second > 59 || digits != 2) return Double.NaN;
    long seconds = 60L * first + second;
    boolean whole = take(':');
    if (whole) seconds = 60 * seconds + (second = number(2));
    if (second > 59 || digits != 2) return Double.NaN;
    boolean decimals = take('.') || take(',') || (whole && take(':'));
    if (decimals) readFraction();
    if (at < end) {
      start(text, from, to);
      boolean suffixed = (text[to - 1] | 0x20) == 'm' || text[to - 1] == '.';
      int clock = suffixed ? clock() : -1;
      return clock < 0 || at < end ? Double.NaN : clock + fraction;
    }
    int unit = whole || decimals ? 1 : format.shortClockUnit;
    return unit == 0 ? Double.NaN : sign * (days * DAY + seconds * unit + fraction);
  }

  /** Takes the likes of 2026-03-04T09:15:00.5 by their places, and returns the clock or -1. */
  private int usualIso() {
    int from = at;
    if (end - from < 19 || bytes[from + 4] != '-' || bytes[from + 7] != '-') return -1;
    if (bytes[from + 10] != 'T' && bytes[from + 10] != ' ') return -1;
    if (bytes[from + 13] != ':' || bytes[from + 16] != ':') return -1;
    int hour = pair(from + 11);
    int minute = pair(from + 14);
    int second = pair(from + 17);
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return -1;
    if (!setDate(100 * pair(from) + pair(from + 2), pair(from + 5), pair(from + 8))) return -1;
    clockAt = from + 11;
    at = from + 19;
    if (take('.')) readFraction();
    if (at == end || peek() == 'Z' || peek() == '+' || peek() == '-')
      return (hour * 60 + minute) * 60 + second;
    start(bytes, from, end);
    return -1;
  }

  /** Two digits, or a number that is negative even as part of a year. */
  private int pair(int from) {
    boolean digitPair = Utf8.isDigit(bytes[from]) && Utf8.isDigit(bytes[from + 1]);
    return digitPair ? 10 * (bytes[from] - '0') + (bytes[from + 1] - '0') : -10_000;
  }

  private int dateAndClock(DateOrder order) {
    if (!date(order)) return -1;
    hasClock = at < end;
    if (!hasClock) return 0;
    take(',');
    if (!take('T') && !take('t') && !take('_') && !take(':')) skipSpaces();
    return clock();
  }

  /** Whether the text is a time of day with no date. */
  public boolean isClock(byte[] text, int from, int to) {
    start(text, from, to);
    int marks = 0;
    for (int i = from; i < to; i++) marks += text[i] == ':' ? 2 : text[i] == '.' ? 1 : 0;
    if (marks < 2 || clock() < 0) return false;
    offset();
    ambiguousZone = null;
    return at == end;
  }

  /** The seconds since 1970 that a number in a time column stands for. */
  public double ofNumber(double number) {
    local = false;
    if (format.serialDays) {
      double shown = Math.rint((number - 25_569) * DAY * 1e3) / 1e3;
      return Math.abs(shown) < 1e11 ? shown - offsetAt((long) shown) : Double.NaN;
    }
    if (format.unitsPerSecond > 0) return number / format.unitsPerSecond;
    return bySize(number);
  }

  /** Seconds, from a count of seconds, milliseconds, microseconds or nanoseconds since 1970. */
  public static double bySize(double number) {
    double size = Math.abs(number);
    return number / (size < 1e11 ? 1 : size < 1e14 ? 1e3 : size < 1e17 ? 1e6 : 1e9);
  }

  private void start(byte[] text, int from, int to) {
    bytes = text;
    at = from;
    end = to;
    fraction = 0;
    clockAt = -1;
    halfDay = false;
    local = false;
    ambiguousZone = null;
    doubtful = false;
    shownOrder = DateOrder.UNKNOWN;
  }

  private boolean date(DateOrder order) {
    if (Utf8.isLetter(peek())) {
      if (word(WEEKDAYS) > 0) skipPunctuation();
      if (Utf8.isLetter(peek())) {
        int month = word(MONTHS);
        skipPunctuation();
        int day = number(2);
        int afterDay = at;
        skipPunctuation();
        int year = year();
        if (peek() != ':' || digits > 2) return setDate(year, month, day);
        at = afterDay;
        return setDate(lastYear(), month, day);
      }
    }
    int first = number(8);
    int firstDigits = digits;
    if (firstDigits == 8) return setDate(first / 10_000, first / 100 % 100, first % 100);
    int mark = peek();
    if (first < 0 || (mark != '-' && mark != '/' && mark != '.' && mark != ' ')) return false;
    at++;
    boolean named = Utf8.isLetter(peek());
    int second = named ? word(MONTHS) : number(2);
    if (firstDigits == 4 && mark == '-' && digits == 2 && at == end)
      return setDate(first, second, 1);
    if (!take(mark) || (mark == ' ' && !named)) return false;
    if (firstDigits == 4) return setDate(first, second, number(2));
    if (firstDigits > 2) return false;
    int year = year();
    if (named) return setDate(year, second, first);
    // 18.05.30 is a time of day at least as often as it is a date.
    if (mark == '.' && digits == 2 && at == end && order == DateOrder.UNKNOWN) return false;
    if (first > 12) shownOrder = DateOrder.DAY_FIRST;
    else if (second > 12) shownOrder = DateOrder.MONTH_FIRST;
    if (order == DateOrder.UNKNOWN) order = shownOrder;
    doubtful = order == DateOrder.UNKNOWN && mark != '.' && first != second;
    return order == DateOrder.MONTH_FIRST
        ? setDate(year, first, second)
        : setDate(year, second, first);
  }

  private int year() {
    int year = number(4);
    if (digits == 2) return inCentury(year);
    return digits == 4 ? year : -1;
  }

  /** Takes the year off the end, where date(1) and ctime put it. */
  private int lastYear() {
    if (end - at < 5 || bytes[end - 5] != ' ') return -1;
    end -= 5;
    return 100 * pair(end + 1) + pair(end + 3);
  }

  private static int inCentury(int year) {
    return year + (year < 69 ? 2000 : 1900);
  }

  private boolean setDate(int year, int month, int day) {
    if (year < 1 || month < 1 || month > 12 || day < 1) return false;
    int date = (year * 100 + month) * 100 + day;
    if (date == cachedDate) return true;
    if (day > Month.of(month).length(Year.isLeap(year))) return false;
    cachedDate = date;
    cachedDay = LocalDate.of(year, month, day).toEpochDay();
    return true;
  }

  /** Seconds since midnight, or -1. */
  private int clock() {
    clockAt = at;
    int hour = number(2);
    int minute = 0;
    int second = 0;
    int mark = peek();
    boolean compact = Utf8.isDigit(mark);
    if (compact || take(':') || take('.')) {
      minute = number(2);
      if (digits != 2) return -1;
      if (compact ? Utf8.isDigit(peek()) : take(mark)) {
        second = number(2);
        if (digits != 2) return -1;
        if (take('.') || take(',')) readFraction();
      }
    }
    if (hour < 0) return -1;
    int before = at;
    skipSpaces();
    boolean afternoon = take("pm") || take("p.m.");
    if (afternoon || take("am") || take("a.m.")) {
      if (hour > 12) return -1;
      halfDay = true;
      hour = hour % 12 + (afternoon ? 12 : 0);
    } else {
      at = before;
    }
    int seconds = (hour * 60 + minute) * 60 + second;
    return minute > 59 || second > 60 || seconds > DAY ? -1 : seconds;
  }

  private void readFraction() {
    int value = number(9);
    if (value > 0) fraction = NumberParser.scale(value, digits);
    while (Utf8.isDigit(peek())) at++;
  }

  private int offset() {
    if (at == end) return NO_OFFSET;
    skipSpaces();
    int offset = take("z") || take("utc") || take("gmt") ? 0 : NO_OFFSET;
    if (offset == NO_OFFSET && Utf8.isLetter(peek())) return namedOffset();
    int sign = peek();
    int before = at;
    if (take('+') || take('-')) {
      int hours = number(2);
      take(':');
      int minutes = Math.max(0, number(2));
      if (hours < 0 || hours > 18 || minutes > 59) {
        at = before;
        return NO_OFFSET;
      }
      offset = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    }
    // A zone's name after the offset, as Java and Go write it, says nothing new.
    if (offset != NO_OFFSET && (peek() == '[' || peek() == ' ')) at = end;
    return offset;
  }

  private int namedOffset() {
    if (end - at > LONGEST_ZONE_NAME) return NO_OFFSET;
    if (zoneNames == null) zoneNames = new ZoneNames(zone);
    String name = Utf8.of(bytes, at, end);
    Integer offset = zoneNames.offset(name);
    if (offset == null && ZoneNames.isAmbiguous(name)) ambiguousZone = name;
    if (offset != null || ambiguousZone != null) at = end;
    return offset == null ? NO_OFFSET : offset;
  }

  private double inZone(long shown) {
    return (double) (shown - offsetAt(shown));
  }

  private int offsetAt(long shown) {
    int offset = offsets.at(shown);
    local = offsets.isChanging();
    return offset;
  }

  private int peek() {
    return at < end ? bytes[at] : 0;
  }

  private boolean take(int c) {
    boolean found = at < end && bytes[at] == c;
    if (found) at++;
    return found;
  }

  private boolean take(String word) {
    boolean found = Utf8.startsWith(bytes, at, end, word);
    if (found) at += word.length();
    return found;
  }

  /** Passes spaces, and the narrow one (U+202F) that newer software puts before AM and PM. */
  private void skipSpaces() {
    while (peek() == ' ') at++;
    if (peek() == (byte) 0xE2 && at + 2 < end && bytes[at + 2] == (byte) 0xAF) at += 3;
  }

  private void skipPunctuation() {
    while (peek() == ' ' || peek() == ',' || peek() == '.' || peek() == '-') at++;
  }

  /** Up to so many digits, or -1 if there are none. */
  private int number(int most) {
    int value = 0;
    int from = at;
    int stop = Math.min(end, from + most);
    int next = from;
    while (next < stop && Utf8.isDigit(bytes[next])) value = 10 * value + (bytes[next++] - '0');
    at = next;
    digits = next - from;
    return next == from ? -1 : value;
  }

  /** The place, from 1, of the word that the letters here start with; or 0. */
  private int word(String[] words) {
    for (int i = 0; i < words.length; i++) {
      if (take(words[i])) {
        while (Utf8.isLetter(peek())) at++;
        return i + 1;
      }
    }
    return 0;
  }
}
