package io.fluxfit.formula.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a formula or a condition into tokens. */
public final class Lexer {
  static final int MAX_LENGTH = 1_000_000;

  public enum Kind {
    NUMBER,
    WORD,
    BACKTICKED,
    TEXT,
    SYMBOL,
    END
  }

  public record Token(Kind kind, String text, int start, int end) {
    public boolean isName() {
      return kind == Kind.BACKTICKED || (kind == Kind.WORD && !text.equals("pi"));
    }

    public boolean is(String symbol) {
      return kind == Kind.SYMBOL && text.equals(symbol);
    }

    public boolean raises() {
      return is("^") || is("**");
    }
  }

  private static final String WORD = "[\\p{L}_][\\p{L}\\p{N}_.]*+";

  /** One group for each kind, in the order of {@link #KINDS}. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "((?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)"
              + "|("
              + WORD
              + ")"
              + "|(`(?:[^`]++|``)++`)"
              + "|('[^']*+'|\"[^\"]*+\")"
              + "|(\\*\\*|[<>=!]=|[-+*/^(),=~.<>:])");

  private static final Kind[] KINDS = Kind.values();

  private static final Pattern SPACE_OR_NAME = Pattern.compile("(\\s++)|`[^`]*+`");

  private Lexer() {}

  /** A formula with one space for each run of white space, except inside backticks. */
  public static String oneLine(String text) {
    return SPACE_OR_NAME.matcher(text).replaceAll(found -> found.start(1) < 0 ? "$0" : " ");
  }

  /** A name as a formula must spell it: in backticks, unless it is a plain word. */
  public static String quote(String name) {
    return name.matches(WORD) && !name.equals("pi") ? name : "`" + name.replace("`", "``") + "`";
  }

  public static List<Token> tokens(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new FormulaException(
          "the formula has " + text.length() + " characters; the limit is " + MAX_LENGTH);
    }
    List<Token> tokens = new ArrayList<>();
    Matcher matcher = TOKEN.matcher(text);
    int at = 0;
    while (at < text.length()) {
      char first = text.charAt(at);
      if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
        at++;
        continue;
      }
      if (!matcher.region(at, text.length()).lookingAt()) {
        throw FormulaException.at(
            text,
            at,
            "`'\"".indexOf(first) >= 0
                ? "this quote is empty or never closed"
                : "unexpected '" + first + "' (put a name that has it in `backticks`)");
      }
      int group = 1;
      while (matcher.start(group) < 0) group++;
      Kind kind = KINDS[group - 1];
      int quote = kind == Kind.BACKTICKED || kind == Kind.TEXT ? 1 : 0;
      String inner = text.substring(at + quote, matcher.end() - quote);
      if (kind == Kind.BACKTICKED) inner = inner.replace("``", "`");
      tokens.add(new Token(kind, inner, at, matcher.end()));
      at = matcher.end();
    }
    tokens.add(new Token(Kind.END, "", at, at));
    return tokens;
  }
}
