package io.fluxfit.memory;

import io.fluxfit.state.schema.BlocksRecord;
import io.fluxfit.state.schema.Doubles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What tells, at any parameters, whether each residual resembles the one before and whether rows of
 * high leverage are noisier. Each is a sum of squares of residuals, and so a quadratic form in the
 * parameters. Its matrix is summed over rows of [1 | Jacobian | residual], taken about their mean.
 *
 * <p>A few thousand rows settle both questions, so of many it takes only evenly spaced runs.
 */
public final class ResidualMoments {
  /**
   * The residuals at some parameters. Both statistics are NaN where rounding hides them.
   *
   * @param correlation of each with the one before, from the Durbin-Watson statistic
   * @param rows how many rows that estimate amounts to
   * @param unevenness their mean square weighted by leverage, over their plain mean square
   * @param unevenFreedom that ratio scatters like a variance of so many degrees of freedom
   */
  public record Reading(double correlation, double rows, double unevenness, double unevenFreedom) {}

  /** One thread's room for a run of rows. */
  static final class RunBuffer {
    /** By column: the row before the run, and then the run. */
    private final double[][] values;

    private final double[] weights = new double[RUN];

    /** Each row's leverage, times its weight. */
    private final double[] leverages = new double[RUN];

    RunBuffer(Problem problem) {
      values = new double[problem.isWide() ? 0 : problem.layout.width() + 1][RUN + 1];
    }
  }

  private static final int RUN = 32;
  private static final int ENOUGH_ROWS = 512;

  /** Before so many rows, the spread of the inputs is too rough to tell a leverage by. */
  private static final int FEWEST_ROWS = 8;

  /** One far row must not decide the unevenness; this is in multiples of the mean leverage. */
  private static final double MOST_LEVERAGE = 15;

  /** A sum of squares below this share of its terms is too near rounding. */
  private static final double ROUNDING = 1e-12;

  // Places in the state: three sums of weights, three of squared weights, and then the arrays.
  private static final int ROWS = 0;
  private static final int PAIRS = 1;
  private static final int LEVERAGE = 2;
  private static final int SQUARES = 3;
  private static final int SQUARES_BY_LEVERAGE = 4;
  private static final int SQUARES_BY_LEVERAGE_SQUARED = 5;
  static final int CLOCK = 6;
  private static final int MEAN_WEIGHT = 7;
  private static final int FIRST_ARRAY = 8;

  // For each column: its origin, one over its variance, and its value in the latest row.
  private static final int ORIGIN = 0;
  private static final int PRECISION = 1;
  private static final int PREVIOUS = 2;
  private static final int BY_COLUMN = 3;

  // For each two columns, their products: plain, of differences, and weighted by leverage.
  private static final int PLAIN = 0;
  private static final int DIFFERENCES = 1;
  private static final int WEIGHTED = 2;
  private static final int FORMS = 3;

  private final Problem problem;
  private final int columns;

  /** All in one array, which keeps a key small. */
  private final double[] state;

  private ResidualMoments(Problem problem) {
    this.problem = problem;
    columns = problem.layout.width() + 1;
    state = new double[products(columns, 0)];
    state[CLOCK] = Double.NEGATIVE_INFINITY;
  }

  /** Null for a wide fit. */
  static @Nullable ResidualMoments of(Problem problem) {
    return problem.isWide() ? null : new ResidualMoments(problem);
  }

  ResidualMoments copy() {
    ResidualMoments copy = new ResidualMoments(problem);
    System.arraycopy(state, 0, copy.state, 0, state.length);
    return copy;
  }

  /** Of so many rows it takes one run in this many. */
  static long stride(double rows) {
    return Math.max(1, Long.highestOneBit((long) (rows / ENOUGH_ROWS)));
  }

  /** Whether it takes the row at this place. */
  static boolean takes(long place, long stride) {
    return (place & (RUN * stride - 1)) < RUN;
  }

  /** How many rows from this place on are likewise taken, or likewise passed over. */
  static long alike(long place, long stride) {
    if (stride == 1) return Integer.MAX_VALUE;
    return (takes(place, stride) ? RUN : RUN * stride) - (place & (RUN * stride - 1));
  }

  private static int column(int k) {
    return FIRST_ARRAY + BY_COLUMN * k;
  }

  private int products(int j, int k) {
    int high = Math.max(j, k);
    return column(columns) + FORMS * (high * (high + 1) / 2 + Math.min(j, k));
  }

  /** Adds those that it takes of the rows that were last linearised, faded to {@code now}. */
  void add(Linearizer linearizer, Rows rows, double now, long place, long stride) {
    for (int from = 0; from < rows.size; ) {
      int count = (int) Math.min(rows.size - from, alike(place + from, stride));
      if (takes(place + from, stride)) {
        advance(now);
        count = Math.min(count, RUN);
        boolean follows = state[ROWS] > 0 && (stride == 1 || (place + from) % RUN != 0);
        load(linearizer, rows, from, count, (double) stride);
        addProducts(linearizer.runBuffer, count, follows);
      }
      from += count;
    }
  }

  /** Fills the buffer with a run of rows that each stand for so many, and sums their weights. */
  private void load(Linearizer linearizer, Rows rows, int from, int count, double times) {
    RunBuffer run = linearizer.runBuffer;
    double[] scales = run.values[0];
    double[] leverages = run.leverages;
    for (int i = 0; i < count; i++) {
      // Scaled so that a row's residual is its score: under a squared loss, the weighted residual.
      scales[i + 1] = linearizer.scoreScale(from + i, rows.weight(from + i));
      leverages[i] = 1;
    }
    for (int k = 1; k < columns; k++) {
      double[] source = linearizer.columns[k - 1];
      double[] values = run.values[k];
      if (state[ROWS] == 0 && state[MEAN_WEIGHT] == 0) state[column(k) + ORIGIN] = source[from];
      double origin = state[column(k) + ORIGIN];
      double precision = state[column(k) + PRECISION];
      for (int i = 0; i < count; i++) {
        double value = source[from + i] - origin;
        leverages[i] += value * value * precision;
        values[i + 1] = scales[i + 1] * value;
      }
    }
    double unit = state[MEAN_WEIGHT] > 0 ? 1 / (state[MEAN_WEIGHT] * (columns - 1)) : 0;
    for (int i = 0; i < count; i++) {
      double weight = times * linearizer.decay(from + i);
      double leverage = unit > 0 ? leverages[i] * rows.weight(from + i) * unit : 1;
      double leveraged = weight * (leverage < MOST_LEVERAGE ? leverage : MOST_LEVERAGE);
      run.weights[i] = weight;
      leverages[i] = leveraged;
      state[ROWS] += weight;
      state[PAIRS] += weight;
      state[LEVERAGE] += leveraged;
      state[SQUARES] += weight * weight;
      state[SQUARES_BY_LEVERAGE] += weight * leveraged;
      state[SQUARES_BY_LEVERAGE_SQUARED] += leveraged * leveraged;
    }
  }

  private void addProducts(RunBuffer run, int count, boolean follows) {
    double[] weights = run.weights;
    double[] leverages = run.leverages;
    if (!follows) state[PAIRS] -= weights[0];
    int at = column(columns);
    for (int j = 0; j < columns; j++) {
      double[] a = run.values[j];
      a[0] = follows ? state[column(j) + PREVIOUS] : a[1];
      state[column(j) + PREVIOUS] = a[count];
      for (int k = 0; k <= j; k++, at += FORMS) {
        double[] b = run.values[k];
        double plain = 0;
        double differences = 0;
        double weighted = 0;
        for (int i = 0; i < count; i++) {
          double product = a[i + 1] * b[i + 1];
          plain += weights[i] * product;
          differences += weights[i] * (a[i + 1] - a[i]) * (b[i + 1] - b[i]);
          weighted += leverages[i] * product;
        }
        state[at + PLAIN] += plain;
        state[at + DIFFERENCES] += differences;
        state[at + WEIGHTED] += weighted;
      }
    }
  }

  private void advance(double now) {
    if (!problem.forgetting.fades() || now <= state[CLOCK]) return;
    double factor = problem.forgetting.decay(now - state[CLOCK]);
    state[CLOCK] = now;
    for (int at = ROWS; at < CLOCK; at++) state[at] *= at < SQUARES ? factor : factor * factor;
    for (int at = column(columns); at < state.length; at++) state[at] *= factor;
  }

  /** Takes later rows about the mean of these, and tells their leverage by the spread of these. */
  void centreOn(Summary rows) {
    double weight = rows.system.weight();
    if (!(weight > 0)) return;
    boolean spreadIsKnown = rows.effectiveCount() >= FEWEST_ROWS;
    if (spreadIsKnown) state[MEAN_WEIGHT] = rows.meanWeight();
    for (int k = 1; k < columns; k++) {
      subtract(k, rows.system.mean(k - 1) - state[column(k) + ORIGIN], 0);
      state[column(k) + ORIGIN] = rows.system.mean(k - 1);
      double squares =
          spreadIsKnown && k < columns - 1 ? rows.system.deviations.squares(k - 1, 0) : 0;
      state[column(k) + PRECISION] = squares > Double.MIN_NORMAL * weight ? weight / squares : 0;
    }
  }

  /** Makes the residuals those at other parameters, as far as the linearisation foresees them. */
  void moveTarget(double[] from, double[] to) {
    double[] slopes = problem.layout.slopeChanges(from, to);
    int target = columns - 1;
    state[column(target) + ORIGIN] -= levelAtOrigin(from, to, slopes);
    for (int k = 1; k < target; k++) subtract(target, slopes[k - 1], k);
  }

  private double levelAtOrigin(double[] from, double[] to, double[] slopes) {
    double level = problem.layout.levelChange(from, to);
    for (int k = 1; k < columns - 1; k++) level += slopes[k - 1] * state[column(k) + ORIGIN];
    return level;
  }

  /** Subtracts from column {@code k} of every row a multiple of another column. */
  private void subtract(int k, double times, int other) {
    state[column(k) + PREVIOUS] -= times * state[column(other) + PREVIOUS];
    for (int form = 0; form < FORMS; form++) {
      double cross = state[products(k, other) + form];
      for (int j = 0; j < columns; j++)
        if (j != k) state[products(k, j) + form] -= times * state[products(other, j) + form];
      state[products(k, k) + form] -= times * (cross + state[products(k, other) + form]);
    }
  }

  /** The residuals at {@code parameters}, where the rows were linearised at {@code anchor}. */
  public Reading read(double[] anchor, double[] parameters) {
    double[] slopes = problem.layout.slopeChanges(anchor, parameters);
    double[] factors = new double[columns];
    Arrays.setAll(factors, k -> k == 0 ? 0 : -slopes[k - 1]);
    factors[0] = state[column(columns - 1) + ORIGIN] - levelAtOrigin(anchor, parameters, slopes);
    factors[columns - 1] = 1;
    double variance = squares(factors, PLAIN) / state[ROWS];
    double mean = state[LEVERAGE] / state[ROWS];
    double scatter =
        state[SQUARES_BY_LEVERAGE_SQUARED]
            - mean * (2 * state[SQUARES_BY_LEVERAGE] - mean * state[SQUARES]);
    return new Reading(
        1 - squares(factors, DIFFERENCES) / state[PAIRS] / (2 * variance),
        state[ROWS] * state[ROWS] / state[SQUARES],
        squares(factors, WEIGHTED) / state[LEVERAGE] / variance,
        state[LEVERAGE] * state[LEVERAGE] / scatter);
  }

  private double squares(double[] factors, int form) {
    double sum = 0;
    double size = 0;
    for (int j = 0; j < columns; j++) {
      for (int k = 0; k < columns; k++) {
        double term = factors[j] * factors[k] * state[products(j, k) + form];
        sum += term;
        size += Math.abs(term);
      }
    }
    return sum > ROUNDING * size ? sum : Double.NaN;
  }

  long bytes() {
    return 40 + 8L * state.length;
  }

  void save(BlocksRecord.Builder saved) {
    saved.setMoments(Doubles.of(state));
  }

  void restore(BlocksRecord saved) {
    Doubles.read(saved.getMoments(), state);
  }
}
