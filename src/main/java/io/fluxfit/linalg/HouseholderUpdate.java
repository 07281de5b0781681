package io.fluxfit.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;

/**
 * Folds a block of rows into a {@link QrFactor} by Householder reflections, which take half the
 * arithmetic of rotating them in one by one and run as long, simple loops.
 */
final class HouseholderUpdate {
  /** From this width on, sweeping along rows beats sweeping along columns. */
  private static final int WIDE = 64;

  /** From this width on, a second core is worth waking. */
  private static final int VERY_WIDE = 256;

  /** Given the common pool itself, a future on two cores would start a thread for each task. */
  private static final Executor POOL = task -> ForkJoinPool.commonPool().execute(task);

  private final List<HouseholderBlock> blocks = new ArrayList<>(0);
  private double[] sums = new double[0];

  /** Overwrites {@code columns}. */
  void fold(QrFactor triangle, double[][] columns, int rows) {
    int size = triangle.r.length;
    if (size < WIDE) foldColumns(triangle, columns, rows);
    else foldRows(triangle, columns, rows);
  }

  /**
   * Half the work lies in the first three tenths of the pivots. Another thread takes each block on
   * from there, in order, so the arithmetic is the same as on one.
   */
  private void foldRows(QrFactor triangle, double[][] columns, int rows) {
    int size = triangle.r.length;
    if (!blocks.isEmpty() && blocks.get(0).width() != size) blocks.clear();
    int split =
        size < VERY_WIDE ? size : size * 27 / 100 / HouseholderBlock.PANEL * HouseholderBlock.PANEL;
    CompletableFuture<Void> rest = CompletableFuture.completedFuture(null);
    int parts = (rows + HouseholderBlock.ROWS - 1) / HouseholderBlock.ROWS;
    for (int part = 0; part < parts; part++) {
      int place = split == size ? 0 : part;
      if (place == blocks.size()) blocks.add(new HouseholderBlock(size));
      HouseholderBlock block = blocks.get(place);
      block.load(columns, (int) ((long) part * rows / parts), (int) ((part + 1L) * rows / parts));
      block.fold(triangle, 0, split);
      if (split < size) rest = rest.thenRunAsync(() -> block.fold(triangle, split, size), POOL);
    }
    rest.join();
  }

  private void foldColumns(QrFactor triangle, double[][] columns, int rows) {
    int size = triangle.r.length;
    if (sums.length < size) sums = new double[size];
    for (int j = 0; j < size; j++) {
      double[] pivot = columns[j];
      double[] row = triangle.r[j];
      sums[j] = Vectors.squares(pivot, rows);
      for (int k = j + 1; k < size; k++) sums[k] = Vectors.dot(pivot, columns[k], rows);
      reflect(row, j, sums[j], sums, j + 1, size);
      row[j] += sums[j];
      for (int k = j + 1; k < size; k++) Vectors.subtract(columns[k], sums[k], pivot, 0, rows);
    }
  }

  /**
   * Updates part of row {@code j} of the triangle from the products of the block's column j with
   * its later columns, and replaces each product by the multiple of column j that the later column
   * loses.
   */
  static void reflect(double[] row, int j, double squares, double[] sums, int from, int to) {
    if (squares < Double.MIN_NORMAL) {
      Arrays.fill(sums, from, to, 0);
      return;
    }
    double inverse = 1 / (row[j] + squares);
    double kept = row[j] * inverse;
    double oldShare = Math.sqrt(kept) / (Math.sqrt(kept) + 1);
    double newShare = 1 - oldShare;
    for (int k = from; k < to; k++) {
      double old = row[k];
      double updated = kept * old + inverse * sums[k];
      sums[k] = oldShare * old + newShare * updated;
      row[k] = updated;
    }
  }
}
