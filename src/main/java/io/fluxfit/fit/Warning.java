package io.fluxfit.fit;

import java.util.Locale;

/**
 * Something to distrust in a result, from {@link Result#codedWarnings}.
 *
 * @param code stays the same from release to release, so that a program or an alert can rely on it
 * @param text for a person; its wording may change
 */
public record Warning(Code code, String text) {
  /** The kinds of warning. */
  public enum Code {
    /** A parameter is at a bound, and so has no standard error. */
    AT_BOUND,
    /** Most readings lie exactly on the curve, so a robust loss finds no noise. */
    NO_NOISE,
    /** Rows past the limit on kept rows count through a summary. */
    ROWS_SUMMARISED,
    /** That summary was made again from a sample of them. */
    SUMMARY_REBUILT,
    /** The loss of those rows cannot be told. */
    LOSS_UNKNOWN,
    /** The residuals follow a pattern: the formula misses part of the shape. */
    SHAPE,
    /** A few rows, or one repeated value, decide the fit. */
    DECISIVE_ROWS,
    /** Rows were skipped for a value such as -9999. */
    NO_READING,
    /** A parameter is at the edge of the formula's domain. */
    DOMAIN_EDGE,
    /** The rows are not independent, and the errors assume that they are. */
    DEPENDENT_ROWS,
    /** The data is too short for its errors to be relied on. */
    SHORT_DATA,
    /** The scatter does not agree with the uncertainties that were given. */
    SIGMA_MISMATCH,
    /** The parameters have moved by more than their errors while the rows came. */
    DRIFT;

    /** The name in events and metrics. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
