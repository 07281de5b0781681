package io.fluxfit.read.text;

import java.util.Arrays;

/**
 * Gives the same {@code String} for the same bytes without allocating. When it is full it starts
 * afresh. For one thread.
 */
public final class StringInterner {
  /** The very instance that stands for any bytes that are not UTF-8. */
  public static final String NOT_UTF8 = "\ufffd";

  private static final int MOST_PLACES = 1 << 18;
  private static final int MOST_BYTES = 4 << 20;

  /** A smaller table stays in the cache. */
  private static final int FEWEST_FETCHED = 1 << 12;

  private static final int MOST_PROBES = 32;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** Up to seven bytes and their number; for longer text, a negative hash. Zero is a free place. */
  private long[] codes = new long[16];

  private String[] texts = new String[16];
  private byte[][] spellings = new byte[16][];
  private int count;
  private int held;

  /** What {@link #fetch} has loaded, kept only so that the loads are not compiled away. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  /**
   * Brings the entries for every {@code stride}th cell into the cache. These loads overlap, where
   * those of one {@link #text} after another would each wait.
   */
  public void fetch(byte[] bytes, int[] starts, int[] ends, int first, int stride, int cells) {
    if (codes.length < FEWEST_FETCHED) return;
    int[] places = new int[cells];
    for (int i = 0, cell = first; i < cells; i++, cell += stride)
      places[i] = home(code(bytes, starts[cell], ends[cell]));
    long sum = 0;
    for (int place : places) sum += codes[place];
    fetched = sum;
  }

  public String text(byte[] bytes, int from, int to) {
    if (from == to) return "";
    long code = code(bytes, from, to);
    int place = home(code);
    for (int probes = 0; codes[place] != 0; probes++) {
      if (codes[place] == code
          && (code > 0
              || Arrays.equals(spellings[place], 0, spellings[place].length, bytes, from, to))) {
        return texts[place];
      }
      if (probes == MOST_PROBES) break;
      place = (place + 1) & (codes.length - 1);
    }
    return add(place, code, Arrays.copyOfRange(bytes, from, to));
  }

  private static long code(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length < Long.BYTES) {
      long word = 0;
      if (from + Long.BYTES <= bytes.length) {
        word = Swar.at(bytes, from) & ((1L << (8 * length)) - 1);
      } else {
        for (int at = to - 1; at >= from; at--) word = word << 8 | (bytes[at] & 0xFF);
      }
      return word | (long) length << 56;
    }
    long hash = length;
    for (int at = from; at < to; at += Long.BYTES) {
      hash = (hash ^ Swar.at(bytes, Math.min(at, to - Long.BYTES))) * MIXER;
      hash ^= hash >>> 32;
    }
    return hash | Long.MIN_VALUE;
  }

  private int home(long code) {
    long mixed = code * MIXER;
    return (int) (((mixed ^ (mixed >>> 32)) * MIXER) >>> 40) & (codes.length - 1);
  }

  private String add(int place, long code, byte[] spelling) {
    // Every parsing thread has a table of its own, and all should give the same instance.
    String text = Utf8.of(spelling, 0, spelling.length);
    text = text.contains(NOT_UTF8) ? NOT_UTF8 : text.intern();
    codes[place] = code;
    texts[place] = text;
    if (code < 0) spellings[place] = spelling;
    held += spelling.length;
    if (++count > codes.length / 2 || held > MOST_BYTES) rebuild();
    return text;
  }

  private void rebuild() {
    long[] oldCodes = codes;
    String[] oldTexts = texts;
    byte[][] oldSpellings = spellings;
    boolean full = codes.length == MOST_PLACES || held > MOST_BYTES;
    codes = new long[full ? codes.length : 2 * codes.length];
    texts = new String[codes.length];
    spellings = new byte[codes.length][];
    if (full) {
      count = 0;
      held = 0;
      return;
    }
    for (int old = 0; old < oldCodes.length; old++) {
      if (oldCodes[old] == 0) continue;
      int place = home(oldCodes[old]);
      while (codes[place] != 0) place = (place + 1) & (codes.length - 1);
      codes[place] = oldCodes[old];
      texts[place] = oldTexts[old];
      spellings[place] = oldSpellings[old];
    }
  }
}
