package io.fluxfit.inference;

import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;

/**
 * The intervals of the predictions that come with every row. Examining the blocks costs far more
 * than a row does, so robust errors keep their ratio to the classical ones until a thirty-second of
 * the rows are new. Questions never pass through here, and so change nothing.
 */
final class RowIntervals {
  private static final int PARTS = 32;

  private RowIntervals() {}

  static Covariance covariance(Learner learner) {
    Memory memory = learner.memory();
    if (memory == null || learner.problem.loss.hasCorner())
      return Covariance.none(learner.problem.layout);
    if (memory.seen() < memory.recentUntil)
      return new FitStatistics(learner, new ErrorChoice(memory.recentInflation, null)).uncertainty;
    FitStatistics statistics = new FitStatistics(learner);
    long stride = Math.max(1, Long.highestOneBit((long) statistics.effectiveCount / PARTS));
    memory.recentInflation = statistics.choice.inflation();
    memory.recentUntil = (memory.seen() / stride + 1) * stride;
    return statistics.uncertainty;
  }
}
