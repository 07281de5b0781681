package io.fluxfit.read.text;

import java.util.Arrays;

/**
 * Reads an ISO 8601 timestamp that differs from an earlier one only in its time of day, as most in
 * a log do, at a fraction of the cost. For one thread.
 */
public final class SameDayParser {
  private static final int CLOCK_AT = 11;
  private static final int CLOCK_END = 19;
  private static final int MOST_DECIMALS = 9;

  /** The text 00:00:00, and what lifts a byte's top bit if it is further from that than a digit. */
  private static final long MIDNIGHT = 0x30303a30303a3030L;

  private static final long BEYOND_DIGITS = 0x76767f76767f7676L;
  private static final long TOP_BITS = 0x8080808080808080L;

  /** The known timestamp's first eleven bytes, as two words that overlap; and its offset. */
  private long dateHead;

  private long dateTail;
  private byte[] offset = {};
  private double midnight = Double.NaN;

  // Of the latest text.
  private int offsetAt;
  private double fraction;

  /** Seconds since 1970, or NaN if the text is not of the known day and offset. */
  public double read(byte[] bytes, int from, int to) {
    if (to - from < CLOCK_END || Swar.at(bytes, from) != dateHead || tail(bytes, from) != dateTail)
      return Double.NaN;
    int clock = clock(bytes, from, to);
    if (clock < 0 || to - offsetAt != offset.length) return Double.NaN;
    for (int i = 0; i < offset.length; i++) if (bytes[offsetAt + i] != offset[i]) return Double.NaN;
    return midnight + clock + fraction;
  }

  /** Takes the day from a timestamp that was read in full, and whose offset is fixed. */
  public void learn(byte[] bytes, int from, int to, double seconds) {
    if (to - from < CLOCK_END || bytes[from + 4] != '-' || bytes[from + 7] != '-') return;
    int clock = clock(bytes, from, to);
    if (clock < 0 || (offsetAt < to && "Z+-".indexOf(bytes[offsetAt]) < 0)) return;
    dateHead = Swar.at(bytes, from);
    dateTail = tail(bytes, from);
    offset = Arrays.copyOfRange(bytes, offsetAt, to);
    midnight = Math.rint(seconds - clock - fraction);
  }

  private static long tail(byte[] bytes, int from) {
    return Swar.at(bytes, from + CLOCK_AT - Long.BYTES);
  }

  /** The whole seconds since midnight, or -1. */
  private int clock(byte[] bytes, int from, int to) {
    long digits = Swar.at(bytes, from + CLOCK_AT) ^ MIDNIGHT;
    if (((digits + BEYOND_DIGITS | digits) & TOP_BITS) != 0) return -1;
    long pairs = 10 * digits + (digits >>> Byte.SIZE);
    int hour = (int) pairs & 0xFF;
    int minute = (int) (pairs >>> (3 * Byte.SIZE)) & 0xFF;
    int second = (int) (pairs >>> (6 * Byte.SIZE)) & 0xFF;
    offsetAt = from + CLOCK_END;
    fraction = 0;
    if (offsetAt < to && bytes[offsetAt] == '.') readFraction(bytes, to);
    return hour > 23 || minute > 59 || second > 59 ? -1 : (hour * 60 + minute) * 60 + second;
  }

  private void readFraction(byte[] bytes, int to) {
    int first = ++offsetAt;
    int value = 0;
    while (offsetAt < Math.min(to, first + MOST_DECIMALS) && Utf8.isDigit(bytes[offsetAt]))
      value = 10 * value + (bytes[offsetAt++] - '0');
    if (value > 0) fraction = NumberParser.scale(value, offsetAt - first);
  }
}
