package io.fluxfit.solve;

import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Picks among parameters that give the very same curve: those with the fewest negative values, and
 * each phase within half a turn of zero. A parameter that was given a start keeps its side.
 */
public final class Symmetry {
  private static final int ROWS = 16;

  /** Two curves are the same to this share of their range. */
  private static final double SAME = 1e-9;

  private static final int MOST_PARAMETERS = 32;

  private final Workspace workspace;
  private final Rows rows;
  private final FrequencyScan angles;

  private Symmetry(Workspace workspace, Rows rows) {
    this.workspace = workspace;
    this.rows = rows;
    angles =
        new FrequencyScan(workspace.problem, workspace.constraints, workspace.starts.given, rows);
  }

  /** The plainest parameters for this curve; the same array if these are. */
  public static double[] plainest(Workspace workspace, KeptRows kept, double[] parameters) {
    Problem problem = workspace.problem;
    if (problem.model.isLinear() || problem.parameters > MOST_PARAMETERS) return parameters;
    double[] plain =
        new Symmetry(workspace, kept.sample(ROWS + 2 * problem.parameters)).simplify(parameters);
    return Arrays.equals(plain, parameters) ? parameters : plain;
  }

  private double[] simplify(double[] parameters) {
    double[] curve = curve(parameters);
    double[] best = parameters;
    // Turning a frequency can turn an amplitude, so the linear parameters come last.
    int[] order = workspace.problem.layout.order;
    for (int k = order.length - 1; k >= 0; k--) {
      int j = order[k];
      if (!(best[j] < 0) || !isFree(j) || angles.halfTurn(j, best) != 0) continue;
      for (double[] image : images(best, j)) {
        if (!isAllowed(image) || !isSame(curve, curve(image))) continue;
        best = image;
        break;
      }
    }
    double[] unwound = angles.exist() ? angles.unwound(best) : best;
    return isSame(curve, curve(unwound)) ? unwound : best;
  }

  /**
   * This parameter negated: alone, with a phase turned or mirrored, or with another negative one.
   */
  private List<double[]> images(double[] at, int parameter) {
    double[] negated = at.clone();
    negated[parameter] = -at[parameter];
    List<double[]> images = new ArrayList<>(List.of(negated));
    for (int j = 0; j < at.length; j++) {
      if (j == parameter || !isFree(j)) continue;
      double half = angles.halfTurn(j, at);
      double[] values =
          half != 0
              ? new double[] {at[j] + half, -at[j], half - at[j]}
              : at[j] < 0 ? new double[] {-at[j]} : new double[0];
      for (double value : values) {
        double[] image = negated.clone();
        image[j] = value;
        images.add(image);
      }
    }
    return images;
  }

  private boolean isFree(int parameter) {
    return Double.isNaN(workspace.starts.given[parameter]);
  }

  private boolean isAllowed(double[] at) {
    for (int j = 0; j < at.length; j++)
      if (workspace.constraints.clamp(j, at[j]) != at[j]) return false;
    return true;
  }

  private double[] curve(double[] at) {
    return new Residuals(workspace.linearizer, rows, at).predicted;
  }

  /** A flat curve shows nothing: a narrow peak may lie between the rows. */
  private static boolean isSame(double[] curve, double[] other) {
    double range = Arrays.stream(curve).max().orElse(0) - Arrays.stream(curve).min().orElse(0);
    for (int i = 0; i < curve.length; i++)
      if (!(Math.abs(curve[i] - other[i]) < SAME * range)) return false;
    return true;
  }
}
