package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Solves a left side such as {@code log(y/x)} for its target, by undoing one step at a time. */
final class Inversion {
  /** The target's place among the variables. */
  final int target;

  private final List<Undoing> steps;

  /** Computes each step's other operand. */
  private final Evaluator others;

  /**
   * One step of the left side.
   *
   * @param first whether the target is in its first operand
   */
  private record Undoing(Op op, boolean first, Expr other) {
    /** Whether the step never gives a negative value. */
    boolean needsPositive() {
      return op == Op.SQRT || op == Op.EXP || op == Op.POWER;
    }

    /** Whether undoing it has a pole at zero. */
    boolean divides() {
      return op == Op.DIVIDE && !first;
    }

    @Nullable Expr apply(Expr value, Expr k) {
      return switch (op) {
        case ADD -> value.minus(k);
        case SUBTRACT -> first ? value.plus(k) : k.minus(value);
        case MULTIPLY -> value.over(k);
        case DIVIDE -> first ? value.times(k) : k.over(value);
        case NEGATE -> value.negated();
        case LOG -> Expr.of(Op.EXP, value);
        case LOG2 -> Expr.of(Op.POWER, Expr.number(2), value);
        case LOG10 -> Expr.of(Op.POWER, Expr.number(10), value);
        case EXP -> Expr.of(Op.LOG, value);
        case SQRT -> value.times(value);
        case POWER ->
            first
                ? Expr.of(Op.POWER, value, Expr.ONE.over(k))
                : Expr.of(Op.LOG, value).over(Expr.of(Op.LOG, k));
        default -> null;
      };
    }

    double apply(double value, double k) {
      Expr undone = apply(Expr.number(value), Expr.number(k));
      return undone == null || (needsPositive() && value < 0) ? Double.NaN : undone.value;
    }
  }

  private Inversion(Model model, int target, List<Undoing> steps) {
    this.target = target;
    this.steps = steps;
    others = model.dataEvaluator(steps.stream().map(Undoing::other).toList());
  }

  /**
   * Null unless the left side reads once, in a way that can be undone, a column that is no input.
   */
  static @Nullable Inversion of(Model model) {
    if (model.left.op == Op.NAME) return null;
    int[] known = model.rightSidePlaces();
    int[] unknown =
        Arrays.stream(model.leftSidePlaces())
            .filter(v -> Arrays.stream(known).noneMatch(input -> input == v))
            .toArray();
    if (unknown.length != 1 || model.isLag(unknown[0])) return null;
    List<Undoing> steps = new ArrayList<>();
    for (Expr node = model.left; node.op != Op.NAME; ) {
      boolean first = reads(model, node.first(), unknown[0]);
      boolean unary = node.operands.size() == 1;
      if (!unary && first == reads(model, node.last(), unknown[0])) return null;
      Expr other = unary ? Expr.ONE : first ? node.last() : node.first();
      Undoing step = new Undoing(node.op, first, other);
      if (node.op == Op.POWER && first) {
        // Any other whole power loses the sign, or gives negative values that have no root here.
        if (other.is(-1)) step = new Undoing(Op.DIVIDE, false, Expr.ONE);
        else if (other.op != Op.NUMBER || other.value == Math.rint(other.value)) return null;
      }
      if (step.apply(Expr.ONE, Expr.ONE) == null) return null;
      steps.add(step);
      node = first ? node.first() : node.last();
    }
    return new Inversion(model, unknown[0], steps);
  }

  private static boolean reads(Model model, Expr expression, int variable) {
    return Arrays.binarySearch(model.variablesIn(expression), variable) >= 0;
  }

  /** The target, the low end and the high end. */
  double[] apply(double[] variables, double predicted, double low, double high) {
    double[] operands = others.evaluateRow(variables, new double[0]);
    for (int i = 0; i < operands.length; i++) {
      Undoing step = steps.get(i);
      if (step.needsPositive()) low = Math.max(low, 0);
      if (step.divides() && low <= 0 && high >= 0) {
        // The interval ends at the pole, on the prediction's side of it.
        if (predicted > 0) low = 0;
        else high = -0.0;
      }
      predicted = step.apply(predicted, operands[i]);
      double a = step.apply(low, operands[i]);
      double b = step.apply(high, operands[i]);
      low = Math.min(a, b);
      high = Math.max(a, b);
    }
    return new double[] {predicted, low, high};
  }

  /** The target as an expression, given one for the left side. */
  Expr expression(Expr left) {
    Expr value = left;
    for (Undoing step : steps) {
      // The root of a negative number is NaN, so this is too where the step could not have given
      // it.
      if (step.needsPositive()) value = value.plus(Expr.ZERO.times(Expr.of(Op.SQRT, value)));
      value = Objects.requireNonNull(step.apply(value, step.other));
    }
    return value;
  }
}
