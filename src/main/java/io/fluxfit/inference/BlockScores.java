package io.fluxfit.inference;

import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What each block of rows says of the parameters, in whitened coordinates: those in which the
 * classical covariance is the identity.
 */
final class BlockScores {
  /** One block. Each square is scaled to what it would be for independent rows of even noise. */
  static final class ScoredBlock {
    /** Its pull on the parameters: the sum of its rows' slopes times their residuals. */
    final double[] score;

    /** Its share of the information. Those of all blocks add up to the identity. */
    final double[][] share;

    /** The root of the share that its mean row has. */
    double[] meanRow = {};

    /** Its mean residual, in standard errors. */
    double level;

    /** The sum of its squared residuals, in variances. */
    double squares;

    final double weight;
    final double mass;
    final double rows;

    /** The mean decay weight of its rows, over that of all rows. */
    final double decay;

    private ScoredBlock(int unknowns, Summary summary, double usualDecay) {
      score = new double[unknowns];
      share = Vectors.matrix(unknowns, unknowns);
      weight = summary.system.weight();
      mass = summary.mass();
      rows = summary.effectiveCount();
      decay = summary.massSquares() / mass / usualDecay;
    }

    /** How much of its mean residual the fit has taken up. */
    double leverage() {
      return Math.min(1, Vectors.squares(meanRow, meanRow.length));
    }
  }

  final List<ScoredBlock> blocks = new ArrayList<>();
  final int unknowns;

  /** Whether the blocks hold only their means, and so have no scores and shares. */
  final boolean wide;

  private final Layout layout;
  private final QrFactor factor;

  /** By unknown, one over the root of its pivot; zero for one that is not free. */
  private final double[] scales;

  private final double[] shift;

  /**
   * Scores the blocks at the minimum.
   *
   * @param factor of all their rows, with each pivot times {@code softening}
   * @param shift by unknown, from the anchor to the minimum
   * @param variance of the score of a row of unit weight
   * @param usualDecay the mean decay weight of all rows, each counted by that weight
   */
  BlockScores(
      List<Summary> summaries,
      Layout layout,
      QrFactor factor,
      double softening,
      double[] shift,
      double variance,
      double usualDecay) {
    this.layout = layout;
    this.factor = factor;
    this.shift = shift;
    unknowns = layout.order.length;
    wide = !summaries.get(0).system.hasDeviations();
    scales = new double[unknowns];
    Arrays.setAll(scales, j -> factor.r[j][j] > 0 ? Math.sqrt(softening / factor.r[j][j]) : 0);
    double unit = 1 / Math.sqrt(variance * usualDecay);
    for (Summary summary : summaries) {
      if (!(summary.massSquares() > 0)) continue;
      ScoredBlock block = new ScoredBlock(wide ? 0 : unknowns, summary, usualDecay);
      addRows(block, summary.system, unit);
      block.squares *= usualDecay;
      blocks.add(block);
    }
    if (!wide) centre();
  }

  /** A summary stands for its rows as its mean and the rows of its factor. */
  private void addRows(ScoredBlock block, CenteredQr system, double unit) {
    int lead = layout.lead;
    double[] row = new double[unknowns + 1];
    row[0] = layout.interceptFactor;
    for (int k = lead; k <= unknowns; k++) row[k] = system.mean(k - lead);
    block.level = addRow(block, row, system.weight(), unit);
    block.meanRow = Arrays.copyOf(row, unknowns);
    double[][] deviations = system.deviations.r;
    for (int j = 0; j < deviations.length; j++) {
      if (deviations[j][j] == 0) continue;
      Arrays.fill(row, 0);
      System.arraycopy(deviations[j], j, row, j + lead, deviations.length - j);
      row[j + lead] = 1;
      addRow(block, row, deviations[j][j], unit);
    }
  }

  /** Whitens the row in place, and returns its residual. */
  private double addRow(ScoredBlock block, double[] row, double weight, double unit) {
    double root = Math.sqrt(weight);
    double residual = (row[unknowns] - Vectors.dot(row, shift, unknowns)) * root * unit;
    whiten(row, root);
    block.squares += residual * residual;
    for (int j = 0; j < block.score.length; j++) {
      block.score[j] += row[j] * residual;
      Vectors.subtract(block.share[j], -row[j], row, 0, unknowns);
    }
    return residual;
  }

  private void whiten(double[] row, double times) {
    factor.solveTransposed(row);
    for (int j = 0; j < unknowns; j++) row[j] *= scales[j] * times;
  }

  /** Makes the scores add up to zero, which under a robust loss they do only nearly. */
  private void centre() {
    double[] sum = new double[unknowns];
    for (ScoredBlock block : blocks) Vectors.subtract(sum, -1, block.score, 0, unknowns);
    for (ScoredBlock block : blocks)
      Vectors.subtract(block.score, 1, Vectors.times(block.share, sum), 0, unknowns);
  }

  /**
   * For weights that say how near the curve a row is, and not how noisy: a block's score then
   * varies with the number of its rows, whatever its weight.
   */
  void weighLevelsByRows() {
    double weight = 0;
    double mass = 0;
    for (ScoredBlock block : blocks) {
      weight += block.weight;
      mass += block.mass;
    }
    for (ScoredBlock block : blocks)
      block.level *= Math.sqrt(block.weight / weight * mass / block.mass);
  }

  boolean isFree(int unknown) {
    return scales[unknown] > 0;
  }

  /** The direction whose variance is that of a free unknown. */
  double[] direction(int unknown) {
    double[] direction = new double[unknowns];
    direction[unknown] = 1;
    whiten(direction, 1);
    return direction;
  }

  /** The variance of the mean of many residuals, over what it would be for independent rows. */
  double longRunVariance() {
    double squares = 0;
    double expected = 0;
    for (ScoredBlock block : blocks) {
      squares += block.level * block.level;
      expected += block.decay * (1 - block.leverage());
    }
    return squares / expected;
  }

  /** The degrees of freedom of the {@link #longRunVariance}. */
  double longRunFreedom() {
    double sum = 0;
    double squares = 0;
    for (ScoredBlock block : blocks) {
      double expected = block.decay * (1 - block.leverage());
      sum += expected;
      squares += expected * block.decay;
    }
    return sum > 0 ? sum * sum / squares : 0;
  }

  /** The correlation of each block's mean residual with that of the block before. */
  double neighbourCorrelation() {
    double products = 0;
    double squares = 0;
    double before = 0;
    for (ScoredBlock block : blocks) {
      products += before * block.level;
      squares += block.level * block.level;
      before = block.level;
    }
    return squares > 0 ? products / squares : 0;
  }

  /** About how many of the parameters can follow a slow wander. */
  double slowParameters() {
    double sum = 0;
    for (ScoredBlock block : blocks) sum += block.leverage();
    return sum;
  }

  /** The rows in the median block. */
  double usualRows() {
    double[] rows = new double[blocks.size()];
    Arrays.setAll(rows, b -> blocks.get(b).rows);
    return OrderStatistics.median(rows);
  }
}
