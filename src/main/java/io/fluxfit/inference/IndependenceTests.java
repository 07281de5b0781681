package io.fluxfit.inference;

import io.fluxfit.inference.BlockScores.ScoredBlock;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.ResidualMoments.Reading;
import org.jspecify.annotations.Nullable;

/**
 * Tests what classical errors assume: independent rows, and even noise. Together the tests reject
 * about one in a hundred fits that have both.
 */
final class IndependenceTests {
  /** In standard deviations of a test's statistic. */
  private static final double SIGNIFICANT = 2.9;

  /** Correlation is the commonest fault and the costliest to miss, so it takes less. */
  private static final double SIGNIFICANT_CORRELATION = 2.55;

  /** Less than these changes the errors too little to matter, however significant. */
  private static final double LEAST_CORRELATION = 0.04;

  private static final double LEAST_RATIO = 1.15;

  private final BlockScores scores;
  private final @Nullable Reading reading;

  IndependenceTests(BlockScores scores, @Nullable Reading reading) {
    this.scores = scores;
    this.reading = reading;
  }

  /** The lag-one correlation of the noise, which that of residuals understates; 0 if unknown. */
  double correlation() {
    if (reading == null || Double.isNaN(reading.correlation())) return 0;
    double seen = reading.correlation();
    double rows = 0;
    for (ScoredBlock block : scores.blocks) rows += block.rows;
    rows = Math.min(rows, scores.blocks.size() * scores.usualRows());
    return seen + (scores.slowParameters() * (1 + seen) + 2 * seen) / rows;
  }

  /** Whether each residual resembles the one before. */
  boolean findsCorrelation() {
    if (reading == null) return false;
    double correlation = reading.correlation() + scores.slowParameters() / reading.rows();
    return correlation
        > Math.max(LEAST_CORRELATION, SIGNIFICANT_CORRELATION / Math.sqrt(reading.rows()));
  }

  /** Whether blocks disagree more than independent rows of even noise would. */
  boolean findsDisagreement() {
    if (scores.wide) return exceeds(scores.longRunVariance(), scores.longRunFreedom(), 1);
    for (int j = 0; j < scores.unknowns; j++) {
      double squares = 0;
      double expected = 0;
      double scatter = 0;
      for (ScoredBlock block : scores.blocks) {
        double[] share = block.share[j];
        double variance = block.decay * (share[j] - Vectors.squares(share, share.length));
        squares += block.score[j] * block.score[j];
        expected += variance;
        scatter += variance * block.decay * share[j];
      }
      if (exceeds(squares / expected, expected * expected / scatter, scores.unknowns)) return true;
    }
    return false;
  }

  /** Whether rows of high leverage are noisier than the others. */
  boolean findsNoisyRows() {
    return reading != null && exceeds(reading.unevenness(), reading.unevenFreedom(), 2);
  }

  /** The same of whole blocks, which is how it shows in sorted rows. For a squared loss. */
  boolean findsNoisyBlocks() {
    double mass = 0;
    for (ScoredBlock block : scores.blocks) mass += block.mass;
    for (int j = 0; j < scores.unknowns && !scores.wide; j++) {
      double ratio = 0;
      double scatter = 0;
      for (ScoredBlock block : scores.blocks) {
        double share = block.share[j][j];
        ratio += share * block.squares / block.mass;
        scatter += (share - block.mass / mass) * (share - block.mass / mass) / block.rows;
      }
      if (exceeds(ratio, 1 / scatter, 2 * scores.unknowns)) return true;
    }
    return false;
  }

  /**
   * Whether a ratio of variances is above one beyond chance, by Wilson and Hilferty's cube root.
   *
   * @param tests how many such ratios get the chance
   */
  static boolean exceeds(double ratio, double freedom, int tests) {
    if (!(ratio > LEAST_RATIO && freedom >= 1)) return false;
    double variance = 2 / (9 * freedom);
    double limit = Math.sqrt(SIGNIFICANT * SIGNIFICANT - 1 + 2 * Math.log(tests));
    return Math.cbrt(ratio) > 1 - variance + limit * Math.sqrt(variance);
  }
}
