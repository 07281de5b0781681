package io.fluxfit.history;

import io.fluxfit.fit.Status;

/** A key's fit as it stood after one row, with the rows since the moment before. Immutable. */
public final class FitMoment {
  /** The heap that one takes, besides its estimates. */
  static final int BYTES = 116;

  /** That row's number in the source. */
  public final long row;

  /** Its time, in seconds since 1970; NaN if it has none. */
  public final double seconds;

  /** How often the fit had started afresh by then. */
  public final int restarts;

  public final Status status;
  public final ResidualStretch stretch;

  /** The rows that the fit rested on. */
  final int count;

  /** The values of the parameters, and then half the width of each one's 95% interval. */
  final double[] estimates;

  FitMoment(
      long row,
      double seconds,
      int restarts,
      Status status,
      int count,
      double[] estimates,
      ResidualStretch stretch) {
    this.row = row;
    this.seconds = seconds;
    this.restarts = restarts;
    this.status = status;
    this.count = count;
    this.estimates = estimates;
    this.stretch = stretch;
  }

  /** The same moment, with the rows of one before it that is let go. */
  FitMoment absorbing(FitMoment earlier) {
    return new FitMoment(
        row, seconds, restarts, status, count, estimates, earlier.stretch.plus(stretch));
  }

  /** NaN where the fit had none. */
  public double value(int parameter) {
    return estimates[parameter];
  }

  /** Half the width of the parameter's 95% interval; NaN where it had none. */
  public double margin(int parameter) {
    return estimates[estimates.length / 2 + parameter];
  }
}
