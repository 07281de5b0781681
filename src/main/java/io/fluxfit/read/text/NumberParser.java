package io.fluxfit.read.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Arrays;

/** Reads numbers as programs write them, and as people and spreadsheets do. For one thread. */
public final class NumberParser {
  /** So many digits and a small power of ten are both exact, and one division rounds rightly. */
  public static final int EXACT_DIGITS = 15;

  /** So many fit in a long. */
  private static final int LONG_DIGITS = 18;

  /** So many digits cannot be too large for a double. */
  public static final int LONGEST_PLAIN = 300;

  private static final int LONGEST = 400;
  private static final int NO_EXPONENT = Integer.MIN_VALUE;
  private static final double[] POWERS = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18, 1e19, 1e20, 1e21, 1e22
  };

  private byte shownMark;
  private byte doubtfulMark;
  private final byte[] tidy = new byte[LONGEST];

  public static double scale(long digits, int decimals) {
    return digits / POWERS[decimals];
  }

  /** The same for any number of digits and decimals; NaN where it takes {@link #inexact}. */
  public static double scaleIfExact(long digits, int count, int decimals) {
    if (count > LONG_DIGITS || Math.abs(decimals) >= POWERS.length) return Double.NaN;
    if (count > EXACT_DIGITS) return decimals < 0 ? Double.NaN : quotient(digits, POWERS[decimals]);
    return decimals < 0 ? digits * POWERS[-decimals] : scale(digits, decimals);
  }

  /** Corrects the rounded quotient by its remainder; NaN if that leaves it too near a tie. */
  private static double quotient(long digits, double power) {
    double rounded = (double) digits;
    double guess = rounded / power;
    double product = guess * power;
    // Dekker's exact product.
    double guessHead = head(guess);
    double powerHead = head(power);
    double guessTail = guess - guessHead;
    double powerTail = power - powerHead;
    double lost =
        ((guessHead * powerHead - product) + guessHead * powerTail + guessTail * powerHead)
            + guessTail * powerTail;
    double shift = ((rounded - product) - lost + (double) (digits - (long) rounded)) / power;
    double value = guess + shift * (1 + 0x1p-30);
    return value == guess + shift * (1 - 0x1p-30) ? value : Double.NaN;
  }

  /** The leading 26 bits, by Veltkamp's splitting. */
  private static double head(double value) {
    double raised = value * (0x1p27 + 1);
    return raised - (raised - value);
  }

  /** The decimal mark that the latest {@link #written} number shows its column to use, or 0. */
  public byte shownMark() {
    return shownMark;
  }

  /** The mark in the latest {@link #written} number if, as in 1,234, it can mean both; or 0. */
  public byte doubtfulMark() {
    return doubtfulMark;
  }

  /** A sign, digits, decimals after {@code mark} and an exponent; NaN for anything else. */
  public static double plain(byte[] bytes, int from, int to, byte mark) {
    if (from == to || to - from > LONGEST) return Double.NaN;
    boolean negative = bytes[from] == '-';
    int at = negative || bytes[from] == '+' ? from + 1 : from;
    long digits = 0;
    int count = 0;
    int markAt = -1;
    for (; at < to; at++) {
      byte c = bytes[at];
      if (Utf8.isDigit(c)) {
        digits = 10 * digits + (c - '0');
        count++;
      } else if (c == mark && markAt < 0) {
        markAt = at;
      } else {
        break;
      }
    }
    if (count == 0) return Double.NaN;
    int exponent = at == to ? 0 : exponent(bytes, at, to);
    if (exponent == NO_EXPONENT) return Double.NaN;
    int decimals = (markAt < 0 ? 0 : at - markAt - 1) - exponent;
    // Nineteen digits that start low, as nanoseconds since 1970 do, fit in a long too.
    boolean whole = markAt < 0 && decimals == 0 && count == 19 && bytes[at - count] < '9';
    double value = whole ? (double) digits : scaleIfExact(digits, count, decimals);
    if (Double.isNaN(value)) return inexact(bytes, from, to, mark);
    return negative ? -value : value;
  }

  /** The nearest double to a well-formed number of any length; NaN if it is too large. */
  public static double inexact(byte[] bytes, int from, int to, int mark) {
    if (mark != '.') {
      byte[] pointed = Arrays.copyOfRange(bytes, from, to);
      for (int at = 0; at < pointed.length; at++) if (pointed[at] == mark) pointed[at] = '.';
      return inexact(pointed, 0, pointed.length, '.');
    }
    double value = JavaDoubleParser.parseDouble(bytes, from, to - from);
    return Double.isInfinite(value) ? Double.NaN : value;
  }

  /** The exponent that fills these bytes, or a lesser one that is out of any range too. */
  private static int exponent(byte[] bytes, int at, int to) {
    if ((bytes[at++] | 0x20) != 'e') return NO_EXPONENT;
    boolean negative = at < to && bytes[at] == '-';
    if (negative || (at < to && bytes[at] == '+')) at++;
    if (at == to) return NO_EXPONENT;
    int size = 0;
    for (; at < to && Utf8.isDigit(bytes[at]); at++)
      size = Math.min(10 * LONGEST, 10 * size + (bytes[at] - '0'));
    return at < to ? NO_EXPONENT : negative ? -size : size;
  }

  /**
   * Also reads either decimal mark, grouped thousands, and other ways to write a minus.
   *
   * @param mark the decimal mark that settles a doubtful number; with 0 such a number is NaN
   */
  public double written(byte[] bytes, int from, int to, byte mark) {
    shownMark = 0;
    doubtfulMark = 0;
    int end = to - from > LONGEST ? 0 : toAscii(bytes, from, to);
    if (end == 0) return Double.NaN;
    boolean bracketed = end > 2 && tidy[0] == '(' && tidy[end - 1] == ')';
    boolean trailing = end > 1 && tidy[end - 1] == '-';
    boolean negative = bracketed || trailing || tidy[0] == '-';
    int start = bracketed || (!trailing && (tidy[0] == '-' || tidy[0] == '+')) ? 1 : 0;
    if (bracketed || trailing) end--;
    if (start == end || tidy[start] == '-' || tidy[start] == '+') return Double.NaN;

    int whole = groupedDigitsEnd(start, end);
    byte group = 0;
    for (int at = start; at < whole; at++) if (!Utf8.isDigit(tidy[at])) group = tidy[at];
    byte doubtful = whole == end && end - start <= 7 && group != ' ' ? group : 0;
    if (doubtful != 0 && mark == 0) {
      doubtfulMark = doubtful;
      return Double.NaN;
    }
    if (doubtful != 0 && doubtful == mark) {
      whole = end - 4;
      group = 0;
    }
    byte decimal = whole < end && (tidy[whole] == ',' || tidy[whole] == '.') ? tidy[whole] : 0;
    if (decimal != 0 && decimal == group) return Double.NaN;
    int length = 0;
    for (int at = start; at < end; at++) {
      if (at >= whole || Utf8.isDigit(tidy[at])) tidy[length++] = tidy[at];
    }
    double value = plain(tidy, 0, length, decimal == 0 ? (byte) '.' : decimal);
    if (!Double.isNaN(value) && doubtful == 0)
      shownMark = (byte) (decimal != 0 ? decimal : group == ',' ? '.' : group == '.' ? ',' : 0);
    return negative ? -value : value;
  }

  /** The end of the leading digits, with any groups of three that follow after one kind of mark. */
  private int groupedDigitsEnd(int start, int end) {
    int at = digitsEnd(start, end);
    if (at == start || at - start > 3 || at == end || tidy[start] == '0') return at;
    byte group = tidy[at];
    if (group != ',' && group != '.' && group != ' ') return at;
    int first = at;
    while (at < end && tidy[at] == group && digitsEnd(at + 1, end) == at + 4) at += 4;
    return at < end && Utf8.isLetter(tidy[at]) ? first : at;
  }

  private int digitsEnd(int at, int end) {
    while (at < end && Utf8.isDigit(tidy[at])) at++;
    return at;
  }

  /** Fills {@link #tidy} and returns its length, or 0 if the text can be no number. */
  private int toAscii(byte[] bytes, int from, int to) {
    int length = 0;
    while (from < to && bytes[from] >= 0) {
      tidy[length++] = bytes[from] == '\'' ? (byte) ' ' : bytes[from];
      from++;
    }
    String rest = from == to ? "" : Utf8.of(bytes, from, to);
    for (int i = 0; i < rest.length(); i++) {
      char c = rest.charAt(i);
      if (c >= '\uff01' && c <= '\uff5e') c = (char) (c - '\uff01' + '!');
      if (c == '\u2212' || c == '\u2013') c = '-';
      if (c == '\u2019' || Character.isSpaceChar(c)) c = ' ';
      if (c > '~') return 0;
      tidy[length++] = (byte) c;
    }
    while (length > 0 && tidy[length - 1] == ' ') length--;
    return length;
  }
}
