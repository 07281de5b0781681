package io.fluxfit.fit;

import java.util.Locale;

/** How standard errors and intervals are to be found. */
public enum Errors {
  /** {@link #CLASSICAL}, unless the residuals show that it is wrong; then {@link #ROBUST}. */
  AUTO,
  /** The textbook's, from RSS/(n-p). They assume independent rows with even noise. */
  CLASSICAL,
  /** From how far blocks of rows disagree. They allow for dependent rows and uneven noise. */
  ROBUST;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
