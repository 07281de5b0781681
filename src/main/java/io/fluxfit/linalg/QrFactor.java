package io.fluxfit.linalg;

import java.util.Arrays;

/**
 * The R of a QR factorisation, updated as rows arrive, in Gentleman's form without square roots: R
 * = sqrt(D) U, where U has ones on its diagonal. D is stored on the diagonal and U above it.
 *
 * <p>The last column is the target, so its D is the residual sum of squares. No library offers an
 * updating factorisation, which is why this one is written out.
 */
public final class QrFactor {
  public final double[][] r;

  public QrFactor(int size) {
    r = Vectors.matrix(size, size);
  }

  public QrFactor copy() {
    QrFactor copy = new QrFactor(r.length);
    copy.set(this);
    return copy;
  }

  public void set(QrFactor other) {
    for (int j = 0; j < r.length; j++) {
      double[] to = r[j];
      double[] from = other.r[j];
      for (int k = j; k < to.length; k++) to[k] = from[k];
    }
  }

  /**
   * Adds a row by Givens rotations; D stays non-negative. The row must be zero before column {@code
   * first}, and is overwritten.
   */
  public void add(double[] x, double weight, int first) {
    int last = r.length - 1;
    double w = weight;
    for (int j = first; j < last; j++) {
      double pivot = x[j];
      double gain = w * pivot * pivot;
      if (gain < Double.MIN_NORMAL) continue;
      double[] row = r[j];
      double inverse = 1 / (row[j] + gain);
      double keep = row[j] * inverse;
      double take = w * pivot * inverse;
      row[j] += gain;
      w *= keep;
      for (int k = j + 1; k <= last; k++) {
        double entry = x[k];
        x[k] = entry - pivot * row[k];
        row[k] = keep * row[k] + take * entry;
      }
      if (w == 0) return;
    }
    r[last][last] += w * x[last] * x[last];
  }

  /** Adds the rows that another triangle stands for, with their weights multiplied. */
  void add(QrFactor other, double weight, double[] scratch) {
    for (int j = 0; j < r.length; j++) {
      double[] row = other.r[j];
      if (row[j] == 0) continue;
      System.arraycopy(row, j, scratch, j, r.length - j);
      scratch[j] = 1;
      add(scratch, weight * row[j], j);
    }
  }

  /** Multiplies the weight of every row so far. */
  public void fade(double factor) {
    for (int j = 0; j < r.length; j++) {
      double faded = r[j][j] * factor;
      r[j][j] = faded < Double.MIN_NORMAL ? 0 : faded;
    }
  }

  /** Fixes unknown {@code j} at a value and takes its column out, leaving an empty row. */
  public void eliminate(int j, double value, double[] scratch) {
    int last = r.length - 1;
    for (int i = 0; i < j; i++) {
      r[i][last] -= r[i][j] * value;
      r[i][j] = 0;
    }
    double weight = r[j][j];
    System.arraycopy(r[j], j, scratch, j, r.length - j);
    scratch[last] -= value;
    Arrays.fill(r[j], 0);
    add(scratch, weight, j + 1);
  }

  /** Back-substitution for the unknowns before {@code column}, with that column as the target. */
  public void solve(int column, double[] out) {
    for (int j = column - 1; j >= 0; j--) {
      double[] row = r[j];
      double value = row[column];
      for (int k = j + 1; k < column; k++) value -= row[k] * out[k];
      out[j] = value;
    }
  }

  /** Solves U'z = x in place, over the unknowns. */
  public void solveTransposed(double[] x) {
    int unknowns = r.length - 1;
    for (int j = 0; j < unknowns; j++) {
      double[] row = r[j];
      double value = x[j];
      if (value == 0) continue;
      for (int k = j + 1; k < unknowns; k++) x[k] -= row[k] * value;
    }
  }

  /** Row {@code j} of U times the unknowns {@code x}. */
  public double times(int j, double[] x) {
    double[] row = r[j];
    double sum = x[j];
    for (int k = j + 1; k < r.length - 1; k++) sum += row[k] * x[k];
    return sum;
  }

  /**
   * The squared length of column {@code k}, apart from what its first {@code from} rows explain.
   */
  public double squares(int k, int from) {
    double sum = r[k][k];
    for (int j = from; j < k; j++) sum += r[j][j] * r[j][k] * r[j][k];
    return sum;
  }

  /** The upper triangle, row after row. */
  public double[] packed() {
    double[] packed = new double[packedLength()];
    pack(packed, 0);
    return packed;
  }

  void pack(double[] packed, int from) {
    for (int j = 0, at = from; j < r.length; at += r.length - j++)
      System.arraycopy(r[j], j, packed, at, r.length - j);
  }

  public int packedLength() {
    return r.length * (r.length + 1) / 2;
  }

  public void unpack(double[] packed) {
    unpack(packed, 0);
  }

  void unpack(double[] packed, int from) {
    for (int j = 0, at = from; j < r.length; at += r.length - j++)
      System.arraycopy(packed, at, r[j], j, r.length - j);
  }
}
