package io.fluxfit.prometheus;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the series selectors in PromQL that the server has accepted. */
final class Selectors {
  private static final String STRING =
      "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`";
  private static final String COMMENT = "#[^\\n]*+";

  /** A comment, a string, label matchers, a range, a number or duration, a name, or a sign. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              COMMENT,
              STRING,
              "\\{(?:" + COMMENT + "|" + STRING + "|[^}\"'`#]++)*+}",
              "\\[[^]]*+]",
              "[\\d.][\\w.]*+",
              "[A-Za-z_:][\\w:]*+",
              "\\S"),
          Pattern.DOTALL);

  /** A list of labels may follow these. */
  private static final Set<String> MODIFIERS =
      Set.of("by", "without", "on", "ignoring", "group_left", "group_right");

  private static final Set<String> KEYWORDS =
      Set.of("and", "or", "unless", "atan2", "bool", "inf", "nan");

  private static final Pattern SPAN = Pattern.compile("(\\d{1,9})(ms|[smhdwy])");

  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1),
          "w", Duration.ofDays(7),
          "y", Duration.ofDays(365));

  private final List<String> tokens = new ArrayList<>();
  private int next;

  private Selectors(String query) {
    for (Matcher token = TOKEN.matcher(query); token.find(); )
      if (!token.group().startsWith("#")) tokens.add(token.group());
  }

  /**
   * For each selector, PromQL that gives the moment at which its newest sample came into view. None
   * if the query shifts time by other means than a selector's own offset.
   */
  static List<String> sampleTimes(String query) {
    return new Selectors(query).read();
  }

  private List<String> read() {
    Set<String> times = new LinkedHashSet<>();
    while (next < tokens.size()) {
      String word = peek();
      String token = tokens.get(next++);
      if (word.equals("offset") || word.equals("@")) return List.of();
      if (MODIFIERS.contains(word)) {
        if (peek().equals("(")) while (next < tokens.size() && !peek().equals(")")) next++;
      } else if (token.startsWith("{")) {
        times.add(sampleTime(token));
      } else if (word.matches("[a-z_:].*") && !KEYWORDS.contains(word)) {
        if (Set.of("(", "by", "without").contains(peek())) continue;
        times.add(sampleTime(peek().startsWith("{") ? token + tokens.get(next++) : token));
      }
    }
    return List.copyOf(times);
  }

  /** Takes the selector's range, and its offset if that is a plain span. */
  private String sampleTime(String selector) {
    if (peek().startsWith("[")) next++;
    String span = peek().equals("offset") && next + 1 < tokens.size() ? tokens.get(next + 1) : "";
    if (span.isEmpty() || !SPAN.matcher(span).replaceAll("").isEmpty())
      return "timestamp(" + selector + ")";
    next += 2;
    double seconds = 0;
    for (Matcher part = SPAN.matcher(span); part.find(); ) {
      Duration unit = Objects.requireNonNull(UNITS.get(part.group(2)));
      seconds += Double.parseDouble(part.group(1)) * (double) unit.toMillis() / 1e3;
    }
    return "timestamp(" + selector + " offset " + span + ") + " + seconds;
  }

  private String peek() {
    return next < tokens.size() ? tokens.get(next).toLowerCase(Locale.ROOT) : "";
  }
}
