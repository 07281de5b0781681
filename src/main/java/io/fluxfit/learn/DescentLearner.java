package io.fluxfit.learn;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.memory.Rows;
import io.fluxfit.memory.Summary;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.solve.ArchiveReview;
import io.fluxfit.solve.MultiStart;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.QuadraticSolver;
import io.fluxfit.solve.SearchBudget;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A first-order rule descending the loss over a memory. The minimum is computed too, but only to
 * say how far the descent has come: it never moves the parameters.
 */
public final class DescentLearner extends MemoryLearner {
  /** The last descent aims this close to the minimum, in standard errors. */
  private static final double FINISHED = 1e-5;

  /** The last descent gives up after this many steps in which it comes no nearer. */
  private static final int PATIENCE = 5_000;

  private static final int MOST_RESTARTS = 2;

  /**
   * The last descent's budget in arithmetic operations, what a step costs besides the solve, and
   * the fewest steps it gets.
   */
  private static final long BUDGET = 2_000_000_000L;

  private static final int STEP_COST = 1_000;
  private static final int CURVED_STEP_COST = 8_000;
  private static final int FEWEST_STEPS = 20_000;

  /** A step comes nearer if it leaves less than this share of the excess. */
  private static final double NEARER = 0.999;

  /** Whether the user has set the steps of a descent, so that there is no last one. */
  private final boolean limited;

  private final MemorySurface surface;
  private final Preconditioner preconditioner;
  private final Stepper stepper;
  private final DivergenceCheck divergence = new DivergenceCheck();
  private final @Nullable SearchSchedule searches;
  private final double[] origin;
  private final double[] minimum;

  private double firstLoss = Double.NaN;

  /** How far the minimum is, in squared standard errors. */
  private double remaining = Double.POSITIVE_INFINITY;

  private @Nullable LastDescent last;

  public DescentLearner(
      Workspace workspace, Settings settings, Optimizer rule, IntSupplier rowLimit) {
    super(workspace, rule.name(), workspace.starts.orZero(), rowLimit);
    limited = settings.get(Setting.STEPS) > 0;

    surface = new MemorySurface(workspace, memory, settings.get(Setting.BATCH));
    preconditioner = new Preconditioner(problem.layout, workspace.constraints);
    stepper = new Stepper(workspace, settings, rule, surface, preconditioner, parameters);
    origin = parameters.clone();
    minimum = parameters.clone();
    boolean textbook = !stepper.derived && workspace.starts.limit == 0;
    boolean told =
        workspace.starts.allNonlinearGiven() && (textbook || workspace.starts.limit == 1);
    searches = problem.model.isLinear() || told ? null : new SearchSchedule(workspace);
  }

  private DescentLearner(DescentLearner original) {
    super(original);
    limited = original.limited;
    surface = new MemorySurface(original.surface, memory);
    preconditioner = new Preconditioner(problem.layout, workspace.constraints);
    // A copy is only assessed, and takes no steps.
    stepper = original.stepper;
    searches = original.searches;
    origin = original.origin;
    minimum = parameters.clone();
  }

  @Override
  MemoryLearner refreshedCopy() {
    DescentLearner copy = new DescentLearner(this);
    copy.refresh();
    return copy;
  }

  @Override
  void take(Rows rows) {
    add(rows);
    surface.earn(rows.size());
    last = null;
    surface.unhurried = false;
    shed();
  }

  @Override
  void settle() {
    if (prepare()) review();
  }

  @Override
  public long bytes() {
    // The preconditioner holds a factor, and the rule some vectors.
    return super.bytes() + 2 * problem.summaryBytes();
  }

  @Override
  public boolean step(boolean firstOfDescent) {
    if (status == Status.DIVERGED && !stepper.derived) return false;
    if (!firstOfDescent) surface.earn(1);
    if (!surface.isAffordable()) return false;
    steps++;
    if (!prepare()) return true;
    if (stepper.derived && !current) assess();
    boolean taken = stepper.step(steps, 1);
    boolean ranAway = !stepper.derived && divergence.after(stepper, ordinaryLoss());
    assess();
    if (!taken || ranAway) setStatus(Status.DIVERGED);
    return true;
  }

  /** Anchors the memory here, and mends its archive if that is of another minimum. */
  private void review() {
    surface.rescale(parameters);
    if (ArchiveReview.rebuilds(workspace, memory, null)) surface.rescale(parameters);
  }

  /** Gives a curved loss a start and an anchor. Returns false while it cannot have them. */
  private boolean prepare() {
    if (!problem.curved) return true;
    if (searches != null && !isWarmingUp() && last == null) {
      boolean inTrouble = !memory.isAnchored() || status == Status.DIVERGED;
      if (searches.isDue(memory, searches.isNoise(memory), inTrouble))
        search(searches, false, searches.budget(memory));
    }
    boolean started = searches == null || searches.starts > 0 || memory.isAnchored();
    if (started && (!memory.isAnchored() || surface.needsRescaling())) {
      current = false;
      if (!surface.rescale(parameters)) setStatus(Status.DIVERGED);
    }
    return memory.isAnchored();
  }

  /** Starts again elsewhere if the descent is not in the basin of the lowest minimum. */
  private boolean search(SearchSchedule pacing, boolean keepLinear, SearchBudget budget) {
    // A fit that was restored under other starting options has a place to go on from.
    boolean first = pacing.starts == 0 && !memory.isAnchored();
    MultiStart.Outcome outcome =
        MultiStart.run(
            workspace,
            memory.kept().history(),
            first ? workspace.starts.given : parameters,
            workspace.starts.limit,
            budget);
    pacing.searched(memory, outcome);
    boolean given = workspace.starts.allNonlinearGiven() && !keepLinear;
    boolean stays = outcome.confirmed() && (given || !outcome.shortcut());
    if (stays && !first && status != Status.DIVERGED) return false;
    double[] draw = stays && given ? workspace.starts.given : outcome.origin().parameters;
    double[] start = workspace.starts.orZero();
    for (int j = 0; j < start.length; j++) {
      origin[j] = problem.model.isLinear(j) && !keepLinear ? start[j] : draw[j];
    }
    System.arraycopy(origin, 0, parameters, 0, origin.length);
    stepper.restart();
    surface.restart();
    setStatus(surface.rescale(parameters) ? Status.CONVERGING : Status.DIVERGED);
    current = false;
    return true;
  }

  /** The loss at the start or of a curve that is far off, whichever is higher. */
  private double ordinaryLoss() {
    Summary summary = memory.summary();
    QuadraticModel quadratic = workspace.quadratic(memory);
    CenteredQr target = summary.observed == null ? summary.system : summary.observed;
    double ofZero = target.targetSquares() / quadratic.divisor();
    if (!problem.curved) return Math.max(ofZero, quadratic.loss(origin));
    if (Double.isNaN(firstLoss)) firstLoss = stepper.before;
    return Math.max(ofZero, firstLoss);
  }

  @Override
  public boolean finalStep() {
    if (last == null) {
      if (memory.count() == 0) return false;
      if (searches != null && !isWarmingUp() && !limited && !searches.isRecent(memory)) {
        search(searches, false, SearchBudget.UNLIMITED);
      }
      if (problem.curved && memory.isAnchored() && memory.archived() > 0) review();
      last = new LastDescent();
      surface.unhurried = true;
      current = false;
      refresh();
    }
    if (!limited && memory.isAnchored() && last.goesOn()) return step(false);
    boolean mayRestart = !limited && !isWarmingUp() && stepper.derived;
    if (mayRestart
        && searches != null
        && last.restarts++ < MOST_RESTARTS
        && search(searches, true, SearchBudget.UNLIMITED)) {
      last.begin();
      return step(false);
    }
    last.restarts = MOST_RESTARTS;
    if (!stepper.derived && memory.isAnchored() && divergence.endsBadly(loss, ordinaryLoss()))
      setStatus(Status.DIVERGED);
    return false;
  }

  @Override
  public void refresh() {
    if (!current && memory.isAnchored() && memory.count() > 0) assess();
  }

  private void assess() {
    boolean diverged = status == Status.DIVERGED && !stepper.derived;
    Status reached = locate();
    if (problem.curved && reached != Status.CONVERGING && reached != Status.DIVERGED) {
      reached = surface.confirm(parameters) ? locate() : Status.CONVERGING;
    }
    if (reached == Status.CONVERGED
        && last == null
        && searches != null
        && searches.isInDoubt(memory, searches.isNoise(memory))) reached = Status.CONVERGING;
    setStatus(diverged ? Status.DIVERGED : isWarmingUp() ? Status.WARMING_UP : reached);
    current = true;
  }

  private Status locate() {
    if (!surface.reach(parameters) || !workspace.quadratic(memory).isFinite()) {
      loss = Double.NaN;
      return Status.DIVERGED;
    }
    QuadraticModel quadratic = workspace.quadratic(memory);
    measure(quadratic);
    if (quadratic.outOfRange(parameters) >= 0) return Status.DIVERGED;
    System.arraycopy(parameters, 0, minimum, 0, minimum.length);
    QuadraticSolver solver = workspace.minimise(memory, minimum);
    if (stepper.derived) preconditioner.set(quadratic, solver.held, memory.windup);
    double excess =
        Math.max(0, quadratic.variablePart(parameters) - quadratic.variablePart(minimum));
    lossExcess = Math.min(loss, excess / quadratic.divisor());
    double rounding =
        QuadraticModel.NOISE_MARGIN * quadratic.noise(parameters)
            + 1e-18 * memory.summary().totalSquares();
    remaining = excess <= rounding ? 0 : excess / quadratic.variance();
    if (remaining > CONVERGED * CONVERGED) return Status.CONVERGING;
    return solver.heldCount() > 0 ? Status.UNDETERMINED : Status.CONVERGED;
  }

  @Override
  public @Nullable SearchSchedule searches() {
    return searches;
  }

  @Override
  public String progress() {
    return status == Status.CONVERGED
        ? "within " + CONVERGED + " standard errors of the minimum"
        : "the loss is " + Digits.rough(lossExcess) + " above its minimum";
  }

  @Override
  public boolean isUsableUnconverged(boolean finished) {
    return !finished || limited;
  }

  @Override
  public boolean hasGivenRate() {
    return !stepper.derived;
  }

  @Override
  public LearnerRecord.Builder save() {
    LearnerRecord.Builder saved = super.save().setPasses(surface.save());
    saved.setRule(
        stepper
            .save()
            .setRises(divergence.rises)
            .setOrigin(Doubles.of(origin))
            .setFirstLoss(firstLoss));
    return searches == null ? saved : saved.setSearches(searches.save());
  }

  @Override
  public void restore(LearnerRecord saved) {
    super.restore(saved);
    surface.restore(saved.getPasses());
    stepper.restore(saved.getRule());
    divergence.rises = saved.getRule().getRises();
    Doubles.read(saved.getRule().getOrigin(), origin);
    firstLoss = saved.getRule().getFirstLoss();
    if (searches != null) searches.restore(saved.getSearches());
  }

  /** Decides how long the descent after the last row goes on. */
  private final class LastDescent {
    int restarts;
    private long stepsLeft;
    private int idle;
    private double nearest;

    LastDescent() {
      begin();
    }

    void begin() {
      long cost =
          (long) problem.parameters * problem.parameters
              + (problem.curved ? CURVED_STEP_COST : STEP_COST);
      stepsLeft = Math.max(FEWEST_STEPS, BUDGET / cost);
      idle = 0;
      nearest = Double.POSITIVE_INFINITY;
    }

    boolean goesOn() {
      if (lossExcess < NEARER * nearest) {
        nearest = lossExcess;
        idle = 0;
      }
      int patience = status == Status.CONVERGING ? PATIENCE : PATIENCE / 25;
      return status != Status.DIVERGED
          && remaining > FINISHED * FINISHED
          && idle++ < patience
          && stepsLeft-- > 0;
    }
  }
}
