package io.fluxfit.inference;

import io.fluxfit.fit.Warning;
import io.fluxfit.learn.Learner;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Looks in a sample's residuals for what the standard errors assume is not there. */
final class ResidualDiagnostics {
  private static final int FEWEST_ROWS = 12;
  private static final int FEW_ROWS = 64;
  private static final int FEWEST_SPARE_ROWS = 3;
  private static final double LEAST_CHANCE = 2e-4;
  private static final int MOST_INPUTS_TRIED = 20;

  /** An autocorrelation is reported above this size and this t statistic. */
  private static final double LEAST_CORRELATION = 0.4;

  private static final double LEAST_T = 4.5;

  /** Residuals are winsorised at this many standard deviations. */
  private static final int WINSOR = 3;

  /** A pattern is reported if it explains this share of the variance. */
  private static final double LEAST_SHARE = 0.1;

  private ResidualDiagnostics() {}

  /** No warnings if the residuals, which are of the evidence's sample, look like noise. */
  static List<Warning> in(
      Learner learner, FitStatistics statistics, Evidence evidence, Residuals residuals) {
    List<Warning> warnings = new ArrayList<>(0);
    Rows sample = evidence.sample();
    double spread = residuals.spread();
    if (sample.size() < learner.parameters.length + FEWEST_SPARE_ROWS
        || !(spread > 1e3 * residuals.rounding)) return warnings;
    Warning shape = shape(learner, statistics, evidence, residuals, spread);
    if (shape != null) warnings.add(shape);
    if (!statistics.assumesIndependence() || evidence.pairs().size() < FEWEST_ROWS) return warnings;
    double[] errors =
        winsorised(
            new Residuals(learner.workspace.linearizer, evidence.pairs(), learner.parameters)
                .values,
            spread);
    double correlation = correlation(errors);
    int pairs = errors.length / 2;
    if (correlation > LEAST_CORRELATION
        && correlation * Math.sqrt((pairs - 2) / (1 - correlation * correlation)) > LEAST_T) {
      double capped = Math.min(correlation, 0.999);
      warnings.add(
          new Warning(
              Warning.Code.DEPENDENT_ROWS,
              String.format(
                  Locale.ROOT,
                  "each residual resembles the one before (autocorrelation %.2f): the rows are not independent,"
                      + " so the true errors may be about %.1f times the standard errors",
                  capped,
                  Math.sqrt((1 + capped) / (1 - capped)))));
    }
    return warnings;
  }

  private static @Nullable Warning shape(
      Learner learner,
      FitStatistics statistics,
      Evidence evidence,
      Residuals residuals,
      double spread) {
    Problem problem = learner.problem;
    Rows sample = evidence.sample();
    // Where most readings are equal, the winsorised errors magnify a pattern that is nothing in
    // truth.
    if (spread * spread * sample.size() <= 0.01 * Vectors.squares(residuals.values, sample.size()))
      return null;
    // A quantile's mean residual rightly follows the noise, and only the signs must not.
    double[] errors =
        problem.loss.hasCorner()
            ? winsorised(Arrays.stream(residuals.values).map(Math::signum).toArray(), 1)
            : winsorised(residuals.values, spread);
    String worst = "the fitted value";
    double[] along = residuals.predicted;
    double most = problem.inputs.length > 1 ? explained(errors, residuals.predicted, problem) : 0;
    ResidualBins bins = sample.size() < learner.count() ? evidence.bins() : null;
    for (int i = 0; i < Math.min(problem.inputs.length, MOST_INPUTS_TRIED); i++) {
      double share = explained(errors, sample.values[problem.inputs[i]], problem);
      if (bins != null)
        share =
            Math.max(
                share, bins.explained(i, learner.parameters, statistics.rmse * statistics.rmse));
      if (share > LEAST_SHARE && share >= 0.99 * most) {
        most = share;
        along = Arrays.copyOf(sample.values[problem.inputs[i]], sample.size());
        worst = problem.model.variables().get(problem.inputs[i]);
      }
    }
    if (most <= LEAST_SHARE) return null;
    String captured = Explanation.capturedParameter(problem.model);
    // Noise that follows the order of the rows leaves a pattern along any input that does so too.
    boolean wanders = followsOrder(along);
    return new Warning(
        Warning.Code.SHAPE,
        "the residuals follow a pattern in "
            + worst
            + " ("
            + Math.round(100 * most)
            + "% of their variance): the formula misses part of the shape"
            + (wanders ? ", or the noise wanders" : "")
            + (captured == null ? "" : "; " + captured));
  }

  private static boolean followsOrder(double[] values) {
    double mean = Arrays.stream(values).average().orElse(0);
    return correlation(Arrays.stream(values).map(value -> value - mean).toArray())
        > LEAST_CORRELATION;
  }

  /** The share of the variance that follows {@code along}, or 0 if chance could explain it. */
  private static double explained(double[] errors, double[] along, Problem problem) {
    boolean binned = errors.length >= Math.max(FEWEST_ROWS, 2 * problem.parameters);
    double share = binned ? byStretches(errors, along) : 0;
    return share > 0 || errors.length > FEW_ROWS
        ? share
        : byCubic(errors, along, problem.parameters);
  }

  /**
   * Ramsey's RESET: what a square and a cube add to a line. On few rows it sees more than means do.
   */
  private static double byCubic(double[] errors, double[] along, int parameters) {
    QrFactor factor = new QrFactor(5);
    for (int i = 0; i < errors.length; i++) {
      double u = along[i] - along[0];
      factor.add(new double[] {1, u, u * u, u * u * u, errors[i]}, 1, 0);
    }
    double left = factor.squares(4, 4) / factor.squares(4, 2);
    // The tail of F with two degrees of freedom.
    double chance = Math.pow(left, (errors.length - Math.max(2, parameters) - 2) / 2.0);
    return chance < LEAST_CHANCE
        ? (factor.squares(4, 2) - factor.squares(4, 4)) / factor.squares(4, 0)
        : 0;
  }

  /** Centred, with outliers pulled in so that they neither make a pattern nor hide one. */
  private static double[] winsorised(double[] values, double spread) {
    double[] winsorised = new double[values.length];
    double sum = 0;
    for (int i = 0; i < winsorised.length; i++) {
      winsorised[i] = Math.max(-WINSOR, Math.min(WINSOR, values[i] / spread));
      sum += winsorised[i];
    }
    for (int i = 0; i < winsorised.length; i++) winsorised[i] -= sum / winsorised.length;
    return winsorised;
  }

  /**
   * The share of the variance that means over stretches of {@code along} explain, or 0 if chance
   * could.
   */
  private static double byStretches(double[] errors, double[] along) {
    int count = errors.length;
    int bins = Math.max(4, Math.min(10, count / 10));
    int[] order = OrderStatistics.ascending(along, count);
    double between = 0;
    double sum = 0;
    int from = 0;
    for (int i = 0; i < count; i++) {
      sum += errors[order[i]];
      boolean last = i == count - 1;
      if (last || (i + 1 - from >= count / bins && along[order[i + 1]] > along[order[i]])) {
        between += sum * sum / (i + 1 - from);
        sum = 0;
        from = i + 1;
      }
    }
    double total = Vectors.squares(errors, count);
    double evidence = between / ((total - between) / (count - bins));
    return evidence > 18 + 2 * bins ? between / total : 0;
  }

  /** The correlation within pairs of consecutive residuals. */
  static double correlation(double[] errors) {
    double products = 0;
    double squares = 0;
    for (int i = 1; i < errors.length; i += 2) {
      products += errors[i - 1] * errors[i];
      squares += (errors[i - 1] * errors[i - 1] + errors[i] * errors[i]) / 2;
    }
    return products / squares;
  }
}
