package io.fluxfit.inference;

import io.fluxfit.fit.Derived;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * An expression of the parameters. Immutable.
 *
 * <p>Its standard error is the delta method's. For its interval the parameters move to the edge of
 * their confidence region, in the direction that changes it most. So the interval of {@code 1/k} is
 * that of {@code k} turned over, where a symmetric one would be too short on its far side.
 */
final class DerivedQuantity {
  private static final double[] NO_VARIABLES = {};

  /** The places on the way to an end at which the expression is checked. */
  private static final int CHECKS = 8;

  private static final double ROUNDING = 1e-12;

  private final Evaluator evaluator;

  DerivedQuantity(Model model, String expression) {
    evaluator =
        model.parameterEvaluator(
            expression, IntStream.range(0, model.parameters().size()).toArray());
  }

  Derived of(double[] parameters, Covariance covariance) {
    double[] outputs = evaluator.evaluateRow(NO_VARIABLES, parameters);
    double value = Double.isFinite(outputs[0]) ? outputs[0] : Double.NaN;
    Covariance.Direction direction =
        covariance.steepest(Arrays.copyOfRange(outputs, 1, outputs.length));
    if (direction == null || Double.isNaN(value))
      return new Derived(value, Double.NaN, Double.NaN, Double.NaN);
    return new Derived(
        value,
        direction.error(),
        end(parameters, direction.toEdge(), value, -1),
        end(parameters, direction.toEdge(), value, 1));
  }

  /** An end is open if the expression turns back on the way, as at a pole, or has no value. */
  private double end(double[] parameters, double[] toEdge, double value, int side) {
    double end = value;
    double[] moved = new double[parameters.length];
    for (int check = 1; check <= CHECKS; check++) {
      double share = (double) side * check / CHECKS;
      Arrays.setAll(moved, j -> parameters[j] + share * toEdge[j]);
      double next = evaluator.evaluateRow(NO_VARIABLES, moved)[0];
      if (!(side * (next - end) >= -ROUNDING * Math.abs(end)))
        return side * Double.POSITIVE_INFINITY;
      end = next;
    }
    return end;
  }
}
