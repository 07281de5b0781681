package io.fluxfit.view;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** Chooses the inputs at which to draw a curve, so that it is smooth at any scale of the data. */
final class Sweep {
  private static final int REFINEMENTS = 5;

  /** A bend is seen if it takes the curve this share of its height off the straight line. */
  private static final double SEEN = 0.002;

  private Sweep() {}

  /**
   * About so many places, in order: even on a linear axis, on a log axis, and among the rows.
   *
   * @param inputs those of the rows; not empty
   * @param musts places to include in any case
   */
  static double[] of(double[] inputs, double[] musts, int count) {
    double[] sorted = Arrays.stream(inputs).sorted().toArray();
    DoubleStream.Builder places = DoubleStream.builder();
    Arrays.stream(musts).forEach(places);
    double low = sorted[0];
    double high = Arrays.stream(musts).reduce(sorted[sorted.length - 1], Math::max);
    for (int i = 0, steps = count / 2; i < steps; i++) places.add(low + (high - low) * i / steps);
    double positive = Arrays.stream(sorted).filter(input -> input > 0).findFirst().orElse(high);
    for (int i = 0, steps = count / 4; i <= steps; i++) {
      places.add(sorted[(sorted.length - 1) * i / steps]);
      if (high > 10 * positive && positive > 0 && i < steps)
        places.add(positive * Math.pow(high / positive, (double) i / steps));
    }
    return places.build().sorted().distinct().toArray();
  }

  /** Adds places around those where the curve bends, until there are twice as many at most. */
  static double[] refined(double[] places, UnaryOperator<double[]> curve) {
    double[] x = places;
    for (int round = 0; round < REFINEMENTS; round++) {
      double[] y = curve.apply(x);
      var heights = Arrays.stream(y).filter(Double::isFinite).summaryStatistics();
      double seen = SEEN * (heights.getMax() - heights.getMin());
      DoubleStream.Builder more = DoubleStream.builder();
      for (int i = 1; i + 1 < x.length; i++) {
        double straight =
            y[i - 1] + (y[i + 1] - y[i - 1]) * (x[i] - x[i - 1]) / (x[i + 1] - x[i - 1]);
        if (Math.abs(y[i] - straight) > seen)
          more.add((x[i - 1] + x[i]) / 2).add((x[i] + x[i + 1]) / 2);
      }
      double[] next =
          DoubleStream.concat(Arrays.stream(x), more.build()).sorted().distinct().toArray();
      if (next.length == x.length || next.length > 2 * places.length) break;
      x = next;
    }
    return x;
  }
}
