package io.fluxfit.solve;

import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Summary;
import org.jspecify.annotations.Nullable;

/**
 * Descends a curved loss over kept rows to the nearest minimum, by damped Gauss-Newton steps.
 *
 * <p>Linear parameters are never damped, and are solved afresh at each trial point (variable
 * projection), which straightens the valleys that exponentials and ratios otherwise make.
 */
public final class LevenbergMarquardt {
  /** Tolerances, in standard errors from the minimum. */
  static final double EXACT = 1e-7;

  public static final double CLOSE = 1e-3;
  static final double NEAR = 1e-2;

  /** With more rows than this, the extra pass of a projection is spent only after a failed step. */
  private static final int CHEAP_ROWS = 5_000;

  /** The damping of the first step from afar, and the least that a failed step builds on. */
  private static final double FIRST_DAMPING = 1e-2;

  private static final double LEAST_DAMPING = 1e-7;

  /**
   * Gain ratios, of the actual fall to the predicted, above and below which the damping changes.
   */
  private static final double GOOD_GAIN = 0.75;

  private static final double POOR_GAIN = 0.25;

  /** After this many failures running, damping has not helped, and the whole step is shortened. */
  private static final int FAILURES_BEFORE_BACKTRACKING = 6;

  static final int SOLVE_ROWS = 50;

  private final Workspace workspace;
  private final Problem problem;
  private final KeptRows rows;
  private final double @Nullable [] floors;

  /** Rows evaluated so far. */
  long work;

  private long solves;
  private boolean cautious;

  public LevenbergMarquardt(Workspace workspace, KeptRows rows, double @Nullable [] floors) {
    this.workspace = workspace;
    this.problem = workspace.problem;
    this.rows = rows;
    this.floors = floors;
  }

  public long work() {
    return work;
  }

  /** The {@link #work}, with each solve counted as the rows that take as long. */
  long cost() {
    return work + SOLVE_ROWS * solves;
  }

  public Minimum evaluate(LinearizationPoint anchor) {
    work += rows.size();
    solves++;
    Summary summary = rows.summarise(workspace.linearizer, anchor);
    QuadraticModel quadratic = workspace.quadratic(summary, anchor);
    double value = quadratic.value(anchor.parameters);
    if (!quadratic.isFinite() || !Double.isFinite(value)) {
      return new Minimum(
          anchor, summary, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, 0, false, null);
    }
    double sum = quadratic.sum(anchor.parameters);
    return new Minimum(
        anchor, summary, value, sum, quadratic.noise(anchor.parameters), false, null);
  }

  /** Takes up a descent that was made on other rows or at another scale. */
  public Minimum resume(Minimum point, double scale) {
    return evaluate(new LinearizationPoint(point.parameters(), scale)).inPlaceOf(point);
  }

  /** Sets the linear parameters to their least-squares values, and returns the sum left. */
  double project(double[] parameters) {
    work += rows.size();
    solves++;
    Layout layout = workspace.linearSolver().quadratic.layout;
    double[] at = parameters.clone();
    for (int parameter : layout.order) at[parameter] = 0;
    CenteredQr scatter = new CenteredQr(layout.width());
    for (int b = 0; b < rows.blocks.size(); b++) {
      workspace.linearizer.foldLinearPart(
          scatter, rows.rows(workspace.linearizer, b), at, rows.clock());
    }
    QuadraticSolver solver = workspace.linearSolver();
    QuadraticModel quadratic =
        solver.quadratic.of(
            scatter, at, problem.forgetting.fades() ? scatter.weight() : rows.size());
    if (!quadratic.isFinite()) return Double.POSITIVE_INFINITY;
    System.arraycopy(at, 0, parameters, 0, at.length);
    solver.minimise(parameters, null, null);
    double value = quadratic.value(parameters);
    return Double.isFinite(value) ? value : Double.POSITIVE_INFINITY;
  }

  /** Descends from a point that may be far from any minimum. */
  public Minimum descendFromAfar(double[] start, double tolerance, int mostSteps) {
    double[] parameters = start.clone();
    project(parameters);
    return descend(
        evaluate(new LinearizationPoint(parameters, Double.NaN)),
        FIRST_DAMPING,
        tolerance,
        mostSteps);
  }

  /** Descends in short steps, which keep to the valley that the start is in. */
  Minimum descendCautiously(double[] start, double tolerance, int mostSteps) {
    cautious = true;
    return descend(evaluate(new LinearizationPoint(start, Double.NaN)), 1, tolerance, mostSteps);
  }

  /** Descends from a point near a minimum. */
  Minimum descend(Minimum start, double tolerance, int mostSteps) {
    return descend(start, 0, tolerance, mostSteps);
  }

  private Minimum descend(Minimum start, double firstDamping, double tolerance, int mostSteps) {
    if (!start.isFinite()) return start;
    Minimum here = start;
    Damping damping = new Damping(firstDamping);
    double lastGain = Double.POSITIVE_INFINITY;
    for (int step = 0; ; step++) {
      QuadraticModel quadratic = workspace.quadratic(here.summary(), here.anchor());
      double[] at = here.parameters();
      double[] trial = at.clone();
      workspace.solver().minimise(trial, null, floors);
      double gain = quadratic.variablePart(at) - quadratic.variablePart(trial);
      if (gain <= tolerance * tolerance * quadratic.variance() + here.noise())
        return here.withConverged(true);
      boolean near =
          gain <= NEAR * NEAR * quadratic.variance() + QuadraticModel.NOISE_MARGIN * here.noise();
      // Below this the value cannot show progress, but a shrinking gain still does.
      double rounding =
          2 * Math.sqrt(quadratic.variance() * here.summary().mass() * here.noise())
              + 1e-14 * Math.abs(here.value());
      boolean belowRounding = gain < 4 * rounding;
      if (step >= mostSteps || (belowRounding && gain >= lastGain))
        return here.withConverged(near || belowRounding);
      lastGain = gain;

      damping.restrain(quadratic, at, trial);
      double expected = quadratic.variablePart(at) - quadratic.variablePart(trial);
      if (!belowRounding && !(expected > rounding / 16))
        return here.withConverged(near || problem.model.hasKinks());
      if (cautious && leaps(at, trial) && damping.failures < 3) {
        damping.adapt(0);
        continue;
      }
      if (projects(here.anchor(), damping)) project(trial);
      Minimum there = evaluate(here.anchor().movedTo(trial));
      double fall = here.value() - there.value();
      if (fall > (belowRounding ? -rounding : 0)) here = there.after(here);
      if (!belowRounding) damping.adapt(fall / expected);
    }
  }

  /** Whether a nonlinear parameter would change by more than half of itself. */
  private boolean leaps(double[] from, double[] to) {
    for (int j = 0; j < from.length; j++) {
      if (!problem.model.isLinear(j) && Math.abs(to[j] - from[j]) > Math.abs(from[j]) / 2)
        return true;
    }
    return false;
  }

  private boolean projects(LinearizationPoint anchor, Damping damping) {
    return Double.isNaN(anchor.scale)
        && problem.layout.linear > 0
        && !problem.model.isLinear()
        && damping.lambda > 0
        && (rows.size() <= CHEAP_ROWS || damping.failures > 0)
        && !(problem.forgetting.fades() && workspace.constraints.penalised)
        && rows.archive.count() == 0;
  }

  /** Marquardt's damping, with Moré's scaling by the largest column lengths seen. */
  private final class Damping {
    private final double[] scales = new double[problem.parameters];
    private double lambda;
    private int failures;

    /** Shortens the whole step where the linear parameters can overshoot too. */
    private double fraction = 1;

    Damping(double lambda) {
      this.lambda = lambda;
    }

    void restrain(QuadraticModel quadratic, double[] at, double[] trial) {
      int linear = problem.layout.linear;
      if (lambda > 0 && linear < scales.length) {
        double[] weights = new double[scales.length];
        for (int j = linear; j < scales.length; j++) {
          // Remembering the largest keeps a parameter from running off where its effect dies away.
          scales[j] = Math.max(scales[j] / 2, quadratic.triangle.squares(j, linear));
          weights[j] = lambda * scales[j];
        }
        System.arraycopy(at, 0, trial, 0, at.length);
        workspace.solver().minimise(trial, weights, floors);
      }
      if (fraction < 1)
        for (int j = 0; j < at.length; j++) trial[j] = at[j] + fraction * (trial[j] - at[j]);
    }

    void adapt(double achieved) {
      if (!(achieved > 0)) {
        failures++;
        lambda = Math.max(lambda, LEAST_DAMPING) * Math.scalb(2.0, failures);
        if (!problem.loss.isSquared() || failures > FAILURES_BEFORE_BACKTRACKING) fraction /= 4;
        return;
      }
      failures = 0;
      fraction = Math.min(1, fraction * (achieved > 0.5 ? 4 : 1.5));
      if (achieved > GOOD_GAIN) lambda /= 6;
      else if (achieved < POOR_GAIN) lambda = Math.max(lambda, LEAST_DAMPING) * 3;
    }
  }
}
