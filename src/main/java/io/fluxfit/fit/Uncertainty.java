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
  enum Basis {
    /** The scatter of the residuals, taken to be independent and even. */
    CLASSICAL,
    /** How far blocks of consecutive rows disagree. */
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

  /** That weight; 1 for rows that have none, and NaN if it is not known. */
  double meanWeight();

  /**
   * Those of Student's t for a parameter's interval. For classical errors they are the effective
   * number of rows less the number of free parameters; known ones have infinitely many. Robust ones
   * differ by parameter, and these are the fewest.
   */
  double degreesOfFreedom();

  /** Those of {@link #variance}; 0 where that is not a reading's, as under a quantile loss. */
  double varianceDegreesOfFreedom();

  /** The matrix F, with one column for each parameter. */
  double[][] factor();

  /** The covariance of the parameters, with NaN for those that have no standard error. */
  double[][] covariance();
}
