package io.fluxfit.fit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the fit expected of a row before learning it, with the 95% interval for a new reading.
 *
 * @param row counts the source's data rows from 1
 * @param actual the left side of the formula; NaN if the row has no target
 * @param extrapolated whether an input is outside the range that was fitted
 * @param target the same for y itself, where the left side is such as {@code log(y)}; else null
 */
public record Prediction(
    String fit,
    @Nullable String key,
    String optimizer,
    long row,
    double predicted,
    double low,
    double high,
    double actual,
    boolean extrapolated,
    Calibration.@Nullable Estimate target,
    @Nullable Instant time,
    long run)
    implements Event {
  @Override
  public Type type() {
    return Type.PREDICTION;
  }
}
