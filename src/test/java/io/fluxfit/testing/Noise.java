package io.fluxfit.testing;

import java.util.SplittableRandom;

/** Noise of the kind that sensors have. */
public final class Noise {
  private Noise() {}

  /** An AR(1) series of unit variance. */
  public static double[] correlated(SplittableRandom random, int rows, double correlation) {
    double[] values = new double[rows];
    values[0] = random.nextGaussian();
    double fresh = Math.sqrt(1 - correlation * correlation);
    for (int i = 1; i < rows; i++)
      values[i] = correlation * values[i - 1] + fresh * random.nextGaussian();
    return values;
  }

  /** y = 2x + 1 with such noise, for x rising from 0 to 2. */
  public static Table trend(SplittableRandom random, int rows, double correlation) {
    return line(Table.column(rows, i -> 2.0 * i / rows), correlated(random, rows, correlation));
  }

  /** y = 2x + 1 with this noise. */
  public static Table line(double[] x, double[] noise) {
    return new Table(x, Table.column(x.length, i -> 2 * x[i] + 1 + noise[i]));
  }
}
