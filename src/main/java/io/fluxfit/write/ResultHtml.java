package io.fluxfit.write;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import io.fluxfit.write.EventField.TextLine;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One result in full, as markup for a report. */
public final class ResultHtml {
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ROOT);

  /** In seconds since 1970. An earlier time is that of a clock which counts from its start. */
  private static final double EARLIEST_DATE = 1e8;

  private ResultHtml() {}

  /** The troubles are what is known to be wrong beyond the result's own warnings. */
  public static String of(Result result, List<String> troubles, Settings settings) {
    Html html = new Html();
    double[] values = answer(result);
    if (values != null) html.element("code class=fitted", formula(result.model(), values));
    String origin = origin(result);
    if (values != null && !origin.isEmpty()) html.element("p class=note", origin);
    html.markup("<div class=halves><div class=wide>");
    html.table(List.of("Name", "Value", "± Std. error", "95% interval"));
    estimates(result)
        .forEach(
            (name, each) ->
                html.markup("<tr><th>")
                    .text(name)
                    .cell(Display.measured(each.value(), each.stderr()))
                    .cell(Display.error(each.stderr()))
                    .cell(interval(each)));
    result
        .model()
        .fixed()
        .forEach(
            (name, value) ->
                html.markup("<tr><th>").text(name).cell(exact(value)).cell("fixed").cell(""));
    html.markup("</table></div>").facts(facts(result, settings)).markup("</div>");
    for (String warning : withOthers(troubles, warnings(result)))
      html.element("p class=warning", warning);
    return html.toString();
  }

  private static List<Map.Entry<String, String>> facts(Result result, Settings settings) {
    List<Map.Entry<String, String>> facts = new ArrayList<>();
    String reach = AnswerText.reach(result, settings.get(Setting.ZONE));
    if (reach != null) facts.add(Map.entry("the curve", reach));
    List<TextLine<Result>> lines =
        ResultFields.ALL.stream()
            .map(EventField::line)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparingInt(TextLine::place))
            .toList();
    for (TextLine<Result> line : lines) {
      String text = line.text().apply(result);
      if (text != null) facts.add(Map.entry(line.label(), text));
    }
    if (ResultText.choosesHalfLife(settings))
      facts.add(Map.entry("half-life", ResultText.halfLife(result)));
    return facts;
  }

  /** The result's own, after the reason why it is not usable. */
  static List<String> warnings(Result result) {
    List<String> all = new ArrayList<>(0);
    if (!result.usable()) all.add(result.reason());
    all.addAll(result.warnings());
    return all;
  }

  /** Adds those of the other remarks that the troubles do not quote. */
  static List<String> withOthers(List<String> troubles, List<String> others) {
    List<String> all = new ArrayList<>(troubles);
    for (String other : others)
      if (troubles.stream().noneMatch(trouble -> trouble.contains(other))) all.add(other);
    return all;
  }

  /** The fitted parameters, and then the derived values. */
  static Map<String, Derived> estimates(Result result) {
    Map<String, Derived> all = new LinkedHashMap<>();
    result
        .intervals()
        .forEach(
            (name, range) ->
                all.put(
                    name,
                    new Derived(
                        result.parameters().getOrDefault(name, Double.NaN),
                        result.standardErrors().getOrDefault(name, Double.NaN),
                        range.low(),
                        range.high())));
    all.putAll(result.derived());
    return all;
  }

  static String interval(Derived estimate) {
    if (Double.isNaN(estimate.low())) return "";
    return Display.interval(estimate.low(), estimate.high(), estimate.stderr());
  }

  /** The fitted parameters; null if they are no answer, and so must not be offered for copying. */
  static double @Nullable [] answer(Result result) {
    if (!result.usable()) return null;
    if (!result.parameters().values().stream().allMatch(Double::isFinite)) return null;
    return result.model().parameters().stream()
        .mapToDouble(name -> result.parameters().getOrDefault(name, Double.NaN))
        .toArray();
  }

  /** With digits that give the very same doubles back. */
  static String formula(Model model, double[] values) {
    List<String> numbers = new ArrayList<>();
    for (double value : values) numbers.add(exact(value).replaceFirst("^-?\\d+$", "$0.0"));
    return oneLine(model.substitute(numbers));
  }

  /** What a copied formula's {@code elapsed} counts from; empty if it has none. */
  static String origin(Result result) {
    double first = result.history().firstTime();
    if (result.model().builtIn(Model.ELAPSED) < 0 || !Double.isFinite(first)) return "";
    String since =
        Math.abs(first) < EARLIEST_DATE
            ? exact(first) + " s"
            : Instant.ofEpochMilli(Math.round(first * 1e3)).toString();
    return "elapsed is the seconds since " + since;
  }

  private static String exact(double value) {
    return Display.number(value, Display.ALL_DIGITS);
  }

  /** A formula or an option that was written over several lines. */
  public static String oneLine(String text) {
    return text.strip().replaceAll("\\s*[\\n\\r\\t]\\s*", " ");
  }

  /** A date, or else seconds; empty for null. */
  public static String time(@Nullable Instant time, ZoneId zone) {
    if (time == null) return "";
    if (Math.abs(time.getEpochSecond()) < EARLIEST_DATE)
      return Display.number(time.getEpochSecond() + time.getNano() / 1e9, 12) + " s";
    return DATE.format(time.atZone(zone)).replaceFirst(" Z$", " UTC");
  }
}
