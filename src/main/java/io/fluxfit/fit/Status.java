package io.fluxfit.fit;

import java.util.Locale;

/**
 * Where a fit stands, as each {@link Step} and {@link Result} says. {@link Result#reason} gives the
 * cause in words. Stored by position, so new ones go at the end.
 */
public enum Status {
  /** There are no more rows than parameters. */
  WARMING_UP,
  /** On its way to the minimum. */
  CONVERGING,
  /** At the minimum for the data in memory. New data can move the minimum again. */
  CONVERGED,
  /** The data cannot tell the parameters apart. */
  UNDETERMINED,
  /** The descent ran away, or the formula cannot be computed. */
  DIVERGED,
  /** A live fit that has stopped hearing from its sensor. */
  STALE;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The name in events and metrics. */
  public String label() {
    return label;
  }
}
