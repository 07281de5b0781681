package io.fluxfit.history;

import java.util.Locale;

/**
 * Something that happened to a key at one row.
 *
 * @param row that row's number in the source
 * @param seconds its time since 1970, or NaN
 * @param value an anomaly's actual less its expected value, or a run's number; else NaN
 */
public record Mark(Cause cause, long row, double seconds, double value) {
  /** The heap that one takes. */
  static final int BYTES = 44;

  /** What happened. Stored by position, so new ones go at the end. */
  public enum Cause {
    ANOMALY,
    CHANGE,
    /** A run began with this row. */
    RUN,
    /** The fit was reset on request, after this row. */
    RESET,
    /** After this row the stream moved to another clock, and the fit with it. */
    CLOCK,
    /** After this row the fit went on for a while with no history recorded. */
    GAP;

    /** The name on the page. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
