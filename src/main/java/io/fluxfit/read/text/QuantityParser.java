package io.fluxfit.read.text;

import java.util.Arrays;

/** Splits a cell such as {@code 4.4 V}, {@code 55%} or {@code $1.20}. For one thread. */
public final class QuantityParser {
  private static final int LONGEST_UNIT = 16;
  private static final String[] CURRENCIES = {"$", "\342\202\254", "\302\243", "\302\245"};

  private final NumberParser numbers;
  private byte[] unitBytes = {};
  private Unit unit = Unit.NONE;
  private boolean setOff;

  /** {@code numbers} reads the number, and so tells what marks it has. */
  public QuantityParser(NumberParser numbers) {
    this.numbers = numbers;
  }

  /** The unit of the latest quantity. */
  public Unit unit() {
    return unit;
  }

  /** Whether a space sets the latest unit off, which a slip of the finger would not. */
  public boolean isSetOff() {
    return setOff;
  }

  /** The number, as by {@link NumberParser#written}; NaN if the text is no number with a unit. */
  public double read(byte[] bytes, int from, int to, byte mark) {
    int start = from < to && bytes[from] == '-' ? from + 1 : from;
    for (String sign : CURRENCIES) {
      if (!Utf8.startsWith(bytes, start, to, sign)) continue;
      setUnit(bytes, start, start + sign.length());
      setOff = true;
      double value =
          numbers.written(bytes, Utf8.skipBlank(bytes, start + sign.length(), to), to, mark);
      return start > from ? -value : value;
    }
    int end = numberEnd(bytes, from, to);
    int first = end;
    for (int width; (width = spaceWidth(bytes, first, to)) > 0; ) first += width;
    setOff = first > end;
    boolean found = end > from && isUnit(bytes, first, to);
    if (found) setUnit(bytes, first, to);
    return numbers.written(bytes, from, found && (setOff || unit.known()) ? end : from, mark);
  }

  /** Just after the last digit of the number at the start. */
  private static int numberEnd(byte[] bytes, int from, int to) {
    int end = from;
    int at = Utf8.startsWith(bytes, from, to, "\342\210\222") ? from + 3 : from;
    while (at < to) {
      byte c = bytes[at];
      int space = spaceWidth(bytes, at, to);
      if (Utf8.isDigit(c)) end = at + 1;
      else if (space == 0 && "+-.,'".indexOf(c) < 0 && !((c | 0x20) == 'e' && end == at)) break;
      at += Math.max(1, space);
    }
    return end;
  }

  private static int spaceWidth(byte[] bytes, int at, int to) {
    if (at < to && bytes[at] == ' ') return 1;
    if (Utf8.startsWith(bytes, at, to, "\302\240")) return 2;
    return Utf8.startsWith(bytes, at, to, "\342\200\257") ? 3 : 0;
  }

  private static boolean isUnit(byte[] bytes, int from, int to) {
    if (from == to || to - from > LONGEST_UNIT) return false;
    int spaces = 0;
    for (int at = from; at < to; at++) {
      byte c = bytes[at];
      boolean starts = c < 0 || Utf8.isLetter(c) || "%$*".indexOf(c) >= 0;
      if (!starts && (at == from || !(Utf8.isDigit(c) || "/^.- ".indexOf(c) >= 0))) return false;
      // One short word may qualify a unit, as in "V DC".
      if (c == ' ' && (++spaces > 1 || to - at > 4 || at - from > 4)) return false;
    }
    return true;
  }

  private void setUnit(byte[] bytes, int from, int to) {
    if (Arrays.equals(unitBytes, 0, unitBytes.length, bytes, from, to)) return;
    unitBytes = Arrays.copyOfRange(bytes, from, to);
    unit = Unit.of(Utf8.of(bytes, from, to).replace(" ", ""));
  }
}
