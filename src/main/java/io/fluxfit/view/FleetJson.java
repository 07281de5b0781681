package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.history.Chronicle;
import io.fluxfit.history.FitMoment;
import io.fluxfit.history.Mark;
import java.util.List;

/** The fleet's table and a key's history, in the shapes that fleet-types.d.ts describes. */
final class FleetJson {
  /** The table has a column for each of the first so many parameters. */
  private static final int COLUMNS = 4;

  private FleetJson() {}

  /** Some entries of a table, and what holds for all. */
  static ObjectNode table(
      Settings settings, FleetSurvey.Census census, FleetTable table, List<FleetTable.Entry> some) {
    List<String> parameters = settings.model().parameters();
    ObjectNode json = JsonNodes.object().put("formula", settings.model().formula().text());
    json.set("parameters", JsonNodes.texts(parameters.stream().limit(COLUMNS).toList()));
    json.put("parameterCount", parameters.size());
    json.put("optimizer", optimizer(settings)).put("zone", OptimizerSummary.zoneName(settings));
    json.put("limit", settings.find(Setting.REACH));
    json.put("keys", census.keys()).put("read", table.size());
    json.put("rowsWithoutKey", census.rowsWithoutKey()).put("refused", census.refused());
    json.put("medianError", JsonNodes.known(table.medianError));
    ObjectNode concerns = json.putObject("concerns");
    table.concerns.forEach((concern, keys) -> concerns.put(concern.label(), keys));
    ArrayNode entries = json.putArray("entries");
    for (FleetTable.Entry entry : some) entries.add(entry(entry));
    return json;
  }

  /** Whose figures these are, where that needs saying. */
  private static String optimizer(Settings settings) {
    return settings.optimizers().size() > 1 ? settings.optimizers().get(0) : "";
  }

  private static ObjectNode entry(FleetTable.Entry entry) {
    KeyStanding standing = entry.standing();
    ObjectNode json = JsonNodes.object().put("key", standing.key);
    json.put("status", standing.status.label()).put("rows", standing.rows);
    json.set("troubles", troubles(entry.troubles(), standing.history));
    json.put("heard", JsonNodes.known(standing.heardSeconds));
    json.put("latest", JsonNodes.known(standing.latestSeconds));
    json.set("values", JsonNodes.numbers(standing.values, COLUMNS));
    json.set("margins", JsonNodes.numbers(standing.margins, COLUMNS));
    ArrayNode sparklines = json.putArray("sparklines");
    for (int i = 0; i < Math.min(COLUMNS, standing.values.length); i++)
      sparklines.add(new ParameterTrace(standing.history, i).sparkline());
    json.put("rmse", JsonNodes.known(standing.rmse));
    json.put("errorRatio", JsonNodes.known(entry.errorRatio()));
    return json.put("limit", standing.limit);
  }

  /** Each begins at a time or at a row, as the key's charts go. */
  private static ArrayNode troubles(List<Trouble> troubles, Chronicle history) {
    ArrayNode json = JsonNodes.object().arrayNode();
    for (Trouble trouble : troubles) {
      ObjectNode each = json.addObject();
      each.put("concern", trouble.concern().label()).put("text", trouble.text());
      if (trouble.sinceRow() > 0
          && !(history.goesByTime() && Double.isFinite(trouble.sinceSeconds())))
        each.put("sinceRow", trouble.sinceRow());
      else each.put("since", JsonNodes.known(trouble.sinceSeconds()));
    }
    return json;
  }

  static ObjectNode history(Settings settings, KeyStanding standing) {
    Chronicle history = standing.history;
    ObjectNode json = JsonNodes.object().put("byTime", history.goesByTime());
    json.set("parameters", JsonNodes.texts(history.parameters()));
    json.put("parameterCount", settings.model().parameters().size());
    json.put("optimizer", optimizer(settings)).put("marksLetGo", history.marksLetGo());
    json.set("troubles", troubles(standing.troubles, history));
    ArrayNode frames = json.putArray("frames");
    for (int i = 0; i < history.parameters().size(); i++) {
      Range frame = new ParameterTrace(history, i).frame();
      frames.add(JsonNodes.numbers(frame.low(), frame.high()));
    }
    ArrayNode moments = json.putArray("moments");
    for (FitMoment moment : history.moments())
      moments.add(moment(moment, history.parameters().size()));
    ArrayNode marks = json.putArray("marks");
    for (Mark mark : history.marks()) {
      ObjectNode each = marks.addObject().put("cause", mark.cause().label()).put("row", mark.row());
      each.put("time", JsonNodes.known(mark.seconds())).put("value", JsonNodes.known(mark.value()));
    }
    return json;
  }

  private static ObjectNode moment(FitMoment moment, int parameters) {
    ObjectNode json = JsonNodes.object().put("row", moment.row);
    json.put("time", JsonNodes.known(moment.seconds)).put("restarts", moment.restarts);
    ArrayNode values = json.putArray("values");
    ArrayNode margins = json.putArray("margins");
    for (int i = 0; i < parameters; i++) {
      values.add(JsonNodes.known(moment.value(i)));
      margins.add(JsonNodes.known(moment.margin(i)));
    }
    json.put("judged", moment.stretch.judged()).put("anomalies", moment.stretch.anomalies());
    json.put("mean", moment.stretch.judged() == 0 ? null : JsonNodes.known(moment.stretch.mean()));
    return json.put("deviation", JsonNodes.known(moment.stretch.deviation()));
  }
}
