package io.fluxfit.memory;

import io.fluxfit.formula.Model;
import io.fluxfit.linalg.CenteredQr;
import java.util.Arrays;

/**
 * The order in which parameters become the unknowns of a triangle: the intercept, the other linear
 * parameters, and then the nonlinear ones.
 */
public final class Layout {
  /** The parameter behind each unknown. */
  public final int[] order;

  /**
   * 1 if the first unknown is an intercept, which needs no column in a {@link CenteredQr}; else 0.
   */
  public final int lead;

  /** The constant that the intercept is multiplied by. */
  public final double interceptFactor;

  /** How many of the unknowns are linear. */
  public final int linear;

  public Layout(Model model, boolean linearOnly) {
    int count = model.parameters().size();
    int intercept = -1;
    for (int j = 0; j < count && intercept < 0; j++) {
      if (Math.abs(model.constantDerivative(j)) > 0) intercept = j;
    }
    lead = intercept < 0 ? 0 : 1;
    interceptFactor = intercept < 0 ? 0 : model.constantDerivative(intercept);
    int[] all = new int[count];
    int next = 0;
    if (intercept >= 0) all[next++] = intercept;
    for (int j = 0; j < count; j++) if (j != intercept && model.isLinear(j)) all[next++] = j;
    linear = next;
    for (int j = 0; j < count; j++) if (!model.isLinear(j)) all[next++] = j;
    order = linearOnly ? Arrays.copyOf(all, linear) : all;
  }

  /** By how much a move of the parameters changes the constant part of the fitted value. */
  double levelChange(double[] from, double[] to) {
    return interceptFactor * (to[order[0]] - from[order[0]]);
  }

  /** By how much it changes the coefficient of each column; the target's is zero. */
  double[] slopeChanges(double[] from, double[] to) {
    double[] changes = new double[width()];
    for (int k = lead; k < order.length; k++) changes[k - lead] = to[order[k]] - from[order[k]];
    return changes;
  }

  /** The parameters that have a column. */
  int[] featured() {
    return Arrays.copyOfRange(order, lead, order.length);
  }

  /** The columns of a {@link CenteredQr}: one for each featured parameter, and the target. */
  public int width() {
    return order.length - lead + 1;
  }
}
