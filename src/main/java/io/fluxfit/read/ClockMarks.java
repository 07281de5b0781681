package io.fluxfit.read;

import java.util.Arrays;

/** The values of a batch that were read from a clock which repeats itself, for {@link RowOrder}. */
public final class ClockMarks {
  /** As a place: the row's time, and not one of its columns. */
  static final int TIME = -1;

  /** Pairs of a row and a place. */
  static final class Cells {
    int[] pairs = {};
    int length;

    void add(int row, int place) {
      if (length == pairs.length) pairs = Arrays.copyOf(pairs, 2 * length + 16);
      pairs[length++] = row;
      pairs[length++] = place;
    }
  }

  /** Timestamps with no offset, in a zone that changes its own. */
  final Cells local = new Cells();

  /** Times of day with no date. */
  final Cells dateless = new Cells();

  /** If the rows' times are counts, the seconds in which 32 bits of them wrap; else 0. */
  double counterPeriod;

  /** The first row with such a time. Earlier ones may be settled already. */
  int firstCounted;
}
