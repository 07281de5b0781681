package io.fluxfit.inference;

import io.fluxfit.fit.Warning;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Looks in a sample's residuals for what the standard errors assume is not there. */
final class ResidualDiagnostics {
  private static final int FEWEST_ROWS = 12;
  private static final int MOST_INPUTS_TRIED = 20;

  /** An autocorrelation is reported above this size and this t statistic. */
  private static final double LEAST_CORRELATION = 0.4;

  private static final double LEAST_T = 4.5;

  /** Residuals are winsorised at this many standard deviations. */
  private static final int WINSOR = 3;

  /** A pattern is reported if it explains this share of the variance. */
  private static final double LEAST_SHARE = 0.1;

  private ResidualDiagnostics() {}

  /**
   * No warnings if the residuals look like noise.
   *
   * @param assumedIndependent whether the fit's errors hold only for independent rows
   */
  static List<Warning> in(
      Linearizer linearizer, Rows sample, double[] parameters, boolean assumedIndependent) {
    List<Warning> warnings = new ArrayList<>(0);
    if (sample.size() < Math.max(FEWEST_ROWS, 2 * parameters.length)) return warnings;
    Residuals residuals = new Residuals(linearizer, sample, parameters);
    double spread = residuals.spread();
    if (!(spread > 1e3 * residuals.rounding)) return warnings;
    double[] errors = winsorised(residuals.values, spread);

    Problem problem = linearizer.problem;
    String worst = "the fitted value";
    double most = problem.inputs.length > 1 ? explained(errors, residuals.predicted) : 0;
    for (int i = 0; i < Math.min(problem.inputs.length, MOST_INPUTS_TRIED); i++) {
      double share = explained(errors, sample.values[problem.inputs[i]]);
      if (share > 0 && share >= 0.99 * most) {
        most = share;
        worst = problem.model.variables().get(problem.inputs[i]);
      }
    }
    // Where most readings are equal, the winsorised errors magnify a pattern that is nothing in
    // truth.
    if (most > 0
        && spread * spread * sample.size()
            > 0.01 * Vectors.squares(residuals.values, sample.size())) {
      warnings.add(
          new Warning(
              Warning.Code.SHAPE,
              "the residuals follow a pattern in "
                  + worst
                  + " ("
                  + Math.round(100 * most)
                  + "% of their variance): the formula misses part of the shape, and the standard errors do not cover that"));
    }
    double correlation = correlation(errors);
    int pairs = errors.length / 2;
    if (assumedIndependent
        && correlation > LEAST_CORRELATION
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
  private static double explained(double[] errors, double[] along) {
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
    return between > LEAST_SHARE * total && evidence > 18 + 2 * bins ? between / total : 0;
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
