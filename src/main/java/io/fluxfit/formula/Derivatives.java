package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** Symbolic differentiation, by all parameters in one walk. */
final class Derivatives {
  private final Set<String> parameters;
  private final IdentityHashMap<Expr, Map<String, Expr>> known = new IdentityHashMap<>();

  Derivatives(Set<String> parameters) {
    this.parameters = parameters;
  }

  /** The derivative by each parameter that {@code node} reads. */
  Map<String, Expr> of(Expr node) {
    if (node.op == Op.NAME && parameters.contains(node.name)) return Map.of(node.name, Expr.ONE);
    Map<String, Expr> gradient = known.get(node);
    if (gradient != null) return gradient;
    gradient = new HashMap<>();
    for (int i = 0; i < node.operands.size(); i++) {
      Map<String, Expr> inner = of(node.operands.get(i));
      if (inner.isEmpty()) continue;
      if (isStep(node, i)) continue;
      Expr outer = node.op == Op.WHEN ? Expr.ONE : byOperand(node, i);
      for (Map.Entry<String, Expr> entry : inner.entrySet()) {
        Expr term = chain(outer, entry.getValue());
        if (node.op == Op.WHEN) term = Expr.of(Op.WHEN, node.first(), term);
        gradient.merge(entry.getKey(), term, Expr::plus);
      }
    }
    known.put(node, gradient);
    return gradient;
  }

  /** Whether the node is constant in this operand, but for steps. */
  private static boolean isStep(Expr node, int operand) {
    return node.op.isComparison() || node.op == Op.SIGN || (node.op == Op.WHEN && operand == 0);
  }

  /**
   * The product, which is zero in a branch that is not taken even if the outer factor is not
   * finite.
   */
  private static Expr chain(Expr outer, Expr inner) {
    return inner.op == Op.WHEN
        ? Expr.of(Op.WHEN, inner.first(), chain(outer, inner.last()))
        : outer.times(inner);
  }

  private static Expr byOperand(Expr node, int operand) {
    if (node.function != null) return Expr.call(node.function.derivative(operand), node.operands);
    boolean first = operand == 0;
    Expr a = node.first();
    Expr b = node.last();
    Expr one = Expr.ONE;
    return switch (node.op) {
      case ADD -> one;
      case SUBTRACT -> first ? one : one.negated();
      case MULTIPLY -> first ? b : a;
      case DIVIDE -> first ? one.over(b) : node.over(b).negated();
      case POWER ->
          first ? b.times(Expr.of(Op.POWER, a, b.minus(one))) : node.times(Expr.of(Op.LOG, a));
      case NEGATE -> one.negated();
      case EXP -> node;
      case LOG -> one.over(a);
      case LOG10 -> Expr.number(1 / Math.log(10)).over(a);
      case SQRT -> Expr.number(0.5).over(node);
      case ABS -> one.minus(Expr.number(2).times(Expr.of(Op.BELOW, a, Expr.ZERO)));
      case SIN -> Expr.of(Op.COS, a);
      case COS -> Expr.of(Op.SIN, a).negated();
      case TAN -> one.plus(node.times(node));
      case ATAN -> one.over(one.plus(a.times(a)));
      case TANH -> one.minus(node.times(node));
      case MIN -> first ? Expr.of(Op.BELOW, a, b) : one.minus(Expr.of(Op.BELOW, a, b));
      case MAX -> first ? one.minus(Expr.of(Op.BELOW, a, b)) : Expr.of(Op.BELOW, a, b);
      case LOG2 -> Expr.number(1 / Math.log(2)).over(a);
      case ASIN -> one.over(Expr.of(Op.SQRT, one.minus(a.times(a))));
      case ACOS -> one.negated().over(Expr.of(Op.SQRT, one.minus(a.times(a))));
      case ATAN2 -> (first ? b : a.negated()).over(a.times(a).plus(b.times(b)));
      case SINH -> Expr.of(Op.COSH, a);
      case COSH -> Expr.of(Op.SINH, a);
      case ERF -> Expr.number(2 / Math.sqrt(Math.PI)).times(Expr.of(Op.EXP, a.times(a).negated()));
      default -> throw new IllegalStateException(node.op + " has no derivative");
    };
  }
}
