package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Range;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.memory.Layout;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A formula with its fitted parameters and their covariance. */
public final class FittedCurve implements Calibration {
  private static final Range EVERYWHERE =
      new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /**
   * What the fits of one model share.
   *
   * @param variables in reading order, as all that follows is
   * @param inputs the places of those that the right side reads
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Compiled(
      Model model, ColumnOrder order, Predictor predictor, List<String> variables, int[] inputs) {}

  private final Compiled formula;
  private final double[] parameters;
  private final Covariance covariance;
  private final Range[] ranges;

  private final double readingVariance;

  /** A curve that knows nothing, to make {@linkplain #sibling siblings} of. */
  public FittedCurve(Model model) {
    this(compile(model), Map.of(), Covariance.none(new Layout(model, false)), Map.of());
  }

  private static Compiled compile(Model model) {
    Model reading = model.inReadingOrder();
    return new Compiled(
        model,
        new ColumnOrder(model),
        new Predictor(reading),
        reading.variables(),
        reading.rightSidePlaces());
  }

  private FittedCurve(
      Compiled formula,
      Map<String, Double> parameters,
      Covariance covariance,
      Map<String, Range> ranges) {
    this.formula = formula;
    List<String> names = formula.model.parameters();
    this.parameters = new double[names.size()];
    Arrays.setAll(this.parameters, j -> parameters.getOrDefault(names.get(j), Double.NaN));
    this.covariance = covariance;
    this.ranges = new Range[formula.variables.size()];
    Arrays.setAll(this.ranges, v -> ranges.getOrDefault(formula.variables.get(v), EVERYWHERE));
    readingVariance = covariance.variance();
  }

  private FittedCurve(FittedCurve fit, double readingVariance) {
    formula = fit.formula;
    parameters = fit.parameters;
    covariance = fit.covariance;
    ranges = fit.ranges;
    this.readingVariance = readingVariance;
  }

  /**
   * Another fit of the same model, such as another key's, that shares this one's compiled formula.
   */
  public FittedCurve sibling(
      Map<String, Double> otherParameters,
      Covariance otherCovariance,
      Map<String, Range> otherRanges) {
    return new FittedCurve(formula, otherParameters, otherCovariance, otherRanges);
  }

  /**
   * What it takes to make a curve again.
   *
   * @param ranges of the variables that have one
   * @param readingVariance of a new reading, which {@link #withWeight} changes
   */
  public record Parts(
      Model model,
      Map<String, Double> parameters,
      Covariance covariance,
      Map<String, Range> ranges,
      double readingVariance) {}

  public Parts parts() {
    Map<String, Double> values = new LinkedHashMap<>();
    for (String name : formula.model.parameters()) values.put(name, parameters[values.size()]);
    Map<String, Range> spans = new LinkedHashMap<>();
    for (int v = 0; v < ranges.length; v++)
      if (!ranges[v].equals(EVERYWHERE)) spans.put(formula.variables.get(v), ranges[v]);
    return new Parts(formula.model, values, covariance, spans, readingVariance);
  }

  public FittedCurve withReadingVariance(double variance) {
    return new FittedCurve(this, variance);
  }

  @Override
  public Calibration withWeight(double weight) {
    if (!(weight > 0))
      throw new IllegalArgumentException("a weight must be above zero, not " + weight);
    return withReadingVariance(covariance.varianceAt(weight));
  }

  @Override
  public Estimate predict(double... variables) {
    return estimate(formula.order.toReading(variables));
  }

  @Override
  public Estimate predict(Map<String, ? extends Number> inputs) {
    return estimate(row(inputs, Arrays.stream(formula.inputs)));
  }

  @Override
  public Estimate predictTarget(double... variables) {
    return target(formula.order.toReading(variables));
  }

  @Override
  public Estimate predictTarget(Map<String, ? extends Number> inputs) {
    return target(row(inputs, Arrays.stream(formula.inputs)));
  }

  private Estimate target(double[] row) {
    Estimate left = estimate(row);
    return Objects.requireNonNullElse(formula.predictor.toTarget(row, left), left);
  }

  private Estimate estimate(double[] row) {
    return formula
        .predictor
        .at(row, parameters)
        .estimate(covariance, readingVariance, isOutside(row));
  }

  private boolean isOutside(double[] row) {
    for (int v : formula.inputs)
      if (row[v] < ranges[v].low() || row[v] > ranges[v].high()) return true;
    return false;
  }

  @Override
  public Solution solve(String input, double... variables) {
    List<String> needed = formula.model.variables();
    if (variables.length != needed.size())
      throw new IllegalArgumentException("solving needs a value for each of " + needed);
    return solve(place(input), formula.order.toReading(variables).clone());
  }

  @Override
  public Solution solve(String input, Map<String, ? extends Number> reading) {
    int place = place(input);
    IntStream read =
        IntStream.concat(
            Arrays.stream(formula.inputs),
            Arrays.stream(formula.model.inReadingOrder().leftSidePlaces()));
    return solve(place, row(reading, read.filter(v -> v != place)));
  }

  private Solution solve(int input, double[] row) {
    row[input] = Double.NaN;
    boolean extrapolated = isOutside(row);
    return band(input, row, readingVariance, ranges[input]).solution(extrapolated);
  }

  private Band band(int input, double[] row, double reading, Range data) {
    return new Band(
        value -> {
          row[input] = value;
          return formula.predictor.at(row, parameters);
        },
        covariance,
        reading,
        data);
  }

  private int place(String input) {
    for (int v : formula.inputs) if (formula.variables.get(v).equals(input)) return v;
    List<String> inputs = Arrays.stream(formula.inputs).mapToObj(formula.variables::get).toList();
    throw new IllegalArgumentException(
        "cannot solve for '" + input + "': the inputs are " + String.join(", ", inputs));
  }

  private double[] row(Map<String, ? extends Number> values, IntStream needed) {
    double[] row = new double[ranges.length];
    Arrays.fill(row, Double.NaN);
    needed.forEach(
        v -> {
          Number value = values.get(formula.variables.get(v));
          if (value == null)
            throw new IllegalArgumentException("there is no value for " + formula.variables.get(v));
          row[v] = value.doubleValue();
        });
    return row;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FittedCurve curve
        && formula.model.equals(curve.formula.model)
        && Arrays.equals(parameters, curve.parameters)
        && covariance.equals(curve.covariance)
        && Arrays.equals(ranges, curve.ranges)
        && Double.compare(readingVariance, curve.readingVariance) == 0;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parameters);
  }
}
