package io.fluxfit.formula.syntax;

import io.fluxfit.formula.syntax.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads the formula of a stored fit. In the oldest ones every {@code ~} term is arithmetic, so that
 * {@code x*z} is only the product, and e is never a constant. Their parameters' names show that.
 */
public final class StoredFormula {
  private StoredFormula() {}

  /**
   * The formula as it must be written now; the same text if that still says it.
   *
   * @param parameters the stored names, joined by commas
   */
  public static String asMade(String text, String parameters) {
    try {
      Parser parser = new Parser(text, Map.of());
      parser.sum();
      if (parser.take("~")) return withArithmeticTerms(text, parser, parameters);
      parser.expect("=");
      parser.sum();
      boolean fitsE = ("," + parameters + ",").contains(",e,") && parser.isOnlyRaised("e");
      return fitsE ? withQuotedE(text, parser) : text;
    } catch (FormulaException ofLaterSyntax) {
      return text;
    }
  }

  private static String withArithmeticTerms(String text, Parser parser, String parameters) {
    StringBuilder now = new StringBuilder();
    String stored = "," + Parser.label(parameters) + ",";
    boolean madeSo = true;
    int copied = 0;
    do {
      if (parser.take(".")) continue;
      Token first = parser.peek();
      Expr term = parser.product();
      String source = parser.since(first);
      madeSo &= stored.contains("," + Parser.label(term.op == Op.NAME ? term.name : source) + ",");
      now.append(text, copied, first.start()).append(spelling(source, term));
      copied = first.start() + source.length();
    } while (parser.take("+"));
    parser.expectEnd();
    return madeSo ? now.append(text, copied, text.length()).toString() : text;
  }

  private static String spelling(String source, Expr term) {
    if (term.op == Op.NAME || source.startsWith("I(")) return source;
    for (String candidate : List.of(source, source.replace('*', ':'))) {
      if (meaning("y~" + candidate).equals(meaning("y~I(" + source + ")"))) return candidate;
    }
    return "I(" + source + ")";
  }

  /** What a coefficient was named before {@link #asMade} changed its term. */
  public static String storedName(String coefficient) {
    return coefficient.startsWith("I(")
        ? coefficient.substring(2, coefficient.length() - 1)
        : coefficient.replace(':', '*');
  }

  private static String withQuotedE(String text, Parser parser) {
    StringBuilder now = new StringBuilder();
    int copied = 0;
    for (int place : parser.namePlaces()) {
      Token name = parser.tokens().get(place);
      if (!name.text().equals("e")) continue;
      now.append(text, copied, name.start()).append("`e`");
      copied = name.end();
    }
    return now.append(text, copied, text.length()).toString();
  }

  /** Whether two formulas differ only in spelling, as {@code x:z} and {@code I(x*z)} do. */
  public static boolean areAlike(String first, String second) {
    return meaning(first).equals(meaning(second));
  }

  private static List<Object> meaning(String text) {
    try {
      Parser parser = new Parser(text, Map.of());
      List<Object> parts = new ArrayList<>(List.of(parser.sum().fingerprint));
      if (parser.take("~")) {
        TermList terms = TermList.read(parser);
        for (TermList.Term term : terms.list()) parts.add(term.expression().fingerprint);
        parts.addAll(List.of(terms.intercept(), terms.everyColumn(), terms.leftOut()));
      } else {
        parser.expect("=");
        parts.add(parser.sum().fingerprint);
      }
      parser.expectEnd();
      return parts;
    } catch (FormulaException unreadable) {
      return List.of(text);
    }
  }
}
