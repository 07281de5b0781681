package io.fluxfit.learn;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Rows;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.solve.MultiStart;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.MinibatchRecord;
import org.jspecify.annotations.Nullable;

/** A first-order rule that descends on each mini-batch and then forgets it. */
public final class MinibatchLearner extends Learner {
  /** A derived rate falls as one over the root of the steps, from about this step on. */
  private static final double SETTLING_STEPS = 30;

  /** The first batch takes this many rows, where scales or a start have to come from it. */
  private static final int FIRST_ROWS = 20;

  /** A loss above this many times that of a curve of zeros has diverged. */
  private static final double BLOWN_UP = 1e6;

  private final MinibatchSurface surface;
  private final Preconditioner preconditioner;
  private final Stepper stepper;
  private final DivergenceCheck divergence = new DivergenceCheck();
  private final double[] gradient;
  private final int batchRows;
  private long count;
  private boolean used;
  private boolean started;
  private double ordinaryLoss;

  /** Over the latest mini-batch. */
  private double rmse = Double.NaN;

  public MinibatchLearner(Workspace workspace, Settings settings, Optimizer rule) {
    super(workspace, rule.name(), workspace.starts.orZero());
    surface = new MinibatchSurface(workspace.linearizer, workspace.constraints);
    preconditioner = new Preconditioner(problem.layout, workspace.constraints);
    stepper = new Stepper(workspace, settings, rule, surface, preconditioner, parameters);
    batchRows = settings.get(Setting.MINIBATCH);
    gradient = new double[parameters.length];
    started = workspace.starts.allNonlinearGiven() && !stepper.derived;
  }

  @Override
  public void learn(Rows rows) {
    if (used) surface.rows.clear();
    used = false;
    surface.rows.append(rows, 0, rows.size());
    count += rows.size();
  }

  @Override
  public boolean step(boolean firstOfDescent) {
    used = true;
    if (status == Status.DIVERGED && !stepper.derived) return false;
    if (!started && !start(problem.model.isLinear() ? FIRST_ROWS : 10 * FIRST_ROWS)) return false;
    if (firstOfDescent) {
      surface.rescale(parameters);
      if (stepper.derived) surface.precondition(preconditioner, parameters);
    }
    // A short last batch, or one that is small beside the parameters, would swing the fit too far.
    double share =
        Math.min(
            1, (double) surface.rows.size() / Math.max(batchRows, 4 + parameters.length / 3.0));
    steps++;
    boolean taken = stepper.step(steps, share / Math.sqrt(1 + steps / SETTLING_STEPS));
    if (ordinaryLoss == 0 || stepper.after < stepper.before)
      ordinaryLoss = Math.max(ordinaryLoss, stepper.before);
    loss = surface.lossAndGradient(parameters, gradient);
    gradientNorm = workspace.constraints.norm(parameters, gradient);
    rmse = Math.sqrt(surface.squares / surface.rows.size());
    boolean ranAway =
        stepper.derived
            ? loss > BLOWN_UP * surface.largestSquare()
            : divergence.after(stepper, ordinaryLoss);
    setStatus(
        !taken || ranAway
            ? Status.DIVERGED
            : count <= parameters.length && steps < 2 ? Status.WARMING_UP : Status.CONVERGING);
    return true;
  }

  /** Once this many rows have gathered, draws the nonlinear parameters from them. */
  private boolean start(int rows) {
    started = surface.rows.size() >= rows;
    used = started;
    if (!started || problem.model.isLinear()) return started;
    int starts =
        workspace.starts.allNonlinearGiven() && workspace.starts.limit == 0
            ? 1
            : workspace.starts.limit;
    double[] origin =
        MultiStart.run(
                workspace, KeptRows.of(problem, surface.rows), workspace.starts.given, starts)
            .origin()
            .parameters;
    for (int j = 0; j < origin.length; j++) {
      // Noisy steps from a curve that is far off would fling the nonlinear parameters away.
      boolean solved = stepper.derived && Double.isNaN(workspace.starts.given[j]);
      if (solved || !problem.model.isLinear(j)) parameters[j] = origin[j];
    }
    return true;
  }

  @Override
  public boolean finalStep() {
    if (!started && surface.rows.size() > 0 && start(0)) return step(true);
    if (!stepper.derived && divergence.endsBadly(loss, ordinaryLoss)) setStatus(Status.DIVERGED);
    return false;
  }

  @Override
  public void refresh() {
    // Its figures are those of the latest step: the rows since then belong to the next batch.
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public @Nullable Memory memory() {
    return null;
  }

  @Override
  public @Nullable SearchSchedule searches() {
    return null;
  }

  @Override
  public String progress() {
    return "mini-batches keep no memory to judge the minimum by";
  }

  @Override
  public boolean isUsableUnconverged(boolean finished) {
    return true;
  }

  @Override
  public boolean hasGivenRate() {
    return !stepper.derived;
  }

  @Override
  public double batchRmse() {
    return rmse;
  }

  @Override
  public LearnerRecord.Builder save() {
    MinibatchRecord.Builder batches = surface.save();
    if (!used) batches.setWaiting(surface.rows.save());
    batches.setCount(count).setStarted(started).setOrdinaryLoss(ordinaryLoss).setRmse(rmse);
    return super.save().setMinibatch(batches).setRule(stepper.save().setRises(divergence.rises));
  }

  @Override
  public void restore(LearnerRecord saved) {
    super.restore(saved);
    MinibatchRecord batches = saved.getMinibatch();
    used = !batches.hasWaiting();
    surface.restore(batches);
    stepper.restore(saved.getRule());
    divergence.rises = saved.getRule().getRises();
    count = batches.getCount();
    started = batches.getStarted();
    ordinaryLoss = batches.getOrdinaryLoss();
    rmse = batches.getRmse();
  }
}
