package io.fluxfit.solve;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;

/** The residuals of some rows, each times the root of its weight. */
public final class Residuals {
  /** The median of the size of a standard normal variable. */
  private static final double NORMAL_MEDIAN = 0.6744897501960817;

  /** The share of the largest prediction that is rounding, and a floor for an all-zero fit. */
  private static final double ROUNDING = 1e-14;

  private static final double TINY = 1e-100;

  public final double[] values;
  public final double[] predicted;
  private final double[] readings;

  /** Below this a residual is rounding. */
  public final double rounding;

  private final Problem problem;
  private final Rows rows;
  private double spread = Double.NaN;

  public Residuals(Linearizer linearizer, Rows rows, double[] parameters) {
    this.problem = linearizer.problem;
    this.rows = rows;
    values = new double[rows.size()];
    predicted = new double[rows.size()];
    readings = new double[rows.size()];
    double largest = 0;
    for (int from = 0; from < rows.size(); from += Rows.BLOCK) {
      Rows part = linearizer.part(rows, from, Math.min(rows.size(), from + Rows.BLOCK));
      Evaluator sides = linearizer.sides(part, parameters);
      double[] left = sides.output(Linearizer.LEFT);
      double[] right = sides.output(Linearizer.RIGHT);
      for (int i = 0; i < part.size(); i++) {
        double root = Math.sqrt(part.weight(i));
        predicted[from + i] = right[i];
        readings[from + i] = left[i];
        values[from + i] = (left[i] - right[i]) * root;
        largest = Math.max(largest, Math.abs(right[i]) * root);
      }
    }
    rounding = Math.max(TINY, ROUNDING * largest);
  }

  /** A standard deviation that outliers do not sway: from the median size, by decay weight. */
  public double spread() {
    if (Double.isNaN(spread)) spread = measureSpread();
    return spread;
  }

  private double measureSpread() {
    double[] sizes = new double[values.length];
    for (int i = 0; i < sizes.length; i++) sizes[i] = Math.abs(values[i]);
    return Math.max(
        rounding,
        (problem.forgetting.fades() ? fadedMedian(sizes) : OrderStatistics.median(sizes))
            / NORMAL_MEDIAN);
  }

  /** The {@link #spread}, but never so small that a flicker of the last digit is an outlier. */
  public double noise() {
    return noise(step());
  }

  /** The same where the {@link #step} is known. */
  double noise(double step) {
    return Math.max(spread(), Quantization.LEAST_SPREAD * flicker(step));
  }

  /** The step of coarse readings, which no parameter changes; 0 if they show none. */
  double step() {
    return Quantization.step(readings);
  }

  /** The size of a residual that is one step of coarse readings; 0 if there are none such. */
  public double flicker() {
    return flicker(step());
  }

  private double flicker(double step) {
    double weight = 0;
    int flickers = 0;
    for (int i = 0; i < values.length; i++) {
      double size = Math.abs(readings[i] - predicted[i]);
      if (size <= step / 2 || size > 1.5 * step) continue;
      weight += rows.weight(i);
      flickers++;
    }
    return flickers == 0 ? 0 : step * Math.sqrt(weight / flickers);
  }

  /** Whether over half of the readings are one value, and the curve keeps far from all others. */
  public boolean clingsToOneLevel() {
    double usual = OrderStatistics.median(readings.clone());
    int same = 0;
    double nearest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < values.length; i++) {
      if (readings[i] == usual) same++;
      else nearest = Math.min(nearest, Math.abs(values[i]));
    }
    return 2 * same > values.length && same < values.length && spread() < nearest / 3;
  }

  private double fadedMedian(double[] sizes) {
    double now = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < sizes.length; i++) now = Math.max(now, rows.clock(i));
    double[] decays = new double[sizes.length];
    double half = 0;
    for (int i = 0; i < sizes.length; i++) {
      decays[i] = problem.forgetting.decay(now - rows.clock(i));
      half += decays[i] / 2;
    }
    for (int i : OrderStatistics.ascending(sizes, sizes.length)) {
      half -= decays[i];
      if (half <= 0) return sizes[i];
    }
    return Double.NaN;
  }
}
