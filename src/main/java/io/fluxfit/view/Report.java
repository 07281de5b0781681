package io.fluxfit.view;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Session;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import io.fluxfit.write.Display;
import io.fluxfit.write.Html;
import io.fluxfit.write.OptimizerRank;
import io.fluxfit.write.ResultHtml;
import io.fluxfit.write.ResultTable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A fit as a document in one file that needs no server. Its numbers are markup, and its pictures
 * are the page's. Build the fit with its {@link #observer}, and with those of its view.
 */
public final class Report {
  /** What it takes to make the fit again, besides the formula. It must hold no secret. */
  public record Provenance(String source, List<String> options, String version) {}

  private final FitView view;
  private final Provenance provenance;
  private final ReportRecorder recorder = new ReportRecorder();

  public Report(FitView view, Provenance provenance) {
    this.view = view;
    this.provenance = provenance;
  }

  /** What records the outliers, the runs and the keys that expire. */
  public FitObserver observer() {
    return recorder;
  }

  /**
   * The report of the fit as it stands, in pieces to be written one after the other. It blocks, so
   * call it off the session's thread.
   */
  public List<String> html(Session session) {
    Settings settings = session.settings();
    ReportFleet fleet = ask(session, ReportFleet::new);
    List<String> keys = fleet.keys();
    ReportPictures pictures = new ReportPictures(view, session, keys);
    List<String> page = Page.withData(pictures.json());
    List<String> html = new ArrayList<>(List.of(page.get(0), "<article class=document>"));
    html.add(heading(settings, ask(session, Engine::totals)));
    if (!keys.isEmpty()) html.addAll(section("keys", "Keys", fleet.markup(pictures.count())));
    else html.addAll(results(session));
    html.addAll(pastResults(settings, keys));
    html.add(picturesHeading(pictures) + "</article>");
    html.addAll(List.of(page.get(1), "<article class=document>"));
    String outliers = recorder.outliers(settings.get(Setting.ZONE));
    html.addAll(section("outliers", "Outliers", List.of(outliers)));
    html.addAll(List.of("</article>", page.get(2)));
    return html;
  }

  private static <T> T ask(Session session, Function<KeyedEngine, T> question) {
    return session
        .ask(engine -> question.apply(KeyedEngine.of(engine)))
        .blockOptional()
        .orElseThrow();
  }

  private String heading(Settings settings, Totals totals) {
    String options =
        provenance.options.isEmpty() ? "the defaults" : String.join(" ", provenance.options);
    String rows =
        "%s read, %s learned, %s"
            .formatted(
                Display.count(totals.rows()),
                Display.count(totals.observations()),
                Display.skipped(totals.skipped()));
    long restored = recorder.restoredRows();
    String source =
        restored == 0
            ? provenance.source
            : "saved state of " + Display.count(restored, "row") + ", then " + provenance.source;
    String date = ResultHtml.time(Instant.now(), settings.get(Setting.ZONE));
    return new Html()
        .markup("<section id=provenance>")
        .element("h1", ResultHtml.oneLine(settings.model().formula().text()))
        .facts(
            List.of(
                Map.entry("source", source),
                Map.entry("rows", rows),
                Map.entry("options", ResultHtml.oneLine(options)),
                Map.entry("written", date + " by fluxfit " + provenance.version)))
        .markup("</section>")
        .toString();
  }

  /** Of a fit without keys: the best optimizer's in full, and then all side by side. */
  private static List<String> results(Session session) {
    Settings settings = session.settings();
    ZoneId zone = settings.get(Setting.ZONE);
    List<Result> results = ask(session, engine -> engine.results(null));
    Result best = OptimizerRank.best(results, OptimizerRank::of);
    KeyStanding first = ask(session, engine -> KeyStanding.read(engine, null));
    // The troubles are those of the first optimizer.
    List<String> troubles = ReportFleet.phrases(first.troubles, first.history, zone);
    Function<Result, List<String>> troublesOf =
        result -> result.equals(results.get(0)) ? troubles : List.of();
    String title =
        (best.run() > 0 ? "Result of run " + Display.count(best.run()) : "Result")
            + (results.size() > 1 ? ", by " + best.optimizer() : "");
    List<String> html =
        section("result", title, List.of(ResultHtml.of(best, troublesOf.apply(best), settings)));
    if (results.size() == 1) return html;
    ResultTable table = new ResultTable(settings, false);
    List<ResultTable.PlacedRow> rows =
        results.stream()
            .map(
                result ->
                    new ResultTable.PlacedRow(table.row(result), null, troublesOf.apply(result)))
            .toList();
    html.addAll(section("race", "Each optimizer's result", table.markup(rows)));
    return html;
  }

  private List<String> pastResults(Settings settings, List<String> keys) {
    List<ResultTable.PlacedRow> rows =
        recorder.resultsBut(new HashSet<>(settings.hasRuns() ? List.of() : keys)).stream()
            .filter(row -> settings.hasRuns() || row.key != null)
            .map(ResultTable.PlacedRow::new)
            .toList();
    if (rows.isEmpty()) return List.of();
    List<String> table = new ResultTable(settings, true).markup(rows);
    if (recorder.leftOut() > 0) {
      String note = "Earlier results that are left out: " + Display.count(recorder.leftOut()) + ".";
      table.add(0, new Html().element("p", note).toString());
    }
    return settings.hasRuns()
        ? section("runs", "Runs", table)
        : section("expired", "Keys that expired", table);
  }

  private static String picturesHeading(ReportPictures pictures) {
    return new Html()
        .markup("<div id=pictures><h2>Pictures</h2>")
        .element("p class=note", pictures.limits())
        .markup("<noscript><p class=note>The pictures need JavaScript.</p></noscript></div>")
        .toString();
  }

  private static List<String> section(String id, String title, List<String> content) {
    List<String> html = new ArrayList<>();
    html.add("\n<section class=card id=" + id + ">" + new Html().element("h2", title));
    html.addAll(content);
    html.add("</section>");
    return html;
  }
}
