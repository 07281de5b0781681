package io.fluxfit.simulate;

import io.fluxfit.fit.Range;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Describes made-up sensors that follow a formula. A name with a true value is a parameter, {@code
 * row} and {@code elapsed} count as they do in a fit, and every other name is an input.
 *
 * <p>A wrong value is refused with an {@link IllegalArgumentException}.
 */
public final class Simulation {
  private static final int MOST_SENSORS = 10_000_000;
  private static final String NOISE = "the noise";

  /** From this row of each sensor on, counted from 0, a parameter is greater by this much. */
  record Shift(double by, long row) {}

  /** Every name is a variable, so that parameters can differ by row. The one parameter is 0. */
  final Model model;

  final Map<String, Double> truth;
  final List<String> inputs = new ArrayList<>();
  final Map<String, Range> ranges = new HashMap<>();
  final Map<String, Double> drifts = new HashMap<>();
  final Map<String, Shift> shifts = new HashMap<>();
  double noise = 1;
  double spikes;
  double gaps;
  double spread;
  double interval = 1;
  long sweep;
  int sensors = 1;
  long seed = 1;

  /** One sensor with these true parameters, noise 1 and inputs from 0 to 100. */
  public Simulation(String formula, Map<String, Double> parameters) {
    Formula parsed = Formula.parse(formula);
    String target = parsed.targets().get(0);
    if (!parsed.text().replace("`", "").matches("(?s)\\Q" + target + "\\E\\s*=.*"))
      throw new IllegalArgumentException(
          "to be simulated, a formula begins with 'name =', as y = 0.5*x + 2");
    List<String> names = parsed.namesWithoutHeader(parameters.keySet());
    if (names.size() == 1)
      throw new IllegalArgumentException("the right side needs an input, row or elapsed");
    model = Formula.parse(formula + " + `" + NOISE + "`").bind(names, List.of(NOISE), List.of());
    if (!model.lookbacks().isEmpty())
      throw new IllegalArgumentException("a formula with lag or unwrap cannot be simulated");
    truth = new LinkedHashMap<>(parameters);
    for (String name : truth.keySet()) require(name, names.subList(1, names.size()), "name");
    for (String name : model.inputs()) {
      if (name.equals(target))
        throw new IllegalArgumentException("'" + name + "' is on both sides of the formula");
      if (!truth.containsKey(name) && !name.equals(Model.ROW) && !name.equals(Model.ELAPSED))
        inputs.add(name);
    }
  }

  /** What a row holds, in order: the inputs, and then the target. */
  public List<String> columns() {
    List<String> columns = new ArrayList<>(inputs);
    columns.addAll(model.formula().targets());
    return columns;
  }

  /** Whether the formula reads {@code elapsed}, so that a fit of the rows needs their times. */
  public boolean readsTime() {
    return model.inputs().contains(Model.ELAPSED) && !truth.containsKey(Model.ELAPSED);
  }

  /** The standard deviation of the normal noise on the target. */
  public Simulation noise(double deviation) {
    noise = within("noise", deviation, Double.MAX_VALUE);
    return this;
  }

  /** The span from which an input is drawn. */
  public Simulation range(String input, Range range) {
    require(input, inputs, "input");
    if (!(range.low() <= range.high() && Double.isFinite(range.high() - range.low())))
      throw new IllegalArgumentException("the range of " + input + " needs both ends, low first");
    ranges.put(input, range);
    return this;
  }

  /** Makes the first input cross its range in so many equal steps, again and again. */
  public Simulation sweep(long rows) {
    if (rows < 2) throw new IllegalArgumentException("sweep must be at least 2, not " + rows);
    sweep = rows;
    return this;
  }

  /** Moves a parameter by this much with each row of a sensor. */
  public Simulation drift(String parameter, double perRow) {
    drifts.put(require(parameter, List.copyOf(truth.keySet()), "parameter"), perRow);
    return this;
  }

  /** Gives a parameter a new value after so many rows of each sensor. */
  public Simulation shift(String parameter, double value, long afterRows) {
    require(parameter, List.copyOf(truth.keySet()), "parameter");
    shifts.put(parameter, new Shift(value - truth.getOrDefault(parameter, 0.0), afterRows));
    return this;
  }

  /** The share of readings that are off by 10 to 30 times the noise. */
  public Simulation spikes(double share) {
    spikes = within("spikes", share, 1);
    return this;
  }

  /** The share of rows whose target is missing. */
  public Simulation gaps(double share) {
    gaps = within("gaps", share, 1);
    return this;
  }

  /**
   * How many sensors take turns.
   *
   * @param relativeSpread the standard deviation of their parameters, as a share of the true ones
   */
  public Simulation sensors(int count, double relativeSpread) {
    if (count < 1 || count > MOST_SENSORS)
      throw new IllegalArgumentException("sensors must be from 1 to 10 million, not " + count);
    sensors = count;
    spread = within("spread", relativeSpread, Double.MAX_VALUE);
    return this;
  }

  /** The seconds between a sensor's rows; 1 if not set. */
  public Simulation interval(double seconds) {
    interval = within("interval", seconds, Double.MAX_VALUE);
    return this;
  }

  /** The same seed gives the same rows. */
  public Simulation seed(long value) {
    seed = value;
    return this;
  }

  /** The rows, from the first. Change nothing here while they are read. */
  public SimulatedRows start() {
    return new SimulatedRows(this);
  }

  private static String require(String name, List<String> known, String kind) {
    if (known.contains(name)) return name;
    throw new IllegalArgumentException(
        "the formula has no "
            + kind
            + " '"
            + name
            + "'; it has "
            + (known.isEmpty() ? "none" : String.join(", ", known)));
  }

  private static double within(String setting, double value, double most) {
    if (value >= 0 && value <= most) return value;
    throw new IllegalArgumentException(
        setting
            + " must be "
            + (most == 1 ? "a share from 0 to 1" : "zero or more")
            + ", not "
            + value);
  }
}
