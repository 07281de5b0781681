package io.fluxfit.engine;

import io.fluxfit.detect.Detector;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.ingest.Tally;
import io.fluxfit.learn.AutoLearner;
import io.fluxfit.learn.DescentLearner;
import io.fluxfit.learn.HalfLifeLadder;
import io.fluxfit.learn.Learner;
import io.fluxfit.learn.MinibatchLearner;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Problem;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.solve.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** What the fits of one engine share. Lanes that work side by side change only its tally. */
final class FitContext {
  private static final int KEPT_ROWS = 10_000_000;
  private static final int KEPT_ROWS_OF_A_KEY = 100_000;

  private static final int MOST_LANES = Math.min(8, Runtime.getRuntime().availableProcessors());

  final Settings settings;
  final Problem problem;
  final Workspace workspace;
  final Tally tally;
  final SampleBudget samples;
  final HeapBudget budget;
  private final IntSupplier rowLimit;
  private final IntSupplier keyRowLimit;

  /** Whether keys are dealt out to several lanes. */
  final boolean hasLanes;

  private final List<Lane> lanes = new ArrayList<>(1);
  private int nextLane;

  /** The events that wait to go out. */
  final ArrayDeque<Event> outbox = new ArrayDeque<>();

  /** The rows between descents, and the steps in each. */
  final int descentRows;

  final int descentSteps;

  /** Set by the engine, between batches. */
  Demand demand;

  FitContext(Settings settings, Set<Event.Type> emitted, boolean watched, HeapPool heap) {
    this.settings = settings;
    workspace = new Workspace(settings);
    problem = workspace.problem;
    tally = new Tally(problem.model.columns());
    samples = new SampleBudget(problem);
    budget = new HeapBudget(heap, problem);
    rowLimit = withinBudget(maxRows(false));
    keyRowLimit = withinBudget(maxRows(true));
    descentRows = Math.max(settings.get(Setting.BATCH), settings.get(Setting.MINIBATCH));
    descentSteps = Math.max(1, settings.get(Setting.STEPS));
    demand = Demand.of(settings, problem.curved, emitted, watched);
    // A wide fit's buffers are large, and its kernels use the cores themselves.
    hasLanes =
        demand.isSilent() && !demand.eager() && !settings.reportsOnTheWay() && !problem.isWide();
    lanes.add(new Lane(settings, workspace, tally));
  }

  /** The lane for a new fit. */
  Lane dealLane(boolean keyed) {
    if (!keyed || !hasLanes) return lanes.get(0);
    if (nextLane == lanes.size()) {
      if (nextLane < MOST_LANES)
        lanes.add(new Lane(settings, new Workspace(workspace, workspace.linearizer.fork()), tally));
      else nextLane = 0;
    }
    return lanes.get(nextLane++);
  }

  Learner newLearner(Lane lane, String optimizer, boolean keyed, Forgetting forgetting) {
    Workspace paced = lane.workspace.under(forgetting);
    Optimizer rule = settings.rule(optimizer);
    if (rule == null) return new AutoLearner(paced, rowLimit(keyed));
    if (settings.get(Setting.MINIBATCH) > 0) return new MinibatchLearner(paced, settings, rule);
    return new DescentLearner(paced, settings, rule, rowLimit(keyed));
  }

  /** Null unless the half-life picks itself. */
  @Nullable HalfLifeLadder newLadder(Lane lane, Learner first, boolean keyed) {
    return problem.forgetting.auto() && first instanceof AutoLearner exact
        ? new HalfLifeLadder(lane.workspace, rowLimit(keyed), exact)
        : null;
  }

  Detector newDetector(Lane lane, boolean keyed) {
    return new Detector(
        lane.workspace, lane.assessor.predictor(), rowLimit(keyed), !detectorSharesFit());
  }

  /**
   * Whether a detector can go by the first learner, without descending ahead of its steps. One that
   * picks its half-life would follow a change before it could be told.
   */
  boolean detectorSharesFit() {
    return !problem.forgetting.auto()
        && settings.rule(settings.optimizers().get(0)) == null
        && (!problem.curved || descentRows == 1);
  }

  private IntSupplier rowLimit(boolean keyed) {
    return keyed ? keyRowLimit : rowLimit;
  }

  private IntSupplier withinBudget(int limit) {
    return () -> Math.min(limit, budget.rowCap());
  }

  private int maxRows(boolean keyed) {
    if (settings.get(Setting.MAX_ROWS) > 0) return settings.get(Setting.MAX_ROWS);
    int usual = keyed ? KEPT_ROWS_OF_A_KEY : KEPT_ROWS;
    Span window = settings.find(Setting.WINDOW);
    return window == null || window.timed() ? usual : (int) Math.max(usual, window.length());
  }
}
