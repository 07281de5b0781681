package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.Linearizer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Evaluates the formula for one row, with the uncertainty of the answer. Immutable. */
public final class Predictor {
  private final Model model;
  private final Evaluator evaluator;

  Predictor(Model model) {
    this.model = model;
    evaluator = model.evaluator(new Layout(model, false).order);
  }

  public Evaluation at(double[] variables, double[] parameters) {
    return new Evaluation(evaluator.evaluateRow(variables, parameters));
  }

  /** An estimate of the left side in the target's own units; null if there is nothing to undo. */
  Calibration.@Nullable Estimate toTarget(double[] variables, Calibration.Estimate left) {
    if (model.solvedTarget() == null) return null;
    double[] target = model.toTarget(variables, left.predicted(), left.low(), left.high());
    return new Calibration.Estimate(target[0], target[1], target[2], left.extrapolated());
  }

  /** Both sides of the formula and its slopes, for one row. */
  public static final class Evaluation {
    private final double[] outputs;

    private Evaluation(double[] outputs) {
      this.outputs = outputs;
    }

    double actual() {
      return finiteOrUnknown(outputs[Linearizer.LEFT]);
    }

    /** The variance of the fitted value as a multiple of a reading's, given the fit's QR factor. */
    public double leverage(QrFactor factor) {
      double[] slopes = Arrays.copyOfRange(outputs, Linearizer.FIRST_DERIVATIVE, outputs.length);
      Linearizer.zeroWhereUndefined(slopes, slopes.length);
      return Covariance.leverage(factor, slopes);
    }

    /** Puts a number in place of the left side, and returns itself. */
    Evaluation withLeft(double value) {
      outputs[Linearizer.LEFT] = value;
      return this;
    }

    double right() {
      return outputs[Linearizer.RIGHT];
    }

    /** How far the right side is above the left. */
    double gap() {
      return outputs[Linearizer.RIGHT] - outputs[Linearizer.LEFT];
    }

    /** Half the interval for a reading of this variance. */
    double margin(Covariance covariance, double reading) {
      if (!covariance.isKnown()) return Double.NaN;
      return covariance.margin(reading, leverage(covariance.triangle));
    }

    /** The prediction interval for a reading of this variance. */
    Calibration.Estimate estimate(Covariance covariance, double reading, boolean extrapolated) {
      double predicted = finiteOrUnknown(outputs[Linearizer.RIGHT]);
      double margin = margin(covariance, reading);
      return new Calibration.Estimate(
          predicted, predicted - margin, predicted + margin, extrapolated);
    }

    private static double finiteOrUnknown(double value) {
      return Double.isFinite(value) ? value : Double.NaN;
    }
  }
}
