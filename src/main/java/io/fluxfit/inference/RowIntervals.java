package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;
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
    Memory memory = learner.memory();
    if (memory == null || learner.problem.loss.hasCorner())
      return point.estimate(Covariance.none(learner.problem.layout), weight);
    RecentChoice recent = held.get(learner);
    if (recent != null && memory.seen() < recent.until)
      return new FitStatistics(learner, recent.choice).estimate(point, weight);
    FitStatistics statistics = new FitStatistics(learner);
    long stride = Math.max(1, Long.highestOneBit((long) statistics.effectiveCount / PARTS));
    held.put(learner, new RecentChoice(statistics.choice, (memory.seen() / stride + 1) * stride));
    return statistics.estimate(point, weight);
  }
}
