package io.fluxfit.read.text;

import java.util.Arrays;

/**
 * Reads a timestamp that differs from an earlier one only in its time of day, as most in a log do,
 * by comparing the rest. For one column and one thread.
 */
public final class SameDayParser {
  private static final int LONGEST_DATE = 3 * Long.BYTES;
  private static final int MOST_DECIMALS = 9;

  /** The text 00:00:00, and what lifts a byte's top bit if it is further from that than a digit. */
  private static final long MIDNIGHT = 0x30303a30303a3030L;

  private static final long BEYOND_DIGITS = 0x76767f76767f7676L;
  private static final long TOP_BITS = 0x8080808080808080L;

  /** What the known timestamp has before its clock, as three words that overlap; and after it. */
  private long dateHead;

  private long dateMiddle;
  private long dateTail;
  private int dateLength = Long.BYTES;
  private byte[] suffix = {};
  private boolean halfDay;

  /** The moment from which its clock counts. */
  private double origin = Double.NaN;

  // Of the latest text.
  private int suffixAt;
  private double fraction;

  /** Seconds since 1970, or NaN if the text is not of the known day and offset. */
  public double read(byte[] bytes, int from, int to) {
    int clockAt = from + dateLength;
    if (to - clockAt < Long.BYTES
        || Swar.at(bytes, from) != dateHead
        || Swar.at(bytes, clockAt - Long.BYTES) != dateTail) return Double.NaN;
    if (dateLength > 2 * Long.BYTES && Swar.at(bytes, from + Long.BYTES) != dateMiddle)
      return Double.NaN;
    int clock = clock(bytes, clockAt, to);
    if (clock < 0 || to - suffixAt != suffix.length) return Double.NaN;
    for (int i = 0; i < suffix.length; i++) if (bytes[suffixAt + i] != suffix[i]) return Double.NaN;
    return origin + clock + fraction;
  }

  /** Takes the day from the timestamp that {@code full} has just read as these seconds. */
  public void learn(byte[] bytes, int from, int to, TimestampParser full, double seconds) {
    int clockAt = full.clockAt();
    int length = clockAt - from;
    if (full.isLocal() || length < Long.BYTES || length > LONGEST_DATE || to - clockAt < Long.BYTES)
      return;
    halfDay = full.isHalfDay();
    int clock = clock(bytes, clockAt, to);
    // Decimals that it does not read are no part of a day.
    if (clock < 0 || (suffixAt < to && (bytes[suffixAt] == ',' || Utf8.isDigit(bytes[suffixAt])))) {
      origin = Double.NaN;
      return;
    }
    dateLength = length;
    dateHead = Swar.at(bytes, from);
    dateMiddle = Swar.at(bytes, from + Long.BYTES);
    dateTail = Swar.at(bytes, clockAt - Long.BYTES);
    if (!Arrays.equals(suffix, 0, suffix.length, bytes, suffixAt, to))
      suffix = Arrays.copyOfRange(bytes, suffixAt, to);
    origin = Math.rint(seconds - clock - fraction);
  }

  /** The whole seconds since midnight, or since noon; or -1. */
  private int clock(byte[] bytes, int from, int to) {
    long digits = Swar.at(bytes, from) ^ MIDNIGHT;
    if (((digits + BEYOND_DIGITS | digits) & TOP_BITS) != 0) return -1;
    long pairs = 10 * digits + (digits >>> Byte.SIZE);
    int hour = (int) pairs & 0xFF;
    int minute = (int) (pairs >>> (3 * Byte.SIZE)) & 0xFF;
    int second = (int) (pairs >>> (6 * Byte.SIZE)) & 0xFF;
    suffixAt = from + Long.BYTES;
    fraction = 0;
    if (suffixAt < to && bytes[suffixAt] == '.') readFraction(bytes, to);
    if (hour > (halfDay ? 12 : 23) || minute > 59 || second > 59) return -1;
    return ((halfDay ? hour % 12 : hour) * 60 + minute) * 60 + second;
  }

  private void readFraction(byte[] bytes, int to) {
    int first = ++suffixAt;
    int value = 0;
    while (suffixAt < Math.min(to, first + MOST_DECIMALS) && Utf8.isDigit(bytes[suffixAt]))
      value = 10 * value + (bytes[suffixAt++] - '0');
    if (value > 0) fraction = NumberParser.scale(value, suffixAt - first);
  }
}
