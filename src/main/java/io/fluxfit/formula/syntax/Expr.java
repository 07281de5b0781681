package io.fluxfit.formula.syntax;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable expression. Derivatives share nodes with their source, so it is a graph. */
public final class Expr {
  public static final Expr ZERO = number(0);
  public static final Expr ONE = number(1);

  public final Op op;
  public final double value;

  /** A name, a quoted text, or the label of a lag, an unwrap or a call. */
  public final String name;

  public final List<Expr> operands;
  public final @Nullable UserFunction function;

  /** A hash of 64 bits, which is equal for expressions that are built alike. */
  public final long fingerprint;

  final int depth;

  private Expr(
      Op op, double value, String name, List<Expr> operands, @Nullable UserFunction function) {
    this.op = op;
    this.value = value;
    this.name = name;
    this.operands = operands;
    this.function = function;
    long hash = mix(mix(1, op.name().hashCode()), Double.doubleToLongBits(value));
    for (int i = 0; i < name.length() && !op.looksBack(); i++) hash = mix(hash, name.charAt(i));
    int deepest = 0;
    for (Expr operand : operands) {
      deepest = Math.max(deepest, operand.depth);
      hash = mix(hash, operand.fingerprint);
    }
    this.depth = deepest + 1;
    this.fingerprint = hash;
  }

  private static long mix(long hash, long more) {
    long mixed = (Long.rotateLeft(hash, 23) ^ more) * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 32)) * 0xbf58476d1ce4e5b9L;
  }

  public static Expr number(double value) {
    return new Expr(Op.NUMBER, value, "", List.of(), null);
  }

  public static Expr name(String name) {
    return new Expr(Op.NAME, 0, name, List.of(), null);
  }

  static Expr text(String text) {
    return new Expr(Op.TEXT, 0, text, List.of(), null);
  }

  static Expr lookback(Op op, String label, Expr argument, double amount) {
    return new Expr(op, 0, label, List.of(argument, number(amount)), null);
  }

  public static Expr call(UserFunction function, List<Expr> arguments) {
    return new Expr(Op.CALL, 0, function.name(), List.copyOf(arguments), function);
  }

  public static Expr of(Op op, Expr... operands) {
    Expr first = operands[0];
    Expr last = operands[operands.length - 1];
    if (first.op == Op.NUMBER && last.op == Op.NUMBER) {
      return number(op.apply(first.value, last.value));
    }
    if (op == Op.WHEN && first.op == Op.NUMBER) return first.is(1) ? last : first;
    if (op == Op.POWER && first.is(Math.E)) return of(Op.EXP, last);
    if (op == Op.MULTIPLY && first.is(1)) return last;
    if ((op == Op.MULTIPLY || op == Op.DIVIDE || op == Op.POWER) && last.is(1)) return first;
    if (op == Op.POWER && last.is(2)) return first.times(first);
    return new Expr(op, 0, "", List.of(operands), null);
  }

  public static Expr sum(List<Expr> terms) {
    return balanced(terms, Expr::plus);
  }

  /** A balanced tree, so that ten thousand terms do not nest ten thousand deep. */
  static Expr balanced(List<Expr> terms, BinaryOperator<Expr> join) {
    if (terms.size() == 1) return terms.get(0);
    int half = (terms.size() + 1) / 2;
    return join.apply(
        balanced(terms.subList(0, half), join), balanced(terms.subList(half, terms.size()), join));
  }

  public Expr plus(Expr other) {
    return other.op == Op.NEGATE ? minus(other.first()) : of(Op.ADD, this, other);
  }

  public Expr minus(Expr other) {
    return of(Op.SUBTRACT, this, other);
  }

  public Expr times(Expr other) {
    return of(Op.MULTIPLY, this, other);
  }

  public Expr over(Expr other) {
    return of(Op.DIVIDE, this, other);
  }

  public Expr negated() {
    return op == Op.NEGATE ? first() : of(Op.NEGATE, this);
  }

  public Expr first() {
    return operands.get(0);
  }

  public Expr last() {
    return operands.get(operands.size() - 1);
  }

  public boolean is(double number) {
    return op == Op.NUMBER && value == number;
  }

  /** The names it reads, in reading order. */
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    visit(
        node -> {
          if (node.op == Op.NAME) names.add(node.name);
        });
    return names;
  }

  /** Rebuilds it from the leaves up, with what {@code rule} makes of each node. */
  public Expr rewrite(UnaryOperator<Expr> rule) {
    IdentityHashMap<Expr, Expr> rewritten = new IdentityHashMap<>();
    visit(
        node -> {
          List<Expr> inner = new ArrayList<>();
          for (Expr operand : node.operands) inner.add(rewritten.get(operand));
          rewritten.put(node, rule.apply(node.with(inner)));
        });
    return rewritten.getOrDefault(this, this);
  }

  private Expr with(List<Expr> others) {
    if (others.equals(operands)) return this;
    return function != null || op.looksBack()
        ? new Expr(op, 0, name, List.copyOf(others), function)
        : of(op, others.toArray(new Expr[0]));
  }

  /** Visits each node once, operands first. */
  public void visit(Consumer<Expr> visitor) {
    visit(visitor, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  public void visit(Consumer<Expr> visitor, Set<Expr> seen) {
    if (!seen.add(this)) return;
    for (Expr operand : operands) operand.visit(visitor, seen);
    visitor.accept(this);
  }
}
