package io.fluxfit.rows;

import io.fluxfit.fit.Batch;

/**
 * A row of a batch, with its place in the order of time.
 *
 * @param rank settles the order among rows of one time
 */
record SortedRow(double time, long rank, long line, Batch batch, int row)
    implements Comparable<SortedRow> {
  @Override
  public int compareTo(SortedRow other) {
    return compare(time, rank, other);
  }

  static int compare(double time, long rank, SortedRow other) {
    int order = Double.compare(time, other.time);
    return order != 0 ? order : Long.compare(rank, other.rank);
  }
}
