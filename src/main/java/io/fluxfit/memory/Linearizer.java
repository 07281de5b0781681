package io.fluxfit.memory;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.loss.LossFunction;
import io.fluxfit.loss.LossSums;
import io.fluxfit.loss.Losses;
import io.fluxfit.loss.Reweighting;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into rows of [Jacobian | residual] and folds them into summaries. It owns the buffers
 * for that, so each thread needs its own, and all keys of an engine share one.
 */
public final class Linearizer {
  /** The places of an evaluator's outputs. */
  public static final int LEFT = 0;

  public static final int RIGHT = 1;
  public static final int FIRST_DERIVATIVE = 2;

  public final Problem problem;
  final CenteredQr.Scratch scratch;
  private final Evaluator jacobian;
  private @Nullable Evaluator linearJacobian;
  private @Nullable Evaluator values;

  /** Whether the target is the left side as it stands. */
  private final boolean plainTarget;

  /** Where every column is just a variable: which one. Then nothing needs evaluating. */
  private final int @Nullable [] plainColumns;

  /** The rows that were last linearised, by column, and their weights. */
  final double[][] columns;

  private double @Nullable [] columnWeights;

  final ResidualMoments.RunBuffer runBuffer;
  private @Nullable Summary spare;
  private final @Nullable Summary[] spareBlocks = new Summary[2];
  private @Nullable Linearizer kernel;
  private final LossFunction loss;
  private final double[][] left = new double[1][];
  private final Reweighting reweighting;
  private final AtomicBoolean cancelled;
  private @Nullable Rows part;
  private double[] residuals = new double[0];
  private double[] decays = new double[0];
  private double[] weights = new double[0];

  public Linearizer(Problem problem) {
    this(problem, problem.loss, new AtomicBoolean());
  }

  private Linearizer(Problem problem, LossFunction loss, AtomicBoolean cancelled) {
    this.loss = loss;
    this.problem = problem;
    this.cancelled = cancelled;
    reweighting = new Reweighting(loss);
    int[] featured = problem.layout.featured();
    jacobian =
        problem.curved
            ? problem.model.evaluator(featured)
            : problem.model.linearEvaluator(featured);
    plainTarget = !problem.curved && jacobian.isZero(RIGHT);
    scratch = new CenteredQr.Scratch(problem.layout.width());
    columns = new double[problem.layout.width()][];
    runBuffer = new ResidualMoments.RunBuffer(problem);
    int[] sources = new int[columns.length];
    boolean plain = plainTarget;
    for (int k = 0; k < sources.length; k++) {
      sources[k] = jacobian.variableOf(k == featured.length ? LEFT : FIRST_DERIVATIVE + k);
      plain &= sources[k] >= 0;
    }
    plainColumns = plain ? sources : null;
  }

  /** One for another thread that shares this one's work, and so is cancelled with it. */
  public Linearizer fork() {
    return new Linearizer(problem, loss, cancelled);
  }

  /** One for the same formula and loss under another forgetting, and cancelled with this. */
  public Linearizer under(Forgetting forgetting) {
    return new Linearizer(new Problem(problem, forgetting), loss, cancelled);
  }

  /** One for this thread that sees a loss with a corner as {@link Losses#withKernel} does. */
  public Linearizer withKernel() {
    if (kernel == null) kernel = new Linearizer(problem, Losses.withKernel(loss), cancelled);
    return kernel;
  }

  /** An empty summary, valid until the next call. */
  Summary spareSummary() {
    if (spare == null) spare = newSummary();
    return spare.clear();
  }

  /** One of two blocks to work in. */
  Summary spareBlock(int which) {
    Summary block = spareBlocks[which];
    if (block == null) spareBlocks[which] = block = Summary.ofBlock(problem);
    return block;
  }

  /**
   * Makes the pass over rows that is under way, and any later one, throw. Any thread may call it.
   */
  public void cancel() {
    cancelled.set(true);
  }

  void throwIfCancelled() {
    if (cancelled.get()) throw new CancellationException("the fit was cancelled");
  }

  /** Some of the rows, valid until the next call. */
  public Rows part(Rows rows, int from, int to) {
    if (from == 0 && to == rows.size) return rows;
    if (part == null) part = new Rows(problem.variables, 1);
    return part.clear().append(rows, from, to);
  }

  public boolean hasPlainTarget() {
    return plainTarget;
  }

  public Summary newSummary() {
    return new Summary(problem, !plainTarget);
  }

  /** Whether any row of finite values can be used. */
  public boolean isPlain() {
    return plainColumns != null;
  }

  void fold(Summary into, Rows rows, LinearizationPoint anchor) {
    int count = rows.size;
    if (count == 0) return;
    if (problem.forgetting.fades()) {
      double latest = rows.clock(0);
      for (int i = 1; i < count; i++) latest = Math.max(latest, rows.clock(i));
      into.advance(latest);
    }
    into.widen(rows);
    LossSums sums = linearise(rows, anchor, into.clock);
    if (!problem.loss.isSquared()) into.sums = into.sums.plus(sums, 1);
    if (into.observed != null) {
      left[0] = jacobian.output(LEFT);
      into.observed.add(left, problem.forgetting.fades() ? weights : rows.weights, count, scratch);
    }
    foldAgain(into, count);
  }

  /** Fills the columns and their weights, faded to {@code now}. Returns a robust loss's sums. */
  LossSums linearise(Rows rows, LinearizationPoint anchor, double now) {
    ensure(rows.size);
    columnWeights = problem.forgetting.fades() ? fadedWeights(rows, now) : rows.weights;
    if (plainColumns != null) {
      for (int k = 0; k < columns.length; k++) columns[k] = rows.values[plainColumns[k]];
      return LossSums.ZERO;
    }
    evaluate(jacobian, rows, anchor.parameters);
    if (problem.loss.isSquared()) return LossSums.ZERO;
    LossSums sums =
        reweighting.apply(
            anchor.scale,
            jacobian.output(RIGHT),
            jacobian.output(LEFT),
            rows.weights,
            decays,
            rows.size);
    columnWeights = reweighting.workingWeights();
    columns[columns.length - 1] = reweighting.workingResiduals();
    return sums;
  }

  /** Adds the rows that were last linearised to a summary's system and its counts. */
  void foldAgain(Summary into, int count) {
    if (problem.forgetting.fades()) {
      for (int i = 0; i < count; i++) {
        into.mass += decays[i];
        into.massSquares += decays[i] * decays[i];
      }
    } else {
      into.mass += count;
      into.massSquares += count;
    }
    into.count += count;
    into.system.add(columns, columnWeights, count, scratch);
  }

  /** The decay weight of one of those rows. */
  double decay(int row) {
    return decays[row];
  }

  /** What turns its target into its score: under a squared loss, the root of its own weight. */
  double scoreScale(int row, double rowWeight) {
    if (problem.loss.isSquared()) return rowWeight == 1 ? 1 : Math.sqrt(rowWeight);
    double working = reweighting.workingWeights()[row];
    return working > 0 ? working / (decays[row] * Math.sqrt(rowWeight)) : 0;
  }

  /**
   * Folds the least-squares problem of the linear parameters alone, which must be zero in {@code
   * at}.
   */
  public void foldLinearPart(CenteredQr into, Rows rows, double[] at, double now) {
    if (linearJacobian == null)
      linearJacobian = problem.model.evaluator(new Layout(problem.model, true).featured());
    ensure(rows.size);
    evaluate(linearJacobian, rows, at);
    into.add(
        columns,
        problem.forgetting.fades() ? fadedWeights(rows, now) : rows.weights,
        rows.size,
        scratch);
  }

  /** Evaluates both sides of the formula; the evaluator holds them until the next call. */
  public Evaluator sides(Rows rows, double[] parameters) {
    if (values == null) values = problem.model.evaluator();
    values.run(rows.values, rows.size, parameters);
    return values;
  }

  private void ensure(int rows) {
    if (residuals.length >= rows) return;
    int room = Math.max(rows, 2 * residuals.length);
    residuals = new double[room];
    weights = new double[room];
    decays = new double[room];
    Arrays.fill(decays, 1);
  }

  private double[] fadedWeights(Rows rows, double now) {
    for (int i = 0; i < rows.size; i++) {
      decays[i] = problem.forgetting.decay(now - rows.clock(i));
      weights[i] = decays[i] * rows.weight(i);
    }
    return weights;
  }

  private void evaluate(Evaluator evaluator, Rows rows, double[] parameters) {
    int count = rows.size;
    evaluator.run(rows.values, count, parameters);
    int features = evaluator.outputs() - FIRST_DERIVATIVE;
    for (int k = 0; k < features; k++) {
      columns[k] = evaluator.output(FIRST_DERIVATIVE + k);
      if (!problem.model.isLinear()) zeroWhereUndefined(columns[k], count);
    }
    double[] actual = evaluator.output(LEFT);
    double[] predicted = evaluator.output(RIGHT);
    double[] out = residuals;
    for (int i = 0; i < count; i++) out[i] = actual[i] - predicted[i];
    columns[features] = out;
  }

  /**
   * A slope such as that of x^b at x = 0 computes as zero times infinity, and its limit is zero.
   */
  public static void zeroWhereUndefined(double[] slopes, int count) {
    for (int i = 0; i < count; i++) if (!Double.isFinite(slopes[i])) slopes[i] = 0;
  }

  /** The sum of the loss over some rows, each faded to this moment. */
  public double sum(Rows rows, LinearizationPoint at, double now) {
    ensure(rows.size);
    if (problem.forgetting.fades()) fadedWeights(rows, now);
    Evaluator sides = sides(rows, at.parameters);
    return reweighting
        .apply(at.scale, sides.output(RIGHT), sides.output(LEFT), rows.weights, decays, rows.size)
        .value();
  }

  /** Evaluates both sides and every derivative; the evaluator holds them until the next fold. */
  public Evaluator terms(Rows rows, double[] parameters) {
    jacobian.run(rows.values, rows.size, parameters);
    return jacobian;
  }
}
