package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.RowSplitter;

/**
 * Finds a row that sums up a table too long to be looked at whole: it dwarfs the rows above it and
 * the next, and is the sum of those above in every column. It must see a source's batches in their
 * order.
 */
public final class RunningTotals {
  /** In some column, a total's square is over so many times the sum of the squares above it. */
  private static final double DWARFS = 100;

  /** A total may also hold so many rows that are no readings, such as their mean. */
  private static final int EXTRA_ROWS = 3;

  /** And it may hold the skipped rows, up to this share of the others. */
  private static final double MOST_SKIPPED = 0.05;

  private final int[] places;
  private double[] sums;
  private double[] squares;
  private long rows;
  private long skipped;

  /** A log that is {@code followed} has no foot, and so no total. */
  public RunningTotals(Dialect dialect, ColumnRoles roles, boolean followed) {
    // A row without the key or the time that it needs is skipped anyway.
    boolean labelled =
        roles.key >= 0
            || roles.options.partial()
            || (roles.time.length > 0 && !roles.timeIsOptional);
    // One number alone may be the sum by chance.
    boolean applies =
        !followed && !labelled && !dialect.header().isEmpty() && roles.places.length > 1;
    places = applies ? roles.places : new int[0];
    sums = new double[places.length];
    squares = new double[places.length];
  }

  boolean applies() {
    return places.length > 0;
  }

  /** Marks the batch's totals as malformed. */
  public void mark(Batch batch) {
    if (!applies() || addAll(batch)) return;
    for (int row = 0; row < batch.size(); row++) {
      if (batch.skipped(row) != null) {
        skipped++;
        continue;
      }
      if (isTotal(batch, row)) {
        batch.skip(row, Skip.MALFORMED);
        batch.explain(row, RowSplitter.SUMMARY_ROW);
      }
      add(batch, row);
    }
  }

  private boolean isTotal(Batch batch, int row) {
    if (!dwarfs(batch, row) || !sumsUp(batch, row)) return false;
    // After n rows at one level, a level n times as high is their sum too, but it stays.
    int next = row + 1;
    while (next < batch.size() && batch.skipped(next) != null) next++;
    return next == batch.size() || !dwarfs(batch, next);
  }

  /**
   * Adds the rows at once if they are all whole and none can be a total, and returns whether so.
   */
  private boolean addAll(Batch batch) {
    int size = batch.size();
    for (int row = 0; row < size && !batch.isPlain(); row++)
      if (batch.skipped(row) != null) return false;
    double[] newSums = sums.clone();
    double[] newSquares = squares.clone();
    for (int c = 0; c < places.length; c++) {
      double[] column = batch.column(places[c]);
      double square = Vectors.dot(column, column, size);
      if (!(square <= DWARFS * squares[c])) return false;
      newSquares[c] += square;
      newSums[c] += Vectors.sum(column, size);
    }
    sums = newSums;
    squares = newSquares;
    rows += size;
    return true;
  }

  private void add(Batch batch, int row) {
    for (int c = 0; c < places.length; c++) {
      double value = batch.get(places[c], row);
      if (Double.isNaN(value)) continue;
      sums[c] += value;
      squares[c] += value * value;
    }
    rows++;
  }

  private boolean dwarfs(Batch batch, int row) {
    for (int c = 0; c < places.length; c++) {
      double value = batch.get(places[c], row);
      if (squares[c] > 0 && value * value > DWARFS * squares[c]) return true;
    }
    return false;
  }

  private boolean sumsUp(Batch batch, int row) {
    double extra = EXTRA_ROWS + Math.min((double) skipped, MOST_SKIPPED * (double) rows);
    int witnesses = 0;
    for (int c = 0; c < places.length; c++) {
      double usual = Math.sqrt(squares[c] / (double) rows);
      if (!(Math.abs(batch.get(places[c], row) - sums[c]) <= extra * usual)) return false;
      if (usual > 0) witnesses++;
    }
    return witnesses > 1;
  }
}
