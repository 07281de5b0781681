package io.fluxfit.read.json;

import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.Swar;
import io.fluxfit.read.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fast way through objects that differ from a known one only in their values, as most in a log
 * do. The bytes between values are compared and not parsed. It stops at anything else, which {@link
 * JsonFlattener} then reads.
 */
final class JsonShape extends CellBlock {
  private static final int UNUSUAL = -1;

  private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);

  /** The bytes before each value and after the last, in words padded with zeros. */
  private final long[][] gaps;

  private final int[] gapLengths;

  /** The line ends between the row before and this one's opening brace. */
  final int linesBefore;

  private JsonShape(List<byte[]> between, int[] slotOf, int slots, int linesBefore, int lines) {
    super(slotOf.length, slots, lines);
    this.linesBefore = linesBefore;
    gaps = new long[between.size()][];
    gapLengths = new int[gaps.length];
    for (int gap = 0; gap < gaps.length; gap++) {
      gapLengths[gap] = between.get(gap).length;
      gaps[gap] = new long[gapLengths[gap] / Long.BYTES + 1];
      byte[] padded = Arrays.copyOf(between.get(gap), Long.BYTES * gaps[gap].length);
      Arrays.setAll(gaps[gap], word -> Swar.at(padded, Long.BYTES * word));
    }
    for (int field = 0; field < width; field++)
      if (slotOf[field] >= 0) fieldOf[slotOf[field]] = field;
  }

  /**
   * The shape of a row that has been read, or null if it is not in plain JSON.
   *
   * @param from the end of the row before
   * @param slotOf the slot of each of its values, or -1
   * @param slots how many there are
   */
  static @Nullable JsonShape of(byte[] text, int from, int to, int[] slotOf, int slots) {
    List<byte[]> between = new ArrayList<>();
    int gapStart = from;
    int lines = 0;
    int linesBefore = -1;
    for (int at = from; at < to; ) {
      byte c = text[at];
      if (c == '\n') lines++;
      if (c == '{' && linesBefore < 0) linesBefore = lines;
      if (isPunctuation(text, at)) {
        at++;
        continue;
      }
      int end = linesBefore < 0 ? UNUSUAL : valueEnd(text, at, to);
      if (end < 0) return null;
      int next = Utf8.skipBlank(text, end, to);
      if (next == to || text[next] != ':') {
        between.add(Arrays.copyOfRange(text, gapStart, at));
        gapStart = end;
      }
      at = end;
    }
    between.add(Arrays.copyOfRange(text, gapStart, to));
    int[] wanted = Arrays.stream(slotOf).filter(slot -> slot >= 0).toArray();
    boolean plain =
        slotOf.length > 0
            && between.size() == slotOf.length + 1
            && Arrays.stream(wanted).distinct().count() == wanted.length;
    return plain ? new JsonShape(between, slotOf, slots, linesBefore, lines) : null;
  }

  private static boolean isPunctuation(byte[] text, int at) {
    return "{}[],: \t\n".indexOf(text[at]) >= 0 || (text[at] == '\r' && text[at + 1] == '\n');
  }

  /**
   * Fills the block, and returns where its last row ends.
   *
   * @param to just after a closing brace, which ends any number, and a word before the array's end
   */
  int read(byte[] text, int from, int to, int mostRows) {
    bytes = text;
    int most = Math.min(mostRows, capacity);
    int at = from;
    for (rows = 0; rows < most; rows++) {
      int end = readRow(text, at, to);
      if (end < 0 || end - at > JsonSplitter.LONGEST_SPARSE_ROW) break;
      at = end;
    }
    return at;
  }

  private int readRow(byte[] text, int at, int to) {
    for (int field = 0, cell = rows * width; ; field++, cell++) {
      at = gapEnd(field, text, at, to);
      if (field == width || at < 0) return at;
      if (at == to) return UNUSUAL;
      int end = text[at] == '"' ? at : readDecimal(text, at, cell, (byte) '.');
      if (end > at && (text[end] | 0x20) != 'e' && isStrict(text, at, end)) {
        starts[cell] = at;
        ends[cell] = end;
        at = end;
      } else if ((at = readOther(text, at, to, cell)) < 0) {
        return UNUSUAL;
      }
    }
  }

  private int gapEnd(int gap, byte[] text, int from, int to) {
    int length = gapLengths[gap];
    if (length > to - from) return UNUSUAL;
    long[] words = gaps[gap];
    int whole = length >>> 3;
    long tail = Swar.at(text, from + 8 * whole) & ((1L << (8 * length)) - 1);
    long difference = tail ^ words[whole];
    while (whole-- > 0) difference |= Swar.at(text, from + 8 * whole) ^ words[whole];
    return difference == 0 ? from + length : UNUSUAL;
  }

  /** Whether JSON allows this decimal: it has digits at both ends, and no zero before another. */
  private static boolean isStrict(byte[] text, int from, int to) {
    int first = from + (text[from] == '-' ? 1 : 0);
    if (!Utf8.isDigit(text[to - 1])) return false;
    if (text[first] > '0') return true;
    // Jackson reads -0 as 0.
    return text[first] == '0' && (to == from + 1 || text[first + 1] == '.');
  }

  /** Takes a text, a word or a number with an exponent, and returns where it ends. */
  private int readOther(byte[] text, int from, int to, int cell) {
    int after = valueEnd(text, from, to);
    if (after < 0) return UNUSUAL;
    byte first = text[from];
    int start = first == '"' ? from + 1 : from;
    int end = first == '"' ? after - 1 : first == 'n' ? from : after;
    while (start < end && text[start] == ' ') start++;
    while (end > start && text[end - 1] == ' ') end--;
    starts[cell] = start;
    ends[cell] = end;
    numbers[cell] = first == '"' ? Double.NaN : NumberParser.plain(text, start, end, (byte) '.');
    return after;
  }

  /** The end of a value that is well formed and needs no unescaping. */
  private static int valueEnd(byte[] text, int from, int to) {
    int end =
        switch (text[from]) {
          case '"' -> textEnd(text, from + 1, to);
          case 'n' -> wordEnd(text, from, to, NULL);
          case 't' -> wordEnd(text, from, to, TRUE);
          case 'f' -> wordEnd(text, from, to, FALSE);
          default -> numberEnd(text, from);
        };
    // Longer numbers and texts are left to Jackson, which has limits for them.
    return end - from > NumberParser.LONGEST_PLAIN ? UNUSUAL : end;
  }

  private static int wordEnd(byte[] text, int from, int to, byte[] word) {
    int end = Math.min(to, from + word.length);
    return Arrays.equals(text, from, end, word, 0, word.length) ? end : UNUSUAL;
  }

  private static int numberEnd(byte[] text, int from) {
    int at = digitsEnd(text, text[from] == '-' ? from + 1 : from);
    if (at > 0 && text[at] == '.') at = digitsEnd(text, at + 1);
    if (at < 0 || !isStrict(text, from, at)) return UNUSUAL;
    if ((text[at] | 0x20) != 'e') return at;
    return digitsEnd(text, text[at + 1] == '-' || text[at + 1] == '+' ? at + 2 : at + 1);
  }

  private static int digitsEnd(byte[] text, int from) {
    int at = from;
    while (Utf8.isDigit(text[at])) at++;
    return at > from ? at : UNUSUAL;
  }

  private static int textEnd(byte[] text, int from, int to) {
    for (int at = from; at < to; ) {
      int plain = Swar.plainAscii(Swar.at(text, at));
      at += plain;
      if (plain == Long.BYTES || at >= to) continue;
      if (text[at] == '"') return at + 1;
      // Of what is not ASCII, the letters and signs of two bytes, such as those of µ and °.
      int lead = text[at] & 0xFF;
      if (lead < 0xC2 || lead > 0xDF || (text[at + 1] & 0xC0) != 0x80) break;
      at += 2;
    }
    return UNUSUAL;
  }
}
