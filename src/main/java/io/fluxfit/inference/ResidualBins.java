package io.fluxfit.inference;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.ResidualBinsRecord;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A lack-of-fit test for a key whose sample is too small for one. It sums the target and each term
 * of a linear formula over stretches of each input, which gives a stretch's mean residual at any
 * parameters. It takes a few hundred rows, spread evenly, whatever the key has.
 */
public final class ResidualBins {
  /** What all keys of an engine share. */
  public static final class TermEvaluator {
    private final Problem problem;
    private final Evaluator evaluator;
    private final Rows picked;

    private TermEvaluator(Problem problem) {
      this.problem = problem;
      evaluator = problem.model.linearEvaluator(IntStream.range(0, problem.parameters).toArray());
      picked = new Rows(problem.variables, 1);
    }

    /** Null for a fit that keeps its rows, or is too wide for bins to be small. */
    public static @Nullable TermEvaluator of(Problem problem) {
      boolean suits =
          problem.assessed
              && !problem.keepsRows()
              && problem.inputs.length <= MOST_INPUTS
              && problem.parameters <= MOST_PARAMETERS;
      return suits ? new TermEvaluator(problem) : null;
    }
  }

  private static final int MOST_INPUTS = 4;
  private static final int MOST_PARAMETERS = 8;
  private static final int BINS = 8;

  /** At this weight of rows the sums are halved, and half as many rows are taken from then on. */
  private static final int MOST_MASS = 384;

  /** Chi-squared passes this by chance once in 10,000 times. */
  private static final double BEYOND_CHANCE = 28;

  /** A bin is its highest input, its weight, and the sums of the target and of each term. */
  private static final int WEIGHT = 1;

  private static final int TARGET = 2;
  private static final int FIRST_TERM = 3;

  private final TermEvaluator terms;
  private final int width;

  /** For each input, its lowest value and then its bins in rising order. Unused ones weigh 0. */
  private final double[] bins;

  private double mass;
  private double clock = Double.NEGATIVE_INFINITY;
  private long stride = 1;
  private long wait;

  public ResidualBins(TermEvaluator terms) {
    this.terms = terms;
    width = FIRST_TERM + terms.problem.parameters;
    bins = new double[terms.problem.inputs.length * (1 + BINS * width)];
  }

  private int first(int input) {
    return input * (1 + BINS * width) + 1;
  }

  public void offer(Rows rows) {
    while (wait < rows.size()) {
      // No more at once than could bring the next halving, so that batches make no difference.
      Rows picked = terms.picked.clear();
      long row = wait;
      for (; row < rows.size() && picked.size() < Math.max(1, MOST_MASS - mass); row += stride)
        picked.append(rows, (int) row, (int) row + 1);
      wait = row;
      terms.evaluator.run(picked.values, picked.size(), terms.problem.origin.parameters);
      for (int i = 0; i < picked.size(); i++) add(picked, i);
      if (mass < MOST_MASS) continue;
      scale(0.5);
      stride = 2 * stride + 1;
    }
    wait -= rows.size();
  }

  private void add(Rows rows, int row) {
    Problem problem = terms.problem;
    if (problem.forgetting.fades() && rows.clock(row) - clock > problem.forgetting.halfLife() / 8) {
      scale(problem.forgetting.decay(rows.clock(row) - clock));
      clock = rows.clock(row);
    }
    mass++;
    double root = Math.sqrt(rows.weight(row));
    Evaluator values = terms.evaluator;
    for (int input = 0; input < problem.inputs.length; input++) {
      int bin = find(first(input), rows.values[problem.inputs[input]][row]);
      bins[bin + WEIGHT]++;
      bins[bin + TARGET] +=
          root * (values.output(Linearizer.LEFT)[row] - values.output(Linearizer.RIGHT)[row]);
      for (int j = 0; j < problem.parameters; j++)
        bins[bin + FIRST_TERM + j] += root * values.output(Linearizer.FIRST_DERIVATIVE + j)[row];
    }
  }

  /**
   * The bin for this value. Beyond the others it gets a new one, once the end bin has its share.
   */
  private int find(int first, double value) {
    int end = bins[first + (BINS - 1) * width + WEIGHT] > 0 ? first + BINS * width : first;
    while (end < first + BINS * width && bins[end + WEIGHT] > 0) end += width;
    int bin = first;
    // Counted by the sign of a difference, since a search's last branch cannot be foreseen.
    for (int at = first; at < end; at += width)
      bin += width & (int) (Double.doubleToRawLongBits(bins[at] - value + 0.0) >> 63);
    boolean below = end > first && value < bins[first - 1];
    if (below || end == first) bins[first - 1] = value;
    boolean full = end == first + BINS * width;
    if (bin < end && (full ? !below : bins[bin] == value)) return bin;
    int edge = Math.min(bin, end - width);
    if (full && bins[edge + WEIGHT] < mass / BINS) {
      bins[edge] = Math.max(bins[edge], value);
      return edge;
    }
    if (full) {
      mergeLightest(first);
      end -= width;
      bin = Math.min(bin, end);
    }
    System.arraycopy(bins, bin, bins, bin + width, end - bin);
    Arrays.fill(bins, bin, bin + width, 0);
    bins[bin] = value;
    return bin;
  }

  private void mergeLightest(int first) {
    int last = first + (BINS - 1) * width;
    int lightest = first;
    for (int bin = first; bin < last; bin += width)
      if (pairWeight(bin) < pairWeight(lightest)) lightest = bin;
    for (int k = WEIGHT; k < width; k++) bins[lightest + width + k] += bins[lightest + k];
    System.arraycopy(bins, lightest + width, bins, lightest, last - lightest);
  }

  private double pairWeight(int bin) {
    return bins[bin + WEIGHT] + bins[bin + width + WEIGHT];
  }

  private void scale(double factor) {
    // A bin that has faded must still count as used.
    double kept = Math.max(factor, 1e-6);
    mass *= kept;
    for (int input = 0; input < terms.problem.inputs.length; input++) {
      for (int bin = first(input); bin < first(input) + BINS * width; bin += width) {
        if (bins[bin + WEIGHT] < 1e-100) continue;
        for (int k = WEIGHT; k < width; k++) bins[bin + k] *= kept;
      }
    }
  }

  /**
   * The share of the residuals' variance that means along an input explain, or 0 if chance could.
   */
  double explained(int input, double[] parameters, double variance) {
    double between = 0;
    double largest = 0;
    for (int bin = first(input); bin < first(input) + BINS * width; bin += width) {
      if (bins[bin + WEIGHT] == 0) continue;
      double sum = bins[bin + TARGET];
      for (int j = 0; j < parameters.length; j++) sum -= parameters[j] * bins[bin + FIRST_TERM + j];
      double squares = sum * sum / bins[bin + WEIGHT] / variance;
      between += squares;
      largest = Math.max(largest, squares);
    }
    double share = Math.min(0.99, between / mass);
    // One outlier can fill one bin, so the evidence is that of the others.
    double others =
        (between - largest) / (1 - (between - largest) / Math.max(mass, between + BINS));
    return others > BEYOND_CHANCE ? share : 0;
  }

  /** About what it takes of the heap. */
  public long bytes() {
    return 72 + 8L * bins.length;
  }

  public ResidualBinsRecord save() {
    return ResidualBinsRecord.newBuilder()
        .setBins(Doubles.of(bins))
        .setMass(mass)
        .setClock(clock)
        .setStride(stride)
        .setWait(wait)
        .build();
  }

  public void restore(ResidualBinsRecord saved) {
    Doubles.read(saved.getBins(), bins);
    mass = saved.getMass();
    clock = saved.getClock();
    stride = saved.getStride();
    wait = saved.getWait();
  }
}
