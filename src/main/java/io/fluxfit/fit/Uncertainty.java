package io.fluxfit.fit;

import java.util.Locale;

/**
 * How well a fit's parameters are known. Immutable.
 *
 * <p>The covariance is {@link #variance} times the inverse of F'F, where F is the {@link #factor}.
 * Intervals are computed from the factor, which keeps its digits where the covariance would not, as
 * with epoch seconds as an input.
 */
public interface Uncertainty {
  /** What errors rest on. */
  enum Kind {
    /** The scatter of the residuals, taken to be independent and even. */
    CLASSICAL,
    /** How the fit changes as blocks of consecutive rows are left out. */
    ROBUST,
    /** The standard deviations that came with the rows. */
    KNOWN;

    /** The name in events. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether there are standard errors at all. If not, the matrices are empty. */
  boolean isKnown();

  /** The variance of a reading of the mean weight. */
  double variance();

  /** The effective number of rows less the number of free parameters. */
  double degreesOfFreedom();

  /** The matrix F, with one column for each parameter. */
  double[][] factor();

  /** The covariance of the parameters, with NaN for those that have no standard error. */
  double[][] covariance();
}
