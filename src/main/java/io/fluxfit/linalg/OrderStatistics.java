package io.fluxfit.linalg;

import java.util.Arrays;

/** Medians and ranks. */
public final class OrderStatistics {
  private OrderStatistics() {}

  /** Sorts its argument. */
  public static double median(double[] values) {
    Arrays.sort(values);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  /** The places of the first {@code count} values, from the lowest value to the highest. */
  public static int[] ascending(double[] values, int count) {
    // One sort of longs, each with a value's leading bits and then its place.
    int placeBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
    long placeMask = (1L << placeBits) - 1;
    long[] ranked = new long[count];
    for (int i = 0; i < count; i++) ranked[i] = (sortable(values[i]) & ~placeMask) | i;
    Arrays.sort(ranked);

    for (int from = 0, to = 1; to <= count; to++) {
      if (to < count && (ranked[to] ^ ranked[from]) >>> placeBits == 0) continue;
      if (to - from > 1) sortByLastBits(values, ranked, from, to, placeBits);
      from = to;
    }
    int[] places = new int[count];
    for (int i = 0; i < count; i++) places[i] = (int) (ranked[i] & placeMask);
    return places;
  }

  private static void sortByLastBits(double[] values, long[] ranked, int from, int to, int bits) {
    long mask = (1L << bits) - 1;
    for (int i = from; i < to; i++) {
      int place = (int) (ranked[i] & mask);
      ranked[i] = (sortable(values[place]) & mask) << bits | place;
    }
    Arrays.sort(ranked, from, to);
  }

  /** A long that orders as {@link Double#compare} does. */
  private static long sortable(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }
}
