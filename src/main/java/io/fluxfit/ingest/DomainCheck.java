package io.fluxfit.ingest;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Finds the rows for which the formula has no value, whatever the parameters. For one thread. */
final class DomainCheck {
  /** Beyond this, squares overflow. */
  static final double LARGEST = 1e150;

  /**
   * None is so large that it, or its inverse, is a whole number: a negative base has such powers.
   */
  private static final double[] PROBE_SIZES = {1e-12, 1, 1e12, 1e-7, 1e7, 1e-3, 1e3};

  private static final int PROBES = 6 * PROBE_SIZES.length;

  private final Linearizer linearizer;
  private final double[][] probes;
  private final boolean[] outside = new boolean[Rows.BLOCK];
  private int lucky;

  DomainCheck(Linearizer linearizer) {
    this.linearizer = linearizer;
    Problem problem = linearizer.problem;
    probes = new double[problem.model.isLinear() ? 1 : PROBES][problem.parameters];
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < probes.length; i++) {
      int round = i / PROBE_SIZES.length;
      for (int j = 0; j < problem.parameters; j++) {
        double size =
            PROBE_SIZES[round < 2 ? i % PROBE_SIZES.length : random.nextInt(PROBE_SIZES.length)];
        boolean negative = round == 1 || (round > 1 && random.nextBoolean());
        probes[i][j] =
            problem.model.isLinear() ? 0 : size * random.nextDouble(0.5, 1) * (negative ? -1 : 1);
      }
    }
  }

  static boolean isUsable(double value) {
    return Math.abs(value) <= LARGEST;
  }

  static boolean isWeight(double value) {
    return value > 0 && value <= LARGEST;
  }

  /** Checks a block of rows and returns how many are outside; {@link #isOutside} says which. */
  int check(Rows rows) {
    if (linearizer.isPlain()) return 0;
    Arrays.fill(outside, 0, rows.size(), !linearizer.problem.model.isLinear());
    return linearizer.problem.model.isLinear() ? checkTerms(rows) : probe(rows);
  }

  boolean isOutside(int row) {
    return outside[row];
  }

  private int checkTerms(Rows rows) {
    Evaluator terms = linearizer.terms(rows, probes[0]);
    int count = 0;
    for (int k = 0; k < terms.outputs(); k++) {
      double[] values = terms.output(k);
      for (int i = 0; i < rows.size(); i++) {
        if (isUsable(values[i]) || outside[i]) continue;
        outside[i] = true;
        count++;
      }
    }
    return count;
  }

  /** A row is inside if any of a spread of parameter values gives it a value. */
  private int probe(Rows rows) {
    int count = rows.size();
    for (int tried = 0; tried < probes.length && count > 0; tried++) {
      if (tried > 0) lucky = (lucky + 1) % probes.length;
      Evaluator sides = linearizer.sides(rows, probes[lucky]);
      double[] left = sides.output(Linearizer.LEFT);
      double[] right = sides.output(Linearizer.RIGHT);
      for (int i = 0; i < rows.size(); i++) {
        if (outside[i] && isUsable(left[i]) && Double.isFinite(right[i])) {
          outside[i] = false;
          count--;
        }
      }
    }
    return count;
  }
}
