package io.fluxfit.inference;

import io.fluxfit.inference.BlockScores.ScoredBlock;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Inflation;
import java.util.ArrayList;
import java.util.List;

/**
 * The cluster-robust covariance over blocks of consecutive rows, with Bell and McCaffrey's
 * correction for leverage (CR2) and their degrees of freedom. It is a block jackknife that is
 * unbiased for independent rows. Two terms are added, for what blocks cannot show of themselves.
 *
 * <p>A block that holds nearly all the information on a parameter has no residual to show for it.
 * That information gets the long-run variance that all blocks give together. And dependence that
 * reaches from one block into the next is made up for as if the noise were autoregressive.
 */
final class Sandwich {
  /** With more parameters than blocks the covariance would be singular, and have no factor. */
  private static final double FLOOR = 1e-4;

  /** A correlation is taken to die out within this share of the rows. */
  private static final double LONGEST_MEMORY = 0.25;

  /** Neighbouring blocks show this much correlation too often by chance to go by it. */
  private static final double CHANCE_CORRELATION = 0.1;

  private static final double FEWEST_DEGREES = 2;

  private final BlockScores scores;
  private final int unknowns;
  private final double rows;

  /** By what factor the blocks understate the variance of a slow wander. */
  private final double spill;

  private final double longRunVariance;

  /**
   * Prepares for the blocks of so many rows.
   *
   * @param correlation of the noise of each row with that of the one before
   */
  Sandwich(BlockScores scores, double correlation, double rows) {
    this.scores = scores;
    this.rows = rows;
    unknowns = scores.unknowns;
    double limit = Math.max(0, 1 - 1 / (LONGEST_MEMORY * rows));
    spill =
        Math.max(
            spill(Math.min(correlation, limit), scores.usualRows()),
            spill(scores.neighbourCorrelation() - CHANCE_CORRELATION, 1));
    longRunVariance = Math.max(1, scores.longRunVariance());
  }

  /** The long-run variance of an AR(1) series, over that which means of this length show. */
  private static double spill(double correlation, double length) {
    if (!(correlation > 0)) return 1;
    double lost = 2 * correlation * (1 - Math.pow(correlation, length));
    return 1 / (1 - lost / (length * (1 - correlation * correlation)));
  }

  /** {@code lags} says that the fit follows a drift, and its errors are to be of the present. */
  Inflation inflation(boolean lags) {
    double whole = spill * longRunVariance;
    double independent = rows / whole;
    double most = Math.min(rows - 1, Math.max(FEWEST_DEGREES, independent));
    List<Double> freedoms = new ArrayList<>(unknowns);
    for (int j = 0; j < unknowns; j++) {
      double freedom =
          scores.wide || !scores.isFree(j) ? scores.longRunFreedom() : freedom(scores.direction(j));
      freedoms.add(Math.max(1, Math.min(most, freedom)));
    }
    QrFactor spread = scores.wide ? null : spread();
    if (spread != null && lags)
      add(spread, ParameterDrift.lag(scores), 1, new double[unknowns + 1]);
    return new Inflation(spread, whole, freedoms, independent);
  }

  /** The whitened covariance, as {@link Inflation} holds it. */
  private QrFactor spread() {
    QrFactor spread = new QrFactor(unknowns + 1);
    for (int j = 0; j < unknowns; j++)
      spread.r[unknowns - 1 - j][unknowns - 1 - j] = scores.isFree(j) ? FLOOR : 1;
    double[] reversed = new double[unknowns + 1];
    for (ScoredBlock block : scores.blocks) {
      add(spread, corrected(block, block.score), 1, reversed);
      add(spread, block.meanRow, (spill - 1) * longRunVariance * block.decay, reversed);
      // What the correction leaves out is about the fourth power of the share.
      for (double[] row : block.share)
        add(
            spread,
            Vectors.times(block.share, row),
            spill * longRunVariance * block.decay,
            reversed);
    }
    return spread;
  }

  private void add(QrFactor spread, double[] row, double weight, double[] reversed) {
    for (int j = 0; j < unknowns; j++) reversed[unknowns - 1 - j] = row[j];
    spread.add(reversed, weight, 0);
  }

  /** Multiplies by (1 - share)^(-1/2), to three terms of its series, which stay finite at 1. */
  private double[] corrected(ScoredBlock block, double[] vector) {
    double[] once = Vectors.times(block.share, vector);
    double[] result = Vectors.times(block.share, once);
    for (int j = 0; j < unknowns; j++) result[j] = vector[j] + once[j] / 2 + 0.375 * result[j];
    return result;
  }

  /** Satterthwaite's degrees of freedom for the variance in one direction. */
  private double freedom(double[] direction) {
    List<ScoredBlock> blocks = scores.blocks;
    double[][] pulls = new double[blocks.size()][];
    double own = 0;
    double scatter = 0;
    double pooled = 0;
    for (int b = 0; b < pulls.length; b++) {
      ScoredBlock block = blocks.get(b);
      double[] weights = corrected(block, direction);
      pulls[b] = Vectors.times(block.share, weights);
      double variance =
          block.decay
              * (Vectors.dot(weights, pulls[b], unknowns) - Vectors.squares(pulls[b], unknowns));
      own += variance;
      scatter += variance * variance;
      for (int c = 0; c < b; c++) {
        double shared = Vectors.dot(pulls[b], pulls[c], unknowns);
        scatter += 2 * block.decay * blocks.get(c).decay * shared * shared;
      }
      double[] rest = Vectors.times(block.share, Vectors.times(block.share, direction));
      pooled += block.decay * Vectors.squares(rest, unknowns);
    }
    double ratio =
        (own + pooled) / (Math.sqrt(scatter) + pooled / Math.sqrt(scores.longRunFreedom()));
    return ratio * ratio;
  }
}
