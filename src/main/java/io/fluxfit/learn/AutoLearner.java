package io.fluxfit.learn;

import io.fluxfit.fit.Status;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Rows;
import io.fluxfit.memory.WindupGuard;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code auto} optimizer: each descent ends on the minimum for the data in memory. For a curved
 * loss it gets there at once, and then gives the iterates on the way as steps, one at a time.
 */
public final class AutoLearner extends MemoryLearner {
  /** Under a half-life the fit is solved this often, so that there is an estimate to hold. */
  private static final int HALF_LIVES_BETWEEN_SOLVES = 4;

  private final @Nullable IncrementalGaussNewton follower;
  private boolean finished;
  private double solveBy = Double.NEGATIVE_INFINITY;

  /** The iterates of the latest descent that have yet to be given as steps. */
  private Iterator<double[]> iterates = Collections.emptyIterator();

  /**
   * The fit as it stood at the iterate that was given last, while more of the descent is to come.
   */
  private @Nullable AutoLearner underWay;

  /** Whether this is such a copy. */
  private boolean midDescent;

  public AutoLearner(Workspace workspace, IntSupplier rowLimit) {
    super(
        workspace,
        Optimizer.AUTO,
        workspace.problem.curved ? workspace.problem.unknown() : workspace.starts.orZero(),
        rowLimit);
    follower = problem.curved ? new IncrementalGaussNewton(workspace, memory) : null;
  }

  private AutoLearner(AutoLearner original) {
    super(original);
    follower =
        original.follower == null ? null : new IncrementalGaussNewton(original.follower, memory);
  }

  @Override
  void take(Rows rows) {
    finished = false;
    WindupGuard windup = memory.windup;
    if (windup == null) {
      remember(rows);
      return;
    }
    for (int from = 0; from < rows.size(); ) {
      int to = from + 1;
      while (to < rows.size() && rows.clock(to) < solveBy) to++;
      remember(rows.part(from, to));
      if (to < rows.size() || memory.clock() >= solveBy) {
        if (follower == null || windup.steadiness(memory.clock()) > 1) refresh();
        solveBy = memory.clock() + HALF_LIVES_BETWEEN_SOLVES * problem.forgetting.halfLife();
      }
      from = to;
    }
  }

  /** A saved one, under the half-life that it had. {@code settings} is the engine's workspace. */
  public static AutoLearner restored(
      Workspace settings, IntSupplier rowLimit, LearnerRecord saved) {
    AutoLearner learner =
        new AutoLearner(
            settings.under(settings.problem.forgetting.of(saved.getMemory())), rowLimit);
    learner.restore(saved);
    return learner;
  }

  /** Takes the estimate of a fit to the same stream as the one to descend from, or to hold. */
  void startFrom(AutoLearner other) {
    if (!other.memory.isAnchored()) return;
    System.arraycopy(other.parameters, 0, parameters, 0, parameters.length);
    if (problem.curved) memory.anchorAt(other.memory.anchor(), workspace.linearizer.newSummary());
  }

  /** Goes on with another's counts, and with its searches if it has taken its estimate. */
  @Override
  void succeed(Learner previous) {
    super.succeed(previous);
    SearchSchedule searched = previous.searches();
    if (follower != null
        && searched != null
        && memory.isAnchored()
        && follower.searches.starts == 0) follower.searches.set(searched);
  }

  private void remember(Rows rows) {
    add(rows);
    iterates = Collections.emptyIterator();
    shed();
  }

  @Override
  void settle() {
    update(IncrementalGaussNewton.Effort.SETTLE);
    iterates = Collections.emptyIterator();
  }

  @Override
  public boolean step(boolean firstOfDescent) {
    if (!firstOfDescent) return false;
    steps++;
    refresh();
    return true;
  }

  @Override
  public boolean finalStep() {
    if (follower == null || finished || isWarmingUp()) {
      refresh();
      return false;
    }
    finished = true;
    steps++;
    update(IncrementalGaussNewton.Effort.EXACT);
    return true;
  }

  @Override
  public boolean showIterate() {
    AutoLearner previous = underWay;
    if (previous == null && !iterates.hasNext()) return false;
    underWay = null;
    if (previous != null) steps++;
    while (underWay == null && iterates.hasNext()) {
      AutoLearner there = at(iterates.next());
      // An iterate on a sample of the rows, or at another scale, need not lower the loss of all.
      if (there.loss > loss && !(previous != null && there.loss >= previous.loss)) underWay = there;
    }
    if (previous != null && status == Status.CONVERGED) convergedSince = steps;
    return underWay != null;
  }

  /** A copy that stands at an iterate, with the loss that a pass over the rows finds there. */
  private AutoLearner at(double[] iterate) {
    AutoLearner copy = new AutoLearner(this);
    LinearizationPoint anchor = memory.anchor().movedTo(iterate);
    copy.memory.anchorAt(anchor, memory.kept().summarise(workspace.linearizer, anchor));
    System.arraycopy(iterate, 0, copy.parameters, 0, iterate.length);
    copy.setStatus(Status.CONVERGING);
    copy.measure(workspace.quadratic(copy.memory));
    if (!workspace.quadratic(copy.memory).isFinite()) copy.loss = Double.NaN;
    copy.lossExcess = copy.loss - loss + lossExcess;
    copy.midDescent = true;
    return copy;
  }

  @Override
  public Learner view() {
    return underWay != null ? underWay : super.view();
  }

  @Override
  MemoryLearner refreshedCopy() {
    AutoLearner copy = new AutoLearner(this);
    // Where nothing follows the fit, it takes a batch fit to answer anyway.
    copy.update(
        memory.isAnchored()
            ? IncrementalGaussNewton.Effort.FOLLOW
            : IncrementalGaussNewton.Effort.EXACT);
    return copy;
  }

  @Override
  public void refresh() {
    if (!current) update(IncrementalGaussNewton.Effort.FOLLOW);
  }

  private void update(IncrementalGaussNewton.Effort effort) {
    current = true;
    Status reached = Status.WARMING_UP;
    if (follower == null) {
      reached =
          workspace.minimise(memory, parameters).heldCount() > 0
              ? Status.UNDETERMINED
              : Status.CONVERGED;
    } else if (!isWarmingUp()) {
      IncrementalGaussNewton.Arrival outcome = follower.follow(parameters, effort);
      reached = outcome.status();
      // The summary of rows that are no longer kept cannot tell their loss far from the minimum.
      iterates =
          memory.archived() > 0 ? Collections.emptyIterator() : outcome.iterates().iterator();
    }
    setStatus(isWarmingUp() ? Status.WARMING_UP : reached);
    if (!memory.isAnchored() || !workspace.quadratic(memory).isFinite()) {
      loss = Double.NaN;
      gradientNorm = Double.NaN;
    } else {
      measure(workspace.quadratic(memory));
    }
    lossExcess = reached == Status.CONVERGED || reached == Status.UNDETERMINED ? 0 : Double.NaN;
  }

  @Override
  public String progress() {
    if (status == Status.CONVERGED) {
      boolean exact =
          follower == null && !workspace.constraints.kinked && !workspace.constraints.penalised;
      return exact
          ? "the exact least-squares answer for these rows"
          : "no step lowers the loss any further";
    }
    if (midDescent) return "a descent is under way";
    return isUsableUnconverged(false)
        ? "the latest rows may have moved the minimum, or made another one the lowest; more rows or the end of the source will settle that"
        : "the loss still falls as the parameters move; the data may have no best fit of this shape";
  }

  /** It is if it was at a minimum a few rows ago. */
  @Override
  public boolean isUsableUnconverged(boolean sourceEnded) {
    return !sourceEnded && follower != null && follower.isSettled() && !midDescent;
  }

  @Override
  public boolean hasGivenRate() {
    return false;
  }

  @Override
  public @Nullable SearchSchedule searches() {
    return follower == null ? null : follower.searches;
  }

  @Override
  public LearnerRecord.Builder save() {
    LearnerRecord.Builder saved = super.save().setCurrent(current);
    if (follower != null) saved.setPasses(follower.save()).setSearches(follower.searches.save());
    return problem.forgetting.fades() ? saved.setSolveBy(solveBy) : saved;
  }

  @Override
  public void restore(LearnerRecord saved) {
    super.restore(saved);
    if (saved.hasSolveBy()) solveBy = saved.getSolveBy();
    if (follower == null) return;
    follower.restore(saved.getPasses());
    follower.searches.restore(saved.getSearches());
  }
}
