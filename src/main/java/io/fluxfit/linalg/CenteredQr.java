package io.fluxfit.linalg;

import io.fluxfit.state.schema.CenteredQrRecord;
import io.fluxfit.state.schema.Doubles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Weighted rows as their mean and the QR factor of their deviations from it, merged as in Chan's
 * update of a variance.
 *
 * <p>The mean is held as an origin plus a remainder, and the origin follows it. So inputs the size
 * of epoch seconds keep their digits, and a wild first row leaves nothing behind once it has faded.
 */
public final class CenteredQr {
  /** Fewer rows than this are rotated in one by one. */
  private static final int BLOCK = 8;

  /** Buffers for one thread. */
  public static final class Scratch {
    final double[] row;
    private final double[] means;
    private final double[][] columns;
    private double[] roots = new double[0];
    private final HouseholderUpdate reflections = new HouseholderUpdate();

    public Scratch(int width) {
      row = new double[width];
      means = new double[2 * width];
      columns = new double[width][0];
    }

    private void ensure(int rows) {
      if (roots.length >= rows) return;
      roots = new double[rows];
      for (int k = 0; k < columns.length; k++) columns[k] = new double[rows];
    }
  }

  public final QrFactor deviations;

  /** For each column, its origin and then its remainder. */
  private final double[] means;

  double weight;

  public CenteredQr(int width) {
    this(width, true);
  }

  /** Without deviations it holds the mean alone, at a cost linear in the width. */
  public CenteredQr(int width, boolean withDeviations) {
    deviations = new QrFactor(withDeviations ? width : 0);
    means = new double[2 * width];
  }

  public boolean hasDeviations() {
    return deviations.r.length > 0;
  }

  /** Forgets every row. */
  public void clear() {
    for (double[] row : deviations.r) Arrays.fill(row, 0);
    Arrays.fill(means, 0);
    weight = 0;
  }

  public double weight() {
    return weight;
  }

  public int width() {
    return means.length / 2;
  }

  public double mean(int column) {
    return means[2 * column] + means[2 * column + 1];
  }

  public void set(CenteredQr other) {
    deviations.set(other.deviations);
    System.arraycopy(other.means, 0, means, 0, means.length);
    weight = other.weight;
  }

  public void fade(double factor) {
    deviations.fade(factor);
    weight = weight * factor < Double.MIN_NORMAL ? 0 : weight * factor;
  }

  /** Adds the first {@code rows} rows of the columns, which it leaves as they are. */
  public void add(double[][] columns, double @Nullable [] weights, int rows, Scratch scratch) {
    if (rows >= BLOCK) {
      addBlock(columns, weights, rows, scratch);
      return;
    }
    int width = width();
    for (int i = 0; i < rows; i++) {
      for (int k = 0; k < width; k++) {
        scratch.means[2 * k] = columns[k][i];
        scratch.means[2 * k + 1] = 0;
      }
      addPoint(scratch.means, weights == null ? 1 : weights[i], scratch.row);
    }
  }

  public void add(CenteredQr other, double factor, Scratch scratch) {
    deviations.add(other.deviations, factor, scratch.row);
    addPoint(other.means, other.weight * factor, scratch.row);
  }

  private void addBlock(
      double[][] columns, double @Nullable [] weights, int rows, Scratch scratch) {
    scratch.ensure(rows);
    double[] roots = scratch.roots;
    double total = rows;
    int heaviest = 0;
    if (weights != null) {
      total = 0;
      for (int i = 0; i < rows; i++) {
        total += weights[i];
        if (weights[i] > weights[heaviest]) heaviest = i;
      }
      if (total < Double.MIN_NORMAL) return;
      for (int i = 0; i < rows; i++) roots[i] = Math.sqrt(weights[i]);
    }
    for (int k = 0; k < width(); k++) {
      double[] column = columns[k];
      double[] centred = scratch.columns[k];
      double origin = column[heaviest];
      for (int i = 0; i < rows; i++) centred[i] = column[i] - origin;
      double remainder =
          (weights == null ? Vectors.sum(centred, rows) : Vectors.dot(centred, weights, rows))
              / total;
      for (int i = 0; i < rows; i++) centred[i] -= remainder;
      if (weights != null) for (int i = 0; i < rows; i++) centred[i] *= roots[i];
      scratch.means[2 * k] = origin;
      scratch.means[2 * k + 1] = remainder;
    }
    scratch.reflections.fold(deviations, scratch.columns, rows);
    addPoint(scratch.means, total, scratch.row);
  }

  /** Adds a weight that sits at one point, given as origins and remainders. */
  private void addPoint(double[] point, double added, double[] gap) {
    if (added < Double.MIN_NORMAL) return;
    double inverse = 1 / (weight + added);
    // Moving from the heavier side keeps the digits of the new mean.
    double[] base = added > weight ? point : means;
    double share = (added > weight ? -weight : added) * inverse;
    for (int k = 0; k < means.length; k += 2) {
      double distance = (point[k] - means[k]) + (point[k + 1] - means[k + 1]);
      double remainder = base[k + 1] + share * distance;
      double origin = base[k] + remainder;
      means[k + 1] = remainder - (origin - base[k]);
      means[k] = origin;
      gap[k >> 1] = distance;
    }
    if (hasDeviations()) deviations.add(gap, weight * inverse * added, 0);
    weight += added;
  }

  /**
   * Subtracts from the target {@code constant} and the other columns times {@code coefficients}.
   */
  public void subtractFromTarget(double constant, double[] coefficients) {
    int last = width() - 1;
    double level = constant;
    for (int j = 0; j < last; j++) {
      level += mean(j) * coefficients[j];
      if (hasDeviations()) deviations.r[j][last] -= deviations.times(j, coefficients);
    }
    means[2 * last + 1] -= level;
  }

  /** Changes the part of the target's squares that no column explains, by at most half. */
  public void addToResidual(double squares) {
    double[] last = deviations.r[width() - 1];
    last[width() - 1] += Math.max(squares, -last[width() - 1] / 2);
  }

  /** The weighted sum of the squares of the target. */
  public double targetSquares() {
    int last = width() - 1;
    return deviations.squares(last, 0) + weight * mean(last) * mean(last);
  }

  public int packedLength() {
    return 1 + width() + deviations.packedLength();
  }

  /** Writes itself into an array, with each mean rounded to one number. */
  public void pack(double[] packed, int from) {
    packed[from] = weight;
    for (int k = 0; k < width(); k++) packed[from + 1 + k] = mean(k);
    deviations.pack(packed, from + 1 + width());
  }

  public void unpack(double[] packed, int from) {
    weight = packed[from];
    for (int k = 0; k < width(); k++) {
      means[2 * k] = packed[from + 1 + k];
      means[2 * k + 1] = 0;
    }
    deviations.unpack(packed, from + 1 + width());
  }

  public CenteredQrRecord save() {
    return CenteredQrRecord.newBuilder()
        .setFactor(Doubles.of(deviations.packed()))
        .setMeans(Doubles.of(means))
        .setWeight(weight)
        .build();
  }

  public void restore(CenteredQrRecord saved) {
    deviations.unpack(Doubles.read(saved.getFactor(), deviations.packedLength()));
    Doubles.read(saved.getMeans(), means);
    weight = saved.getWeight();
  }
}
