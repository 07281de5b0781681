package io.fluxfit.prometheus;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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
      Set.of("and", "or", "unless", "atan2", "bool", "offset", "inf", "nan");

  private Selectors() {}

  /** Each selector once, without its range or offset. */
  static List<String> in(String query) {
    List<String> tokens = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(query); token.find(); )
      if (!token.group().startsWith("#")) tokens.add(token.group());
    Set<String> selectors = new LinkedHashSet<>();
    int next = 0;
    while (next < tokens.size()) {
      String token = tokens.get(next++);
      String word = token.toLowerCase(Locale.ROOT);
      String after = next < tokens.size() ? tokens.get(next).toLowerCase(Locale.ROOT) : "";
      if (MODIFIERS.contains(word)) {
        if (after.equals("(")) while (next < tokens.size() && !tokens.get(next).equals(")")) next++;
      } else if (token.startsWith("{")) {
        selectors.add(token);
      } else if (word.matches("[a-z_:].*") && !KEYWORDS.contains(word)) {
        boolean called = after.equals("(") || after.equals("by") || after.equals("without");
        if (!called) selectors.add(after.startsWith("{") ? token + tokens.get(next++) : token);
      }
    }
    return List.copyOf(selectors);
  }
}
