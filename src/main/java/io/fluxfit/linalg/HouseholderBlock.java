package io.fluxfit.linalg;

import java.util.Arrays;

/** A few rows of many columns, which stay in the cache while they are reflected into a triangle. */
final class HouseholderBlock {
  static final int ROWS = 64;
  static final int PANEL = 4;

  private final double[][] wide;
  private final double[][] products;

  /** The columns of the four pivots at hand. */
  private final double[][] panel = new double[PANEL][ROWS];

  /** The rows in use, rounded up to whole fours. */
  private int count;

  HouseholderBlock(int width) {
    wide = new double[ROWS][width];
    products = new double[PANEL][width];
  }

  int width() {
    return wide[0].length;
  }

  /** Takes these rows, which are at most {@link #ROWS}. */
  void load(double[][] columns, int from, int to) {
    count = (to - from + PANEL - 1) / PANEL * PANEL;
    for (int i = 0; i < to - from; i++) {
      double[] row = wide[i];
      for (int k = 0; k < row.length; k++) row[k] = columns[k][from + i];
    }
    for (int i = to - from; i < count; i++) Arrays.fill(wide[i], 0);
  }

  /**
   * Folds in these pivots, four together, so that the rest of the block is rewritten once for all
   * four.
   */
  void fold(QrFactor triangle, int from, int to) {
    int size = triangle.r.length;
    for (int first = from; first < to; first += PANEL) {
      int rest = Math.min(size, first + PANEL);
      foldPanel(triangle, first, rest);
      if (rest < size) {
        gatherProducts(rest, size);
        reflectRest(triangle, first, rest, size);
        subtractProducts(rest, size);
      }
      for (int j = first; j < rest; j++) triangle.r[j][j] += products[j - first][j];
    }
  }

  private void foldPanel(QrFactor triangle, int first, int rest) {
    for (int i = 0; i < count; i++) copyToPanel(i, first, rest);
    for (int j = first; j < rest; j++) {
      double[] sums = products[j - first];
      double[] pivot = panel[j - first];
      // Up to j, these are the products with the panel's earlier pivots.
      for (int k = first; k < rest; k++) sums[k] = Vectors.dot(pivot, panel[k - first], count);
      HouseholderUpdate.reflect(triangle.r[j], j, sums[j], sums, j + 1, rest);
      for (int k = j + 1; k < rest; k++)
        Vectors.subtract(panel[k - first], sums[k], pivot, 0, count);
    }
  }

  private void copyToPanel(int row, int first, int rest) {
    for (int k = first; k < rest; k++) panel[k - first][row] = wide[row][k];
  }

  private void gatherProducts(int rest, int size) {
    for (double[] sums : products) Arrays.fill(sums, rest, size, 0);
    for (int i = 0; i < count; i += PANEL) {
      for (int j = 0; j < PANEL; j++) {
        double[] v = panel[j];
        addFour(products[j], wide, i, v[i], v[i + 1], v[i + 2], v[i + 3], rest, size);
      }
    }
  }

  private void reflectRest(QrFactor triangle, int first, int rest, int size) {
    for (int j = first; j < rest; j++) {
      double[] sums = products[j - first];
      for (int earlier = first; earlier < j; earlier++)
        Vectors.subtract(sums, sums[earlier], products[earlier - first], rest, size);
      HouseholderUpdate.reflect(triangle.r[j], j, sums[j], sums, rest, size);
    }
  }

  private void subtractProducts(int rest, int size) {
    double[][] v = panel;
    for (int i = 0; i < count; i++)
      addFour(wide[i], products, 0, -v[0][i], -v[1][i], -v[2][i], -v[3][i], rest, size);
  }

  /** Adds multiples of four consecutive sources to the target. */
  private static void addFour(
      double[] target,
      double[][] sources,
      int first,
      double wa,
      double wb,
      double wc,
      double wd,
      int from,
      int to) {
    double[] a = sources[first];
    double[] b = sources[first + 1];
    double[] c = sources[first + 2];
    double[] d = sources[first + 3];
    for (int k = from; k < to; k++) target[k] += (wa * a[k] + wb * b[k]) + (wc * c[k] + wd * d[k]);
  }
}
