package io.fluxfit.assess;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RowVariables;
import org.jspecify.annotations.Nullable;

/** Checks finished fits of one model against readings, in the units of the left side. */
public final class Scorer {
  private final Evaluator sides;
  private final double[] anyParameters;
  private final RowVariables supplier;
  private final int target;
  private final boolean undoesLeftSide;

  /** For the rows of this supplier, each while it is the latest. */
  public Scorer(Model model, RowVariables supplier) {
    this.supplier = supplier;
    sides = model.evaluator();
    anyParameters = new double[model.parameters().size()];
    target = Columns.explained(model);
    undoesLeftSide = model.solvedTarget() != null;
  }

  /** Adds a row whose inputs are sound to the misses, or says why it cannot be. */
  public @Nullable String score(Calibration fit, double[] variables, Misses into) {
    Estimate estimate = fit.predict(variables);
    Estimate expected = undoesLeftSide ? fit.predictTarget(variables) : estimate;
    String code = target < 0 ? null : supplier.code(target, expected.low(), expected.high());
    if (code != null) return code;
    double actual = sides.evaluateRow(variables, anyParameters)[0];
    if (!Double.isFinite(actual)) return "the left side has no value for this reading";
    if (Double.isNaN(estimate.predicted())) return "the formula has no value for these inputs";
    into.add(estimate, actual, 1);
    return null;
  }
}
