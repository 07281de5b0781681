package io.fluxfit.view;

import io.fluxfit.history.FitMoment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a key.
 *
 * @param sinceRow the source's row at about which it began; 0 if that is not known
 * @param sinceSeconds the same in seconds since 1970; NaN if that is not known
 */
record Trouble(Concern concern, String text, long sinceRow, double sinceSeconds) {
  /** The kinds of trouble, the gravest first. */
  enum Concern {
    DIVERGED,
    UNUSABLE,
    STALE,
    AT_LIMIT,
    UNDETERMINED,
    DRIFTED,
    CHANGED,
    SPIKING,
    NOISY,
    LOSING_ROWS,
    WARNING;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One that is of the fit as a whole, or has no known beginning. */
  Trouble(Concern concern, String text) {
    this(concern, text, 0, Double.NaN);
  }

  /** One that began at about this moment, if that is known. */
  static Trouble since(@Nullable FitMoment moment, Concern concern, String text) {
    if (moment == null) return new Trouble(concern, text);
    return new Trouble(concern, text, moment.row, moment.seconds);
  }
}
