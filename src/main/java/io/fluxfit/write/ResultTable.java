package io.fluxfit.write;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Many results as a table for a report: those of keys, runs or optimizers. */
public final class ResultTable {
  /** What the table shows of one result, in a fraction of its room. */
  public static final class ResultRow {
    public final @Nullable String key;
    private final String cells;
    private final String estimates;
    private final List<String> warnings;
    private final Model model;
    private final String origin;
    private final double @Nullable [] answer;

    /** The estimates are those that have no columns. */
    private ResultRow(Result result, String cells, String estimates) {
      key = result.key();
      this.cells = cells;
      this.estimates = estimates;
      warnings = ResultHtml.warnings(result);
      model = result.model();
      origin = ResultHtml.origin(result);
      answer = ResultHtml.answer(result);
    }
  }

  /**
   * A row in its place.
   *
   * @param link the address that its key leads to, safe in an attribute; or null
   * @param troubles what is known to be wrong beyond the result's own warnings
   */
  public record PlacedRow(ResultRow row, @Nullable String link, List<String> troubles) {
    public PlacedRow(ResultRow row) {
      this(row, null, List.of());
    }
  }

  /** More would not fit across a sheet of paper, and are listed under the row. */
  private static final int MOST_ESTIMATE_COLUMNS = 4;

  private static final int FORMULAS = 1_000;

  /** A long table comes in parts, since a browser can put off laying out those out of sight. */
  private static final int ROWS_OF_A_PART = 500;

  private final Settings settings;
  private final boolean timed;
  private final List<String> estimated = new ArrayList<>();

  /** With {@code timed}, each row gives the time of its result. */
  public ResultTable(Settings settings, boolean timed) {
    this.settings = settings;
    this.timed = timed;
    estimated.addAll(settings.model().parameters());
    estimated.addAll(settings.get(Setting.DERIVE).keySet());
  }

  private boolean hasEstimateColumns() {
    return estimated.size() <= MOST_ESTIMATE_COLUMNS;
  }

  private List<String> headings(boolean keyed) {
    List<String> headings = new ArrayList<>();
    if (keyed) headings.add("Key");
    if (settings.hasRuns()) headings.add("Run");
    if (settings.optimizers().size() > 1) headings.add("Optimizer");
    if (timed) headings.add("Last row");
    headings.add("Status");
    Double limit = settings.find(Setting.REACH);
    if (limit != null) headings.add("Reaches " + Display.number(limit, Display.ALL_DIGITS));
    headings.add("Rows");
    if (hasEstimateColumns()) headings.addAll(estimated);
    if (ResultText.choosesHalfLife(settings)) headings.add("Half-life");
    headings.addAll(List.of("RMSE", "R²"));
    return headings;
  }

  public ResultRow row(Result result) {
    ZoneId zone = settings.get(Setting.ZONE);
    Html cells = new Html();
    if (settings.hasRuns()) cells.cell(Display.count(result.run()));
    if (settings.optimizers().size() > 1) cells.cell(result.optimizer());
    if (timed) cells.cell(ResultHtml.time(result.time(), zone));
    cells.cell(result.status().label().replace('_', ' '));
    if (ResultText.hasErrors(result) && result.errors() != Errors.CLASSICAL)
      cells.markup("<br>").text(result.errors() + " errors");
    Reach reach = result.reach();
    if (reach != null) {
      ReachText text = new ReachText(reach, result.model());
      cells.cell(text.when()).markup("<br>").text(text.date(zone));
    }
    cells.cell(Display.count(result.n()));
    long skipped = result.history().skipped().values().stream().mapToLong(Long::longValue).sum();
    if (skipped > 0) cells.markup("<br>").text(Display.count(skipped) + " skipped");
    Html below = new Html();
    for (Map.Entry<String, Derived> each : ResultHtml.estimates(result).entrySet()) {
      String value = withError(each.getValue());
      String interval = ResultHtml.interval(each.getValue());
      if (hasEstimateColumns()) cells.cell(value).markup("<br>").text(interval);
      else
        below.element(
            "span", each.getKey() + " = " + value + (interval.isEmpty() ? "" : ", " + interval));
    }
    if (ResultText.choosesHalfLife(settings)) cells.cell(ResultText.halfLife(result));
    cells.cell(ResultText.rmse(result)).cell(ResultText.r2(result));
    return new ResultRow(result, cells.toString(), below.toString());
  }

  private static String withError(Derived estimate) {
    double error = estimate.stderr();
    return Display.measured(estimate.value(), error)
        + (Double.isNaN(error) ? "" : " ± " + Display.error(error));
  }

  /** The markup, in pieces. There must be an entry. */
  public List<String> markup(List<PlacedRow> entries) {
    boolean keyed = entries.stream().anyMatch(entry -> entry.row.key != null);
    List<String> headings = headings(keyed);
    List<String> pieces = new ArrayList<>();
    String note =
        "Each estimate has its standard error, classical unless marked, and its 95% interval.";
    if (entries.size() > FORMULAS)
      note += " The first " + Display.count(FORMULAS) + " results have their formulas.";
    pieces.add(new Html().element("p class=note", note) + "<div class=\"wide long\" tabindex=0>");
    for (int first = 0; first < entries.size(); first += ROWS_OF_A_PART) {
      Html part = new Html().markup("<div>").table(headings);
      for (int i = first; i < Math.min(entries.size(), first + ROWS_OF_A_PART); i++) {
        PlacedRow entry = entries.get(i);
        part.markup("\n<tr>");
        if (keyed) addKey(part, entry);
        part.markup(entry.row.cells);
        String details = details(entry, i < FORMULAS);
        if (!details.isEmpty())
          part.markup("<tr class=more><td colspan=" + headings.size() + ">" + details);
      }
      pieces.add(part.markup("</table></div>").toString());
    }
    pieces.add("</div>");
    return pieces;
  }

  private static void addKey(Html html, PlacedRow entry) {
    String key = entry.row.key == null ? "" : entry.row.key;
    html.markup("<th>");
    if (entry.link == null) html.text(key);
    else html.element("a href=\"" + entry.link + "\"", key);
  }

  private static String details(PlacedRow entry, boolean withFormula) {
    ResultRow row = entry.row;
    Html html = new Html().markup(row.estimates);
    for (String warning : ResultHtml.withOthers(entry.troubles, row.warnings))
      html.element("p", warning);
    if (withFormula && row.answer != null)
      html.element("code", ResultHtml.formula(row.model, row.answer)).text(row.origin);
    return html.toString();
  }
}
