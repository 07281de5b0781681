package io.fluxfit.detect;

import io.fluxfit.learn.AutoLearner;
import io.fluxfit.linalg.Vectors;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import io.fluxfit.solve.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Finds spikes among a fit's first rows, such as a sensor's power-on value. Nothing was known then
 * to judge them by, and left in, they would pass for noise and blind the detector.
 */
public final class EarlySpikes {
  /** The first rows are looked at again when there are this many. */
  public static final int ROWS = 24;

  private static final int MOST_SPIKES = 3;

  private EarlySpikes() {}

  /** The rows without their spikes, or null if they have none. */
  static @Nullable Rows removed(Workspace workspace, Rows rows, double[] parameters) {
    Rows rest = rows;
    Rows clean = null;
    double[] errors = new Residuals(workspace.linearizer, rest, parameters).values;
    for (int spikes = 0; spikes < MOST_SPIKES && rest.size() > 3 * parameters.length; spikes++) {
      double squares = Vectors.squares(errors, errors.length);
      int worst = 0;
      for (int i = 1; i < errors.length; i++)
        if (Math.abs(errors[i]) > Math.abs(errors[worst])) worst = i;
      if (!(errors[worst] * errors[worst] > squares / 4)) break;
      rest = rest.slice(0, worst).append(rest, worst + 1, rest.size());
      AutoLearner refit = new AutoLearner(workspace, () -> ROWS);
      refit.learn(rest);
      refit.refresh();
      errors = new Residuals(workspace.linearizer, rest, refit.parameters).values;
      if (Vectors.squares(errors, errors.length) < squares / 4) clean = rest;
    }
    return clean;
  }
}
