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
    double[] path = path(parameters, direction.toEdge());
    return new Derived(value, direction.error(), end(path, -1), end(path, 1));
  }

  /** Its values from one edge of the region to the other. They should rise. */
  private double[] path(double[] parameters, double[] toEdge) {
    double[] path = new double[2 * CHECKS + 1];
    double[] moved = new double[parameters.length];
    for (int i = 0; i < path.length; i++) {
      double share = (double) (i - CHECKS) / CHECKS;
      Arrays.setAll(moved, j -> parameters[j] + share * toEdge[j]);
      path[i] = evaluator.evaluateRow(NO_VARIABLES, moved)[0];
    }
    return path;
  }

  /**
   * An end is open if the expression turns back or has no value on the way there, or if it comes
   * round to lie beyond that end on the other side, as {@code 1/k} does past its pole.
   */
  private static double end(double[] path, int side) {
    double end = path[CHECKS + side * CHECKS];
    double rounding = ROUNDING * Math.abs(end);
    for (int check = 1; check <= CHECKS; check++) {
      int near = CHECKS + side * check;
      boolean turns = !(side * (path[near] - path[near - side]) >= -rounding);
      if (turns || side * (path[CHECKS - side * check] - end) > rounding)
        return side * Double.POSITIVE_INFINITY;
    }
    return end;
  }
}
