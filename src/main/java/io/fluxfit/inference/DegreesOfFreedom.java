package io.fluxfit.inference;

import java.util.List;

/**
 * How well a fit's errors are themselves known.
 *
 * @param fewest of any parameter's error
 * @param ofVariance of the variance of a reading; 0 where that is not known
 * @param byUnknown each parameter's own, in the order of the factor; empty if all are the same
 */
record DegreesOfFreedom(double fewest, double ofVariance, List<Double> byUnknown) {
  DegreesOfFreedom(double all, double ofVariance) {
    this(all, ofVariance, List.of());
  }

  double of(int unknown) {
    return byUnknown.isEmpty() ? fewest : byUnknown.get(unknown);
  }

  /**
   * Of a reading's variance plus the curve's, by Satterthwaite's rule for two that err together.
   */
  double ofSum(double reading, double curve) {
    if (ofVariance == fewest || reading == 0) return fewest;
    double ratio =
        (reading + curve) / (reading / Math.sqrt(ofVariance) + curve / Math.sqrt(fewest));
    return ratio * ratio;
  }
}
