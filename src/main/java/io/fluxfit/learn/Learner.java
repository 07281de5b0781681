package io.fluxfit.learn;

import io.fluxfit.fit.Status;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One optimizer at work on one key's rows. The fields describe where it stands. */
public abstract class Learner {
  /** Within this many standard errors of the minimum, a descent counts as converged. */
  static final double CONVERGED = 0.01;

  /** Its error of prediction has a half-life of a hundred rows. */
  private static final double MISS_DECAY = Math.pow(0.5, 1 / 100.0);

  public final Workspace workspace;
  public final Problem problem;
  public final String name;

  /** NaN until there is anything to go by. */
  public final double[] parameters;

  Status status = Status.WARMING_UP;
  double loss = Double.NaN;
  double lossExcess = Double.NaN;
  double gradientNorm = Double.NaN;
  long steps;
  long convergedSince;

  /** The faded sums of its squared errors of prediction, and of their number. */
  private double missSquares;

  private double missMass;

  Learner(Workspace workspace, String name, double[] parameters) {
    this.workspace = workspace;
    this.problem = workspace.problem;
    this.name = name;
    this.parameters = parameters;
  }

  /** A copy of where another stands. */
  Learner(Learner original) {
    this(original.workspace, original.name, original.parameters.clone());
    status = original.status;
    loss = original.loss;
    lossExcess = original.lossExcess;
    gradientNorm = original.gradientNorm;
    steps = original.steps;
    convergedSince = original.convergedSince;
    missSquares = original.missSquares;
    missMass = original.missMass;
  }

  public Status status() {
    return status;
  }

  public double lossExcess() {
    return lossExcess;
  }

  public double gradientNorm() {
    return gradientNorm;
  }

  public long steps() {
    return steps;
  }

  public long convergedSince() {
    return convergedSince;
  }

  /** The half-life in use, in rows. NaN if there is none, or if it is a time. */
  public double halfLife() {
    double pace = problem.forgetting.pace();
    return Double.isFinite(pace) && !problem.forgetting.timed() ? pace : Double.NaN;
  }

  /** Its recent error in predicting rows that it had yet to learn; NaN if none was scored. */
  public double predictionRmse() {
    return Math.sqrt(missSquares / missMass);
  }

  /** Scores the parameters as they stand on rows that it is about to learn. */
  public void score(Rows rows) {
    // The wild misses of a curve through its first few rows would outlast hundreds of good ones.
    if (status == Status.WARMING_UP || problem.hasFewRows((double) count())) return;
    Evaluator sides = workspace.linearizer.sides(rows, parameters);
    double[] actual = sides.output(Linearizer.LEFT);
    double[] predicted = sides.output(Linearizer.RIGHT);
    for (int i = 0; i < rows.size(); i++) {
      double miss = actual[i] - predicted[i];
      double sum = MISS_DECAY * missSquares + rows.weight(i) * miss * miss;
      if (!Double.isFinite(sum)) continue;
      missSquares = sum;
      missMass = MISS_DECAY * missMass + 1;
    }
  }

  /** Takes the place of another fit to the same stream, and goes on with its counts. */
  void succeed(Learner previous) {
    steps = previous.steps;
    convergedSince = previous.convergedSince;
    missSquares = previous.missSquares;
    missMass = previous.missMass;
  }

  public abstract void learn(Rows rows);

  /** Takes one step of a descent, or returns false if it has none to take. */
  public abstract boolean step(boolean firstOfDescent);

  /**
   * Takes one step of the descent that follows the last row, or returns false when that is over.
   */
  public abstract boolean finalStep();

  /** Brings the fields up to date with the rows learned since the last step. */
  public abstract void refresh();

  /**
   * What to report: this learner, or an up-to-date copy. Asking leaves this one as it is, so that
   * no later result depends on who asked when.
   */
  public Learner view() {
    return this;
  }

  /**
   * After a step that took several iterations, moves the {@link #view} to the next of them. Returns
   * false once the view is at the step's end.
   */
  public boolean showIterate() {
    return false;
  }

  public abstract long count();

  /** No more rows will come, so as many as there are parameters must do. */
  public void noteEnd() {}

  /** Folds the rows that it keeps beyond their limit, which may have fallen. */
  public void shed() {}

  /** About what it takes of the heap. */
  public long bytes() {
    Memory memory = memory();
    // Following a curved loss takes an anchor, a trust region and lists of blocks besides.
    return (problem.curved ? 1_500 : 200)
        + 40L * parameters.length
        + (memory == null ? 0 : memory.bytes());
  }

  /** Null under mini-batches. */
  public abstract @Nullable Memory memory();

  /** Null where no starting values are searched for. */
  public abstract @Nullable SearchSchedule searches();

  /** The loss, or NaN where it cannot be vouched for. */
  public double knownLoss() {
    Memory memory = memory();
    return memory == null || workspace.knowsLoss(memory) ? loss : Double.NaN;
  }

  void setStatus(Status now) {
    status = now;
    if (now != Status.CONVERGED) convergedSince = 0;
    else if (convergedSince == 0) convergedSince = Math.max(1, steps);
  }

  /** Reads the loss and the gradient at the parameters off a quadratic. */
  void measure(QuadraticModel quadratic) {
    double[] gradient = workspace.solver().gradient;
    loss = quadratic.lossAndGradient(parameters, gradient);
    gradientNorm = workspace.constraints.norm(parameters, gradient);
  }

  /** Why it is converged or converging, in words. */
  public abstract String progress();

  /** Whether its parameters can be relied on while it is converging, given what was asked for. */
  public abstract boolean isUsableUnconverged(boolean finished);

  /** Whether the user chose its rate, so that divergence is the rate's fault. */
  public abstract boolean hasGivenRate();

  /** Over the latest mini-batch; NaN for a learner that has a memory to tell it by. */
  public double batchRmse() {
    return Double.NaN;
  }

  /** Counts steps that were taken by another, or that nobody needed to be taken. */
  public void countSteps(long count) {
    steps += count;
  }

  public LearnerRecord.Builder save() {
    return LearnerRecord.newBuilder()
        .setParameters(Doubles.of(parameters))
        .setStatus(status.label())
        .setLoss(loss)
        .setLossExcess(lossExcess)
        .setGradientNorm(gradientNorm)
        .setSteps(steps)
        .setConvergedSince(convergedSince)
        .setMissSquares(missSquares)
        .setMissMass(missMass);
  }

  /** Takes up saved state. It must not have learned anything. */
  public void restore(LearnerRecord saved) {
    Doubles.read(saved.getParameters(), parameters);
    try {
      status = Status.valueOf(saved.getStatus().toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the saved state has no known status", e);
    }
    loss = saved.getLoss();
    lossExcess = saved.getLossExcess();
    gradientNorm = saved.getGradientNorm();
    steps = saved.getSteps();
    convergedSince = saved.getConvergedSince();
    missSquares = saved.getMissSquares();
    missMass = saved.getMissMass();
  }
}
