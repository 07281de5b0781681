package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Finds parameters that the formula's structure ties together, as in {@code a*b*x}.
 *
 * <p>The derivatives are evaluated at random points modulo a prime, with each function standing as
 * a hash of its arguments. That arithmetic is exact, so a formula that is merely ill-conditioned is
 * never refused.
 */
final class Identifiability {
  private static final long PRIME = Integer.MAX_VALUE;
  private static final int MOST_PARAMETERS = 200;

  private Identifiability() {}

  /** The first set of parameters whose derivatives depend on one another; empty if none. */
  static List<String> tangled(Model model) {
    int count = model.parameters().size();
    if (count > MOST_PARAMETERS) return List.of();
    long[][] rows = new long[count][];
    for (int point = 0; point < count; point++) rows[point] = derivativesAt(model, point);
    for (int column = 0; column < count; column++) {
      if (eliminate(rows, column)) continue;
      List<String> tangled = new ArrayList<>();
      for (int j = 0; j <= column; j++) {
        if (j == column || rows[j][column] != 0) tangled.add(model.parameters().get(j));
      }
      return tangled;
    }
    return List.of();
  }

  /** One column of Gauss-Jordan elimination; false if it has no pivot. */
  private static boolean eliminate(long[][] rows, int column) {
    int found = column;
    while (found < rows.length && rows[found][column] == 0) found++;
    if (found == rows.length) return false;
    long[] pivot = rows[found];
    rows[found] = rows[column];
    rows[column] = pivot;
    long inverse = power(pivot[column], -1);
    for (int i = 0; i < rows.length; i++) {
      if (i == column) continue;
      long factor = rows[i][column] * inverse % PRIME;
      for (int j = column; j < pivot.length; j++) {
        rows[i][j] = Math.floorMod(rows[i][j] - factor * pivot[j], PRIME);
      }
    }
    return true;
  }

  private static long[] derivativesAt(Model model, int point) {
    IdentityHashMap<Expr, Long> values = new IdentityHashMap<>();
    Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    long[] row = new long[model.parameters().size()];
    for (int j = 0; j < row.length; j++) {
      Expr derivative = model.derivative(j);
      derivative.visit(node -> values.put(node, evaluate(node, values, model, point)), seen);
      row[j] = values.getOrDefault(derivative, 0L);
    }
    return row;
  }

  private static long evaluate(
      Expr node, IdentityHashMap<Expr, Long> values, Model model, int point) {
    if (node.op == Op.NUMBER) {
      int exponent = Math.getExponent(node.value) - 52;
      return Math.floorMod((long) Math.scalb(node.value, -exponent), PRIME)
          * power(2, exponent)
          % PRIME;
    }
    if (node.op == Op.NAME) {
      int slot = model.slot(node.name);
      return hash(-1, slot, slot < model.variables().size() ? point : 0);
    }
    if (node.op == Op.CALL) {
      long call = node.name.hashCode();
      for (Expr operand : node.operands) call = hash(call, values.getOrDefault(operand, 0L), 0);
      return call;
    }
    long a = values.getOrDefault(node.first(), 0L);
    long b = values.getOrDefault(node.last(), 0L);
    return switch (node.op) {
      case ADD -> (a + b) % PRIME;
      case SUBTRACT -> Math.floorMod(a - b, PRIME);
      case NOT -> Math.floorMod(1 - a, PRIME);
      case MULTIPLY, WHEN -> a * b % PRIME;
      case DIVIDE -> a * power(b, -1) % PRIME;
      case NEGATE -> Math.floorMod(-a, PRIME);
      default -> hash(node.op.name().hashCode(), a, b);
    };
  }

  private static long power(long base, int exponent) {
    if (base == 0) return 0;
    return BigInteger.valueOf(base)
        .modPow(BigInteger.valueOf(exponent), BigInteger.valueOf(PRIME))
        .longValue();
  }

  private static long hash(long salt, long a, long b) {
    return new SplittableRandom(new SplittableRandom(salt).nextLong() ^ (a << 31) ^ b)
        .nextLong(1, PRIME);
  }
}
