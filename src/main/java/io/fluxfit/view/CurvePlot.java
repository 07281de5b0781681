package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Reach;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.memory.DrawnRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data plot: the drawn rows, with one optimizer's predictions and fitted curve. */
final class CurvePlot {
  private static final Pattern LEFT_SIDE = Pattern.compile("(?:`[^`]*`|[^=~`]+)*+");
  private static final int LEFT = 0;
  private static final int RIGHT = 1;
  private static final int CURVE_POINTS = 320;
  private static final int REPLAY_POINTS = 64;
  private static final int STORED_INPUTS = 24;

  /** The curve goes on to its reach if that is within so many spans of the data. */
  private static final int FURTHEST_REACH = 3;

  private final PlotData plot;
  private final OptimizerPath path;
  private final Model model;
  private final Evaluator evaluator;
  private final List<DrawnRow> rows;
  private final Inputs inputs;
  private final double[] fitted;
  private final double[][] sampled;

  /** The one variable that the right side reads, or -1 if it reads several or there are no rows. */
  private final int input;

  CurvePlot(PlotData plot, OptimizerPath path) {
    this.plot = plot;
    this.path = path;
    model = plot.model.inReadingOrder();
    evaluator = model.evaluator();
    rows = plot.snapshot.drawn().rows();
    inputs = new Inputs(model, plot.snapshot.drawn());
    fitted = PathPoint.fitted(path.result());
    sampled = new double[model.variables().size()][];
    Arrays.setAll(sampled, v -> rows.stream().mapToDouble(row -> row.values[v]).toArray());
    input = inputs.places.length == 1 && !rows.isEmpty() ? inputs.places[0] : -1;
  }

  /** The rows with their first inputs, and for one input the fitted curve with its interval. */
  ObjectNode sample() {
    return sample(place -> place < STORED_INPUTS);
  }

  /** The same with only the first input and the one of this name. */
  ObjectNode sampleWith(@Nullable String name) {
    return sample(place -> place == 0 || inputs.name(place).equals(name));
  }

  private ObjectNode sample(IntPredicate wantedInputs) {
    ObjectNode json = JsonNodes.object();
    Matcher left = LEFT_SIDE.matcher(model.formula().text());
    json.put("target", left.lookingAt() ? left.group().replace("`", "").strip() : "");
    double[] predicted = predict(sampled, fitted);
    json.set("predicted", JsonNodes.numbers(predicted));
    json.set(
        "actual",
        JsonNodes.numbers(rows.isEmpty() ? predicted : evaluator.output(LEFT), rows.size()));
    json.set("numbers", JsonNodes.numbers(rows, row -> row.number > 0 ? row.number : Double.NaN));
    if (rows.stream().anyMatch(row -> !Double.isNaN(row.time)))
      json.set("times", JsonNodes.numbers(rows, row -> row.time));
    ArrayNode anomalies = json.putArray("anomalies");
    IntStream.range(0, rows.size()).filter(i -> rows.get(i).anomaly > 0).forEach(anomalies::add);
    json.set("inputs", inputs.describe(wantedInputs));
    if (input >= 0) json.set("curve", curve());
    return json;
  }

  private ObjectNode curve() {
    double reach = reach();
    double[] musts =
        DoubleStream.concat(
                rows.stream().filter(DrawnRow::standsOut).mapToDouble(row -> row.values[input]),
                DoubleStream.of(reach).filter(Double::isFinite))
            .toArray();
    double[] along =
        Sweep.refined(Sweep.of(sampled[input], musts, CURVE_POINTS), x -> curveAt(x, fitted));
    Calibration calibration = path.result().calibration();
    List<Estimate> estimates = new ArrayList<>();
    double[] row = plot.snapshot.sampleRow(0);
    int declared = plot.model.rightSidePlaces()[0];
    for (double x : along) {
      row[declared] = x;
      estimates.add(calibration.predict(row));
    }
    ObjectNode json = JsonNodes.object();
    json.set("x", inputs.onAxis(0, along));
    json.set("fitted", JsonNodes.numbers(estimates, Estimate::predicted));
    json.set("low", JsonNodes.numbers(estimates, Estimate::low));
    json.set("high", JsonNodes.numbers(estimates, Estimate::high));
    if (plot.truth != null) json.set("truth", JsonNodes.numbers(curveAt(along, plot.truth)));
    if (!Double.isNaN(reach)) json.put("reach", Arrays.binarySearch(along, reach));
    return json;
  }

  /** The input at which the curve gets to its limit; NaN if it has none, or that is far off. */
  private double reach() {
    Reach reach = path.result().reach();
    var data = Arrays.stream(sampled[input]).summaryStatistics();
    double furthest = data.getMax() + FURTHEST_REACH * (data.getMax() - data.getMin());
    return reach != null && reach.at() >= data.getMin() && reach.at() <= furthest
        ? reach.at()
        : Double.NaN;
  }

  /** The curve at each point of the path where it looks different; none for several inputs. */
  ObjectNode replay() {
    ObjectNode json = JsonNodes.object();
    ArrayNode steps = json.putArray("steps");
    ArrayNode curves = json.putArray("curves");
    if (input < 0) return json.set("x", JsonNodes.numbers());
    double[] along =
        Sweep.refined(
            Sweep.of(sampled[input], new double[0], REPLAY_POINTS), x -> curveAt(x, fitted));
    for (PathPoint point : path.points()) {
      ArrayNode curve = JsonNodes.coarse(curveAt(along, point.parameters));
      if (curve.equals(curves.get(curves.size() - 1))) continue;
      steps.add(point.step);
      curves.add(curve);
    }
    return json.set("x", inputs.onAxis(0, along));
  }

  private double[] curveAt(double[] along, double[] parameters) {
    double[][] columns = new double[sampled.length][along.length];
    columns[input] = along;
    return predict(columns, parameters);
  }

  private double[] predict(double[][] columns, double[] parameters) {
    int count = columns[0].length;
    if (count == 0) return new double[0];
    evaluator.run(columns, count, parameters);
    return Arrays.copyOf(evaluator.output(RIGHT), count);
  }
}
