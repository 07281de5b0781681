package io.fluxfit.write;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.formula.syntax.Lexer;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The results of many keys as one table. It keeps their text and not the results. */
final class FleetText {
  private static final int MOST_WARNINGS = 10;

  /** Keys are compared by date, since some have been silent for longer. NaN sorts last. */
  private static final Comparator<Reach> SOONEST_FIRST =
      Comparator.<Reach>comparingDouble(reach -> position(reach, reach.at()))
          .thenComparingDouble(reach -> position(reach, reach.low()));

  private final Settings settings;
  private final TextTable table = new TextTable();
  private final Map<Status, Long> statuses = new EnumMap<>(Status.class);
  private final List<String> warnings = new ArrayList<>();
  private final List<Reach> reaches = new ArrayList<>();
  private long warningCount;

  FleetText(Settings settings) {
    this.settings = settings;
    table.left("key");
    if (settings.optimizers().size() > 1) table.left("optimizer");
    Double limit = settings.find(Setting.REACH);
    if (limit != null) table.left("reaches " + Display.number(limit, Display.ALL_DIGITS)).left("");
    table.right("n").right("skipped");
    for (String parameter : settings.model().parameters())
      table.right(parameter).left("").left("95%");
    for (String name : settings.get(Setting.DERIVE).keySet())
      table.right(name).left("").left("95%");
    if (ResultText.choosesHalfLife(settings)) table.right("half-life");
    table.left("errors").right("rmse").right("R²").left("status").endRow();
  }

  void add(Result result) {
    table.left(String.valueOf(result.key()));
    if (settings.optimizers().size() > 1) table.left(result.optimizer());
    Reach reach = result.reach();
    if (reach != null) {
      ReachText text = new ReachText(reach, result.model());
      table.left(text.when()).left(text.date(settings.get(Setting.ZONE)));
      reaches.add(reach);
    }
    long skipped = 0;
    for (long count : result.history().skipped().values()) skipped += count;
    table.right(Display.count(result.n())).right(Display.count(skipped));
    result
        .intervals()
        .forEach((name, interval) -> ResultText.addEstimate(table, result, name, interval, ""));
    for (Derived value : result.derived().values()) ResultText.addEstimate(table, value, "");
    if (ResultText.choosesHalfLife(settings)) table.right(ResultText.halfLife(result));
    table.left(ResultText.hasErrors(result) ? result.errors().toString() : Display.UNKNOWN);
    table.right(ResultText.rmse(result)).right(ResultText.r2(result));
    table.left(ResultText.status(result) + (result.warnings().isEmpty() ? "" : " (warning)"));
    table.endRow();
    statuses.merge(result.status(), 1L, Long::sum);
    for (String warning : result.warnings()) {
      if (warningCount++ < MOST_WARNINGS) warnings.add(result.key() + ": " + warning);
    }
  }

  private static double position(Reach reach, double place) {
    return reach.isTimed() ? reach.origin() + place * reach.unitSeconds() : reach.remaining(place);
  }

  void print(Writer out) throws IOException {
    out.write(Display.printable(Lexer.oneLine(settings.model().formula().text())) + "\n");
    for (Map.Entry<String, Double> fixed : settings.model().fixed().entrySet()) {
      String value = Display.number(fixed.getValue(), Display.ALL_DIGITS);
      out.write("  " + Display.printable(fixed.getKey()) + " is fixed at " + value + "\n");
    }
    out.write("\n");
    if (!reaches.isEmpty())
      table.sortBelowHeading(Comparator.comparing(reaches::get, SOONEST_FIRST));
    table.print(out, "");
    StringJoiner summary = new StringJoiner(", ");
    statuses.forEach((status, count) -> summary.add(Display.count(count) + " " + status.label()));
    long fits = statuses.values().stream().mapToLong(Long::longValue).sum();
    out.write("\n" + Display.count(fits, "fit") + ": " + summary + "\n");
    for (String warning : warnings) out.write("warning: " + Display.printable(warning) + "\n");
    if (warningCount > warnings.size()) {
      String more = Display.count(warningCount - warnings.size(), "more warning");
      out.write(more + "; -o csv and -o json have them all\n");
    }
  }
}
