package io.fluxfit.text;

import java.util.Locale;

/** The units in which users write a length of time, as in {@code 90s}. */
public final class TimeUnits {
  private TimeUnits() {}

  /** The seconds in so many of this unit: ms, s, m, min, h, d or w. NaN for any other. */
  public static double seconds(double amount, String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "ms" -> amount / 1000;
      case "s" -> amount;
      case "m", "min" -> amount * 60;
      case "h" -> amount * 3600;
      case "d" -> amount * 86_400;
      case "w" -> amount * 604_800;
      default -> Double.NaN;
    };
  }
}
