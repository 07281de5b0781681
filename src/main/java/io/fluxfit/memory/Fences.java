package io.fluxfit.memory;

import io.fluxfit.formula.Model;
import java.util.Arrays;
import java.util.List;

/** Tukey's fences around some rows, for each variable. They need no fit, which may be wrong. */
final class Fences {
  /** In interquartile ranges. Beyond that a value is "far out", as normal noise hardly ever is. */
  private static final double WIDTH = 3;

  private final int[] targets;
  private final int[] inputs;
  private final double[] middles;
  private final double[] spreads;

  /** Until it is {@link #set}, every row is within. */
  Fences(Model model) {
    Model reading = model.inReadingOrder();
    targets = reading.leftSidePlaces();
    inputs = reading.rightSidePlaces();
    middles = new double[reading.variables().size()];
    spreads = new double[middles.length];
    Arrays.fill(spreads, Double.POSITIVE_INFINITY);
  }

  void set(List<double[]> rows) {
    double[] sorted = new double[rows.size()];
    for (int v = 0; v < middles.length; v++) {
      for (int i = 0; i < sorted.length; i++) sorted[i] = rows.get(i)[v];
      Arrays.sort(sorted);
      double low = sorted[sorted.length / 4];
      double high = sorted[sorted.length * 3 / 4];
      middles[v] = (low + high) / 2;
      spreads[v] = high - low;
    }
  }

  /** In the target's units, since the row that lies furthest out is the one most missed. */
  double targetExcess(double[] row) {
    double most = 0;
    for (int v : targets) most = Math.max(most, excess(v, row[v]));
    return most;
  }

  /** In each input's own spread. A switch has none, and its rare state is no extreme. */
  double inputExcess(double[] row) {
    double most = 0;
    for (int v : inputs) {
      double excess = excess(v, row[v]);
      if (excess > 0 && spreads[v] > 0) most = Math.max(most, excess / spreads[v]);
    }
    return most;
  }

  private double excess(int variable, double value) {
    return Math.abs(value - middles[variable]) - (WIDTH + 0.5) * spreads[variable];
  }
}
