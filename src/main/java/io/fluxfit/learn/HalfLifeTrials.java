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
  private static final double[] LADDER = {0.5, 1, 2, 4, 16, 128, 1024, Double.POSITIVE_INFINITY};

  static final int RUNGS = LADDER.length;
  static final int NONE = RUNGS - 1;
  static final int FIRST_LONG = 4;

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
    final long stride;
    double mass;

    Trial(double halfLife, double[] start) {
      factor = new QrFactor(start.length + 1);
      parameters = start.clone();
      decay = Math.pow(0.5, 1 / halfLife);
      stride = Long.highestOneBit((long) Math.max(1, halfLife / SOLVES));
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

  /** {@code start} is the first estimate, and {@code noise} that of a robust loss. */
  HalfLifeTrials(Workspace workspace, double[] start, double noise) {
    this.workspace = workspace;
    this.noise = noise;
    problem = workspace.problem;
    reference = problem.model.isLinear() ? problem.origin.parameters.clone() : start.clone();
    Arrays.setAll(trials, rung -> new Trial(halfLife(problem, rung), start));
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
    for (Trial trial : trials) workspace.minimise(trial.factor, trial.mass, trial.parameters);
  }

  /** Takes rows up to the first that changes the {@link #choice}, and returns how many. */
  int learn(Rows offered) {
    Layout layout = problem.layout;
    int unknowns = layout.order.length;
    Evaluator terms = workspace.linearizer.terms(offered, reference);
    OnlineReweighting reweighting = new OnlineReweighting(problem.loss);
    double[] slopes = new double[unknowns + 1];
    double[] rotated = new double[unknowns + 1];
    double[] losses = new double[RUNGS];
    int chosen = choice();
    slopes[0] = layout.interceptFactor;
    for (int i = 0; i < offered.size(); i++) {
      double target = terms.output(Linearizer.LEFT)[i] - terms.output(Linearizer.RIGHT)[i];
      double size = Math.abs(terms.output(Linearizer.LEFT)[i]);
      for (int j = layout.lead; j < unknowns; j++)
        slopes[j] = terms.output(Linearizer.FIRST_DERIVATIVE + j - layout.lead)[i];
      Linearizer.zeroWhereUndefined(slopes, unknowns);
      for (int j = 0; j < unknowns; j++) {
        target += slopes[j] * reference[layout.order[j]];
        size += Math.abs(slopes[j] * trials[NONE].parameters[layout.order[j]]);
      }
      rows++;
      if (!Double.isFinite(target * target)) continue;
      double weight = offered.weight(i);
      double rounding = ROUNDING * size * Math.sqrt(weight) + Double.MIN_NORMAL;
      double miss = 0;
      for (int rung = 0; rung < RUNGS; rung++) {
        Trial trial = trials[rung];
        double predicted = 0;
        for (int j = 0; j < unknowns; j++) {
          predicted += slopes[j] * trial.parameters[layout.order[j]];
          rotated[j] = slopes[j];
        }
        if (rung == chosen) miss = Math.abs(target - predicted);
        losses[rung] = reweighting.apply(predicted, target, weight, noise + rounding);
        rotated[unknowns] = reweighting.target;
        update(trial, rotated, reweighting.weight);
      }
      if (problem.hasFewRows(rows - 1.0)) continue;
      noise =
          Math.max(
              rounding,
              miss * Math.sqrt(weight) > NORMAL_MEDIAN * noise
                  ? noise * NOISE_STEP
                  : noise / NOISE_STEP);
      score(
          losses,
          reweighting.ordinaryLoss(noise),
          problem.loss.hasCorner() ? rounding : rounding * rounding);
      if (choice() != chosen) return i + 1;
    }
    return offered.size();
  }

  private void update(Trial trial, double[] row, double weight) {
    trial.factor.fade(trial.decay);
    trial.factor.add(row, weight, 0);
    trial.mass = trial.decay * trial.mass + 1;
    long stride = Math.min(trial.stride, Long.highestOneBit(Math.max(1, rows / (4 * SOLVES))));
    if ((rows & (stride - 1)) == 0 && !problem.hasFewRows((double) rows))
      workspace.minimise(trial.factor, trial.mass, trial.parameters);
  }

  private void score(double[] losses, double ordinary, double rounding) {
    double lowest = Double.POSITIVE_INFINITY;
    for (double loss : losses) if (loss < lowest) lowest = loss;
    double level = recent.level();
    // One wild guess, as after an input has long stood still, must not bar a trial for ever.
    double worst = WORST * (level > lowest ? level : lowest);
    if (!Double.isFinite(WORST * LASTING * worst)) return;
    for (int rung = 0; rung < RUNGS; rung++) if (!(losses[rung] < worst)) losses[rung] = worst;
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
    double[] goal = trials[Math.max(choice(), FIRST_LONG - 2)].parameters.clone();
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
    long width = problem.parameters + 1;
    return 400 + RUNGS * (100 + width * (32 + 8 * width));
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
