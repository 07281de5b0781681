package io.fluxfit.inference;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Result;
import io.fluxfit.formula.Model;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The covariance of the parameters: {@link #variance} times the inverse of F'F, where F is the
 * {@link #factor}. Intervals are computed from the factor, which keeps its digits where the
 * covariance would not, as with epoch seconds as an input. Immutable.
 */
public final class Covariance {
  private final int[] order;
  private final Errors basis;
  final QrFactor triangle;
  private final double variance;
  private final double meanWeight;
  private final DegreesOfFreedom freedom;

  /** By parameter: those whose error has no meaning. */
  private final boolean[] unknown;

  Covariance(
      int[] order,
      Errors basis,
      QrFactor triangle,
      double variance,
      double meanWeight,
      DegreesOfFreedom freedom,
      boolean[] unknown) {
    this.order = order;
    this.triangle = triangle;
    this.variance = variance;
    this.meanWeight = meanWeight;
    this.freedom = freedom;
    this.basis = basis;
    this.unknown = unknown;
  }

  /** For a fit that has no standard errors. */
  static Covariance none(Layout layout) {
    return new Covariance(
        layout.order,
        Errors.CLASSICAL,
        new QrFactor(0),
        Double.NaN,
        Double.NaN,
        new DegreesOfFreedom(Double.NaN, Double.NaN),
        new boolean[layout.order.length]);
  }

  /** That of a result. */
  public static Covariance of(Result result) {
    return ((FitResult) result).uncertainty();
  }

  /** Rebuilds one from what was saved of it. */
  public static Covariance of(
      Model model,
      Errors basis,
      double[][] factor,
      double variance,
      double degreesOfFreedom,
      double varianceDegreesOfFreedom) {
    Layout layout = new Layout(model, false);
    if (factor.length == 0 || Double.isNaN(variance)) return none(layout);
    int count = layout.order.length;
    QrFactor triangle = new QrFactor(count + 1);
    for (double[] row : factor) {
      if (row.length != count)
        throw new IllegalArgumentException("the factor must have one column for each parameter");
      double[] ordered = new double[count + 1];
      for (int j = 0; j < count; j++) ordered[j] = row[layout.order[j]];
      triangle.add(ordered, 1, 0);
    }
    return new Covariance(
        layout.order,
        basis,
        triangle,
        variance,
        basis == Errors.KNOWN ? 1 / variance : Double.NaN,
        new DegreesOfFreedom(degreesOfFreedom, varianceDegreesOfFreedom),
        new boolean[count]);
  }

  /** The same with the mean weight of its rows, unless that is NaN. */
  public Covariance withMeanWeight(double weight) {
    if (Double.isNaN(weight)) return this;
    return new Covariance(order, basis, triangle, variance, weight, freedom, unknown);
  }

  public Errors basis() {
    return basis;
  }

  /** Whether there are standard errors at all. If not, the matrices are empty. */
  public boolean isKnown() {
    return !Double.isNaN(variance);
  }

  /** The variance of a reading of the mean weight. */
  public double variance() {
    return variance;
  }

  /** That weight; 1 for rows that have none, and NaN if it is not known. */
  public double meanWeight() {
    return meanWeight;
  }

  /** The variance of a reading of this weight, or of the mean one where either is not known. */
  double varianceAt(double weight) {
    double ratio = meanWeight / weight;
    return Double.isNaN(ratio) ? variance : variance * ratio;
  }

  /**
   * Those of Student's t for a parameter's interval. For classical errors they are the effective
   * number of rows less the number of free parameters; known ones have infinitely many. Robust ones
   * differ by parameter, and these are the fewest.
   */
  public double degreesOfFreedom() {
    return freedom.fewest();
  }

  /** Those of {@link #variance}; 0 where that is not a reading's, as under a quantile loss. */
  public double varianceDegreesOfFreedom() {
    return freedom.ofVariance();
  }

  /**
   * Half the 95% interval of a new reading.
   *
   * @param reading its own variance; 0 for the interval of the curve alone
   * @param leverage the curve's variance, as a multiple of {@link #variance}
   */
  double margin(double reading, double leverage) {
    double curve = variance * leverage;
    return StudentT.NINETY_FIVE_PERCENT.quantile(freedom.ofSum(reading, curve))
        * Math.sqrt(reading + curve);
  }

  /**
   * The variance of what has these slopes, as a multiple of a reading's. They are in the factor's
   * order, and are left solved by its transpose.
   */
  static double leverage(QrFactor factor, double[] slopes) {
    factor.solveTransposed(slopes);
    double sum = 0;
    for (int j = 0; j < factor.r.length - 1; j++) {
      if (factor.r[j][j] > 0) sum += slopes[j] * slopes[j] / factor.r[j][j];
    }
    return sum;
  }

  /**
   * How an expression of the parameters varies.
   *
   * @param error its standard error
   * @param toEdge the likeliest move of the parameters that raises it to the end of its interval
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Direction(double error, double[] toEdge) {}

  /**
   * For an expression with this slope by each parameter; null if one that it reads has no error.
   */
  @Nullable Direction steepest(double[] slopes) {
    if (!isKnown()) return null;
    int count = order.length;
    double[] solved = new double[count];
    double fewest = Double.POSITIVE_INFINITY;
    for (int j = 0; j < count; j++) {
      solved[j] = slopes[order[j]];
      if (solved[j] == 0) continue;
      if (!hasError(j) || !Double.isFinite(solved[j])) return null;
      fewest = Math.min(fewest, freedom.of(j));
    }
    double error = Math.sqrt(variance * leverage(triangle, solved));
    double scale = error > 0 ? StudentT.NINETY_FIVE_PERCENT.quantile(fewest) * variance / error : 0;
    double[] move = new double[count];
    double[] toEdge = new double[count];
    for (int j = count - 1; j >= 0; j--) {
      if (triangle.r[j][j] > 0) move[j] = solved[j] / triangle.r[j][j] - triangle.times(j, move);
      toEdge[order[j]] = scale * move[j];
    }
    return new Direction(error, toEdge);
  }

  /** By parameter, how many standard errors its 95% interval reaches to each side. */
  double[] quantiles() {
    double[] quantiles = new double[order.length];
    for (int j = 0; j < order.length; j++)
      quantiles[order[j]] = StudentT.NINETY_FIVE_PERCENT.quantile(freedom.of(j));
    return quantiles;
  }

  /** The matrix F, with one column for each parameter. */
  public double[][] factor() {
    double[][] factor = Vectors.matrix(isKnown() ? order.length : 0, order.length);
    for (int j = 0; j < factor.length; j++) {
      double root = Math.sqrt(triangle.r[j][j]);
      for (int k = j; k < order.length; k++)
        factor[j][order[k]] = k == j ? root : root * triangle.r[j][k];
    }
    return factor;
  }

  /** The covariance of the parameters, with NaN for those that have no standard error. */
  public double[][] covariance() {
    if (!isKnown()) return new double[0][];
    int count = order.length;
    double[][] roots = inverseRoots();
    double[][] covariance = Vectors.matrix(count, count);
    for (int j = 0; j < count; j++) {
      for (int k = j; k < count; k++) {
        double value =
            hasError(j) && hasError(k)
                ? variance * Vectors.dot(roots[j], roots[k], count - k)
                : Double.NaN;
        covariance[order[j]][order[k]] = value;
        covariance[order[k]][order[j]] = value;
      }
    }
    return covariance;
  }

  double[] standardErrors() {
    double[] errors = new double[order.length];
    Arrays.fill(errors, Double.NaN);
    if (!isKnown()) return errors;
    double[][] roots = inverseRoots();
    for (int j = 0; j < order.length; j++) {
      if (hasError(j))
        errors[order[j]] = Math.sqrt(variance * Vectors.squares(roots[j], roots[j].length));
    }
    return errors;
  }

  /** Whether any parameter's standard error is above that which the other gives it. */
  boolean hasErrorAbove(Covariance other) {
    double[] errors = standardErrors();
    double[] others = other.standardErrors();
    for (int j = 0; j < errors.length; j++) if (errors[j] > others[j]) return true;
    return false;
  }

  private boolean hasError(int j) {
    return triangle.r[j][j] > 0 && !unknown[order[j]];
  }

  /** The rows of the inverse of R, each written from its end so that its zeros can be left off. */
  private double[][] inverseRoots() {
    int count = order.length;
    double[] scales = new double[count];
    for (int k = 0; k < count; k++)
      scales[k] = triangle.r[k][k] > 0 ? 1 / Math.sqrt(triangle.r[k][k]) : 0;
    double[][] roots = new double[count][];
    double[] row = new double[count];
    for (int j = 0; j < count; j++) {
      Arrays.fill(row, 0);
      row[j] = 1;
      triangle.solveTransposed(row);
      roots[j] = new double[count - j];
      for (int k = j; k < count; k++) roots[j][count - 1 - k] = row[k] * scales[k];
    }
    return roots;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Covariance that
        && Double.compare(variance, that.variance) == 0
        && freedom.equals(that.freedom)
        && basis == that.basis
        && Arrays.equals(unknown, that.unknown)
        && Arrays.deepEquals(factor(), that.factor());
  }

  @Override
  public int hashCode() {
    return Double.hashCode(variance);
  }
}
