package io.fluxfit.text;

import java.util.HexFormat;
import java.util.StringJoiner;

/** Text with nothing in it that a terminal would obey. Such characters are escaped as in JSON. */
public final class Printable {
  private static final int LONGEST_EXCERPT = 40;
  private static final int LONGEST_LINE = 1_000;

  private Printable() {}

  /** Whether it is a control character, ends a line, or sets the direction of writing. */
  public static boolean needsEscape(int c) {
    return Character.isISOControl(c)
        || c == 0x061c
        || c == 0x200e
        || c == 0x200f
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** A backslash, a u and four hexadecimal digits. */
  public static String escape(char c) {
    return "\\u" + HexFormat.of().toHexDigits(c);
  }

  /** All of the text, on one line. */
  public static String of(String text) {
    int plain = 0;
    while (plain < text.length() && !needsEscape(text.charAt(plain))) plain++;
    if (plain == text.length()) return text;
    StringBuilder shown = new StringBuilder(text.substring(0, plain));
    for (int i = plain; i < text.length(); i++) {
      char c = text.charAt(i);
      if (needsEscape(c)) shown.append(escape(c));
      else shown.append(c);
    }
    return shown.toString();
  }

  /** As much of a name or a value from the input as a message should show. */
  public static String excerpt(String text) {
    if (text.codePointCount(0, text.length()) <= LONGEST_EXCERPT) return of(text);
    return of(text.substring(0, text.offsetByCodePoints(0, LONGEST_EXCERPT))) + "...";
  }

  /** A message keeps its lines. A very long one loses its middle, since the remedy comes last. */
  public static String message(String text) {
    StringJoiner lines = new StringJoiner("\n");
    for (String line : text.stripTrailing().split("\r?\n", -1)) {
      int cut = line.length() - LONGEST_LINE / 2;
      boolean whole = line.length() <= LONGEST_LINE;
      lines.add(
          of(whole ? line : line.substring(0, LONGEST_LINE / 2) + "..." + line.substring(cut)));
    }
    return lines.toString();
  }
}
