package io.fluxfit.fit;

import io.fluxfit.text.TimeUnits;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A length in rows or in time, such as a window or a half-life. {@link #parse} reads {@code 500}
 * and {@code 10m}.
 *
 * @param length in seconds if {@code timed}, else in rows
 */
public record Span(double length, boolean timed) {
  /** The half-life that predicts best, which each key finds for itself. It is no length. */
  public static final Span AUTO = new Span(Double.MIN_VALUE, false);

  /** Refuses a length that is not positive. */
  public Span {
    if (!(length > 0 && Double.isFinite(length))) {
      throw new IllegalArgumentException("a span must be above zero, not " + length);
    }
  }

  /** A number of rows. */
  public static Span rows(double count) {
    return new Span(count, false);
  }

  /** A length of time. */
  public static Span of(Duration duration) {
    return new Span(duration.toSeconds() + duration.toNanosPart() / 1e9, true);
  }

  /** Whether it is {@link #AUTO}. */
  public boolean isAuto() {
    return equals(AUTO);
  }

  /** Reads a number of rows, or a time such as {@code 10m}: ms, s, m, h, d or w. */
  public static Span parse(String text) {
    Matcher parts =
        Pattern.compile("(\\d*\\.?\\d+(?:e\\d+)?) ?(ms|s|m|min|h|d|w|)")
            .matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is neither a number of rows nor a time such as 90s, 10m, 1h or 7d");
    }
    double amount = Double.parseDouble(parts.group(1));
    return parts.group(2).isEmpty()
        ? rows(amount)
        : new Span(TimeUnits.seconds(amount, parts.group(2)), true);
  }

  @Override
  public String toString() {
    if (isAuto()) return "auto";
    String amount =
        length == (double) (long) length ? Long.toString((long) length) : Double.toString(length);
    return timed ? amount + "s" : amount;
  }
}
