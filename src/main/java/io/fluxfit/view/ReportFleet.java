package io.fluxfit.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.history.Chronicle;
import io.fluxfit.write.Display;
import io.fluxfit.write.Html;
import io.fluxfit.write.ResultHtml;
import io.fluxfit.write.ResultTable;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Every key of a fit for a report, with the troubled ones first. */
final class ReportFleet {
  private final ResultTable table;
  private final ZoneId zone;
  private final Map<String, List<ResultTable.ResultRow>> rows = new HashMap<>();
  private final FleetTable fleet;
  private final List<FleetTable.Entry> entries;
  private int unusable;

  /** For the engine's thread. */
  ReportFleet(KeyedEngine engine) {
    Settings settings = engine.settings();
    table = new ResultTable(settings, false);
    zone = settings.get(Setting.ZONE);
    List<KeyStanding> standings = new ArrayList<>();
    for (String key : engine.keys()) {
      standings.add(KeyStanding.read(engine, key));
      List<Result> results = engine.results(key);
      rows.put(key, results.stream().map(table::row).toList());
      if (results.stream().noneMatch(Result::usable)) unusable++;
    }
    fleet = new FleetTable(standings);
    entries = fleet.select("", "", false);
  }

  /** In the table's order. */
  List<String> keys() {
    return entries.stream().map(entry -> entry.standing().key).toList();
  }

  /** The tally and the table, whose first so many keys lead to their pictures. */
  List<String> markup(int pictured) {
    StringJoiner tally =
        new StringJoiner(", ", ": ", ".").setEmptyValue(unusable == 0 ? ", none in trouble." : ".");
    fleet.concerns.forEach(
        (concern, keys) -> tally.add(Display.count(keys) + " " + words(concern)));
    List<String> pieces = new ArrayList<>();
    String summary = Display.count(entries.size(), "key") + tally;
    if (unusable > 0)
      summary += " There is no usable result for " + Display.count(unusable, "key") + ".";
    pieces.add(new Html().element("p", summary).toString());
    List<ResultTable.PlacedRow> lines = new ArrayList<>();
    for (int place = 0; place < entries.size(); place++) {
      KeyStanding standing = entries.get(place).standing();
      String link = place < pictured ? "#key=" + URLEncoder.encode(standing.key, UTF_8) : null;
      // The troubles are those of the first optimizer.
      List<String> troubles = phrases(entries.get(place).troubles(), standing.history, zone);
      for (ResultTable.ResultRow row : rows.getOrDefault(standing.key, List.of())) {
        lines.add(new ResultTable.PlacedRow(row, link, troubles));
        troubles = List.of();
      }
    }
    pieces.addAll(table.markup(lines));
    return pieces;
  }

  /** Such as {@code drifted: a has moved from 2 to 3, since about row 400}. */
  static List<String> phrases(List<Trouble> troubles, Chronicle history, ZoneId zone) {
    return troubles.stream()
        .map(each -> words(each.concern()) + ": " + each.text() + since(each, history, zone))
        .toList();
  }

  private static String words(Trouble.Concern concern) {
    return concern.label().replace('_', ' ');
  }

  private static String since(Trouble trouble, Chronicle history, ZoneId zone) {
    boolean timed = Double.isFinite(trouble.sinceSeconds());
    if (timed && (trouble.sinceRow() == 0 || history.goesByTime())) {
      Instant time = Instant.ofEpochMilli(Math.round(trouble.sinceSeconds() * 1e3));
      return ", since about " + ResultHtml.time(time, zone);
    }
    return trouble.sinceRow() == 0 ? "" : ", since about row " + Display.count(trouble.sinceRow());
  }
}
