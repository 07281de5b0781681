package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How a right side depends on its parameters: its derivatives, and what they show. Immutable. */
final class Gradient {
  private final Expr curve;
  private final List<String> symbols;
  private final Map<String, Expr> derivatives;
  private final BitSet linear = new BitSet();
  private final boolean kinked;
  private final boolean oneRate;

  /**
   * @param symbols the names by which the curve reads its parameters, in their order
   */
  Gradient(Expr curve, List<String> symbols) {
    this.curve = curve;
    this.symbols = symbols;
    derivatives = new Derivatives(new HashSet<>(symbols)).of(curve);
    Set<String> inSteps = Jumps.namesInSteps(curve);
    Set<String> linearSoFar = new HashSet<>();
    for (int j = 0; j < symbols.size(); j++) {
      Set<String> read = by(j).names();
      String symbol = symbols.get(j);
      if (read.contains(symbol)
          || inSteps.contains(symbol)
          || !Collections.disjoint(linearSoFar, read)) continue;
      linearSoFar.add(symbol);
      linear.set(j);
    }
    kinked =
        !nodesWithParameters(Set.of(Op.ABS, Op.MIN, Op.MAX)).isEmpty()
            || !Collections.disjoint(inSteps, derivatives.keySet());
    oneRate =
        linear.cardinality() == symbols.size() - 1
            && isRate(symbols.get(linear.nextClearBit(0)), curve, false);
  }

  /** Whether the symbol occurs once, as a factor of an exponent whose power is a term's factor. */
  private static boolean isRate(String symbol, Expr node, boolean inExponent) {
    if (node.op == Op.NAME) return inExponent;
    List<Expr> readers = node.operands.stream().filter(e -> e.names().contains(symbol)).toList();
    if (readers.size() != 1) return false;
    Expr reader = readers.get(0);
    boolean isFirst = reader.equals(node.first());
    return switch (node.op) {
      case NEGATE, MULTIPLY -> isRate(symbol, reader, inExponent);
      case DIVIDE -> (inExponent || isFirst) && isRate(symbol, reader, inExponent);
      case ADD, SUBTRACT -> !inExponent && isRate(symbol, reader, false);
      case EXP -> !inExponent && isRate(symbol, reader, true);
      case POWER -> !inExponent && !isFirst && isRate(symbol, reader, true);
      default -> false;
    };
  }

  Expr by(int parameter) {
    return derivatives.getOrDefault(symbols.get(parameter), Expr.ZERO);
  }

  boolean isLinear() {
    return linear.nextClearBit(0) == symbols.size();
  }

  boolean isLinear(int parameter) {
    return linear.get(parameter);
  }

  boolean hasKinks() {
    return kinked;
  }

  boolean hasOneRate() {
    return oneRate;
  }

  /** What is inside each {@code sin}, {@code cos} or {@code tan} that has a parameter. */
  List<Expr> angles() {
    return nodesWithParameters(Set.of(Op.SIN, Op.COS, Op.TAN)).stream().map(Expr::first).toList();
  }

  /** The value of a linear curve when every parameter is zero. */
  Expr offset() {
    Set<String> parameters = new HashSet<>(symbols);
    return curve.rewrite(
        node -> {
          boolean vanishes =
              switch (node.op) {
                case NAME -> parameters.contains(node.name);
                case MULTIPLY -> node.first().is(0) || node.last().is(0);
                case DIVIDE -> node.first().is(0);
                default -> false;
              };
          return vanishes ? Expr.ZERO : node;
        });
  }

  private List<Expr> nodesWithParameters(Set<Op> kinds) {
    List<Expr> found = new ArrayList<>();
    curve.visit(
        node -> {
          if (kinds.contains(node.op) && !Collections.disjoint(derivatives.keySet(), node.names()))
            found.add(node);
        });
    return found;
  }
}
