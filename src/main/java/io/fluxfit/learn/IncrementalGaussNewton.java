package io.fluxfit.learn;

import io.fluxfit.fit.Status;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.ArchiveReview;
import io.fluxfit.solve.IrlsSolver;
import io.fluxfit.solve.LevenbergMarquardt;
import io.fluxfit.solve.Minimum;
import io.fluxfit.solve.MultiStart;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.SearchBudget;
import io.fluxfit.solve.Symmetry;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.PassesRecord;
import java.util.Arrays;
import java.util.List;

/**
 * Incremental Gauss-Newton: follows the minimum of a curved loss along a stream.
 *
 * <p>Between passes over the kept rows it takes the Gauss-Newton step of the summary, which costs
 * the same at any size, but only within the {@link TrustRegion}. Otherwise it stays at the anchor,
 * where the summary knows the loss exactly, until it can afford a pass. Each row earns a fixed
 * allowance for passes, so the cost for each row is constant.
 */
final class IncrementalGaussNewton {
  enum Effort {
    /** Pass over the rows only if needed and affordable. */
    FOLLOW,
    /** Pass over the rows. */
    SETTLE,
    /** The data has ended: search once more, and settle to every digit. */
    EXACT
  }

  /**
   * Where following ended.
   *
   * @param iterates the points that a descent accepted on its way there, if one was made
   */
  record Arrival(Status status, List<double[]> iterates) {}

  /** With this few rows a pass costs little more than a step, so every step makes one. */
  private static final int FEW_ROWS = 64;

  /** Row evaluations that each new row pays for. */
  private static final int ALLOWANCE = 2_000;

  /**
   * A pass is due once one part in so many of the rows is new: if the last descent found no
   * minimum, under a robust loss, whose scale moves, and otherwise.
   */
  private static final int UNSETTLED_PARTS = 50;

  private static final int ROBUST_PARTS = 8;
  private static final int SQUARED_PARTS = 2;

  /** A hard descent must not leave the fit without passes for long, unless it fits only noise. */
  private static final long MOST_PASSES_OWED = 12;

  private static final int SAMPLE_GROWTH = 16;

  /** The longest step, in squared standard errors, that is taken after the last pass. */
  private static final double LAST_STEP = 2e-4;

  private final Workspace workspace;
  private final Problem problem;
  private final Memory memory;
  private final TrustRegion region;
  final SearchSchedule searches;
  private long anchoredAt;
  private long followedAt;
  private long debt;
  private boolean settled;

  IncrementalGaussNewton(Workspace workspace, Memory memory) {
    this.workspace = workspace;
    this.problem = workspace.problem;
    this.memory = memory;
    region = new TrustRegion(problem);
    searches = new SearchSchedule(workspace);
  }

  /** A copy that follows a fork of the original's memory. */
  IncrementalGaussNewton(IncrementalGaussNewton original, Memory fork) {
    this(original.workspace, fork);
    region.set(original.region);
    searches.set(original.searches);
    anchoredAt = original.anchoredAt;
    followedAt = original.followedAt;
    debt = original.debt;
    settled = original.settled;
  }

  /** Whether the latest descent ended at a minimum. */
  boolean isSettled() {
    return settled;
  }

  /** Moves {@code parameters} to the minimum, or as near as can be vouched for. */
  Arrival follow(double[] parameters, Effort effort) {
    boolean exact = effort == Effort.EXACT;
    // A copy's work is lost, so it leaves the costly kinds to an original that will soon do them.
    boolean defers = memory.borrowed() && !exact && memory.seen() - followedAt <= Rows.BLOCK;
    followedAt = memory.seen();
    if (!memory.isAnchored()) {
      boolean due = exact || problem.model.isLinear() || searches.isDue(memory, false, true);
      return conclude(parameters, due ? begin(exact).iterates() : List.of(), exact);
    }
    QuadraticModel quadratic = workspace.quadratic(memory);
    boolean finite = quadratic.isFinite();
    double[] anchor = memory.anchor().parameters;
    double[] foreseen = anchor.clone();
    boolean undetermined = finite && workspace.minimise(memory, foreseen).heldCount() > 0;
    double unit = unit(quadratic);
    boolean noise = isNoise();
    boolean search =
        !problem.model.isLinear()
            && (exact
                ? !searches.isRecent(memory)
                : !defers && searches.isDue(memory, noise, !finite || !settled || undetermined));
    boolean trusted =
        finite && settled && !undetermined && region.contains(quadratic, foreseen, unit);
    boolean arrived =
        trusted || quadratic.distance(anchor, foreseen) <= TrustRegion.AIM * TrustRegion.AIM * unit;
    long since = memory.seen() - anchoredAt;
    int size = memory.kept().size();
    boolean wanted =
        !finite
            || !arrived
            || since
                > size
                    / (!settled
                        ? UNSETTLED_PARTS
                        : problem.loss.isSquared() ? SQUARED_PARTS : ROBUST_PARTS)
            || size <= FEW_ROWS;
    // A row's share of a pass costs about the square of the parameters, and noise gets no discount.
    long owed =
        noise
            ? debt * problem.parameters * problem.parameters
            : Math.min(debt, MOST_PASSES_OWED * size);
    boolean affordable = since * ALLOWANCE >= owed && !(noise && defers);
    if (effort == Effort.FOLLOW && !search && !(wanted && affordable)) {
      System.arraycopy(trusted ? foreseen : anchor, 0, parameters, 0, anchor.length);
      return new Arrival(status(parameters, undetermined, arrived && isLowest(noise)), List.of());
    }
    IrlsSolver irls = new IrlsSolver(workspace, memory.kept(), workspace.floors(memory));
    Minimum end = descend(foreseen, irls, exact);
    SearchBudget budget = budget(exact);
    if (search) end = challenge(end, irls, exact, undetermined && !isHoldingOnPurpose());
    adopt(exact && !search ? plainest(end, irls) : end, irls, search);
    if ((search || effort != Effort.FOLLOW)
        && ArchiveReview.rebuilds(workspace, memory, search ? budget : null)) {
      region.clear();
      end = irls.settle(irls.descent.evaluate(memory.anchor()), exact);
      adopt(end, irls, true);
    }
    return conclude(parameters, end.iterates(), exact);
  }

  /** The rise of the sum at one standard error from the minimum, and never mere rounding. */
  private static double unit(QuadraticModel quadratic) {
    return quadratic.variance() + quadratic.rounding();
  }

  /** Descends from the summary's minimum, and tells the trust region how good a guess that was. */
  private Minimum descend(double[] foreseen, IrlsSolver irls, boolean exact) {
    QuadraticModel quadratic = workspace.quadratic(memory);
    boolean finite = quadratic.isFinite();
    double unit = unit(quadratic);
    double expected = quadratic.value(foreseen);
    double expectedSum = quadratic.sum(foreseen);
    double mass = memory.summary().mass();
    Minimum start = irls.descent.evaluate(memory.anchor().movedTo(foreseen));
    // An absolute loss is descended in a rounded form, so its own sum can miss where that does not.
    double surprise =
        Math.max(
            Math.abs(start.value() - expected) / unit,
            Math.abs(start.sum() - expectedSum)
                / Math.max(unit, expectedSum * Math.max(1 / mass, 0.01)));
    if (finite && !(surprise < 1)) {
      Minimum old = irls.descent.evaluate(memory.anchor());
      if (old.value() < start.value()) start = old;
    }
    Minimum end = irls.settle(start, exact);
    double miss =
        workspace.quadratic(end.summary(), end.anchor()).distance(foreseen, end.parameters())
            / unit;
    region.tested(memory.anchor().parameters, foreseen, Math.max(Math.sqrt(miss), surprise));
    return end;
  }

  private Minimum begin(boolean exact) {
    IrlsSolver irls = new IrlsSolver(workspace, memory.kept(), null);
    Minimum start;
    if (problem.model.isLinear()) {
      start =
          new LevenbergMarquardt(workspace, memory.kept().thinned(MultiStart.LARGE_SAMPLE), null)
              .descendFromAfar(workspace.starts.orZero(), LevenbergMarquardt.CLOSE, 1);
    } else {
      start = search(workspace.starts.given, exact).minimum();
    }
    Minimum end = climb(start, irls, exact);
    adopt(end, irls, true);
    return end;
  }

  private MultiStart.Outcome search(double[] incumbent, boolean exact) {
    MultiStart.Outcome outcome =
        MultiStart.run(
            workspace, memory.kept().history(), incumbent, workspace.starts.limit, budget(exact));
    searches.searched(memory, outcome);
    return outcome;
  }

  private SearchBudget budget(boolean exact) {
    return exact ? SearchBudget.UNLIMITED : searches.budget(memory);
  }

  /** Whether an input has stopped varying, so that its parameter is to keep its last estimate. */
  private boolean isHoldingOnPurpose() {
    return memory.windup != null && memory.windup.steadiness(memory.clock()) > 1;
  }

  /**
   * The lower of the minimum at hand and the one that a new search finds.
   *
   * @param stuck whether a parameter is held, so that the search may get further from the same
   *     start
   */
  private Minimum challenge(Minimum holder, IrlsSolver irls, boolean exact, boolean stuck) {
    boolean given = workspace.starts.anyGiven();
    // A given start gets another chance: the first few rows may have led it astray.
    MultiStart.Outcome outcome =
        search(
            given
                ? workspace.starts.given
                : holder.isFinite() ? holder.parameters() : workspace.starts.given,
            exact);
    if (!given && outcome.confirmed() && holder.isFinite() && !stuck) return holder;
    // The pivots at which this minimum holds a parameter say nothing of another.
    IrlsSolver free = stuck ? new IrlsSolver(workspace, memory.kept(), null) : irls;
    Minimum rival = climb(outcome.minimum(), free, exact);
    if (irls.isClearlyLower(rival, holder)) {
      region.clear();
      return rival;
    }
    // Of equal minima, the search confirms a given start, and turns down an alias.
    boolean preferred = given == outcome.confirmed() && rival.isFinite();
    if (!preferred || irls.isClearlyLower(holder, rival)) return holder;
    region.clear();
    // The same loss at the start's mirror image is no descent to show.
    return rival.after(holder);
  }

  /** Settles on ever larger samples, so that few passes over all the rows are left to do. */
  private Minimum climb(Minimum start, IrlsSolver irls, boolean exact) {
    Minimum here = start;
    for (int size = MultiStart.LARGE_SAMPLE;
        size < memory.kept().size() / 4;
        size *= SAMPLE_GROWTH) {
      IrlsSolver onSample = new IrlsSolver(workspace, memory.kept().thinned(size), null);
      here = onSample.settle(onSample.descent.resume(here, here.anchor().scale), false);
    }
    return irls.settle(irls.descent.resume(here, here.anchor().scale), exact);
  }

  private void adopt(Minimum reached, IrlsSolver irls, boolean searched) {
    Minimum end = searched && reached.isFinite() ? plainest(reached, irls) : reached;
    debt = irls.descent.work();
    anchoredAt = memory.seen();
    settled = end.converged();
    if (!end.isFinite()) return;
    memory.anchorAt(end.anchor(), end.summary());
    if (searched) searches.settled(workspace.quadratic(memory).variance());
  }

  /**
   * The same curve by its plainest parameters. Folded rows hold only near the parameters of their
   * day.
   */
  private Minimum plainest(Minimum end, IrlsSolver irls) {
    if (memory.archived() > 0) return end;
    double[] plain = Symmetry.plainest(workspace, memory.kept(), end.parameters());
    if (Arrays.equals(plain, end.parameters())) return end;
    Minimum image = irls.descent.evaluate(end.anchor().movedTo(plain));
    if (irls.isClearlyLower(end, image)) return end;
    region.clear();
    return image.withConverged(end.converged());
  }

  private Arrival conclude(double[] parameters, List<double[]> iterates, boolean exact) {
    if (!memory.isAnchored() || !workspace.quadratic(memory).isFinite())
      return new Arrival(Status.DIVERGED, List.of());
    double[] anchor = memory.anchor().parameters;
    double[] last = anchor.clone();
    boolean undetermined = workspace.minimise(memory, last).heldCount() > 0;
    QuadraticModel quadratic = workspace.quadratic(memory);
    // One more step comes free, but at a kink the summary knows only one side.
    double tolerated = problem.loss.hasCorner() ? 0.1 / memory.kept().size() : LAST_STEP;
    boolean small =
        quadratic.distance(anchor, last)
            <= tolerated * quadratic.variance() + quadratic.noise(anchor);
    boolean safe =
        (!undetermined && region.contains(quadratic, last, unit(quadratic)))
            || (exact && isPolish(anchor, last));
    System.arraycopy(settled && small && safe ? last : anchor, 0, parameters, 0, last.length);
    return new Arrival(status(parameters, undetermined, exact || isLowest(isNoise())), iterates);
  }

  private boolean isNoise() {
    return !problem.model.isLinear() && searches.isNoise(memory);
  }

  /** Whether no other minimum can have become the lowest since the latest search. */
  private boolean isLowest(boolean noise) {
    return problem.model.isLinear() || !searches.isInDoubt(memory, noise);
  }

  /** Whether no nonlinear parameter changes in its first six digits. */
  private boolean isPolish(double[] from, double[] to) {
    for (int j = 0; j < from.length; j++) {
      if (!problem.model.isLinear(j) && !(Math.abs(to[j] - from[j]) <= 1e-6 * Math.abs(from[j])))
        return false;
    }
    return true;
  }

  private Status status(double[] parameters, boolean undetermined, boolean arrived) {
    QuadraticModel quadratic = workspace.quadratic(memory);
    if (!quadratic.isFinite() || quadratic.outOfRange(parameters) >= 0) return Status.DIVERGED;
    if (undetermined) return Status.UNDETERMINED;
    return settled && arrived ? Status.CONVERGED : Status.CONVERGING;
  }

  PassesRecord save() {
    return PassesRecord.newBuilder()
        .setReaches(region.save())
        .setAnchoredAt(anchoredAt)
        .setFollowedAt(followedAt)
        .setDebt(debt)
        .setSettled(settled)
        .build();
  }

  void restore(PassesRecord saved) {
    region.restore(saved.getReaches());
    anchoredAt = saved.getAnchoredAt();
    followedAt = saved.getFollowedAt();
    debt = saved.getDebt();
    settled = saved.getSettled();
  }
}
