package io.fluxfit.inference;

import io.fluxfit.fit.Warning;
import io.fluxfit.inference.BlockScores.ScoredBlock;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Forgetting;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.special.Beta;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether the parameters have moved while the rows came. Dependent noise makes blocks
 * disagree too, so it takes two signs: they disagree by more than the correlation of neighbouring
 * rows explains, and they do so in a slow pattern.
 *
 * @param correlation of each residual with the one before; 0 if unknown
 */
record ParameterDrift(BlockScores scores, double correlation) {
  private static final int FEWEST_BLOCKS = 10;
  private static final int FEWEST_ROWS = 64;

  /** The slow patterns are sums of so many cosines over the blocks: one cycle, and two. */
  private static final int[] COSINES = {2, 4};

  /** How often blocks that disagree at random may show one of them. */
  private static final double CHANCE = 0.03;

  /** Residuals that forget their past fewer times than this, over all rows, are not noise. */
  private static final double FEWEST_RENEWALS = 4;

  /** With so many such times in a block, it shows the whole of the noise. */
  private static final double RENEWALS_OF_A_BLOCK = 12;

  /** Above this many parameters that can follow a slow wander, an input rises with the rows. */
  private static final double ORDERED = 1.5;

  /**
   * The warning, or null.
   *
   * @param misshapen whether the residuals follow an input, which looks the same in sorted rows
   */
  @Nullable Warning warning(Forgetting forgetting, boolean misshapen) {
    if (forgetting.lags()) return null;
    if ((misshapen && scores.slowParameters() > ORDERED) || !isFound()) return null;
    return new Warning(
        Warning.Code.DRIFT,
        "the parameters drift: earlier and later rows disagree beyond their errors, so this fit is"
            + " an average that may not hold now; "
            + (forgetting.auto()
                ? "that costs predictions too little for `half-life auto` to forget, but a number of rows will"
                : "`half-life auto` follows the drift"));
  }

  /**
   * How far a fit under a half-life is behind a steady drift, in whitened coordinates: the trend of
   * the blocks' pulls, over the rows' mean age.
   */
  static double[] lag(BlockScores scores) {
    double mass = scores.blocks.stream().mapToDouble(block -> block.mass).sum();
    double[] lag = new double[scores.unknowns];
    double older = 0;
    for (ScoredBlock block : scores.blocks) {
      // In mean ages, a row's age is minus the log of the share of the weight that is older.
      double age = -Math.log((older + block.mass / 2) / mass);
      if (Double.isFinite(age)) Vectors.subtract(lag, age, block.score, 0, lag.length);
      older += block.mass;
    }
    return lag;
  }

  private boolean isFound() {
    double rows = scores.blocks.stream().mapToDouble(block -> block.rows).sum();
    if (scores.blocks.size() < FEWEST_BLOCKS || rows < FEWEST_ROWS) return false;
    boolean wandersOff = rows * (1 - correlation) < FEWEST_RENEWALS;
    double explained = wandersOff ? 1 : longRunVariance();
    int directions = scores.wide ? 1 : scores.unknowns;
    List<Integer> disputed =
        IntStream.range(0, directions)
            .filter(j -> scores.wide || scores.isFree(j))
            .filter(
                j ->
                    IndependenceTests.exceeds(
                        squares(j) / freedom() / explained, freedom(), directions))
            .boxed()
            .toList();
    for (int j : disputed)
      for (int cosines : COSINES)
        if (chanceOfPattern(j, cosines) * disputed.size() * COSINES.length < CHANCE) return true;
    return false;
  }

  private double freedom() {
    return scores.blocks.size() - 1.0;
  }

  /**
   * That of autoregressive noise. Drift passes for correlation, so the noise is taken about each
   * block's own mean where blocks are long enough for that.
   */
  private double longRunVariance() {
    double total = scores.blocks.stream().mapToDouble(block -> block.squares).sum();
    double mass = scores.blocks.stream().mapToDouble(block -> block.mass).sum();
    // The median, since the one block that holds a step is far noisier than the others.
    double within =
        OrderStatistics.median(
                scores.blocks.stream()
                    .mapToDouble(
                        block ->
                            Math.max(0, block.squares - block.level * block.level) / block.mass)
                    .toArray())
            * mass
            / total;
    double renewal = Math.min(1, (1 - correlation) / within);
    if (renewal >= Math.min(1, RENEWALS_OF_A_BLOCK / scores.usualRows()))
      return within * (2 - renewal) / renewal;
    return (1 + correlation) / (1 - correlation);
  }

  /** A block's share of the information in one direction. */
  private double share(ScoredBlock block, int direction) {
    return scores.wide ? block.mass : block.share[direction][direction];
  }

  /** Its pull in that direction, which has a variance of one for independent rows. */
  private double pull(ScoredBlock block, int direction) {
    if (scores.wide) return block.level / Math.sqrt(block.decay);
    double variance = share(block, direction) * block.decay;
    return variance > 0 ? block.score[direction] / Math.sqrt(variance) : 0;
  }

  private double squares(int direction) {
    return scores.blocks.stream().mapToDouble(block -> Math.pow(pull(block, direction), 2)).sum();
  }

  /** The F test of a parameter that follows the slowest cosines, against a constant one. */
  private double chanceOfPattern(int direction, int cosines) {
    int count = scores.blocks.size();
    QrFactor fit = new QrFactor(cosines + 2);
    double[] row = new double[cosines + 2];
    for (int b = 0; b < count; b++) {
      ScoredBlock block = scores.blocks.get(b);
      double root = Math.sqrt(share(block, direction) / block.decay);
      for (int k = 0; k <= cosines; k++) row[k] = root * Math.cos(Math.PI * k * (b + 0.5) / count);
      row[cosines + 1] = pull(block, direction);
      fit.add(row, 1, 0);
    }
    double left = fit.r[cosines + 1][cosines + 1] / fit.squares(cosines + 1, 1);
    return Beta.regularizedBeta(left, (count - cosines - 1) / 2.0, cosines / 2.0);
  }
}
