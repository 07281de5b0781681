package io.fluxfit.fit;

import java.util.Locale;

/** What standard errors and intervals rest on: as a fit is asked for them, and as a result says. */
public enum Errors {
  /** {@link #CLASSICAL}, unless the residuals show that it is wrong; then {@link #ROBUST}. */
  AUTO,
  /** The textbook's, from RSS/(n-p). They assume independent rows with even noise. */
  CLASSICAL,
  /** From how far blocks of rows disagree. They allow for dependent rows and uneven noise. */
  ROBUST,
  /**
   * From the standard deviations that came with the rows. It follows from those, and is not asked
   * for.
   */
  KNOWN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
