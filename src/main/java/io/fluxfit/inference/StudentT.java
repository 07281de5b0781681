package io.fluxfit.inference;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.distribution.continuous.TDistribution;

/** One quantile of Student's t, for any degrees of freedom, fast enough to ask on every row. */
public final class StudentT {
  static final double NORMAL_95 = 1.959963984540054;
  static final StudentT NINETY_FIVE_PERCENT = new StudentT(NORMAL_95);

  /** From here on the series is good to five digits. */
  private static final int MANY = 40;

  private static final int STEPS_PER_DEGREE = 16;

  private final double z;
  private final Map<Long, Double> known = new ConcurrentHashMap<>();

  /** The quantile that is {@code z} for the normal distribution. */
  public StudentT(double z) {
    this.z = z;
  }

  public double quantile(double degreesOfFreedom) {
    if (!(degreesOfFreedom >= 0.5)) return Double.NaN;
    if (degreesOfFreedom < MANY) {
      return known.computeIfAbsent(Math.round(degreesOfFreedom * STEPS_PER_DEGREE), this::exact);
    }
    // Fisher's expansion in powers of one over the degrees of freedom.
    double s = z * z;
    double u = 1 / degreesOfFreedom;
    double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    return z * (1 + u * ((s + 1) / 4 + u * (((5 * s + 16) * s + 3) / 96 + u * third)));
  }

  private double exact(long steps) {
    return new TDistribution((double) steps / STEPS_PER_DEGREE)
        .inverseCumulativeProbability(new NormalDistribution().cumulativeProbability(z));
  }
}
