package io.fluxfit.write;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.fluxfit.read.text.Swar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The shortest decimal that reads back as the same double, by Giulietti's Schubfach method. The
 * text is Jackson's, which offers it only as a String; the benchmark {@code Numbers} has the gain.
 */
final class ShortestDecimal {
  /** The bytes that {@link #write} may touch. */
  static final int ROOM = 32;

  private static final int FRACTION_BITS = 52;
  private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
  private static final int BIAS = 1075;
  private static final int LOWEST_EXPONENT = -324;

  /** log10(2), log10(4/3) and log2(10), in fixed point. */
  private static final long LOG10_2 = (long) Math.scalb(Math.log10(2), 40);

  private static final long LOG10_FOUR_THIRDS = (long) Math.scalb(Math.log10(4 / 3.0), 40);
  private static final long LOG2_10 = (long) Math.scalb(1 / Math.log10(2), 40);

  private static final long EIGHT_DIGITS = 100_000_000;
  private static final long SIXTEEN_DIGITS = EIGHT_DIGITS * EIGHT_DIGITS;
  private static final long ZEROS = 0x3030303030303030L;

  /** The leading 126 bits of a power of ten, rounded up, in two halves. */
  private record Power(long high, long low) {}

  /** Made as they are needed. Threads that race make equal ones. */
  private static final @Nullable Power[] POWERS = new Power[-2 * LOWEST_EXPONENT];

  private ShortestDecimal() {}

  /** Of a finite value. It may have trailing zeros. */
  static BigDecimal of(double value) {
    if (Math.abs(value) < Double.MIN_NORMAL) return BigDecimal.valueOf(value);
    long bits = Double.doubleToRawLongBits(Math.abs(value));
    int exponent = exponent(bits);
    long digits = digits(bits, exponent);
    return BigDecimal.valueOf(value < 0 ? -digits : digits, -exponent);
  }

  /** Writes a finite value in the layout of {@link Double#toString}, and returns where it ends. */
  static int write(double value, byte[] out, int from) {
    long bits = Double.doubleToRawLongBits(value);
    out[from] = '-';
    int at = from + (int) (bits >>> 63);
    bits &= Long.MAX_VALUE;
    if (bits < HIDDEN_BIT) return writeTiny(bits, out, at);

    int exponent = exponent(bits);
    long digits = digits(bits, exponent);
    if (digits < SIXTEEN_DIGITS) {
      digits *= 10;
      exponent--;
    }
    return layOut(digits, exponent + 16, out, at);
  }

  private static int writeTiny(long bits, byte[] out, int at) {
    if (bits == 0) {
      Swar.put(out, at, ZEROS);
      out[at + 1] = '.';
      return at + 3;
    }
    byte[] text =
        NumberOutput.toString(Double.longBitsToDouble(bits), true)
            .getBytes(StandardCharsets.US_ASCII);
    System.arraycopy(text, 0, out, at, text.length);
    return at + text.length;
  }

  /** The power of ten whose multiples are just dense enough to tell this double from the next. */
  private static int exponent(long bits) {
    long binary = (bits >>> FRACTION_BITS) - BIAS;
    return (int) ((binary * LOG10_2 - (isLopsided(bits) ? LOG10_FOUR_THIRDS : 0)) >> 40);
  }

  /** Whether the double below is nearer than the one above. */
  private static boolean isLopsided(long bits) {
    return (bits & (HIDDEN_BIT - 1)) == 0 && bits > HIDDEN_BIT;
  }

  /** The multiple of that power: 16 or 17 digits, the last of them zero if that reads back. */
  private static long digits(long bits, int exponent) {
    Power power = POWERS[exponent - LOWEST_EXPONENT];
    if (power == null) power = POWERS[exponent - LOWEST_EXPONENT] = power(-exponent);
    int shift = (int) (bits >>> FRACTION_BITS) - BIAS + log2(-exponent) + 2;

    // In quarters of the unit: the value, and the ends of what rounds to it.
    long quarters = ((bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT) << 2;
    long exact = scale(power, quarters << shift);
    long lowest = scale(power, (quarters - (isLopsided(bits) ? 1 : 2)) << shift) + (bits & 1);
    long highest = scale(power, (quarters + 2) << shift) - (bits & 1);

    long floor = exact >> 2;
    long shorter = (highest >> 2) / 10 * 10;
    if (4 * shorter >= lowest) return shorter;
    // The nearer neighbour, the even one in a tie. Only the lower one can be outside.
    long nearest = (exact + 1 + (floor & 1)) >> 2;
    return Math.max(nearest, (lowest + 3) >> 2);
  }

  private static int log2(int powerOfTen) {
    return (int) ((powerOfTen * LOG2_10) >> 40);
  }

  private static Power power(int exponent) {
    BigInteger size = BigInteger.TEN.pow(Math.abs(exponent));
    int shift = 125 - log2(exponent);
    BigInteger leading =
        (exponent < 0 ? BigInteger.ONE.shiftLeft(shift).divide(size) : size.shiftLeft(shift))
            .add(BigInteger.ONE);
    return new Power(leading.shiftRight(63).longValue(), leading.longValue() & Long.MAX_VALUE);
  }

  /** The product's whole part, made odd if there is a fraction. */
  private static long scale(Power power, long value) {
    long middle = ((power.high * value) >>> 1) + Math.multiplyHigh(power.low, value);
    long whole = Math.multiplyHigh(power.high, value) + (middle >>> 63);
    return whole | (-(middle & Long.MAX_VALUE) >>> 63);
  }

  /** Writes 17 digits, of which the first stands for this power of ten. */
  private static int layOut(long digits, int magnitude, byte[] out, int at) {
    long upper = digits / EIGHT_DIGITS;
    int first = (int) upper / (int) EIGHT_DIGITS;
    long middle = spread(upper - first * EIGHT_DIGITS);
    long last = spread(digits - upper * EIGHT_DIGITS);
    int decimals =
        last != 0
            ? 16 - Long.numberOfLeadingZeros(last) / 8
            : 8 - Long.numberOfLeadingZeros(middle) / 8;

    if (magnitude < 0 && magnitude >= -3) {
      Swar.put(out, at, ZEROS);
      out[at + 1] = '.';
      int start = at + 1 - magnitude;
      out[start] = (byte) ('0' + first);
      Swar.put(out, start + 1, middle | ZEROS);
      Swar.put(out, start + 9, last | ZEROS);
      return start + 1 + decimals;
    }

    int whole = magnitude > 0 && magnitude < 7 ? magnitude : 0;
    out[at] = (byte) ('0' + first);
    Swar.put(out, at + 1, middle | ZEROS);
    out[at + 1 + whole] = '.';
    Swar.put(out, at + 2 + whole, (middle | ZEROS) >>> (8 * whole));
    Swar.put(out, at + 10, last | ZEROS);
    int end = at + 2 + Math.max(decimals, whole + 1);
    if (whole == magnitude) return end;
    out[end] = 'E';
    return NumberOutput.outputInt(magnitude, out, end + 1);
  }

  /** Eight digits, one in each byte and the first in the lowest, by halving them thrice. */
  private static long spread(long value) {
    long high = (value * 109_951_163) >>> 40;
    long fours = high | (value - 10_000 * high) << 32;
    high = ((fours * 10_486) >>> 20) & 0x7F_0000_007FL;
    long twos = high | (fours - 100 * high) << 16;
    high = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return high | (twos - 10 * high) << 8;
  }
}
