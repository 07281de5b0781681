package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lexer.Token;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.Parser;
import io.fluxfit.formula.syntax.TermList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A parsed formula, {@code y = a*x + b} or {@code y ~ x1 + x2}, whose names are not yet told apart
 * into columns and parameters. {@code Fitter.of} or {@code Input.open} does that, and gives a
 * {@link Model}.
 *
 * <p>It is immutable. Every method refuses with an {@link IllegalArgumentException} whose message
 * is for the user.
 */
public final class Formula {
  /** Euler's number, where the formula has it only as the base of a power. */
  static final String E = "e";

  private final String text;
  private final String leftText;
  private final Map<String, ToDoubleFunction<double[]>> functions;
  final Expr left;

  /** The right side of {@code =}, or null for the {@code ~} form. */
  final @Nullable Expr right;

  final TermList terms;
  final Map<String, Double> fixed;
  final boolean onlyRaisesE;

  private Formula(
      String text, Map<String, ToDoubleFunction<double[]>> functions, Map<String, Double> fixed) {
    this.text = text.strip();
    this.functions = functions;
    this.fixed = fixed;
    Parser parser = parser();
    Token first = parser.peek();
    left = parser.sum();
    leftText = parser.since(first);
    if (parser.take("~")) {
      right = null;
      terms = TermList.read(parser);
    } else if (parser.take("=")) {
      right = parser.sum();
      terms = TermList.NONE;
    } else {
      throw parser.error("expected '=' or '~', as in y = a*x + b,");
    }
    parser.expectEnd();
    if (left.names().isEmpty()) {
      throw FormulaException.at(this.text, 0, "the left side must name the column to explain");
    }
    onlyRaisesE = parser.isOnlyRaised(E);
  }

  Parser parser() {
    return new Parser(text, functions);
  }

  /** Parses {@code text}; an error points at its position. */
  public static Formula parse(String text) {
    return parse(text, Map.of());
  }

  /**
   * Parses a formula that calls functions of your own, which are differentiated numerically.
   *
   * @param functions by name. Each gets the call's arguments in order. It must depend on them
   *     alone, since several threads call it, and return NaN where it has no value.
   */
  public static Formula parse(String text, Map<String, ToDoubleFunction<double[]>> functions) {
    return new Formula(text, Map.copyOf(functions), Map.of());
  }

  /** The same formula with these parameters held at these values, in place of any held before. */
  public Formula fixing(Map<String, Double> values) {
    values.forEach(
        (name, value) -> {
          if (!Double.isFinite(value))
            throw new FormulaException("`fix` needs a finite value for " + name + ", not " + value);
        });
    return values.equals(fixed)
        ? this
        : new Formula(text, functions, Collections.unmodifiableMap(new TreeMap<>(values)));
  }

  /** The left side as it was typed. */
  public String leftText() {
    return leftText;
  }

  /** The formula as it was typed. */
  public String text() {
    return text;
  }

  /** Whether it has the {@code ~} form, in which every name is a column. */
  public boolean hasTerms() {
    return right == null;
  }

  /** The names on the left side, which must be columns. */
  public List<String> targets() {
    List<String> targets = new ArrayList<>(left.names());
    if (onlyRaisesE && targets.size() > 1) targets.remove(E);
    return List.copyOf(targets);
  }

  /** Whether it has the term {@code .}, for every other column. */
  public boolean takesEveryColumn() {
    return terms.everyColumn();
  }

  /** Every name, left side first. */
  public List<String> names() {
    Set<String> names = left.names();
    names.addAll(rightNames());
    return List.copyOf(names);
  }

  Set<String> rightNames() {
    if (right != null) return right.names();
    Set<String> names = new LinkedHashSet<>();
    for (TermList.Term term : terms.list()) names.addAll(term.expression().names());
    return names;
  }

  /**
   * Binds to data whose columns are known.
   *
   * @param columns the names in the data's header
   * @param parameters the parameters, if the user named them; else empty
   * @param reserved the key, time and weight columns, which {@code ~ .} leaves out
   */
  public Model bind(List<String> columns, List<String> parameters, Collection<String> reserved) {
    return new Binder(this, columns, parameters, reserved, false).bind();
  }

  /**
   * Binds without asking whether data can tell the parameters, since some may yet be fixed. {@link
   * Model#fixing} then asks.
   */
  public Model bindProvisionally(List<String> columns) {
    return new Binder(this, columns, List.of(), List.of(), true).bind();
  }

  /**
   * Binds to a source with no header: every name that is not one of {@code parameters} is a field.
   * Without them only {@code ~} terms can bind, and the refusal suggests some.
   */
  public Model bindWithoutHeader(List<String> parameters) {
    if (terms.everyColumn()) {
      throw new FormulaException(
          "'~ .' needs a header, and this source has none; list the fields, as in y ~ x1 + x2");
    }
    if (right != null && parameters.isEmpty()) {
      throw new FormulaException(
          "this source has no header to show which names are fields; name the parameters, as in"
              + " `params "
              + String.join(",", likelyParameters(right))
              + "`");
    }
    List<String> fields = new ArrayList<>(namesWithoutHeader(parameters));
    if (right != null) {
      fields.removeAll(new LinkedHashSet<>(parameters));
      fields.removeAll(fixed.keySet());
    }
    fields.removeAll(List.of(Model.ROW, Model.ELAPSED));
    return bind(fields, parameters, List.of());
  }

  /**
   * The {@link #names}, less e where it is Euler's number. With no header to say, it is that in
   * {@code e^x}, and a field in {@code e^2}.
   */
  public List<String> namesWithoutHeader(Collection<String> parameters) {
    List<String> names = new ArrayList<>(names());
    Set<String> fields = new LinkedHashSet<>(names);
    if (right != null) {
      fields.removeAll(Set.copyOf(parameters));
      fields.removeAll(fixed.keySet());
    }
    if (fields.contains(E) && raisesEToAnyOf(fields)) names.remove(E);
    return names;
  }

  private boolean raisesEToAnyOf(Collection<String> fields) {
    return onlyRaisesE
        && nodes().stream()
            .anyMatch(
                node ->
                    node.op == Op.POWER
                        && node.first().name.equals(E)
                        && !Collections.disjoint(node.last().names(), fields));
  }

  private List<Expr> nodes() {
    List<Expr> nodes = new ArrayList<>();
    left.visit(nodes::add);
    if (right != null) right.visit(nodes::add);
    for (TermList.Term term : terms.list()) term.expression().visit(nodes::add);
    return nodes;
  }

  /** The names in exponents on the right of {@code =}, unless shifted as in {@code time - t0}. */
  public List<String> unshiftedExponents() {
    Set<String> names = new LinkedHashSet<>();
    if (right == null) return List.of();
    right.visit(
        node -> {
          if (node.op != Op.EXP && node.op != Op.POWER) return;
          List<Op> inside = new ArrayList<>();
          node.last().visit(part -> inside.add(part.op));
          if (!inside.contains(Op.SUBTRACT)) names.addAll(node.last().names());
        });
    return List.copyOf(names);
  }

  /** A guess for the message: in {@code gain*raw}, people write the parameter first. */
  Set<String> likelyParameters(Expr expression) {
    Set<String> names = expression.names();
    names.removeAll(left.names());
    names.removeAll(List.of(Model.ROW, Model.ELAPSED));
    names.removeAll(fixed.keySet());
    if (onlyRaisesE) names.remove(E);
    Set<String> likely = new LinkedHashSet<>(names);
    expression.visit(
        node -> {
          if (node.op == Op.MULTIPLY) likely.remove(node.last().name);
          if (node.op.looksBack()) likely.removeAll(node.names());
          if (node.op == Op.DIVIDE || node.op == Op.POWER || node.op.isComparison())
            likely.remove(node.first().name);
        });
    likely.removeAll(List.of("x", "t"));
    return likely.isEmpty() ? names : likely;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula that
        && text.equals(that.text)
        && fixed.equals(that.fixed)
        && functions.equals(that.functions);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
