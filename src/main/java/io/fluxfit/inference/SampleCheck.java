package io.fluxfit.inference;

import io.fluxfit.fit.Status;
import io.fluxfit.learn.Digits;
import io.fluxfit.learn.Learner;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.loss.LossFunction;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import org.jspecify.annotations.Nullable;

/** Tries a fit on a sample of all its rows, for faults that its own loss does not show. */
final class SampleCheck {
  /** A loss above this multiple of the lowest is too far off to use. */
  private static final double FAR = 1.5;

  /**
   * A curve within a hundredth of the target's spread of the best is close, however low the noise.
   */
  private static final double CLOSE = 1e-4;

  private static final int FEWEST_ROWS = 8;

  /** An rmse above this multiple of the latest batch's means that the batch misleads. */
  private static final int MISLEADING = 3;

  private SampleCheck() {}

  /** Why the fit cannot be used, in words; null if the sample shows nothing. */
  static @Nullable String fault(Learner learner, Rows sample) {
    if (sample.size() < FEWEST_ROWS) return null;
    if (learner.memory() == null) return strayCurve(learner, sample);
    LossFunction loss = learner.problem.loss;
    boolean scaled = !learner.problem.loss.isSquared() && !loss.hasCorner();
    if (!scaled || learner.status() != Status.CONVERGED) return null;
    Residuals residuals = new Residuals(learner.workspace.linearizer, sample, learner.parameters);
    double flicker = residuals.flicker();
    if (loss.argument() < flicker / 3 && residuals.spread() < flicker / 3) {
      return "the scale of "
          + loss.name()
          + ":"
          + loss.argument()
          + " is far below the step of the readings, "
          + Digits.rough(flicker)
          + ", so the curve clings to one level; leave the scale out, or make it about one step";
    }
    if (flicker > 0 || !Double.isNaN(loss.argument()) || !residuals.clingsToOneLevel()) return null;
    return "most readings are one value and the others count as outliers, so any slope is hidden;"
        + " if the readings are only coarse, use mse, or give the loss a scale of one step";
  }

  /** Mini-batches follow the latest rows, so on sorted ones a curve can be far from the rest. */
  private static @Nullable String strayCurve(Learner learner, Rows sample) {
    if (learner.status() != Status.CONVERGING) return null;
    Residuals residuals = new Residuals(learner.workspace.linearizer, sample, learner.parameters);
    double rmse = Math.sqrt(Vectors.squares(residuals.values, sample.size()) / sample.size());
    boolean far =
        !Double.isFinite(rmse)
            || (sample.size() >= 4 * learner.parameters.length
                ? isFarFromBest(learner, sample, rmse)
                : rmse > MISLEADING * learner.batchRmse()
                    && ResidualDiagnostics.correlation(residuals.values) > 0.5);
    if (!far) return null;
    return "the curve is far from the best for the rows as a whole (an rmse of "
        + Digits.rough(rmse)
        + " over a sample of them, and "
        + Digits.rough(learner.batchRmse())
        + " over the latest): "
        + (rmse > 2 * learner.batchRmse()
            ? "mini-batches follow the latest rows, so shuffle them"
            : "give the descent more rows or steps, shuffled if they are sorted")
        + ", or leave out minibatch";
  }

  private static boolean isFarFromBest(Learner learner, Rows sample, double rmse) {
    SampleFit best = SampleFit.of(learner, sample, true);
    if (best == null) return true;
    // The best on a small sample is lower than on all rows, since it fits some of the noise.
    double chance =
        Math.max(FAR * sample.size() / best.free(), 1 + learner.problem.chanceGain() / best.free());
    boolean matters =
        rmse * rmse * sample.size() > CLOSE * best.totalSquares()
            || rmse > MISLEADING * learner.batchRmse();
    return matters && best.learners() > best.lowest() * chance;
  }
}
