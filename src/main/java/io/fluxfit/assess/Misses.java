package io.fluxfit.assess;

import io.fluxfit.fit.Calibration.Estimate;

/** Sums up how far predictions are from the readings. With no rows, its figures are NaN. */
public final class Misses {
  private long count;
  private long bounded;
  private long covered;
  private long extrapolated;
  private double weights;
  private double sum;
  private double squares;

  public void add(Estimate estimate, double actual, double weight) {
    add(estimate.predicted() - actual, weight);
    if (estimate.extrapolated()) extrapolated++;
    if (Double.isNaN(estimate.low()) || Double.isNaN(estimate.high())) return;
    bounded++;
    if (estimate.low() <= actual && actual <= estimate.high()) covered++;
  }

  /** Adds predicted less actual, for a prediction that has no interval. */
  void add(double miss, double weight) {
    count++;
    weights += weight;
    sum += weight * miss;
    squares += weight * miss * miss;
  }

  void add(Misses other) {
    count += other.count;
    bounded += other.bounded;
    covered += other.covered;
    extrapolated += other.extrapolated;
    weights += other.weights;
    sum += other.sum;
    squares += other.squares;
  }

  public long n() {
    return count;
  }

  /** How many of the rows were outside the fitted range. */
  public long extrapolated() {
    return extrapolated;
  }

  public double rmse() {
    return Math.sqrt(squares / weights);
  }

  /** The mean of predicted less actual. */
  public double bias() {
    return sum / weights;
  }

  /** The share of the readings that were inside their interval. */
  public double coverage() {
    return (double) covered / bounded;
  }

  /** Akaike's criterion, corrected for few rows. The noise's variance counts as a parameter. */
  static double aicc(long n, double rmse, int parameters) {
    double k = parameters + 1;
    return n <= k + 1
        ? Double.NaN
        : 2.0 * n * Math.log(rmse) + 2 * k + 2 * k * (k + 1) / (n - k - 1);
  }
}
