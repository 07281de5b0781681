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

  private static final int RUN = 32;
  private static final int ENOUGH_ROWS = 1024;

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
  private static final int CLOCK = 6;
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
      int to = (int) Math.min(rows.size, from + alike(place + from, stride));
      if (takes(place + from, stride)) {
        advance(now);
        for (int i = from; i < to; i++) {
          boolean follows = stride == 1 || (place + i) % RUN != 0;
          addRow(linearizer, i, rows.weight(i), (double) stride, follows && state[ROWS] > 0);
        }
      }
      from = to;
    }
  }

  private void addRow(Linearizer linearizer, int i, double rowWeight, double times, boolean pair) {
    double weight = times * linearizer.decay(i);
    if (weight < Double.MIN_NORMAL) return;
    double[] row = linearizer.momentRow;
    // Scaled so that its residual is the row's score: under a squared loss, the weighted residual.
    double scale = linearizer.scoreScale(i, rowWeight);
    double distance = 1;
    row[0] = scale;
    for (int k = 1; k < columns; k++) {
      double value = linearizer.columns[k - 1][i];
      if (state[ROWS] == 0 && state[MEAN_WEIGHT] == 0) state[column(k) + ORIGIN] = value;
      value -= state[column(k) + ORIGIN];
      distance += value * value * state[column(k) + PRECISION];
      row[k] = scale * value;
    }
    double usual = state[MEAN_WEIGHT] * (columns - 1);
    double leverage = usual > 0 ? Math.min(MOST_LEVERAGE, distance * rowWeight / usual) : 1;
    double pairWeight = pair ? weight : 0;
    int at = column(columns);
    for (int j = 0; j < columns; j++) {
      row[columns + j] = row[j] - state[column(j) + PREVIOUS];
      state[column(j) + PREVIOUS] = row[j];
      double plain = weight * row[j];
      double step = pairWeight * row[columns + j];
      for (int k = 0; k <= j; k++, at += FORMS) {
        state[at + PLAIN] += plain * row[k];
        state[at + DIFFERENCES] += step * row[columns + k];
        state[at + WEIGHTED] += plain * row[k] * leverage;
      }
    }
    state[ROWS] += weight;
    state[PAIRS] += pairWeight;
    state[LEVERAGE] += weight * leverage;
    state[SQUARES] += weight * weight;
    state[SQUARES_BY_LEVERAGE] += weight * weight * leverage;
    state[SQUARES_BY_LEVERAGE_SQUARED] += weight * weight * leverage * leverage;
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
