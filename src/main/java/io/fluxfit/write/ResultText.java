package io.fluxfit.write;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.fit.Status;
import io.fluxfit.formula.syntax.Lexer;
import io.fluxfit.write.EventField.TextLine;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of a fit without keys: one in full, and a comparison if there are several. */
final class ResultText {
  private static final int MOST_PARAMETERS_COMPARED = 6;

  /** With fewer rows, a correlation of a half often goes unnoticed. */
  private static final int FEWEST_TO_CONFIRM = 80;

  private ResultText() {}

  static void print(List<Result> results, Settings settings, Writer out) throws IOException {
    print(OptimizerRank.best(results, OptimizerRank::of), results.size() > 1, settings, out);
    if (results.size() > 1) compare(results, out);
  }

  private static void print(Result result, boolean compared, Settings settings, Writer out)
      throws IOException {
    boolean answered =
        result.parameters().values().stream().allMatch(Double::isFinite)
            && (result.usable() || result.status() == Status.CONVERGING);
    String formula = answered ? FittedFormula.of(result) : result.model().formula().text();
    out.write(Display.printable(Lexer.oneLine(formula)) + "\n\n");
    TextTable parameters = new TextTable();
    result
        .intervals()
        .forEach(
            (name, interval) ->
                addEstimate(parameters.left(name), result, name, interval, "95%: ").endRow());
    result
        .model()
        .fixed()
        .forEach(
            (name, value) ->
                parameters
                    .left(name)
                    .right(Display.number(value, Display.ALL_DIGITS))
                    .left("fixed")
                    .endRow());
    result
        .derived()
        .forEach((name, value) -> addEstimate(parameters.left(name), value, "95%: ").endRow());
    parameters.print(out, "  ");
    out.write("\n");
    String reach = AnswerText.reach(result, settings.get(Setting.ZONE));
    if (reach != null) out.write("  " + Display.printable(reach) + "\n\n");
    facts(result, compared, settings).print(out, "  ");
  }

  static TextTable addEstimate(
      TextTable table, Result result, String parameter, Range interval, String intervalLabel) {
    double value = result.parameters().getOrDefault(parameter, Double.NaN);
    double error = result.standardErrors().getOrDefault(parameter, Double.NaN);
    return addEstimate(
        table, new Derived(value, error, interval.low(), interval.high()), intervalLabel);
  }

  /** Adds three cells: a value, and its standard error and interval where known. */
  static TextTable addEstimate(TextTable table, Derived estimate, String intervalLabel) {
    double error = estimate.stderr();
    table.right(Display.measured(estimate.value(), error));
    table.left(Double.isNaN(error) ? "" : "± " + Display.error(error));
    if (Double.isNaN(estimate.low())) return table.left("");
    return table.left(intervalLabel + Display.interval(estimate.low(), estimate.high(), error));
  }

  static boolean hasErrors(Result result) {
    return result.standardErrors().values().stream().anyMatch(Double::isFinite);
  }

  static @Nullable String errors(Result result) {
    if (!hasErrors(result)) return null;
    String meaning =
        switch (result.errors()) {
          case AUTO, CLASSICAL ->
              "for independent rows with even noise"
                  + (result.effectiveN() < FEWEST_TO_CONFIRM
                      ? ", which so few cannot confirm"
                      : "");
          case ROBUST -> "allowing for dependent rows and uneven noise";
          case KNOWN -> "from the given sigmas";
        };
    return result.errors().toString() + ": " + meaning;
  }

  static @Nullable String chi2(Result result) {
    if (Double.isNaN(result.chi2())) return null;
    String degrees = result.dof() == 1 ? " degree" : " degrees";
    return Display.number(result.chi2(), 4)
        + " on "
        + Display.number(result.dof())
        + degrees
        + " of freedom";
  }

  private static TextTable facts(Result result, boolean compared, Settings settings) {
    List<TextLine<Result>> lines = new ArrayList<>();
    for (EventField<Result> field : ResultFields.ALL)
      if (field.line() != null) lines.add(field.line());
    lines.sort(Comparator.comparingInt(TextLine::place));
    // Someone who chose no optimizer has no use for its steps.
    boolean chosen = compared || !result.optimizer().equals("auto");
    TextTable facts = new TextTable();
    for (TextLine<Result> line : lines) {
      String text = line.text().apply(result);
      if (text != null && (chosen || !line.label().equals(ResultFields.DESCENT)))
        facts.left(line.label()).left(text).endRow();
    }
    if (choosesHalfLife(settings))
      facts.left("half-life").left(halfLife(result) + ", chosen by how it predicts").endRow();
    for (String warning : result.warnings()) facts.left("warning").left(warning).endRow();
    return facts;
  }

  static boolean choosesHalfLife(Settings settings) {
    Span halfLife = settings.find(Setting.HALF_LIFE);
    return halfLife != null && halfLife.isAuto();
  }

  static String halfLife(Result result) {
    double rows = result.halfLife();
    if (Double.isNaN(rows)) return "none";
    return rows == Math.rint(rows)
        ? Display.count((long) rows, "row")
        : Display.number(rows) + " rows";
  }

  static @Nullable String inputs(Result result) {
    return result.model().inputs().isEmpty() ? null : String.join(", ", result.model().inputs());
  }

  static String descent(Result result) {
    String steps = Display.count(result.steps(), "step");
    return result.optimizer() + ", " + steps + ", loss " + Display.number(result.loss());
  }

  static @Nullable String starts(Result result) {
    if (result.starts() == 0) return null;
    return result.startsAgreed() + " of " + result.starts() + " reached this minimum";
  }

  static String rows(Result result) {
    String text = Display.count(result.n()) + " used";
    long seen = result.history().observations();
    if (seen > result.n()) text += " of " + Display.count(seen) + " learned";
    long effective = Math.round(result.effectiveN());
    if (effective > 0 && effective < result.n())
      text += " (weighing as " + Display.count(effective) + ")";
    return text + ", " + Display.skipped(result.history().skipped());
  }

  private static void compare(List<Result> results, Writer out) throws IOException {
    List<String> names = results.get(0).model().parameters();
    if (names.size() > MOST_PARAMETERS_COMPARED) names = List.of();
    TextTable table = new TextTable().left("optimizer").right("loss").right("above minimum");
    table.right("steps to converge");
    names.forEach(table::right);
    table.left("status").endRow();
    Comparator<Result> fastestFirst =
        Comparator.comparingLong(
            r -> r.stepsToConverge() > 0 ? r.stepsToConverge() : Long.MAX_VALUE);
    for (Result result :
        results.stream().sorted(fastestFirst.thenComparing(Result::loss)).toList()) {
      long steps = result.stepsToConverge();
      table.left(result.optimizer()).right(Display.number(result.loss()));
      table.right(Display.number(result.lossExcess(), 2));
      table.right(steps > 0 ? Display.count(steps) : Display.UNKNOWN);
      for (String name : names)
        table.right(Display.number(result.parameters().getOrDefault(name, Double.NaN)));
      table.left(status(result)).endRow();
    }
    out.write("\n");
    table.print(out, "  ");
  }

  /** The status, with its reason where the fit cannot be used. */
  static String status(Result result) {
    return result.status().label() + (result.usable() ? "" : ": " + result.reason());
  }

  /** With digits enough to tell 0.99991 from 0.99999. */
  static String r2(Result result) {
    int nines = Display.digitsDownTo(1, Math.abs(1 - result.r2()));
    return Display.number(result.r2(), Math.max(4, Math.min(10, nines)));
  }

  static String rmse(Result result) {
    return Display.number(result.rmse(), 4);
  }

  /** The rmse, and that on new rows where they were scored. */
  static String bothRmses(Result result) {
    if (Double.isNaN(result.predictionRmse())) return rmse(result);
    return rmse(result)
        + ", and "
        + Display.number(result.predictionRmse(), 4)
        + " in predicting the latest rows";
  }
}
