package io.fluxfit.memory;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import org.jspecify.annotations.Nullable;

/**
 * How old rows lose their say. Both lengths are in units of the clock, and infinite when not set.
 *
 * @param timed whether the clock is the rows' time in seconds, and not their count
 */
public record Forgetting(double window, double halfLife, boolean timed) {
  static Forgetting of(Settings settings) {
    return new Forgetting(
        length(settings.find(Setting.WINDOW)),
        length(settings.find(Setting.HALF_LIFE)),
        settings.forgetsByTime());
  }

  private static double length(@Nullable Span span) {
    return span == null ? Double.POSITIVE_INFINITY : span.length();
  }

  public boolean windowed() {
    return window < Double.POSITIVE_INFINITY;
  }

  public boolean fades() {
    return halfLife < Double.POSITIVE_INFINITY;
  }

  /** Whether old rows lose their say in any way. */
  public boolean forgets() {
    return windowed() || fades();
  }

  public boolean countsRows() {
    return !timed && forgets();
  }

  /** What is left of a weight after this much of the clock. */
  public double decay(double age) {
    return fades() && age != 0 ? Math.exp(-age / halfLife * Math.log(2)) : 1;
  }
}
