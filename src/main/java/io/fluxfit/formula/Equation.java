package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Lexer;
import io.fluxfit.formula.syntax.Lexer.Token;
import io.fluxfit.formula.syntax.Parser;
import io.fluxfit.formula.syntax.TermList;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes a formula with numbers in place of its parameters, such that it parses again. */
final class Equation {
  private Equation() {}

  /** With the fitted parameters given as text, by name. */
  static String of(Model model, Map<String, String> fitted) {
    Map<String, String> numbers = new HashMap<>(fitted);
    model.fixed().forEach((name, value) -> numbers.put(name, BigDecimal.valueOf(value).toString()));
    return model.formula().hasTerms() ? ofTerms(model, numbers) : ofText(model.formula(), numbers);
  }

  private static String ofTerms(Model model, Map<String, String> numbers) {
    Map<String, String> arithmetic = new HashMap<>();
    for (TermList.Term term : model.formula().terms.list())
      arithmetic.put(term.label(), term.arithmetic());
    StringBuilder out = new StringBuilder(model.formula().leftText()).append(" = ");
    int start = out.length();
    for (String label : model.allParameters) {
      String number = Objects.requireNonNull(numbers.get(label));
      if (out.length() == start) out.append(number);
      else out.append(number.startsWith("-") ? " - " + number.substring(1) : " + " + number);
      if (!label.equals(Model.INTERCEPT))
        out.append('*').append(arithmetic.computeIfAbsent(label, Lexer::quote));
    }
    return out.toString();
  }

  private static String ofText(Formula formula, Map<String, String> numbers) {
    Parser parser = formula.parser();
    parser.sum();
    parser.take("=");
    parser.sum();
    List<Token> tokens = parser.tokens();
    String text = formula.text();
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (int place : parser.namePlaces()) {
      Token token = tokens.get(place);
      String number = numbers.get(token.text());
      if (number == null) continue;
      Token before = tokens.get(place - 1);
      boolean raised = tokens.get(place + 1).raises();
      boolean negative = number.startsWith("-");
      if (negative && !raised && before.is("+")) {
        out.append(text, copied, before.start()).append('-');
        out.append(text, before.end(), token.start()).append(number.substring(1));
      } else {
        boolean bare = !negative || (!raised && "=(,".contains(before.text()));
        // A number would run into a word, as in if(not`a`<x, ...).
        bare &= before.kind() != Lexer.Kind.WORD || before.end() < token.start();
        out.append(text, copied, token.start()).append(bare ? number : "(" + number + ")");
      }
      copied = token.end();
    }
    return out.append(text, copied, text.length()).toString();
  }
}
