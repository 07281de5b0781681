package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** At most this share of their distance nearby is left between branches that meet. */
  private static final double MOST_GAP = 1e-9;

  /** Draws of the other parameters, among which some put the knots of several pieces in order. */
  private static final int ORDERINGS = 1_000;

  private static final int SIDE = 0;
  private static final int CURVE = 1;
  private static final int BRANCH_GAP = 2;

  private final Evaluator evaluator;
  private final int parameter;
  private final SplittableRandom random = new SplittableRandom(1);
  private final double[] row;
  private final double[] values;

  private Jumps(Model model, Expr step, int parameter) {
    this.parameter = parameter;
    boolean sign = step.op == Op.SIGN;
    Expr side = sign ? step.first() : step.first().minus(step.last());
    Expr gap = branch(model, step, 1).minus(branch(model, step, sign ? -1 : 0));
    evaluator = model.evaluator(List.of(side, model.right, gap));
    row = new double[model.variables().size()];
    values = new double[model.parameters().size()];
  }

  /** The curve where the step has this value. */
  private static Expr branch(Model model, Expr step, double value) {
    return model.right.rewrite(
        node -> node.fingerprint == step.fingerprint ? Expr.number(value) : node);
  }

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
      for (String name : step.names()) {
        int parameter = model.slot(name) - model.variables().size();
        if (parameter < 0) continue;
        if (model.derivative(parameter).is(0) || new Jumps(model, step, parameter).jumps())
          return name;
      }
    }
    return null;
  }

  /** Moves the parameter over the step, with all else at random, and looks. */
  private boolean jumps() {
    for (int trial = 0; trial < TRIALS; trial++) {
      // Inputs of several sizes, to get past conditions such as x > 100.
      int decades = trial / 4;
      double size = Math.pow(10, decades);
      Arrays.setAll(row, v -> random.nextDouble(size / 2, size * 2));
      Arrays.setAll(values, j -> random.nextDouble(0.5, 2));
      Bracket step = findStep(trial % 2 == 0 ? 1 : -1);
      if (step != null && jumpsAt(step) && !canMeet(size)) return true;
    }
    return false;
  }

  /**
   * Whether the branches meet at this row for other values of the parameters. Those of a ramp from
   * t1 to t2 do, though only while t1 is below t2.
   */
  private boolean canMeet(double size) {
    for (int draw = 0; draw < ORDERINGS; draw++) {
      Arrays.setAll(
          values, j -> size * random.nextDouble(0.5, 1) * (random.nextBoolean() ? 4 : 0.5));
      Bracket step = findStep(draw % 2 == 0 ? 1 : -1);
      if (step == null) continue;
      for (double nearby : new double[] {0.9 * step.near, 1.1 * step.near}) {
        double[] apart = at(nearby);
        if (isJump(apart[BRANCH_GAP], apart[CURVE])
            && Math.abs(at(step.far)[BRANCH_GAP]) <= MOST_GAP * Math.abs(apart[BRANCH_GAP]))
          return true;
      }
    }
    return false;
  }

  /** Neighbouring values of the parameter, with the step between them. */
  private record Bracket(double near, double far) {}

  private double[] at(double value) {
    values[parameter] = value;
    return evaluator.evaluateRow(row, values);
  }

  private @Nullable Bracket findStep(double direction) {
    double near = values[parameter];
    double sign = Math.signum(at(near)[SIDE]);
    for (int decade = -2 * LARGEST_DECADE; decade <= 2 * LARGEST_DECADE; decade++) {
      double far = direction * Math.pow(10, decade / 2.0);
      if (!(sign * at(far)[SIDE] < 0)) continue;
      for (int i = 0; i < BISECTIONS; i++) {
        double middle = (near + far) / 2;
        if (sign * at(middle)[SIDE] > 0) near = middle;
        else far = middle;
      }
      return new Bracket(near, far);
    }
    return null;
  }

  private boolean jumpsAt(Bracket step) {
    // Just past the step, since a sign is zero on it.
    double[] before = at(step.near);
    double[] after = at(step.far + 4 * (step.far - step.near));
    boolean pole = Math.abs(before[SIDE]) > 1;
    return !pole && isJump(after[CURVE] - before[CURVE], before[CURVE]);
  }

  private static boolean isJump(double rise, double level) {
    return Math.abs(rise) > LEAST_JUMP * (1 + Math.abs(level));
  }
}
