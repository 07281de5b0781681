package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.write.AnswerText;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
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
    ObjectNode fixed = json.putObject("fixed");
    plot.model.fixed().forEach(fixed::put);
    json.put("descends", plot.paths.stream().anyMatch(OptimizerPath::descends));
    json.put("rows", first.n());
    json.put("run", first.run());
    Instant time = first.time();
    json.put("time", time == null ? null : time.toEpochMilli() / 1e3);
    json.put("halfLifeRows", JsonNodes.known(first.halfLife()));
    Span halfLife = plot.snapshot.settings().find(Setting.HALF_LIFE);
    json.put("halfLifeSeconds", halfLife != null && halfLife.timed() ? halfLife.length() : null);
    json.put("anomalies", first.history().anomalies());
    json.put("changes", first.history().changes());
    ObjectNode skipped = json.putObject("skipped");
    first.history().skipped().forEach((reason, count) -> skipped.put(reason.label(), count));
    ArrayNode optimizers = json.putArray("optimizers");
    ZoneId zone = plot.snapshot.settings().get(Setting.ZONE);
    json.put("zone", zoneName(plot.snapshot.settings()));
    for (OptimizerPath path : plot.paths) optimizers.add(describe(path, traced, zone));
    return json;
  }

  static String zoneName(Settings settings) {
    ZoneId zone = settings.get(Setting.ZONE);
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.normalized().getId();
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
    json.put("usable", result.usable());
    json.put("stepsBefore", path.stepsBefore());
    json.put("convergedAt", Math.max(0, result.stepsToConverge() - path.stepsBefore()));
    json.put("loss", JsonNodes.known(result.loss()));
    json.put("rmse", JsonNodes.known(result.rmse()));
    json.put("predictionRmse", JsonNodes.known(result.predictionRmse()));
    json.put("r2", JsonNodes.known(result.r2()));
    json.set("values", JsonNodes.numbers(PathPoint.fitted(result), MOST_PARAMETERS));
    json.set(
        "errors", JsonNodes.numbers(PathPoint.values(result.standardErrors()), MOST_PARAMETERS));
    List<Range> intervals = result.intervals().values().stream().limit(MOST_PARAMETERS).toList();
    json.set("lows", JsonNodes.numbers(intervals, Range::low));
    json.set("highs", JsonNodes.numbers(intervals, Range::high));
    json.put("errorKind", result.errors().toString());
    return json.set("path", trace(path.points(), traced));
  }

  private static ObjectNode trace(List<PathPoint> points, Set<Integer> traced) {
    ObjectNode trace = JsonNodes.object();
    trace.set("steps", JsonNodes.numbers(points, point -> (double) point.step));
    trace.set("counts", JsonNodes.numbers(points, point -> (double) point.n));
    trace.set("rows", JsonNodes.numbers(points, point -> (double) point.row));
    trace.set(
        "statuses", JsonNodes.texts(points.stream().map(point -> point.status.label()).toList()));
    trace.set("losses", JsonNodes.numbers(points, point -> point.loss));
    trace.set("excesses", JsonNodes.numbers(points, point -> point.excess));
    ObjectNode values = trace.putObject("values");
    for (int place : traced)
      values.set(
          Integer.toString(place), JsonNodes.numbers(points, point -> point.parameters[place]));
    return trace;
  }
}
