package io.fluxfit.learn;

import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.LadderRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link HalfLifeTrials} of one key. Under a curved loss they are only as good as their
 * start, so as the data grows they are run again from a batch fit to the kept rows. All of it
 * happens at set row counts.
 */
final class TrialSchedule {
  /** No more rows than this are run again. A key keeps more, unless it is told otherwise. */
  private static final int MOST_REPLAYED = 65_536;

  /** The rows between moves of a nonlinear formula's reference, for each parameter. */
  private static final int STRETCH = 8;

  /**
   * By how much the data grows between reviews, as a share of itself, while nothing is forgotten.
   */
  private static final double CALM_GROWTH = 3;

  /** The same before a first half-life is believed, since the reference may be what is wrong. */
  private static final double DOUBTFUL_GROWTH = 1 / 32.0;

  /** And after that. It doubles with each review that agrees, up to 1. */
  private static final double FIRST_GROWTH = 1 / 8.0;

  /** Trials that were run again are dropped if their loss is higher by this factor. */
  private static final double WORSE = 1.1;

  private final Workspace workspace;
  private final Problem problem;
  private final int stretch;
  private @Nullable HalfLifeTrials trials;
  private long reviewedAt;

  /** The reviews running that have found it best to forget. */
  private int agreed;

  TrialSchedule(Workspace workspace) {
    this.workspace = workspace;
    problem = workspace.problem;
    stretch = STRETCH * (problem.parameters + 1);
  }

  int choice() {
    return trials == null || (problem.curved && agreed == 0)
        ? HalfLifeTrials.NONE
        : trials.choice();
  }

  /** The most rows that it can take before a review. */
  int room(Memory whole) {
    if (!problem.curved) return Integer.MAX_VALUE;
    long untilDue = due() - whole.seen();
    long untilStretch = stretch - whole.seen() % stretch;
    return (int)
        (untilDue > 0 ? Math.min(untilDue, untilStretch) : trials == null ? 1 : untilStretch);
  }

  private boolean forgets() {
    return trials != null && trials.choice() != HalfLifeTrials.NONE;
  }

  private long due() {
    double growth =
        agreed > 0
            ? Math.min(1, Math.scalb(FIRST_GROWTH, agreed - 1))
            : forgets() ? DOUBTFUL_GROWTH : CALM_GROWTH;
    return Math.max(stretch, (long) Math.ceil(reviewedAt * (1 + growth)));
  }

  /**
   * Takes the first of these rows, and returns how many. Call {@link #review} once {@code whole},
   * the memory that never forgets, has those too.
   */
  int learn(Rows rows, Memory whole) {
    if (trials == null && !problem.curved) {
      trials = new HalfLifeTrials(workspace, workspace.starts.orZero(), 0);
      if (whole.seen() > 0) trials.inherit(whole);
    }
    return trials == null ? rows.size() : trials.learn(rows);
  }

  void review(Memory whole) {
    if (!problem.curved) return;
    if (trials != null && forgets() && whole.seen() % stretch == 0)
      trials.follow(whole.kept().latest(stretch));
    boolean hasAll = whole.seen() <= MOST_REPLAYED && whole.archived() == 0;
    if (!hasAll && forgets()) agreed = Math.max(1, agreed);
    if (whole.seen() < due() || (trials != null && !hasAll && !forgets())) return;
    HalfLifeTrials again = replay(whole.kept().latest(MOST_REPLAYED));
    // Without the oldest rows, the trial that never forgets would seem better than it is.
    if (again != null
        && (trials == null || again.level() < (hasAll ? WORSE : 1 / WORSE) * trials.level()))
      trials = again;
    reviewedAt = whole.seen();
    agreed = forgets() ? agreed + 1 : 0;
  }

  /** Null if the rows have no fit. */
  private @Nullable HalfLifeTrials replay(Rows rows) {
    AutoLearner batch = new AutoLearner(workspace, () -> Integer.MAX_VALUE);
    batch.learn(rows);
    batch.refresh();
    if (!Arrays.stream(batch.parameters).allMatch(Double::isFinite)) return null;
    double noise = new Residuals(workspace.linearizer, rows, batch.parameters).noise();
    HalfLifeTrials again = new HalfLifeTrials(workspace, batch.parameters, noise);
    for (int from = 0; from < rows.size(); from += stretch) {
      Rows part = rows.slice(from, Math.min(rows.size(), from + stretch));
      for (int done = 0; done < part.size(); ) done += again.learn(part.part(done, part.size()));
      again.follow(part);
    }
    return again;
  }

  long bytes() {
    return trials == null ? 0 : trials.bytes();
  }

  void save(LadderRecord.Builder saved) {
    if (trials != null) saved.setTrials(trials.save());
    saved.setReviewedAt(reviewedAt).setAgreed(agreed);
  }

  void restore(LadderRecord saved) {
    if (saved.hasTrials()) trials = HalfLifeTrials.restore(workspace, saved.getTrials());
    reviewedAt = saved.getReviewedAt();
    agreed = saved.getAgreed();
  }
}
