package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.Linearizer;
import java.util.Arrays;

/** Evaluates the formula for one row, with the uncertainty of the answer. Immutable. */
public final class Predictor {
  private final Evaluator evaluator;

  Predictor(Model model) {
    evaluator = model.evaluator(new Layout(model, false).order);
  }

  public Evaluation at(double[] variables, double[] parameters) {
    return new Evaluation(evaluator.evaluateRow(variables, parameters));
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
