package io.fluxfit.read.text;

import io.fluxfit.text.Printable;
import java.nio.charset.StandardCharsets;

/** Character classes, line ends and word matching on UTF-8 bytes. */
public final class Utf8 {

  private Utf8() {}

  public static String of(byte[] bytes, int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.UTF_8);
  }

  /** Text from the input, made short and harmless enough for a message. */
  public static String quote(String text) {
    return "'" + Printable.excerpt(text) + "'";
  }

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }

  public static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }

  /** Space, tab, line ends, and the NULs that a logger leaves after a power cut. */
  public static boolean isBlank(int c) {
    return c >= 0 && c <= ' ';
  }

  public static int skipBlank(byte[] bytes, int from, int to) {
    while (from < to && isBlank(bytes[from])) from++;
    return from;
  }

  public static int skipBom(byte[] bytes, int from, int to) {
    boolean marked =
        to - from >= 3
            && bytes[from] == (byte) 0xEF
            && bytes[from + 1] == (byte) 0xBB
            && bytes[from + 2] == (byte) 0xBF;
    return marked ? from + 3 : from;
  }

  /** Where the line's text ends; {@code to} if it has no line end. */
  public static int lineEnd(byte[] bytes, int from, int to) {
    while (from + Long.BYTES <= to) {
      int passed = Swar.before(Swar.at(bytes, from), (byte) '\n');
      from += passed;
      if (passed < Long.BYTES) break;
    }
    while (from < to && !isLineEnd(bytes[from])) from++;
    return from;
  }

  /** Where the next line starts, given where this one's text ends. */
  public static int afterLineEnd(byte[] bytes, int end, int to) {
    if (end == to) return to;
    return bytes[end] == '\r' && end + 1 < to && bytes[end + 1] == '\n' ? end + 2 : end + 1;
  }

  /** Where the last whole line ends, or 0. */
  public static int afterLastLine(byte[] bytes, int length) {
    for (int at = length - 1; at >= 0; at--) {
      if (bytes[at] == '\n' || (bytes[at] == '\r' && at < length - 1)) return at + 1;
    }
    return 0;
  }

  /** Whether the bytes start with this lower-case ASCII word, in any letter case. */
  public static boolean startsWith(byte[] bytes, int from, int to, String word) {
    if (to - from < word.length()) return false;
    for (int i = 0; i < word.length(); i++) {
      if (lower(bytes[from + i]) != word.charAt(i)) return false;
    }
    return true;
  }

  /** Any text as a word for {@link #startsWith}: one character for each byte. */
  public static String asWord(byte[] bytes) {
    StringBuilder word = new StringBuilder();
    for (byte c : bytes) word.append(lower(c));
    return word.toString();
  }

  private static char lower(byte c) {
    return (char) (isLetter(c) ? c | 0x20 : c & 0xFF);
  }

  public static boolean isOneOf(byte[] bytes, int from, int to, String[] words) {
    for (String word : words) {
      if (word.length() == to - from && startsWith(bytes, from, to, word)) return true;
    }
    return false;
  }

  /** Whether the line is a comment, or the fence of text copied from a chat or a README. */
  public static boolean isRemark(byte[] bytes, int from, int to) {
    return startsWith(bytes, from, to, "#")
        || startsWith(bytes, from, to, "//")
        || startsWith(bytes, from, to, "```");
  }
}
