package io.fluxfit.ingest;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** The numbers that instruments write where they have no reading, such as -9999. */
public final class NoReadingCodes {
  private static final double[] CODES = codes();

  /** No code is smaller than this. */
  private static final double LEAST = 99.9;

  /** From here up are the overflow marks: 9.9e37 of SCPI, netCDF's fill, the largest float. */
  private static final double OVERFLOW = 9.9e36;

  private static final double LARGEST_OVERFLOW = 3.41e38;

  /** A positive code must be so many times the readings' range away. */
  private static final int POSITIVE_RANGES = 10;

  private NoReadingCodes() {}

  private static double[] codes() {
    DoubleStream.Builder codes = DoubleStream.builder().add(-99.9).add(-99.99).add(-99.999);
    for (String whole = "999"; whole.length() < 10; whole += "9") {
      for (String fraction : new String[] {"", ".9", ".99", ".999", ".9999"}) {
        double code = Double.parseDouble(whole + fraction);
        codes.add(-code);
        // Too many displays and counters end at 999.
        if (code != 999) codes.add(code);
      }
    }
    // The ends of loggers' two-byte numbers, and of whole numbers of 16 and 32 bits.
    for (double code : new double[] {-6999, -7999, -32767, -32768, Integer.MIN_VALUE})
      codes.add(code);
    double[] sorted = codes.build().toArray();
    Arrays.sort(sorted);
    return sorted;
  }

  /** Whether this is a code, and the column's readings so far are nowhere near it. */
  public static boolean standsOut(double value, double lowest, double highest) {
    if (!isFar(value, lowest, highest)) return false;
    double size = Math.abs(value);
    double distance = Math.max(lowest - value, value - highest);
    if (size >= OVERFLOW) return size < LARGEST_OVERFLOW && distance > 0.999 * size;
    double range = highest - lowest;
    boolean far =
        value > 0 ? distance > POSITIVE_RANGES * range : lowest >= 0 || distance > range / 2;
    return far && Arrays.binarySearch(CODES, value) >= 0;
  }

  /** The quick part of that test, which nearly every reading fails. */
  static boolean isFar(double value, double lowest, double highest) {
    double half = Math.abs(value) / 2;
    return half >= LEAST / 2 && (lowest - value > half || value - highest > half);
  }

  /** A value as a file would have it, for a message. */
  public static String text(double value) {
    boolean plain = value == 0 || (Math.abs(value) >= 1e-6 && Math.abs(value) < 1e15);
    return plain
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }
}
