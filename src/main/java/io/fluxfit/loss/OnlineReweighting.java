package io.fluxfit.loss;

/**
 * IRLS for a recursive fit, which weighs each row once, by the error of its own prediction. The
 * fields describe the latest row. For one thread.
 */
public final class OnlineReweighting {
  private final LossFunction loss;
  private final LossTerms terms = new LossTerms();

  /** The row as one of least squares: its weight and its target. */
  public double weight;

  public double target;

  public OnlineReweighting(LossFunction loss) {
    this.loss = loss;
  }

  /** Returns a row's loss, under noise of this standard deviation. */
  public double apply(double predicted, double actual, double rowWeight, double noise) {
    weight = rowWeight;
    target = actual;
    double error = actual - predicted;
    if (loss.isSquared()) return rowWeight * error * error;
    double root = Math.sqrt(rowWeight);
    loss.evaluate(predicted, actual, root, loss.scale(noise), terms);
    if (loss.hasCorner()) {
      // A corner's own weight is unbounded, and one row near the curve would hold it there.
      double working = 0.5 / Math.max(noise, root * Math.abs(error));
      weight *= working;
      target = predicted + terms.score / (working * root);
    } else {
      weight *= terms.weight;
    }
    return terms.value;
  }

  /** About the loss of a row that is no outlier. */
  public double ordinaryLoss(double noise) {
    return loss.isSquared() ? Double.POSITIVE_INFINITY : loss.hasCorner() ? noise : noise * noise;
  }
}
