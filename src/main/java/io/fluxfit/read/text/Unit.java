package io.fluxfit.read.text;

import java.util.Set;

/**
 * A unit that stands beside a number, as so many powers of ten of its base: mV is V and -3.
 *
 * @param known whether it is a usual one, so that the number before it is surely a reading
 */
public record Unit(String text, String base, int power, boolean known) {
  /** The unit of a plain number. */
  public static final Unit NONE = new Unit("", "", 0, true);

  private static final String PREFIXES = "pnu\u00b5\u03bcmchkKMG";
  private static final int[] POWERS = {-12, -9, -6, -6, -6, -3, -2, 2, 3, 3, 6, 9};
  private static final Set<String> TAKE_PREFIXES =
      words(
          "V A W Wh Ah VA var Hz \u03a9 \u2126 ohm Ohm F H S s g m l L Pa bar N Nm J T B M mol lx Sv"
              + " eV Vpp Vrms VDC VAC ADC AAC");
  private static final Set<String> TAKE_NONE =
      words(
          "% %RH \u2030 \u00b0 \u00b0C \u00b0F \u2103 C *C K deg degC degF rad ppm ppb rpm psi min h in"
              + " ft lb dB dBm pH mph lux mmHg $ \u20ac \u00a3 \u00a5");

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  public static Unit of(String text) {
    if (text.equals("k")) return new Unit(text, "", 3, true);
    int slash = text.indexOf('/');
    String top = slash < 0 ? text : text.substring(0, slash);
    if (TAKE_PREFIXES.contains(top) || TAKE_NONE.contains(top))
      return new Unit(text, text, 0, true);
    int prefix = PREFIXES.indexOf(text.charAt(0));
    return prefix >= 0 && TAKE_PREFIXES.contains(top.substring(1))
        ? new Unit(text, text.substring(1), POWERS[prefix], true)
        : new Unit(text, text, 0, false);
  }

  /** As {@code equals(NONE)}, which a record takes 10 ms to prepare. */
  public boolean isNone() {
    return text.isEmpty();
  }

  /** Whether a plain number beside this one may be on another scale: K is also a thousand. */
  public boolean mayScale() {
    return !base.isEmpty() && (power != 0 || (text.length() == 1 && PREFIXES.contains(text)));
  }

  /** The same without its prefix. */
  public Unit unprefixed() {
    return new Unit(base, base, 0, known);
  }

  /** The value in another unit; NaN if that has another base. */
  public double convert(double value, Unit to) {
    if (!base.equals(to.base)) return Double.NaN;
    int shift = power - to.power;
    return shift < 0 ? value / Math.pow(10, -shift) : value * Math.pow(10, shift);
  }
}
