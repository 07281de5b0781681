package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.learn.Learner;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * The intervals of the predictions that come with every row. Examining the blocks costs far more
 * than a row does, so robust errors keep their ratio to the classical ones until a thirty-second of
 * the rows are new. Questions never pass through here, and so change nothing. For one thread.
 */
final class RowIntervals {
  private static final int PARTS = 32;

  private record RecentChoice(ErrorChoice choice, long until) {}

  private final Map<Learner, RecentChoice> held = new WeakHashMap<>();

  Calibration.Estimate estimate(Learner learner, Predictor.Evaluation point, double weight) {
    if (learner.memory() == null || learner.problem.loss.hasCorner())
      return point.estimate(Covariance.none(learner.problem.layout), weight);
    long seen = learner.memory().seen();
    RecentChoice recent = held.get(learner);
    boolean holds = recent != null && seen < recent.until;
    FitStatistics statistics = new FitStatistics(learner, holds ? recent.choice : null);
    if (!holds) {
      long stride = Math.max(1, Long.highestOneBit((long) statistics.effectiveCount / PARTS));
      held.put(learner, new RecentChoice(statistics.choice, (seen / stride + 1) * stride));
    }
    return statistics.estimate(point, weight);
  }
}
