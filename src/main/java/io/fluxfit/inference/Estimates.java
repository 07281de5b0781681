package io.fluxfit.inference;

import io.fluxfit.fit.Status;
import io.fluxfit.learn.Learner;
import java.util.Arrays;

/** The parameters and intervals of a result, without the rest of its cost. */
public final class Estimates {
  private Estimates() {}

  /**
   * The values of the first so many parameters, and then half the width of each one's 95% interval.
   * NaN where there is none.
   */
  public static double[] of(Learner learner, int most) {
    int count = Math.min(most, learner.parameters.length);
    double[] estimates = new double[2 * count];
    if (learner.status() == Status.WARMING_UP) {
      Arrays.fill(estimates, Double.NaN);
      return estimates;
    }
    Covariance covariance = new FitStatistics(learner).uncertainty;
    double[] errors = covariance.standardErrors();
    double[] quantiles = covariance.quantiles();
    for (int j = 0; j < count; j++) {
      estimates[j] = learner.parameters[j];
      estimates[count + j] = quantiles[j] * errors[j];
    }
    return estimates;
  }
}
