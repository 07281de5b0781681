package io.fluxfit.inference;

import io.fluxfit.fit.Status;
import io.fluxfit.ingest.NoReadingCodes;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Constraints;
import io.fluxfit.solve.Residuals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a parameter that has run against the edge of the formula's domain, as h0 does in (h -
 * h0)^b. A descent cannot slide along such an edge, but it can along a bound.
 */
final class DomainEdge {
  /** A parameter is at the edge if a change by this share of itself crosses it. */
  private static final double NEAR = 1e-4;

  private static final int DIGITS = 8;

  private DomainEdge() {}

  /** What to do about it, in words; null if no parameter is at an edge. */
  static @Nullable String describe(Learner learner, Rows sample) {
    Problem problem = learner.problem;
    Memory memory = learner.memory();
    boolean descends =
        learner.status() == Status.CONVERGED || learner.status() == Status.CONVERGING;
    if (problem.model.isLinear() || memory == null || !descends || sample.size() == 0) return null;
    Rows ends = ends(problem, sample, memory.summary().extremes);
    Constraints bounds = learner.workspace.constraints;
    if (!isDefined(learner, ends, 0, learner.parameters[0])) return null;
    for (int j = 0; j < problem.parameters; j++) {
      double value = learner.parameters[j];
      for (int side = -1; side <= 1 && !problem.model.isLinear(j); side += 2) {
        double beyond = value + side * NEAR * Math.max(Math.abs(value), NEAR);
        if (beyond < bounds.low[j]
            || beyond > bounds.high[j]
            || isDefined(learner, ends, j, beyond)) continue;
        String name = problem.model.parameters().get(j);
        String edge = NoReadingCodes.text(edge(learner, ends, j, beyond));
        return name
            + " has reached "
            + edge
            + ", past which the formula has no value for some rows; to find the best fit at that edge, add `bounds "
            + name
            + "="
            + (side < 0 ? edge + ".." : ".." + edge)
            + "`";
      }
    }
    return null;
  }

  /** One row for each end of each input, which a sample may lack. */
  private static Rows ends(Problem problem, Rows sample, double[] extremes) {
    Rows ends = new Rows(problem.variables, extremes.length);
    for (int end = 0; end < extremes.length; end++) {
      ends.append(sample, 0, 1);
      ends.values[problem.inputs[end / 2]][end] = extremes[end];
    }
    return ends;
  }

  /** The last value with few digits at which the formula is defined, on the way to this one. */
  private static double edge(Learner learner, Rows rows, int parameter, double beyond) {
    double inside = learner.parameters[parameter];
    double outside = beyond;
    for (int halving = 0; halving < Double.SIZE; halving++) {
      double middle = (inside + outside) / 2;
      if (isDefined(learner, rows, parameter, middle)) inside = middle;
      else outside = middle;
    }
    double nearest = BigDecimal.valueOf(inside).round(new MathContext(DIGITS)).doubleValue();
    if (Math.abs(inside) < Math.ulp(NEAR)) nearest = 0;
    if (isDefined(learner, rows, parameter, nearest)) return nearest;
    RoundingMode inward = beyond > inside ? RoundingMode.FLOOR : RoundingMode.CEILING;
    return BigDecimal.valueOf(inside).round(new MathContext(DIGITS, inward)).doubleValue();
  }

  private static boolean isDefined(Learner learner, Rows rows, int parameter, double value) {
    double[] parameters = learner.parameters.clone();
    parameters[parameter] = value;
    return Arrays.stream(new Residuals(learner.workspace.linearizer, rows, parameters).predicted)
        .allMatch(Double::isFinite);
  }
}
