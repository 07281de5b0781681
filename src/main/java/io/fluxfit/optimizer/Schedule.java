package io.fluxfit.optimizer;

import java.util.Locale;

/**
 * How the rate of a first-order {@link Optimizer} changes from step to step, for {@code
 * FitterBuilder.schedule}. A lambda will do.
 */
@FunctionalInterface
public interface Schedule {
  /** Leaves the rate alone. */
  Schedule CONSTANT = step -> 1;

  /** What the rate is multiplied by at this step, counted from 1. */
  double factor(long step);

  /** rate / min(step, floor). */
  static Schedule inverse(double floor) {
    if (!(floor >= 1)) {
      throw new IllegalArgumentException("the M of inverse:M must be at least 1, not " + floor);
    }
    record Inverse(double floor) implements Schedule {
      @Override
      public double factor(long step) {
        return 1 / Math.min((double) step, floor);
      }
    }
    return new Inverse(floor);
  }

  /** rate * ratio^(step - 1). */
  static Schedule exponential(double ratio) {
    if (!(ratio > 0 && ratio <= 1)) {
      throw new IllegalArgumentException(
          "the G of exponential:G must be above 0 and at most 1, not " + ratio);
    }
    record Exponential(double ratio) implements Schedule {
      @Override
      public double factor(long step) {
        return Math.pow(ratio, (double) (step - 1));
      }
    }
    return new Exponential(ratio);
  }

  /** Reads {@code constant}, {@code inverse:M} or {@code exponential:G}. */
  static Schedule parse(String text) {
    String[] parts = text.strip().toLowerCase(Locale.ROOT).split(":", 2);
    if (parts.length == 1 && parts[0].equals("constant")) return CONSTANT;
    if (parts.length == 2 && parts[1].matches("\\d*\\.?\\d+(e[+-]?\\d+)?")) {
      if (parts[0].equals("inverse")) return inverse(Double.parseDouble(parts[1]));
      if (parts[0].equals("exponential")) return exponential(Double.parseDouble(parts[1]));
    }
    throw new IllegalArgumentException(
        "a schedule is constant, inverse:M or exponential:G, not '" + text + "'");
  }
}
