package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A formula whose names are bound: its columns, its parameters and their derivatives. Immutable.
 */
public final class Model {
  /** Counts a key's observations from 0, unless a column has this name. */
  public static final String ROW = "row";

  /** Seconds since a key's first observation, unless a column has this name. */
  public static final String ELAPSED = "elapsed";

  /** The constant term of a {@code ~} formula, which penalties leave alone. */
  public static final String INTERCEPT = "intercept";

  private final Formula formula;
  private final Expr right;
  private final List<String> inputs;
  private final List<String> columns;
  private final List<String> variables;
  private final List<String> parameters;
  private final List<String> likelyParameters;
  private final List<String> symbols;
  private final Map<String, Integer> slots = new HashMap<>();
  private final Map<String, Expr> gradient;
  private final Set<String> linear = new HashSet<>();
  private final Model reading;

  /** For each variable in reading order, its place among the variables. */
  private final int[] places;

  Model(
      Formula formula,
      Expr right,
      Map<String, String> columnOf,
      Map<String, String> parameterOf,
      List<String> likelyParameters) {
    this.likelyParameters = likelyParameters;
    this.formula = formula;
    this.right = right;
    Set<String> ordered = new LinkedHashSet<>();
    List<String> builtIn = new ArrayList<>();
    for (String name : right.names()) {
      if (columnOf.containsKey(name)) ordered.add(columnOf.get(name));
      else if (!parameterOf.containsKey(name)) builtIn.add(name);
    }
    inputs = List.copyOf(ordered);
    for (String name : formula.left.names()) ordered.add(columnOf.get(name));
    columns = List.copyOf(ordered);
    ordered.addAll(builtIn);
    variables = List.copyOf(ordered);
    reading = this;
    places = IntStream.range(0, variables.size()).toArray();
    parameters = List.copyOf(parameterOf.values());
    symbols = List.copyOf(parameterOf.keySet());

    Map<String, Integer> positions = new HashMap<>();
    for (String variable : variables) positions.put(variable, positions.size());
    columnOf.forEach((name, column) -> slots.put(name, positions.get(column)));
    for (String name : builtIn) slots.put(name, positions.get(name));
    for (int j = 0; j < symbols.size(); j++) slots.put(symbols.get(j), variables.size() + j);

    gradient = new Derivatives(parameterOf.keySet()).of(right);
    for (int j = 0; j < symbols.size(); j++) {
      Set<String> read = derivative(j).names();
      if (!read.contains(symbols.get(j)) && Collections.disjoint(linear, read)) {
        linear.add(symbols.get(j));
      }
    }
  }

  private Model(Model reading, List<String> columns) {
    this.reading = reading;
    this.columns = columns;
    formula = reading.formula;
    right = reading.right;
    parameters = reading.parameters;
    symbols = reading.symbols;
    gradient = reading.gradient;
    likelyParameters = reading.likelyParameters;
    linear.addAll(reading.linear);

    int read = reading.columns.size();
    List<String> targets = reading.columns.subList(reading.inputs.size(), read);
    inputs = columns.stream().filter(column -> !targets.contains(column)).toList();
    List<String> all = new ArrayList<>(columns);
    all.addAll(reading.variables.subList(read, reading.variables.size()));
    variables = List.copyOf(all);

    Map<String, Integer> positions = new HashMap<>();
    for (int v = 0; v < variables.size(); v++) positions.put(variables.get(v), v);
    places = new int[reading.variables.size()];
    for (int v = 0; v < places.length; v++) {
      Integer place = positions.get(reading.variables.get(v));
      if (place == null)
        throw new FormulaException(formula + " needs " + reading.columns + ", not " + columns);
      places[v] = place;
    }
    int unread = columns.size() - read;
    reading.slots.forEach(
        (name, slot) -> slots.put(name, slot < places.length ? places[slot] : slot + unread));
  }

  /**
   * The same model for rows that hold these columns, in this order. Those that the formula does not
   * read keep their place, and their values are ignored.
   *
   * @throws FormulaException if one that the formula reads is not among them
   */
  public Model withColumns(List<String> names) {
    List<String> declared = names.stream().map(String::strip).toList();
    return declared.equals(reading.columns) ? reading : new Model(reading, declared);
  }

  /**
   * The same model with only the columns that the formula reads: those of the right side as they
   * first appear, and then those of the left. A formula is bound in this order.
   */
  public Model inReadingOrder() {
    return reading;
  }

  /** For each variable of {@link #inReadingOrder}, its place among the {@link #variables}. */
  public int[] places() {
    return places.clone();
  }

  /** The places among the {@link #variables} of those that the right side reads. */
  public int[] rightSidePlaces() {
    return IntStream.range(0, places.length)
        .filter(v -> v < reading.inputs.size() || v >= reading.columns.size())
        .map(v -> places[v])
        .toArray();
  }

  /** The formula as it was typed. */
  public Formula formula() {
    return formula;
  }

  /** The {@link #columns} other than those that only the left side reads. */
  public List<String> inputs() {
    return inputs;
  }

  /**
   * What an observation or a batch holds, in the header's spelling: as declared, or else in
   * {@linkplain #inReadingOrder reading order}.
   */
  public List<String> columns() {
    return columns;
  }

  /** The {@link #columns}, then {@link #ROW} and {@link #ELAPSED} where the fit supplies them. */
  public List<String> variables() {
    return variables;
  }

  /** The parameters, in reading order. */
  public List<String> parameters() {
    return parameters;
  }

  /**
   * The names that look like parameters, if a column has taken one that was not declared; else
   * none.
   */
  public List<String> likelyParameters() {
    return likelyParameters;
  }

  /** The place among the {@link #variables} of {@link #ROW} or {@link #ELAPSED}, or -1. */
  public int builtIn(String name) {
    int place = variables.lastIndexOf(name);
    return place >= columns.size() ? place : -1;
  }

  /** Whether the formula is linear in all its parameters. */
  public boolean isLinear() {
    return linear.size() == parameters.size();
  }

  /** Whether this parameter is one of a set in which the formula is jointly linear. */
  public boolean isLinear(int parameter) {
    return linear.contains(symbols.get(parameter));
  }

  /** The derivative by this parameter if it is a plain number, as for an intercept; else NaN. */
  public double constantDerivative(int parameter) {
    Expr derivative = derivative(parameter);
    return derivative.op == Op.NUMBER ? derivative.value : Double.NaN;
  }

  /** Whether a parameter sits inside {@code abs}, {@code min} or {@code max}. */
  public boolean hasKinks() {
    return !nodesWithParameters(Set.of(Op.ABS, Op.MIN, Op.MAX)).isEmpty();
  }

  /** The fitted formula: the text with each parameter replaced by its number, in order. */
  public String substitute(List<String> numbers) {
    Map<String, String> byName = new LinkedHashMap<>();
    for (int j = 0; j < parameters.size(); j++) byName.put(parameters.get(j), numbers.get(j));
    return formula.substitute(byName);
  }

  /**
   * Computes the left side, the right side, and then its derivative by each of these parameters.
   */
  public Evaluator evaluator(int... derivatives) {
    List<Expr> outputs = new ArrayList<>(List.of(formula.left, right));
    for (int parameter : derivatives) outputs.add(derivative(parameter));
    return evaluator(outputs);
  }

  /**
   * For a linear formula: computes the left side, the part of the right side that has no parameter,
   * and then the factor of each of these parameters.
   */
  public Evaluator linearEvaluator(int... factors) {
    List<Expr> outputs = new ArrayList<>(List.of(formula.left, withoutParameters(right)));
    for (int parameter : factors) outputs.add(derivative(parameter));
    return evaluator(outputs);
  }

  /**
   * Computes the angle inside each {@code sin}, {@code cos} or {@code tan} that has a parameter.
   */
  public Evaluator angleEvaluator() {
    List<Expr> angles = new ArrayList<>();
    for (Expr node : nodesWithParameters(Set.of(Op.SIN, Op.COS, Op.TAN))) angles.add(node.first());
    return evaluator(angles);
  }

  private Evaluator evaluator(List<Expr> outputs) {
    return new Evaluator(outputs, slots, variables.size(), parameters.size());
  }

  /** The value of a linear expression when every parameter is zero. */
  private Expr withoutParameters(Expr node) {
    if (node.op == Op.NAME && linear.contains(node.name)) return Expr.ZERO;
    if (node.operands.isEmpty()) return node;
    Expr[] operands = new Expr[node.operands.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = withoutParameters(node.operands.get(i));
      boolean zero = operands[i].op == Op.NUMBER && operands[i].value == 0;
      if (zero && (node.op == Op.MULTIPLY || (node.op == Op.DIVIDE && i == 0))) return Expr.ZERO;
    }
    return Expr.of(node.op, operands);
  }

  private List<Expr> nodesWithParameters(Set<Op> kinds) {
    List<Expr> found = new ArrayList<>();
    right.visit(
        node -> {
          if (kinds.contains(node.op) && !Collections.disjoint(gradient.keySet(), node.names())) {
            found.add(node);
          }
        });
    return found;
  }

  Expr derivative(int parameter) {
    return gradient.getOrDefault(symbols.get(parameter), Expr.ZERO);
  }

  int slot(String name) {
    return Objects.requireNonNull(slots.get(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Model that
        && formula.equals(that.formula)
        && columns.equals(that.columns)
        && slots.equals(that.slots)
        && parameters.equals(that.parameters);
  }

  @Override
  public int hashCode() {
    return Objects.hash(formula, columns);
  }

  @Override
  public String toString() {
    return formula.text();
  }
}
