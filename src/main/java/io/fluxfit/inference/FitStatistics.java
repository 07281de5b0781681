package io.fluxfit.inference;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.learn.Digits;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Summary;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.QuadraticSolver;
import io.fluxfit.solve.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The errors and the goodness of fit of a learner as it stands. NaN where unknown. */
final class FitStatistics {
  Covariance uncertainty;
  ErrorChoice choice = ErrorChoice.CLASSICAL;
  double effectiveCount;
  double rmse = Double.NaN;
  double r2 = Double.NaN;
  double chiSquared = Double.NaN;
  double chiSquaredFreedom = Double.NaN;
  final List<String> undetermined = new ArrayList<>(0);
  final List<String> atBounds = new ArrayList<>(0);

  /** A parameter that is too large or too small to compute with. */
  @Nullable String outOfRange;

  /** Whether a robust loss has found no noise to take its errors from. */
  boolean noiseless;

  private final Learner learner;
  private final Problem problem;
  private final Workspace workspace;

  FitStatistics(Learner learner) {
    this(learner, null);
  }

  /** With a recent choice of errors in place of a new one, if there is one. */
  FitStatistics(Learner learner, @Nullable ErrorChoice chosen) {
    this.learner = learner;
    problem = learner.problem;
    workspace = learner.workspace;
    uncertainty = Covariance.none(problem.layout);
    effectiveCount = (double) learner.count();
    rmse = learner.batchRmse();
    Memory memory = learner.memory();
    if (memory != null
        && memory.isAnchored()
        && memory.count() > 0
        && workspace.quadratic(memory).isFinite()) compute(memory, chosen);
  }

  /** What to distrust in the errors. */
  List<Warning> warnings() {
    List<Warning> warnings = new ArrayList<>(0);
    if (choice.warning() != null) warnings.add(choice.warning());
    if (uncertainty.basis() == Errors.KNOWN
        && IndependenceTests.exceeds(chiSquared / chiSquaredFreedom, chiSquaredFreedom, 1)) {
      warnings.add(
          new Warning(
              Warning.Code.SIGMA_MISMATCH,
              "the readings scatter "
                  + Digits.rough(Math.sqrt(chiSquared / chiSquaredFreedom))
                  + " times as far as their sigmas say, so the errors are too small:"
                  + " the sigmas are, or the formula misses part of the shape"));
    }
    return warnings;
  }

  /** Whether there are errors that hold only for independent rows. */
  boolean assumesIndependence() {
    return uncertainty.isKnown() && choice.inflation() == null;
  }

  private void compute(Memory memory, @Nullable ErrorChoice chosen) {
    Summary summary = memory.summary();
    double[] parameters = learner.parameters;
    effectiveCount = summary.effectiveCount();
    double squares = residualSquares(summary, workspace.quadratic(memory));
    double total = summary.totalSquares();
    rmse = Math.sqrt(squares / summary.mass());
    if (total > 0) r2 = 1 - squares / total;

    int extreme = workspace.quadratic(memory).outOfRange(parameters);
    if (extreme >= 0) outOfRange = problem.model.parameters().get(extreme);
    noiseless = !problem.loss.isSquared() && isNoiseless(memory, summary);
    double[] minimum = parameters.clone();
    QuadraticSolver solver = workspace.minimise(memory, minimum);
    boolean[] unknown = solver.undetermined();
    int free = 0;
    for (int j = 0; j < parameters.length; j++) {
      String name = problem.model.parameters().get(j);
      if (unknown[j]) undetermined.add(name);
      if (parameters[j] <= workspace.constraints.low[j]
          || parameters[j] >= workspace.constraints.high[j]) {
        atBounds.add(name);
        unknown[j] = true;
      }
      if (!solver.pinned[j] && !solver.held[j]) free++;
    }
    if (problem.absoluteWeights) {
      chiSquared = squares / summary.mass() * effectiveCount;
      chiSquaredFreedom = Math.max(0, effectiveCount - free);
    }
    if (workspace.constraints.penalised
        || noiseless
        || (memory.isWarmingUp() && !problem.knowsNoise())
        || learner.status() == Status.DIVERGED) return;
    FitErrors errors = new FitErrors(learner, memory, unknown, free);
    uncertainty = errors.covariance(squares, minimum, chosen);
    choice = errors.choice;
  }

  /**
   * Whether the rows that count in full lie on the curve to within rounding, and others do not.
   * They then say nothing of the noise: it may all be hidden in coarse readings.
   */
  private boolean isNoiseless(Memory memory, Summary summary) {
    double pulls = summary.sums().scoreSquares();
    double rounding = 1e12 * workspace.quadratic(memory).noise(learner.parameters);
    return !problem.loss.hasCorner()
        && pulls < 1e-12 * summary.sums().squares()
        && pulls < rounding + 1e-100;
  }

  private double residualSquares(Summary summary, QuadraticModel quadratic) {
    if (!problem.loss.isSquared()) return summary.sums().squares();
    double penalty =
        quadratic.divisor()
            * (workspace.constraints.squaredPenalty(learner.parameters)
                + workspace.constraints.absolutePenalty(learner.parameters));
    return Math.max(0, quadratic.value(learner.parameters) - penalty);
  }

  Map<String, Range> ranges() {
    Memory memory = learner.memory();
    if (memory == null || !memory.isAnchored() || memory.count() == 0) return Map.of();
    double[] extremes = memory.summary().extremes;
    Map<String, Range> ranges = new LinkedHashMap<>();
    for (int i = 0; i < problem.inputs.length; i++) {
      ranges.put(
          problem.model.variables().get(problem.inputs[i]),
          new Range(extremes[2 * i], extremes[2 * i + 1]));
    }
    return Collections.unmodifiableMap(ranges);
  }
}
