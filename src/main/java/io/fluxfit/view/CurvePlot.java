package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.inference.FitSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The data plot: the sampled rows, with one optimizer's predictions and fitted curve. */
final class CurvePlot {
  private static final Pattern LEFT_SIDE = Pattern.compile("(?:`[^`]*`|[^=~`]+)*+");
  private static final int LEFT = 0;
  private static final int RIGHT = 1;
  private static final int CURVE_POINTS = 400;
  private static final int REPLAY_POINTS = 80;
  private static final int REPLAY_FRAMES = 100;

  private final PlotData plot;
  private final OptimizerPath path;
  private final Model model;
  private final Evaluator evaluator;
  private final double[][] sampled;

  /** The one variable that the right side reads, or -1 if it reads several or there are no rows. */
  private final int input;

  CurvePlot(PlotData plot, OptimizerPath path) {
    this.plot = plot;
    this.path = path;
    model = plot.model;
    evaluator = model.evaluator();
    FitSnapshot snapshot = plot.snapshot;
    sampled = new double[model.variables().size()][snapshot.sampleSize()];
    for (int i = 0; i < snapshot.sampleSize(); i++) {
      double[] row = snapshot.sampleRow(i);
      for (int v = 0; v < row.length; v++) sampled[v][i] = row[v];
    }
    int[] read = model.rightSidePlaces();
    input = read.length == 1 && snapshot.sampleSize() > 0 ? read[0] : -1;
  }

  /** The sample, and for one input the fitted curve with its interval. */
  ObjectNode sample() {
    ObjectNode json = JsonNodes.object();
    Matcher left = LEFT_SIDE.matcher(model.formula().text());
    json.put("target", left.lookingAt() ? left.group().replace("`", "").strip() : "");
    double[] predicted = predict(sampled, PathPoint.fitted(path.result()));
    int rows = predicted.length;
    json.set("predicted", JsonNodes.numbers(predicted));
    json.set("actual", JsonNodes.numbers(rows == 0 ? predicted : evaluator.output(LEFT), rows));
    if (input >= 0) {
      json.put("input", model.variables().get(input));
      json.set("inputs", JsonNodes.numbers(sampled[input]));
      json.set("curve", curve());
    }
    return json;
  }

  private ObjectNode curve() {
    double[][] columns = sweep(CURVE_POINTS);
    Calibration calibration = path.result().calibration();
    List<Estimate> estimates = new ArrayList<>();
    for (double x : columns[input]) {
      double[] row = new double[columns.length];
      row[input] = x;
      estimates.add(calibration.predict(row));
    }
    ObjectNode json = JsonNodes.object();
    json.set("x", JsonNodes.numbers(columns[input]));
    json.set("fitted", JsonNodes.numbers(estimates, Estimate::predicted));
    json.set("low", JsonNodes.numbers(estimates, Estimate::low));
    json.set("high", JsonNodes.numbers(estimates, Estimate::high));
    if (plot.truth != null) json.set("truth", JsonNodes.numbers(predict(columns, plot.truth)));
    return json;
  }

  /** The curve as it was at points along the path; no frames if there are several inputs. */
  ObjectNode replay() {
    List<PathPoint> points = input < 0 ? List.of() : path.points();
    int count = Math.min(points.size(), REPLAY_FRAMES);
    List<PathPoint> frames =
        IntStream.range(0, count)
            .mapToObj(i -> points.get(i * (points.size() - 1) / Math.max(1, count - 1)))
            .toList();
    ObjectNode json = JsonNodes.object();
    json.set("steps", JsonNodes.numbers(frames, point -> (double) point.step));
    ArrayNode curves = json.putArray("curves");
    double[][] columns = count == 0 ? new double[][] {{}} : sweep(REPLAY_POINTS);
    json.set("x", JsonNodes.numbers(columns[count == 0 ? 0 : input]));
    for (PathPoint frame : frames) curves.add(JsonNodes.coarse(predict(columns, frame.parameters)));
    return json;
  }

  /** Rows in which the input runs evenly over its range. */
  private double[][] sweep(int rows) {
    double low = Arrays.stream(sampled[input]).min().orElseThrow();
    double high = Arrays.stream(sampled[input]).max().orElseThrow();
    double[][] columns = new double[model.variables().size()][rows];
    Arrays.setAll(columns[input], i -> low + (high - low) * i / (rows - 1));
    return columns;
  }

  private double[] predict(double[][] columns, double[] parameters) {
    int rows = columns[0].length;
    if (rows == 0) return new double[0];
    evaluator.run(columns, rows, parameters);
    return Arrays.copyOf(evaluator.output(RIGHT), rows);
  }
}
