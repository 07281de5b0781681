package io.fluxfit.detect;

import io.fluxfit.inference.StudentT;
import io.fluxfit.state.schema.CusumRecord;

/**
 * Judges a stream of prediction errors: which are anomalies, and when they add up to a change.
 *
 * <p>A change is found by two-sided cumulative sums (Page's CUSUM) of the error and of its square.
 * Each error is capped, so that it takes a run of them and no spike suffices. Where errors are
 * correlated, a run says less, and the sums must climb higher.
 */
final class CusumDetector {
  /** A little above four standard deviations: one false anomaly in about 24,000 normal rows. */
  private static final StudentT ANOMALY = new StudentT(4.1);

  private static final int ROWS_BEFORE_ANOMALIES = 6;
  private static final int ROWS_BEFORE_CHANGES = 40;
  private static final int ROWS_REMEMBERED = 2_000;
  private static final double MOST_CORRELATION = 0.96;

  /**
   * The CUSUM's slack k, and the cap on each error, in standard deviations. Both grow with the
   * correlation.
   */
  private static final double SLACK = 0.6;

  private static final double CAP = 2.6;

  /**
   * The decision intervals h: for the sums of errors, times the slack, and for the sum of squares.
   */
  private static final double MEAN_LIMIT = 9.5;

  private static final double VARIANCE_LIMIT = 40;

  /** Below this total of the sums, no run is building. */
  private static final int QUIET = 6;

  private static final int ROWS_KEPT_AT_A_CHANGE = 200;

  private long count;
  private double variance;
  private double lagProduct;
  private double previous;
  private double rise;
  private double fall;
  private double scatter;

  /**
   * Taken from the running figures only while no run is building, so that a change cannot hide
   * itself.
   */
  private double deviation;

  private double correlation;
  private double threshold = Double.POSITIVE_INFINITY;
  private int sinceAdopted;

  /** The standard deviation that errors are measured in. */
  double deviation() {
    return deviation;
  }

  /** Whether the error would matter enough to be worth correcting for the fit's own uncertainty. */
  boolean isLarge(double error) {
    return Math.abs(error) > 2.5 * deviation;
  }

  /** Whether no run of errors is building. */
  boolean isQuiet() {
    return rise + fall + scatter < QUIET;
  }

  boolean isAnomaly(double error) {
    return Math.abs(error) > threshold * deviation;
  }

  /**
   * Notes an error, and returns whether it completes a change.
   *
   * @param rounding the least that the standard deviation can be
   */
  boolean add(double error, double rounding) {
    if (rounding > deviation && deviation > 0) deviation = rounding;
    double capped = error;
    if (error * error > threshold * threshold * variance && count >= ROWS_BEFORE_ANOMALIES) {
      double limit = Math.max(threshold * Math.sqrt(variance), rounding);
      capped = Math.max(-limit, Math.min(limit, error));
    }
    double share = ++count < ROWS_REMEMBERED ? 1.0 / count : 1.0 / ROWS_REMEMBERED;
    variance += share * (capped * capped - variance);
    lagProduct += share * (capped * previous - lagProduct);
    previous = capped;
    boolean changed = count > ROWS_BEFORE_CHANGES && accumulate(error / deviation);
    if (count <= ROWS_BEFORE_CHANGES
        || ++sinceAdopted >= (isQuiet() ? 16 : Math.min(count / 2.0, 64 / (1 - correlation)))
        || changed) adopt(rounding);
    return changed;
  }

  private boolean accumulate(double score) {
    double allowance = SLACK + 1.9 * correlation * correlation;
    double cap = CAP + 4 * correlation;
    double capped = score > cap ? cap : score < -cap ? -cap : score;
    rise = positive(rise + capped - allowance);
    fall = positive(fall - capped - allowance);
    scatter = positive(scatter + capped * capped - 3 - 9 * correlation * correlation);
    double evidence =
        Math.max(
            (rise > fall ? rise : fall) * allowance * (1 / MEAN_LIMIT),
            scatter * (1 / VARIANCE_LIMIT));
    if (evidence < 1) return false;
    // Each correlated error counts as this much less than one; a young variance is doubted too.
    double doubt = (1 + correlation) / (1 - correlation) * (1 + 50.0 / count);
    if (evidence < doubt) return false;
    rise = 0;
    fall = 0;
    scatter = 0;
    // The noise may have changed too, so it is learned again, though not from nothing.
    count = Math.min(count, ROWS_KEPT_AT_A_CHANGE);
    return true;
  }

  /** Without a branch, which noise would make unpredictable. */
  private static double positive(double value) {
    return (value + Math.abs(value)) / 2;
  }

  private void adopt(double rounding) {
    sinceAdopted = 0;
    if (count < ROWS_BEFORE_ANOMALIES) return;
    deviation = Math.max(Math.sqrt(variance), rounding);
    // Errors that are only rounding may follow one another, and that says nothing of the sensor.
    double share = lagProduct / (deviation * deviation);
    correlation = variance > 0 ? Math.max(0, Math.min(MOST_CORRELATION, share)) : 0;
    if (count <= 2 * ROWS_REMEMBERED) threshold = ANOMALY.quantile((double) count);
  }

  CusumRecord save() {
    return CusumRecord.newBuilder()
        .setCount(count)
        .setVariance(variance)
        .setLagProduct(lagProduct)
        .setPrevious(previous)
        .setRise(rise)
        .setFall(fall)
        .setScatter(scatter)
        .setDeviation(deviation)
        .setCorrelation(correlation)
        .setThreshold(threshold)
        .setSinceAdopted(sinceAdopted)
        .build();
  }

  void restore(CusumRecord saved) {
    count = saved.getCount();
    variance = saved.getVariance();
    lagProduct = saved.getLagProduct();
    previous = saved.getPrevious();
    rise = saved.getRise();
    fall = saved.getFall();
    scatter = saved.getScatter();
    deviation = saved.getDeviation();
    correlation = saved.getCorrelation();
    threshold = saved.getThreshold();
    sinceAdopted = saved.getSinceAdopted();
  }
}
