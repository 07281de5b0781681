package io.fluxfit.inference;

import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.solve.Residuals;
import java.util.Arrays;
import org.hipparchus.distribution.continuous.NormalDistribution;

/** How near the curve of a quantile fit a row must be to count towards the density there. */
final class QuantileBandwidth {
  private static final int SAMPLE = 4096;

  /** It takes so many rows on each side of the curve, besides those that it passes through. */
  private static final int FEWEST_BEYOND = 5;

  /** Readings are too coarse for a density if this share of the nearby ones are on the curve. */
  private static final double MOST_TIED = 0.5;

  /** Widths are rounded to so many for each doubling, so that a cached pass outlasts new rows. */
  private static final double STEPS = 2;

  private QuantileBandwidth() {}

  /** By Hall and Sheather's rule for so many rows; NaN where the density cannot be told. */
  static double of(Linearizer linearizer, KeptRows kept, LinearizationPoint anchor, double rows) {
    double[] parameters = anchor.parameters;
    double quantile = linearizer.problem.loss.argument();
    if (Double.isNaN(quantile)) quantile = 0.5;
    double tail = Math.min(quantile, 1 - quantile);
    if (tail * (rows - parameters.length) < FEWEST_BEYOND) return Double.NaN;
    NormalDistribution normal = new NormalDistribution();
    double z = normal.inverseCumulativeProbability(quantile);
    double height = StudentT.NORMAL_95 * normal.density(z);
    double share = 2 * Math.min(tail, Math.cbrt(1.5 * height * height / (2 * z * z + 1) / rows));

    Residuals residuals = new Residuals(linearizer, kept.sample(SAMPLE), parameters);
    double[] sizes = Arrays.stream(residuals.values).map(Math::abs).sorted().toArray();
    double onCurve = parameters.length * Math.min(1, sizes.length / rows);
    int near = (int) Math.min(sizes.length - 1, onCurve + share * (sizes.length - onCurve));
    double tied = sizes[(int) Math.min(near, Math.ceil(onCurve + MOST_TIED * (near - onCurve)))];
    // The solver leaves tied rows about as far from the curve as it has rounded the corner.
    double offCurve = Math.max(2 * anchor.scale, 1e-6 * sizes[sizes.length * 9 / 10]);
    if (!(tied > offCurve && tied > 1e3 * residuals.rounding)) return Double.NaN;
    return Math.pow(2, Math.rint(STEPS * Math.log(sizes[near]) / Math.log(2)) / STEPS);
  }
}
