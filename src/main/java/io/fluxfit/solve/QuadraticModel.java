package io.fluxfit.solve;

import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.loss.LossSums;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Summary;
import java.util.Arrays;

/**
 * The loss as a function of the parameters, as a summary tells it: exact for a linear formula under
 * a squared loss, and otherwise exact in value and slope at the anchor.
 *
 * <p>Values are sums over rows, penalties included; {@link #divisor} turns them into the loss. It
 * is a buffer, to be filled again for each use by one thread.
 */
public final class QuadraticModel {
  private static final double ROUNDING = 4 * Math.ulp(1.0);

  private static final double EXTREME_PARAMETER = 1e100;
  private static final double EXTREME_SLOPE = 1e140;

  /** A difference of values below this many times the {@link #noise} may be rounding. */
  public static final double NOISE_MARGIN = 1e4;

  /** The least share of the reweighted curvature that a robust loss keeps. */
  private static final double SOFTEST = 0.5;

  final Problem problem;
  final Constraints constraints;
  public final Layout layout;
  public final QrFactor triangle;
  final int unknowns;
  private final double[] shift;
  private final double[] scratch;

  double[] anchor;
  double divisor;

  /** The share of the summary's curvature that it has. */
  double softening = 1;

  /** See {@link #variance}; NaN for a squared loss. */
  private double robustVariance = Double.NaN;

  /** The part of the value that no parameter changes, and how far the true loss is from it. */
  private double base;

  private double unsmoothed;

  /** What a robust loss's base already holds. It is kept apart, since it can dwarf the base. */
  private double counted;

  private double mass;

  QuadraticModel(Problem problem, Constraints constraints, Layout layout) {
    this.constraints = constraints;
    this.problem = problem;
    this.layout = layout;
    unknowns = layout.order.length;
    triangle = new QrFactor(unknowns + 1);
    shift = new double[unknowns + 1];
    scratch = new double[unknowns + 1];
    anchor = new double[problem.parameters];
  }

  public double[] anchor() {
    return anchor;
  }

  public double divisor() {
    return divisor;
  }

  public double softening() {
    return softening;
  }

  QuadraticModel of(Summary summary, LinearizationPoint at) {
    load(summary.system, at.parameters, summary.mass());
    softening = 1;
    if (!problem.loss.isSquared()) soften(summary.sums().curvature() / summary.sums().weight());
    addPenalty();
    if (!problem.loss.isSquared()) {
      LossSums sums = summary.sums();
      base = sums.smooth() + divisor * constraints.squaredPenalty(anchor);
      counted = reducible(anchor);
      unsmoothed = sums.value() - sums.smooth();
      robustVariance = sums.scoreSquares() / sums.weight();
      // Away from its corners an absolute loss has almost no curvature, which must not pass for
      // doubt.
      if (problem.loss.hasCorner() && robustVariance > mass * at.scale)
        robustVariance = mass * at.scale;
    }
    return this;
  }

  /** The least-squares problem of a scatter. The anchor is not copied. */
  QuadraticModel of(CenteredQr system, double[] at, double rows) {
    load(system, at, rows);
    addPenalty();
    return this;
  }

  /** The same of a factor whose columns are the unknowns. */
  void of(QrFactor system, double[] at, double rows) {
    begin(at, rows);
    triangle.set(system);
    addPenalty();
  }

  /** Reweighting overstates a robust loss's curvature, which would make every step too short. */
  private void soften(double ratio) {
    softening = ratio < 1 ? Math.max(SOFTEST, ratio) : 1;
    for (int j = 0; j < unknowns; j++) {
      triangle.r[j][j] *= softening;
      triangle.r[j][unknowns] /= softening;
    }
  }

  private void begin(double[] at, double rows) {
    anchor = at;
    mass = rows;
    divisor = problem.divisor(rows);
    unsmoothed = 0;
    counted = 0;
    robustVariance = Double.NaN;
  }

  private void load(CenteredQr system, double[] at, double rows) {
    begin(at, rows);
    int lead = layout.lead;
    double[][] r = triangle.r;
    double[][] deviations = system.deviations.r;
    for (int j = 0; j < deviations.length; j++) {
      double[] from = deviations[j];
      double[] to = r[j + lead];
      for (int k = j; k < from.length; k++) to[k + lead] = from[k];
    }
    if (lead == 1) {
      double factor = layout.interceptFactor;
      r[0][0] = system.weight() * factor * factor;
      for (int k = 1; k <= unknowns; k++)
        r[0][k] = factor == 1 ? system.mean(k - 1) : system.mean(k - 1) / factor;
    } else {
      for (int k = 0; k <= unknowns; k++) scratch[k] = system.mean(k);
      triangle.add(scratch, system.weight(), 0);
    }
  }

  private void addPenalty() {
    double outside = constraints.penalised ? addRidge() : 0;
    base = triangle.r[unknowns][unknowns] + outside;
  }

  /**
   * Adds the l2 penalty as rows, and returns that of the parameters which are not unknowns here.
   */
  private double addRidge() {
    double outside = divisor * constraints.squaredPenalty(anchor);
    for (int j = 0; j < unknowns; j++) {
      int parameter = layout.order[j];
      double weight = divisor * constraints.l2[parameter];
      if (weight == 0) continue;
      pull(triangle, j, -anchor[parameter], weight);
      outside -= weight * anchor[parameter] * anchor[parameter];
    }
    return unknowns == problem.parameters ? 0 : outside;
  }

  /** Adds to {@code target} a row that pulls unknown {@code j} towards a value. */
  void pull(QrFactor target, int j, double value, double weight) {
    Arrays.fill(scratch, 0);
    scratch[j] = 1;
    scratch[unknowns] = value;
    target.add(scratch, weight, j);
  }

  public boolean isFinite() {
    double sum = base + counted;
    for (int j = 0; j < unknowns; j++) sum += triangle.r[j][j];
    return Double.isFinite(sum);
  }

  /** What a descent minimises: with an absolute loss, its rounded form. */
  public double value(double[] parameters) {
    return base + (variablePart(parameters) - counted);
  }

  /** The value less a constant, which keeps the digits of small differences. */
  public double variablePart(double[] parameters) {
    return reducible(parameters) + divisor * constraints.absolutePenalty(parameters);
  }

  public double loss(double[] parameters) {
    return sum(parameters) / divisor;
  }

  /** The loss before it is divided. */
  public double sum(double[] parameters) {
    return Math.max(0, value(parameters) + unsmoothed);
  }

  /**
   * A parameter of a nonlinear formula whose slopes are at the edge of what a double can square, or
   * -1. A descent stops at that edge, wherever the minimum is.
   */
  public int outOfRange(double[] parameters) {
    for (int j = 0; j < unknowns && !problem.model.isLinear(); j++) {
      double size = Math.abs(parameters[layout.order[j]]);
      if (size < 1 / EXTREME_PARAMETER || size > EXTREME_PARAMETER) {
        double slope = Math.sqrt(triangle.squares(j, 0));
        if (slope > EXTREME_SLOPE || (size > 1 && slope < 1 / EXTREME_SLOPE))
          return layout.order[j];
      }
    }
    return -1;
  }

  private double reducible(double[] parameters) {
    setShift(parameters, anchor);
    double sum = 0;
    for (int j = 0; j < unknowns; j++) {
      double[] row = triangle.r[j];
      double gap = triangle.times(j, shift) - row[unknowns];
      sum += row[j] * gap * gap;
    }
    return sum;
  }

  /** Returns the loss, and writes its gradient, without the l1 penalty, by parameter. */
  public double lossAndGradient(double[] parameters, double[] out) {
    setShift(parameters, anchor);
    for (int j = 0; j < unknowns; j++) scratch[j] = 0;
    double inverse = 1 / divisor;
    double sum = 0;
    for (int j = 0; j < unknowns; j++) {
      double[] row = triangle.r[j];
      double gap = triangle.times(j, shift) - row[unknowns];
      double pull = 2 * inverse * row[j] * gap;
      sum += row[j] * gap * gap;
      out[layout.order[j]] = scratch[j] + pull;
      for (int k = j + 1; k < unknowns; k++) scratch[k] += pull * row[k];
    }
    sum = base + unsmoothed + (sum - counted);
    return Math.max(0, sum * inverse + constraints.absolutePenalty(parameters));
  }

  /** The sum of the squared changes of the fitted values between two points. */
  public double distance(double[] from, double[] to) {
    setShift(to, from);
    double sum = 0;
    for (int j = 0; j < unknowns; j++) {
      double change = triangle.times(j, shift);
      sum += triangle.r[j][j] * change * change;
    }
    return sum;
  }

  /** The rise in value that moving one standard error away from the minimum causes. */
  public double variance() {
    return Double.isNaN(robustVariance) ? Math.max(base, 0) / mass : robustVariance;
  }

  /** A change of the value that is safely above {@link #noise} at the anchor. */
  public double rounding() {
    return 1e6 * noise(anchor);
  }

  /** The part of the value that rounding the parameters alone can cause. */
  public double noise(double[] parameters) {
    double sum = 0;
    for (int j = 0; j < unknowns; j++) {
      double error = ROUNDING * parameters[layout.order[j]];
      sum += error * error * triangle.squares(j, 0);
    }
    return sum;
  }

  private void setShift(double[] parameters, double[] from) {
    int[] order = layout.order;
    for (int j = 0; j < order.length; j++) shift[j] = parameters[order[j]] - from[order[j]];
  }
}
