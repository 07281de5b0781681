package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lexer;
import io.fluxfit.formula.syntax.Lexer.Kind;
import io.fluxfit.formula.syntax.Lexer.Token;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.Parser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A parsed formula, {@code y = a*x + b} or {@code y ~ x1 + x2}, whose names are not yet told apart
 * into columns and parameters. Every method refuses with a {@link FormulaException}.
 */
public final class Formula {
  private final String text;
  final Expr left;

  /** The right side of {@code =}, or null for the {@code ~} form. */
  final @Nullable Expr right;

  /** The terms after {@code ~}, by the name of their coefficient. */
  final Map<String, Expr> terms = new LinkedHashMap<>();

  /** Whether the terms include the dot. */
  final boolean everyColumn;

  private Formula(String text) {
    this.text = text.strip();
    Parser parser = new Parser(this.text);
    left = parser.sum();
    if (parser.take("~")) {
      right = null;
      everyColumn = readTerms(parser);
    } else if (parser.take("=")) {
      right = parser.sum();
      everyColumn = false;
    } else {
      throw parser.error("expected '=' or '~', as in y = a*x + b,");
    }
    parser.expectEnd();
    if (left.names().isEmpty()) {
      throw FormulaException.at(this.text, 0, "the left side must name the column to explain");
    }
  }

  private boolean readTerms(Parser parser) {
    boolean dot = false;
    do {
      if (parser.take(".")) {
        dot = true;
        continue;
      }
      Token first = parser.peek();
      Expr term = parser.product();
      if (term.names().isEmpty()) {
        throw FormulaException.at(
            text, first.start(), "a term must read a column (~ always adds the intercept)");
      }
      String label =
          term.op == Op.NAME
              ? term.name
              : text.substring(first.start(), parser.peek().start()).replaceAll("[\\s`]", "");
      if (terms.put(label, term) != null) {
        throw FormulaException.at(text, first.start(), "this term appears twice");
      }
    } while (parser.take("+"));
    return dot;
  }

  /** Parses {@code text}; an error points at its position. */
  public static Formula parse(String text) {
    return new Formula(text);
  }

  /** The formula as it was typed. */
  public String text() {
    return text;
  }

  /** Whether it has the {@code ~} form, in which every name is a column. */
  public boolean hasTerms() {
    return right == null;
  }

  /** The names on the left side, which must be columns. */
  public List<String> targets() {
    return List.copyOf(left.names());
  }

  /** Whether it has the term {@code .}, for every other column. */
  public boolean takesEveryColumn() {
    return everyColumn;
  }

  /** Every name, left side first. */
  public List<String> names() {
    Set<String> names = left.names();
    names.addAll(rightNames());
    return List.copyOf(names);
  }

  Set<String> rightNames() {
    if (right != null) return right.names();
    Set<String> names = new LinkedHashSet<>();
    for (Expr term : terms.values()) names.addAll(term.names());
    return names;
  }

  /**
   * Binds to data whose columns are known.
   *
   * @param columns the names in the data's header
   * @param parameters the parameters, if the user named them; else empty
   * @param reserved the key, time and weight columns, which {@code ~ .} leaves out
   */
  public Model bind(List<String> columns, List<String> parameters, Collection<String> reserved) {
    return new Binder(this, columns, parameters, reserved).bind();
  }

  /**
   * Binds to a source with no header: every name that is not one of {@code parameters} is a field.
   * Without them only {@code ~} terms can bind, and the refusal suggests some.
   */
  public Model bindWithoutHeader(List<String> parameters) {
    if (everyColumn) {
      throw new FormulaException(
          "'~ .' needs a header, and this source has none; list the fields, as in y ~ x1 + x2");
    }
    if (right != null && parameters.isEmpty()) {
      throw new FormulaException(
          "this source has no header to show which names are fields; name the parameters, as in"
              + " `params "
              + String.join(",", likelyParameters(right))
              + "`");
    }
    List<String> fields = new ArrayList<>(names());
    if (right != null) fields.removeAll(new LinkedHashSet<>(parameters));
    fields.removeAll(List.of(Model.ROW, Model.ELAPSED));
    return bind(fields, parameters, List.of());
  }

  /** A guess for the message: in {@code gain*raw}, people write the parameter first. */
  Set<String> likelyParameters(Expr expression) {
    Set<String> names = expression.names();
    names.removeAll(left.names());
    names.removeAll(List.of(Model.ROW, Model.ELAPSED));
    Set<String> likely = new LinkedHashSet<>(names);
    expression.visit(
        node -> {
          if (node.op == Op.MULTIPLY) likely.remove(node.last().name);
          if (node.op == Op.DIVIDE || node.op == Op.POWER) likely.remove(node.first().name);
        });
    likely.removeAll(List.of("x", "t"));
    return likely.isEmpty() ? names : likely;
  }

  /** The text with numbers in place of parameters, given as text by name. */
  String substitute(Map<String, String> numbers) {
    List<Token> tokens = Lexer.tokens(text);
    StringBuilder out = new StringBuilder();
    if (right == null) {
      for (Token token : tokens) {
        if (token.kind() == Kind.SYMBOL && token.text().equals("~")) {
          out.append(text.substring(0, token.start()).strip()).append(" =");
        }
      }
      String plus = " ";
      for (Map.Entry<String, String> entry : numbers.entrySet()) {
        String number = entry.getValue();
        out.append(
            plus.length() > 1 && number.startsWith("-")
                ? " - " + number.substring(1)
                : plus + number);
        if (!entry.getKey().equals(Model.INTERCEPT))
          out.append('*').append(termText(entry.getKey()));
        plus = " + ";
      }
      return out.toString();
    }
    int copied = 0;
    for (int i = 1; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      String number = token.isName() ? numbers.get(token.text()) : null;
      String after = tokens.get(i + 1).text();
      if (number == null || after.equals("(")) continue;
      Token before = tokens.get(i - 1);
      boolean raised = after.equals("^") || after.equals("**");
      boolean negative = number.startsWith("-");
      if (negative && !raised && before.text().equals("+")) {
        out.append(text, copied, before.start()).append('-');
        out.append(text, before.end(), token.start()).append(number.substring(1));
      } else {
        boolean bare = !negative || (!raised && "=(,".contains(before.text()));
        out.append(text, copied, token.start()).append(bare ? number : "(" + number + ")");
      }
      copied = token.end();
    }
    return out.append(text, copied, text.length()).toString();
  }

  private String termText(String label) {
    Expr term = terms.get(label);
    boolean column = term == null || term.op == Op.NAME;
    return column && !label.matches("[\\p{L}_][\\p{L}\\p{N}_.]*") ? "`" + label + "`" : label;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
