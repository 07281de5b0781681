package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.write.AnswerText;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/** Each optimizer's status, parameters and path, for the page's tables and loss chart. */
final class OptimizerSummary {
  private static final int MOST_PARAMETERS = Settings.MAX_EXACT_PARAMETERS;

  private OptimizerSummary() {}

  /**
   * The statuses, parameters and paths.
   *
   * @param traced the places of the parameters whose paths are wanted
   */
  static ObjectNode of(PlotData plot, Set<Integer> traced) {
    List<String> names = plot.model.parameters();
    Result first = plot.paths.get(0).result();
    ObjectNode json = JsonNodes.object();
    json.put("formula", plot.model.formula().text());
    json.put("lossName", plot.snapshot.settings().get(Setting.LOSS).toString());
    json.put("parameterCount", names.size());
    json.set(
        "parameters", JsonNodes.texts(names.subList(0, Math.min(names.size(), MOST_PARAMETERS))));
    json.set("truth", plot.truth == null ? null : JsonNodes.numbers(plot.truth, MOST_PARAMETERS));
    json.put("rows", first.n());
    json.put("anomalies", first.history().anomalies());
    json.put("changes", first.history().changes());
    ObjectNode skipped = json.putObject("skipped");
    first.history().skipped().forEach((reason, count) -> skipped.put(reason.label(), count));
    ArrayNode optimizers = json.putArray("optimizers");
    ZoneId zone = plot.snapshot.settings().get(Setting.ZONE);
    for (OptimizerPath path : plot.paths) optimizers.add(describe(path, traced, zone));
    return json;
  }

  private static ObjectNode describe(OptimizerPath path, Set<Integer> traced, ZoneId zone) {
    Result result = path.result();
    ObjectNode json = JsonNodes.object();
    json.put("name", result.optimizer());
    json.put("status", result.status().label());
    json.put("reason", result.reason());
    json.set("answers", JsonNodes.texts(AnswerText.phrases(result, zone)));
    json.set("warnings", JsonNodes.texts(result.warnings()));
    json.put("steps", result.steps() - path.stepsBefore());
    json.put("stepsBefore", path.stepsBefore());
    json.put("convergedAt", Math.max(0, result.stepsToConverge() - path.stepsBefore()));
    json.put("loss", JsonNodes.known(result.loss()));
    json.put("rmse", JsonNodes.known(result.rmse()));
    json.put("r2", JsonNodes.known(result.r2()));
    json.set("values", JsonNodes.numbers(PathPoint.fitted(result), MOST_PARAMETERS));
    json.set(
        "errors", JsonNodes.numbers(PathPoint.values(result.standardErrors()), MOST_PARAMETERS));
    List<Range> intervals = result.intervals().values().stream().limit(MOST_PARAMETERS).toList();
    json.set("lows", JsonNodes.numbers(intervals, Range::low));
    json.set("highs", JsonNodes.numbers(intervals, Range::high));
    json.put("errorKind", result.errors().label());
    List<PathPoint> points = path.points();
    ObjectNode trace = json.putObject("path");
    trace.set("steps", JsonNodes.numbers(points, point -> (double) point.step));
    trace.set("losses", JsonNodes.numbers(points, point -> point.loss));
    trace.set("excesses", JsonNodes.numbers(points, point -> point.excess));
    ObjectNode values = trace.putObject("values");
    for (int place : traced)
      values.set(
          Integer.toString(place), JsonNodes.numbers(points, point -> point.parameters[place]));
    return json;
  }
}
