package io.fluxfit.fit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a curve of one input next reaches a value, or else where it last did within the data.
 * Places are in the input's units, and all are NaN for a result that is not usable.
 *
 * @param at NaN if there is no such place
 * @param low the early end of its 95% interval. There can be one though the curve itself does not
 *     get there; NaN if not even its band does.
 * @param high the late end; infinite if the curve may never get there
 * @param latest the highest input in the data, from which "next" counts
 * @param above whether the curve is above the value there
 * @param unitSeconds the seconds in one unit of the input; NaN if the input is not time
 * @param origin the time at which such an input is zero, in seconds since 1970
 */
public record Reach(
    double value,
    double at,
    double low,
    double high,
    double latest,
    boolean above,
    double unitSeconds,
    double origin) {
  /** The end of the year 9999, past which ISO 8601 has no plain form. */
  private static final double LAST_SECOND = 253_402_300_799.0;

  /** Whether the input is time: {@code elapsed}, or the rows' own time. */
  public boolean isTimed() {
    return !Double.isNaN(unitSeconds);
  }

  /** The time of {@link #at}; null if there is none. */
  public @Nullable Instant time() {
    return timeOf(at);
  }

  /** The time of {@link #low}; null if there is none. */
  public @Nullable Instant timeLow() {
    return timeOf(low);
  }

  /** The time of {@link #high}; null if there is none. */
  public @Nullable Instant timeHigh() {
    return timeOf(high);
  }

  /** How far a place lies beyond the {@link #latest} input: in seconds, if that is time. */
  public double remaining(double place) {
    return (place - latest) * (isTimed() ? unitSeconds : 1);
  }

  private @Nullable Instant timeOf(double place) {
    double seconds = origin + place * unitSeconds;
    return Math.abs(seconds) <= LAST_SECOND
        ? Instant.ofEpochMilli(Math.round(seconds * 1e3))
        : null;
  }
}
