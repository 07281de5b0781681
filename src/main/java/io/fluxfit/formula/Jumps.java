package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds a jump in the curve whose position is a parameter, as in {@code if(x < t, a, b)}. No
 * derivative sees such a jump move, so a descent would stop anywhere and call that converged.
 * Branches that meet, as in {@code if(x < t, a, a + b*(x - t))}, make only a kink.
 */
final class Jumps {
  private static final int TRIALS = 16;
  private static final int LARGEST_DECADE = 6;
  private static final int BISECTIONS = 80;

  /** Far above rounding, so that even a cube root counts as continuous. */
  private static final double LEAST_JUMP = 1e-4;

  private Jumps() {}

  private static List<Expr> steps(Expr expression) {
    List<Expr> steps = new ArrayList<>();
    expression.visit(
        node -> {
          if (node.op.isComparison() || node.op == Op.SIGN) steps.add(node);
        });
    return steps;
  }

  /** The names inside a comparison or a {@code sign}. */
  static Set<String> namesInSteps(Expr expression) {
    Set<String> names = new HashSet<>();
    for (Expr step : steps(expression)) names.addAll(step.names());
    return names;
  }

  /** A parameter that moves a jump, or null. */
  static @Nullable String moving(Model model) {
    for (Expr step : steps(model.right)) {
      Expr side = step.op == Op.SIGN ? step.first() : step.first().minus(step.last());
      for (String name : step.names()) {
        int parameter = model.slot(name) - model.variables().size();
        if (parameter < 0) continue;
        if (model.derivative(parameter).is(0) || jumps(model, side, parameter)) return name;
      }
    }
    return null;
  }

  /** Moves one parameter until {@code side} changes sign, with all else at random, and looks. */
  private static boolean jumps(Model model, Expr side, int parameter) {
    Evaluator evaluator = model.evaluator(List.of(side, model.right));
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < TRIALS; trial++) {
      // Inputs of several sizes, to get past conditions such as x > 100.
      int decades = trial / 4;
      double size = Math.pow(10, decades);
      double[] row = random.doubles(model.variables().size(), size / 2, size * 2).toArray();
      double[] values = random.doubles(model.parameters().size(), 0.5, 2).toArray();
      Probe probe =
          value -> {
            values[parameter] = value;
            return evaluator.evaluateRow(row, values);
          };
      double near = values[parameter];
      for (int decade = -2 * LARGEST_DECADE; decade <= 2 * LARGEST_DECADE; decade++) {
        double far = Math.pow(10, decade / 2.0) * (trial % 2 == 0 ? 1 : -1);
        if (!(probe.at(near)[0] * probe.at(far)[0] < 0)) continue;
        if (jumpsBetween(probe, near, far)) return true;
        break;
      }
    }
    return false;
  }

  /** The side and the curve, at a value of the parameter. */
  private interface Probe {
    double[] at(double value);
  }

  private static boolean jumpsBetween(Probe probe, double near, double far) {
    double sign = Math.signum(probe.at(near)[0]);
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = (near + far) / 2;
      if (sign * probe.at(middle)[0] > 0) near = middle;
      else far = middle;
    }
    // Just past the step, since a sign is zero on it.
    double[] before = probe.at(near);
    double[] after = probe.at(far + 4 * (far - near));
    boolean pole = Math.abs(before[0]) > 1;
    return !pole && Math.abs(after[1] - before[1]) > LEAST_JUMP * (1 + Math.abs(before[1]));
  }
}
