package io.fluxfit.learn;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.loss.OnlineReweighting;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.TrialsRecord;
import java.util.Arrays;

/**
 * Finds the half-life that predicts best. Each has a recursive least-squares fit, which predicts a
 * row and then learns it. These fits only choose: no result is read off them, and nothing but the
 * rows changes them.
 *
 * <p>A nonlinear formula is linearised at a reference that follows the drift, as in an extended
 * Kalman filter.
 */
final class HalfLifeTrials {
  /**
   * The half-lives, in rows for each parameter. Noise costs a prediction a share of about 0.35 over
   * that number, so only the short ones need to be close together.
   */
  private static final double[] LADDER = {0.25, 0.5, 1, 2, 5, 25, 500, Double.POSITIVE_INFINITY};

  static final int RUNGS = LADDER.length;
  static final int NONE = RUNGS - 1;
  static final int FIRST_LONG = 5;

  /** The shortest that is steady enough to move the reference. */
  private static final int STEADY = 3;

  /** A half-life amounts to so many times as many rows. */
  private static final double ROWS_PER_HALF_LIFE = 2 / Math.log(2);

  /** What the losses of the shortest are multiplied by. It has too few rows for errors. */
  private static final double[] HANDICAPS = {1.05};

  /** The same under a curved loss, whose fit to a few rows is far wilder than its trial. */
  private static final double[] CURVED_HANDICAPS = {10, 1.5, 1.15};

  /** Scores last about so many rows; those that tell the longest half-lives apart, far more. */
  private static final int SCORED_ROWS = 1_000;

  private static final int SCORED_ROWS_PER_PARAMETER = 100;
  private static final int LASTING = 64;

  /** A trial is solved about so often in each half-life. */
  private static final int SOLVES = 8;

  /** No loss counts as more than this multiple of the usual or the row's lowest. */
  private static final double WORST = 400;

  /** An error below this share of a prediction's terms is rounding. */
  private static final double ROUNDING = 1e-12;

  /** The noise is a running median of the errors, which each moves by this factor. */
  private static final double NOISE_STEP = 1.03;

  private static final double NORMAL_MEDIAN = 0.6745;

  private static final class Trial {
    /** Its target is the left side, less what the linearisation leaves constant. */
    final QrFactor factor;

    final double[] parameters;
    final double decay;
    final double handicap;
    final long stride;
    double mass;

    /** The size of its latest weighted error, where it is solved for. */
    double miss;

    Trial(Problem problem, int rung, double[] start) {
      factor = new QrFactor(start.length + 1);
      parameters = start.clone();
      decay = Math.pow(0.5, 1 / halfLife(problem, rung));
      stride = Long.highestOneBit((long) Math.max(1, halfLife(problem, rung) / SOLVES));
      double[] handicaps = problem.curved ? CURVED_HANDICAPS : HANDICAPS;
      // A quantile needs a row beyond it for each parameter.
      double quantile = problem.loss.hasCorner() ? problem.loss.argument() : Double.NaN;
      boolean sparse = Math.min(quantile, 1 - quantile) * ROWS_PER_HALF_LIFE * LADDER[rung] < 1;
      handicap = sparse ? handicaps[0] : rung < handicaps.length ? handicaps[rung] : 1;
    }

    void add(double[] row, double weight) {
      factor.fade(decay);
      factor.add(row, weight, 0);
      mass = decay * mass + 1;
    }
  }

  private final Workspace workspace;
  private final Problem problem;
  private final Trial[] trials = new Trial[RUNGS];
  private final Scoreboard recent;
  private final Scoreboard lasting;
  private final double[] reference;
  private double noise;
  private long rows;

  /** Whether it is least squares with no bounds or penalties. */
  private final boolean plain;

  private final OnlineReweighting reweighting;

  /** The row at hand as [Jacobian | target], a copy to rotate, and each trial's loss on it. */
  private final double[] row;

  private final double[] rotated;
  private final double[] losses = new double[RUNGS];

  /** {@code start} is the first estimate, and {@code noise} that of a robust loss. */
  HalfLifeTrials(Workspace workspace, double[] start, double noise) {
    this.workspace = workspace;
    this.noise = noise;
    problem = workspace.problem;
    reference = problem.model.isLinear() ? problem.origin.parameters.clone() : start.clone();
    Arrays.setAll(trials, rung -> new Trial(problem, rung, start));
    plain =
        problem.loss.isSquared()
            && !workspace.constraints.kinked
            && !workspace.constraints.penalised;
    reweighting = new OnlineReweighting(problem.loss);
    row = new double[problem.parameters + 1];
    rotated = row.clone();
    double scored = Math.max(SCORED_ROWS, SCORED_ROWS_PER_PARAMETER * problem.parameters);
    recent = new Scoreboard(0, RUNGS, scored);
    lasting = new Scoreboard(FIRST_LONG + 1, RUNGS, LASTING * scored);
  }

  static double halfLife(Problem problem, int rung) {
    return LADDER[rung] * problem.parameters;
  }

  /** The rung to follow. */
  int choice() {
    return Math.min(recent.leader, lasting.leader);
  }

  /** The recent mean loss of the best. */
  double level() {
    return recent.level();
  }

  /** Begins every trial with the rows of a memory whose loss is not curved. */
  void inherit(Memory memory) {
    QrFactor known = workspace.quadratic(memory).triangle;
    for (Trial trial : trials) {
      trial.factor.set(known);
      trial.mass = memory.summary().mass();
    }
    rows = memory.seen();
    for (Trial trial : trials) solve(trial);
  }

  /** Takes rows up to the first that changes the {@link #choice}, and returns how many. */
  int learn(Rows offered) {
    Evaluator terms = workspace.linearizer.terms(offered, reference);
    int chosen = choice();
    for (int i = 0; i < offered.size(); i++) {
      double size = load(terms, i);
      rows++;
      if (!Double.isFinite(size * size)) continue;
      double weight = offered.weight(i);
      double rounding = ROUNDING * size * Math.sqrt(weight) + Double.MIN_NORMAL;
      for (int rung = 0; rung < RUNGS; rung++)
        losses[rung] =
            plain
                ? rotateIn(trials[rung], weight)
                : reweighIn(trials[rung], weight, noise + rounding);
      if (plain && (rows & (rows - 1)) == 0) solve(trials[NONE]);
      if (problem.hasFewRows(rows - 1.0)) continue;
      if (!plain)
        noise =
            Math.max(
                rounding,
                trials[chosen].miss > NORMAL_MEDIAN * noise
                    ? noise * NOISE_STEP
                    : noise / NOISE_STEP);
      score(problem.loss.hasCorner() ? rounding : rounding * rounding);
      if (choice() != chosen) return i + 1;
    }
    return offered.size();
  }

  /** Makes {@link #row} one of the rows, and returns the size of its terms. */
  private double load(Evaluator terms, int i) {
    Layout layout = problem.layout;
    int unknowns = layout.order.length;
    row[0] = layout.interceptFactor;
    for (int j = layout.lead; j < unknowns; j++)
      row[j] = terms.output(Linearizer.FIRST_DERIVATIVE + j - layout.lead)[i];
    Linearizer.zeroWhereUndefined(row, unknowns);
    double left = terms.output(Linearizer.LEFT)[i];
    row[unknowns] = left - terms.output(Linearizer.RIGHT)[i];
    double size = Math.abs(left) + Math.abs(row[unknowns]);
    for (int j = 0; j < unknowns; j++) {
      row[unknowns] += row[j] * reference[layout.order[j]];
      size += Math.abs(row[j] * trials[NONE].parameters[layout.order[j]]);
    }
    return size;
  }

  /** Learns the row and returns its loss. The rotations leave the error of its prediction. */
  private double rotateIn(Trial trial, double weight) {
    for (int j = 0; j < row.length; j++) rotated[j] = row[j];
    trial.add(rotated, weight);
    double error = rotated[row.length - 1];
    return weight * error * error;
  }

  /** The same where the prediction has to be solved for. */
  private double reweighIn(Trial trial, double weight, double scale) {
    int unknowns = row.length - 1;
    double predicted = 0;
    for (int j = 0; j < unknowns; j++) {
      predicted += row[j] * trial.parameters[problem.layout.order[j]];
      rotated[j] = row[j];
    }
    trial.miss = Math.abs(row[unknowns] - predicted) * Math.sqrt(weight);
    double loss = reweighting.apply(predicted, row[unknowns], weight, scale);
    rotated[unknowns] = reweighting.target;
    trial.add(rotated, reweighting.weight);
    long stride = Math.min(trial.stride, Long.highestOneBit(Math.max(1, rows / (4 * SOLVES))));
    if ((rows & (stride - 1)) == 0) solve(trial);
    return loss;
  }

  private void solve(Trial trial) {
    if (!problem.hasFewRows((double) rows))
      workspace.minimise(trial.factor, trial.mass, trial.parameters);
  }

  private void score(double rounding) {
    double lowest = Double.POSITIVE_INFINITY;
    for (double loss : losses) if (loss < lowest) lowest = loss;
    double level = recent.level();
    // One wild guess, as after an input has long stood still, must not bar a trial for ever.
    double worst = WORST * (level > lowest ? level : lowest);
    if (!Double.isFinite(WORST * LASTING * worst)) return;
    for (int rung = 0; rung < RUNGS; rung++)
      losses[rung] = trials[rung].handicap * (losses[rung] < worst ? losses[rung] : worst);
    double ordinary = reweighting.ordinaryLoss(noise);
    double unit = level == 0 ? 0 : (level < ordinary ? level : ordinary) + rounding;
    recent.add(losses, unit);
    lasting.add(losses, unit);
  }

  /** Moves the reference towards the best trial, if these latest rows bear that out. */
  void follow(Rows latest) {
    if (choice() == NONE || problem.model.isLinear()) return;
    Linearizer linearizer = workspace.linearizer;
    LinearizationPoint here = new LinearizationPoint(reference, problem.loss.scale(noise));
    double sum = linearizer.sum(latest, here, 0);
    double needed =
        Double.isNaN(sum)
            ? Double.POSITIVE_INFINITY
            : sum * (1 - 2.0 * problem.parameters / latest.size());
    Trial best = trials[Math.max(choice(), STEADY)];
    solve(best);
    double[] goal = best.parameters.clone();
    for (int halvings = 0; halvings < 3; halvings++) {
      if (linearizer.sum(latest, here.movedTo(goal), 0) < needed) {
        System.arraycopy(goal, 0, reference, 0, goal.length);
        return;
      }
      Arrays.setAll(goal, j -> (goal[j] + reference[j]) / 2);
    }
  }

  /** About what it takes of the heap. */
  long bytes() {
    long width = problem.parameters + 1L;
    return 700 + RUNGS * (100 + width * (32 + 8 * width));
  }

  TrialsRecord save() {
    TrialsRecord.Builder saved = TrialsRecord.newBuilder();
    for (Trial trial : trials)
      saved.addTrials(
          TrialsRecord.Trial.newBuilder()
              .setFactor(Doubles.of(trial.factor.packed()))
              .setParameters(Doubles.of(trial.parameters))
              .setMass(trial.mass));
    return saved
        .setRecent(recent.save())
        .setLasting(lasting.save())
        .setReference(Doubles.of(reference))
        .setNoise(noise)
        .setRows(rows)
        .build();
  }

  static HalfLifeTrials restore(Workspace workspace, TrialsRecord saved) {
    double[] reference = Doubles.read(saved.getReference(), workspace.problem.parameters);
    HalfLifeTrials restored = new HalfLifeTrials(workspace, reference, saved.getNoise());
    for (int rung = 0; rung < RUNGS; rung++) {
      Trial trial = restored.trials[rung];
      TrialsRecord.Trial part = saved.getTrials(rung);
      trial.factor.unpack(Doubles.read(part.getFactor(), trial.factor.packedLength()));
      Doubles.read(part.getParameters(), trial.parameters);
      trial.mass = part.getMass();
    }
    restored.recent.restore(saved.getRecent());
    restored.lasting.restore(saved.getLasting());
    restored.rows = saved.getRows();
    return restored;
  }
}
