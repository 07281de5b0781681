package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Formula} whose names are bound: the {@link #columns} that a row holds, the {@link
 * #parameters} that are fitted, and their derivatives. A fitter's settings and each result have
 * one. Immutable.
 */
public final class Model {
  /** Counts a key's observations from 0, unless a column has this name. */
  public static final String ROW = "row";

  /** Seconds since a key's first observation, unless a column has this name. */
  public static final String ELAPSED = "elapsed";

  /** The constant term of a {@code ~} formula, which penalties leave alone. */
  public static final String INTERCEPT = "intercept";

  /** Starts a name that no formula has: that of a {@code ~} coefficient, a lag or an unwrap. */
  static final String MADE_UP = "\0";

  private final Formula formula;

  /** The two sides, with numbers for fixed parameters and a variable for each lag and unwrap. */
  final Expr left;

  final Expr right;

  /** The parameters with the fixed ones, in reading order. */
  final List<String> allParameters;

  private final List<String> inputs;
  private final List<String> columns;
  private final List<String> variables;
  private final List<String> parameters;
  private final List<String> likelyParameters;
  private final Map<String, Integer> slots = new HashMap<>();
  private final Gradient gradient;
  private final Lookbacks lookbacks;
  private final List<Lookback> boundLookbacks;
  private final @Nullable Inversion inversion;
  private final Model reading;

  /** Whether it is not yet known that data can tell its parameters. */
  private final boolean provisional;

  /** For each variable in reading order, its place among the variables. */
  private final int[] places;

  /** The variables that the right side reads, by their places in reading order. */
  private final int[] readByRight;

  Model(
      Formula formula,
      Expr leftAsTyped,
      Expr rightAsTyped,
      Map<String, String> columnOf,
      Map<String, String> parameterOf,
      List<String> likelyParameters,
      boolean provisional) {
    this.provisional = provisional;
    this.likelyParameters = likelyParameters;
    this.formula = formula;
    Set<String> targets = new LinkedHashSet<>();
    for (String name : leftAsTyped.names()) targets.add(columnOf.get(name));
    lookbacks = new Lookbacks();
    Expr withVariables = lookbacks.extract(rightAsTyped);
    Set<String> ordered = new LinkedHashSet<>();
    List<String> builtIn = new ArrayList<>();
    // In y = a*lag(y, 1) the target is no input.
    Set<String> ofThisRow = lookbacks.namesOutsideLags(rightAsTyped);
    for (String name : rightAsTyped.names()) {
      String column = columnOf.get(name);
      if (column == null && !parameterOf.containsKey(name)) builtIn.add(name);
      if (column != null && (ofThisRow.contains(name) || !targets.contains(column)))
        ordered.add(column);
    }
    left = lookbacks.extract(leftAsTyped);
    inputs = List.copyOf(ordered);
    ordered.addAll(targets);
    columns = List.copyOf(ordered);
    ordered.addAll(builtIn);
    for (String label : lookbacks.labels()) {
      if (!ordered.add(label))
        throw new FormulaException("the formula has two things named " + label);
    }
    variables = List.copyOf(ordered);
    reading = this;
    places = IntStream.range(0, variables.size()).toArray();

    allParameters = List.copyOf(parameterOf.values());
    Map<String, String> free = new LinkedHashMap<>(parameterOf);
    free.values().removeAll(formula.fixed.keySet());
    parameters = List.copyOf(free.values());
    List<String> symbols = List.copyOf(free.keySet());
    right = withFixed(withVariables, parameterOf);

    Map<String, Integer> positions = new HashMap<>();
    for (String variable : variables) positions.put(variable, positions.size());
    columnOf.forEach((name, column) -> slots.put(name, positions.get(column)));
    for (String name : builtIn) slots.put(name, positions.get(name));
    for (String label : lookbacks.labels())
      slots.put(Lookbacks.symbol(label), positions.get(label));
    for (int j = 0; j < symbols.size(); j++) slots.put(symbols.get(j), variables.size() + j);
    readByRight = variablesIn(withVariables);

    gradient = new Gradient(right, symbols);
    boundLookbacks = lookbacks.bind(this);
    inversion = Inversion.of(this);
  }

  private Model(Model reading, List<String> columns) {
    this.reading = reading;
    this.columns = columns;
    formula = reading.formula;
    provisional = reading.provisional;
    left = reading.left;
    right = reading.right;
    allParameters = reading.allParameters;
    parameters = reading.parameters;
    gradient = reading.gradient;
    likelyParameters = reading.likelyParameters;
    lookbacks = reading.lookbacks;
    readByRight = reading.readByRight;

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
    boundLookbacks = lookbacks.bind(this);
    inversion = Inversion.of(this);
  }

  private Expr withFixed(Expr expression, Map<String, String> parameterOf) {
    if (formula.fixed.isEmpty()) return expression;
    return expression.rewrite(
        node -> {
          String parameter = node.op == Op.NAME ? parameterOf.get(node.name) : null;
          Double value = parameter == null ? null : formula.fixed.get(parameter);
          return value == null ? node : Expr.number(value);
        });
  }

  /** The places of the variables that an expression reads, in rising order. */
  int[] variablesIn(Expr expression) {
    BitSet read = new BitSet();
    for (String name : expression.names()) read.set(slots.getOrDefault(name, variables.size()));
    return read.get(0, variables.size()).stream().toArray();
  }

  /**
   * The same model with these parameters held at these values, in place of any held before.
   *
   * @throws FormulaException if one is no parameter, or no data can tell those that are left
   */
  public Model fixing(Map<String, Double> values) {
    if (values.equals(formula.fixed) && (!provisional || formula.hasTerms() || isIdentifiable()))
      return this;
    List<String> header = formula.hasTerms() ? reading.columns : columns;
    return formula.fixing(values).bind(header, allParameters, List.of()).withColumns(columns);
  }

  private boolean isIdentifiable() {
    return Jumps.moving(reading) == null && Identifiability.tangled(reading).isEmpty();
  }

  /** The parameters that are held at a value, which are not among the {@link #parameters}. */
  public Map<String, Double> fixed() {
    return formula.fixed;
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

  /**
   * The places among the {@link #variables} of those that the right side reads. For {@code lag(x,
   * 3)} that is the lag, and not x.
   */
  public int[] rightSidePlaces() {
    return Arrays.stream(readByRight).map(v -> places[v]).toArray();
  }

  /** The same for the left side. */
  public int[] leftSidePlaces() {
    return variablesIn(left);
  }

  /** The formula as it was typed. */
  public Formula formula() {
    return formula;
  }

  /** The {@link #columns} other than the target, which the right side reads only in a lag. */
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

  /**
   * The {@link #columns}, and then what the fit supplies: {@link #ROW}, {@link #ELAPSED}, and each
   * lag and unwrap, named as typed but without spaces: {@code lag(x,3)}.
   */
  public List<String> variables() {
    return variables;
  }

  /** The parameters that are fitted, in reading order. */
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

  /** Whether rows need a time: for {@link #ELAPSED}, or for a lag by time. */
  public boolean needsTime() {
    for (Lookback lookback : boundLookbacks) if (lookback.op() == Op.TIME_LAG) return true;
    return builtIn(ELAPSED) >= 0;
  }

  /** Whether a variable depends on the key's earlier rows, even on those that were skipped. */
  public boolean readsEarlierRows() {
    return builtIn(ROW) >= 0 || !boundLookbacks.isEmpty();
  }

  /** Whether the variable at this place is a lag. */
  public boolean isLag(int variable) {
    int lookback = variable - variables.size() + boundLookbacks.size();
    return lookback >= 0 && boundLookbacks.get(lookback).op().isLag();
  }

  /** The lags and unwraps, each after those that it reads. For fluxfit's own use. */
  @SuppressWarnings("exports")
  public List<Lookback> lookbacks() {
    return boundLookbacks;
  }

  /**
   * The column that a left side such as {@code log(y)} can be solved for; null if it cannot be, or
   * is that column already.
   */
  public @Nullable String solvedTarget() {
    return inversion == null ? null : variables.get(inversion.target);
  }

  /**
   * Turns a prediction of the left side and its interval into those of the {@link #solvedTarget}.
   *
   * @param values of the {@link #variables}
   * @return the value, and then the interval's low and high ends, which may be infinite
   */
  public double[] toTarget(double[] values, double predicted, double low, double high) {
    return inversion == null
        ? new double[] {predicted, low, high}
        : inversion.apply(values, predicted, low, high);
  }

  /**
   * The right side, or the {@link #solvedTarget} that it gives. Each name in it is a number: a
   * place among the variables and then the parameters. For fluxfit's own use.
   */
  @SuppressWarnings("exports")
  public Expr expression(boolean solved) {
    return (solved && inversion != null ? inversion.expression(right) : right)
        .rewrite(node -> node.op == Op.NAME ? Expr.name(Integer.toString(slot(node.name))) : node);
  }

  /** Whether the formula is linear in all its parameters. */
  public boolean isLinear() {
    return gradient.isLinear();
  }

  /** Whether this parameter is one of a set in which the formula is jointly linear. */
  public boolean isLinear(int parameter) {
    return gradient.isLinear(parameter);
  }

  /** The derivative by this parameter if it is a plain number, as for an intercept; else NaN. */
  public double constantDerivative(int parameter) {
    Expr derivative = derivative(parameter);
    return derivative.op == Op.NUMBER ? derivative.value : Double.NaN;
  }

  /**
   * Whether a parameter sits inside {@code abs}, {@code min}, {@code max}, {@code sign} or a
   * condition.
   */
  public boolean hasKinks() {
    return gradient.hasKinks();
  }

  /**
   * Whether it is linear but for one rate or exponent, as in {@code a*exp(-t/tau) + c} or {@code
   * a*x^b}.
   */
  public boolean hasOneRate() {
    return gradient.hasOneRate();
  }

  /** The fitted formula: the text with each parameter replaced by its number, in order. */
  public String substitute(List<String> numbers) {
    Map<String, String> byName = new LinkedHashMap<>();
    for (int j = 0; j < parameters.size(); j++) byName.put(parameters.get(j), numbers.get(j));
    return Equation.of(this, byName);
  }

  /**
   * Computes the left side, the right side, and then its derivative by each of these parameters.
   */
  public Evaluator evaluator(int... derivatives) {
    List<Expr> outputs = new ArrayList<>(List.of(left, right));
    for (int parameter : derivatives) outputs.add(derivative(parameter));
    return evaluator(outputs);
  }

  /**
   * For a linear formula: computes the left side, the part of the right side that has no parameter,
   * and then the factor of each of these parameters.
   */
  public Evaluator linearEvaluator(int... factors) {
    List<Expr> outputs = new ArrayList<>(List.of(left, gradient.offset()));
    for (int parameter : factors) outputs.add(derivative(parameter));
    return evaluator(outputs);
  }

  /**
   * Computes the angle inside each {@code sin}, {@code cos} or {@code tan} that has a parameter.
   */
  public Evaluator angleEvaluator() {
    return evaluator(gradient.angles());
  }

  /**
   * Computes an expression of the parameters, and then its derivative by each of these. It reads no
   * variables.
   *
   * @throws FormulaException if it cannot be read, or has a name that is no parameter
   */
  public Evaluator parameterEvaluator(String expression, int... derivatives) {
    return ParameterExpression.compile(this, expression, derivatives);
  }

  /** Computes these expressions, which read no parameter. */
  Evaluator dataEvaluator(List<Expr> outputs) {
    return new Evaluator(outputs, slots, variables.size(), 0);
  }

  Evaluator evaluator(List<Expr> outputs) {
    return new Evaluator(outputs, slots, variables.size(), parameters.size());
  }

  Expr derivative(int parameter) {
    return gradient.by(parameter);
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
