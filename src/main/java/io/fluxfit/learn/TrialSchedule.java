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

  /** The growth of the data between reviews: while nothing is forgotten, and while something is. */
  private static final double CALM_GROWTH = 4;

  private static final double GROWTH = 2;

  /** The same once forgetting has begun, since the reference may be what is wrong. */
  private static final double DOUBTFUL_GROWTH = 1.125;

  /** Trials that were run again are dropped if their loss is higher by this factor. */
  private static final double WORSE = 1.1;

  private final Workspace workspace;
  private final Problem problem;
  private final int stretch;
  private @Nullable HalfLifeTrials trials;
  private long reviewedAt;
  private boolean forgotAtReview;

  TrialSchedule(Workspace workspace) {
    this.workspace = workspace;
    problem = workspace.problem;
    stretch = STRETCH * (problem.parameters + 1);
  }

  int choice() {
    return trials == null ? HalfLifeTrials.NONE : trials.choice();
  }

  /** The most rows that it can take before a review. */
  int room(Memory whole) {
    return problem.curved ? (int) (stretch - whole.seen() % stretch) : Integer.MAX_VALUE;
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
    if (!problem.curved || whole.seen() % stretch != 0) return;
    boolean forgets = choice() != HalfLifeTrials.NONE;
    if (trials != null && forgets) trials.follow(whole.kept().latest(stretch));
    double growth = forgotAtReview ? GROWTH : forgets ? DOUBTFUL_GROWTH : CALM_GROWTH;
    boolean hasAll = whole.seen() <= MOST_REPLAYED && whole.archived() == 0;
    if (whole.seen() < growth * reviewedAt || (trials != null && !hasAll && !forgets)) return;
    HalfLifeTrials again = replay(whole.kept().latest(MOST_REPLAYED));
    // Without the oldest rows, the trial that never forgets would seem better than it is.
    if (again != null
        && (trials == null || again.level() < (hasAll ? WORSE : 1 / WORSE) * trials.level()))
      trials = again;
    reviewedAt = whole.seen();
    forgotAtReview = choice() != HalfLifeTrials.NONE;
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
    saved.setReviewedAt(reviewedAt).setForgotAtReview(forgotAtReview);
  }

  void restore(LadderRecord saved) {
    if (saved.hasTrials()) trials = HalfLifeTrials.restore(workspace, saved.getTrials());
    reviewedAt = saved.getReviewedAt();
    forgotAtReview = saved.getForgotAtReview();
  }
}
