package io.fluxfit.write;

import static java.time.ZoneOffset.UTC;

import io.fluxfit.fit.Skip;
import io.fluxfit.text.Printable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Numbers and users' text as a person reads them, the same in every locale. */
public final class Display {
  static final String UNKNOWN = "-";
  static final int USUAL_DIGITS = 6;
  static final int ALL_DIGITS = 17;

  private static final int NOISELESS_DIGITS = 12;

  private Display() {}

  /** The text with nothing in it that a terminal would obey. */
  public static String printable(String text) {
    return Printable.of(text);
  }

  /** A count with its thousands marked. */
  public static String count(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) digits.insert(at, ',');
    return digits.toString();
  }

  /** Such as {@code 1 row} or {@code 1,200 rows}. */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as {@code 3 skipped (2 missing, 1 malformed)}. */
  public static String skipped(Map<Skip, Long> counts) {
    StringJoiner reasons = new StringJoiner(", ", " (", ")").setEmptyValue("");
    long total = 0;
    for (Map.Entry<Skip, Long> entry : counts.entrySet()) {
      total += entry.getValue();
      reasons.add(count(entry.getValue()) + " " + entry.getKey().label());
    }
    return (total == 0 ? "none" : count(total)) + " skipped" + reasons;
  }

  /** Such as {@code a=0.5 b=2}. */
  public static String values(Map<String, Double> values) {
    StringJoiner text = new StringJoiner(" ");
    values.forEach((name, value) -> text.add(printable(name) + "=" + number(value)));
    return text.toString();
  }

  static String number(double value) {
    return number(value, USUAL_DIGITS);
  }

  /** Rounded to so many significant digits, with no trailing zeros. */
  public static String number(double value, int digits) {
    return Double.isFinite(value) ? text(round(value, digits).stripTrailingZeros()) : UNKNOWN;
  }

  /** As {@link Instant#toString} for the years 1 to 9999, without its general formatter. */
  static @Nullable String time(@Nullable Instant time) {
    if (time == null) return null;
    LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), UTC);
    return utc + (utc.getSecond() == 0 && utc.getNano() == 0 ? ":00Z" : "Z");
  }

  /** A standard error, to two digits. */
  static String error(double error) {
    return error > 0 && Double.isFinite(error) ? text(padded(error, 2)) : number(error);
  }

  /** A value down to the last digit that {@link #error} shows. */
  public static String measured(double value, double error) {
    if (!(error >= 0 && Double.isFinite(error) && Double.isFinite(value))) return number(value);
    if (error == 0 || digitsDownTo(value, error) >= NOISELESS_DIGITS)
      return number(value, NOISELESS_DIGITS);
    return text(
        BigDecimal.valueOf(value).setScale(padded(error, 2).scale(), RoundingMode.HALF_EVEN));
  }

  /** Such as {@code 1.5 to 2.1}, with the digits of {@link #measured}. */
  static String interval(double low, double high, double error) {
    return end(low, error) + " to " + end(high, error);
  }

  private static String end(double end, double error) {
    return Double.isInfinite(end) ? (end < 0 ? "-∞" : "∞") : measured(end, error);
  }

  /** The significant digits of a value, from its first to the first of {@code unit}. */
  static int digitsDownTo(double value, double unit) {
    double digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(unit)) + 1;
    return (int) Math.max(0, Math.min(ALL_DIGITS, digits));
  }

  static BigDecimal round(double value, int digits) {
    return ShortestDecimal.of(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private static BigDecimal padded(double value, int digits) {
    BigDecimal rounded = round(value, digits);
    return rounded.setScale(rounded.scale() + digits - rounded.precision());
  }

  private static String text(BigDecimal value) {
    if (value.signum() == 0) return "0";
    int exponent = value.precision() - value.scale() - 1;
    if (exponent >= -5 && exponent < 10) return value.toPlainString();
    return value.movePointLeft(exponent).round(new MathContext(value.precision())).toPlainString()
        + "e"
        + exponent;
  }
}
