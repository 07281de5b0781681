package io.fluxfit.read.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** SIMD within a register: eight bytes in one long, the first in the lowest bits. */
public final class Swar {
  private static final VarHandle VIEW =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;

  private Swar() {}

  public static long at(byte[] bytes, int index) {
    return (long) VIEW.get(bytes, index);
  }

  public static void put(byte[] bytes, int index, long word) {
    VIEW.set(bytes, index, word);
  }

  /** How many bytes come before the first that is {@code stop} or a control character. */
  public static int before(long word, byte stop) {
    return firstMarked(below(word ^ (stop * ONES), 1) | below(word, ' '));
  }

  /** How many bytes come before the first quote, backslash, control character or non-ASCII one. */
  public static int plainAscii(long word) {
    return firstMarked(
        below(word ^ ('"' * ONES), 1) | below(word ^ ('\\' * ONES), 1) | below(word, ' ') | word);
  }

  /** Sets the top bit of the first byte that is below the limit, and of none before it. */
  private static long below(long word, int limit) {
    return (word - limit * ONES) & ~word;
  }

  private static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks & TOPS) >>> 3;
  }
}
