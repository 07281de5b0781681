package io.fluxfit.assess;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Range;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.NoReadingCodes;
import io.fluxfit.ingest.ReadingRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks finished fits of one model against readings, in the units of the left side. */
public final class Scorer {
  private final Evaluator sides;
  private final double[] anyParameters;
  private final int[] inputs;

  public Scorer(Model model) {
    sides = model.evaluator();
    anyParameters = new double[model.parameters().size()];
    inputs = model.rightSidePlaces();
  }

  /**
   * Adds a row that has all its variables to the misses, or says why it cannot be.
   *
   * @param ranges the span of each variable that was fitted
   */
  public @Nullable String score(
      Calibration fit, List<Range> ranges, double[] variables, Misses into) {
    for (int v : inputs) {
      if (ReadingRange.isCode(variables[v], ranges.get(v).low(), ranges.get(v).high()))
        return code(variables[v]);
    }
    Estimate estimate = fit.predict(variables);
    double actual = sides.evaluateRow(variables, anyParameters)[0];
    if (!Double.isFinite(actual)) return "the left side has no value for this reading";
    if (Double.isNaN(estimate.predicted())) return "the formula has no value for these inputs";
    if (ReadingRange.isCode(actual, estimate.low(), estimate.high())) return code(actual);
    into.add(estimate, actual, 1);
    return null;
  }

  private static String code(double value) {
    return NoReadingCodes.text(value) + " is a code for no reading";
  }
}
