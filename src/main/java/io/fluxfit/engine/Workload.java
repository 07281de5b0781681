package io.fluxfit.engine;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.memory.Problem;

/**
 * What a fit asks of whoever schedules it.
 *
 * @param ticking whether anything depends on time passing
 * @param stamped whether rows need their time of arrival
 * @param longRows whether one row can take too long for an event loop
 * @param longEnd whether a fit's last descent can
 */
public record Workload(boolean ticking, boolean stamped, boolean longRows, boolean longEnd) {
  /** A solve grows with the cube of the parameters; with this many it takes microseconds. */
  private static final int FEW_PARAMETERS = 32;

  /** The steps of a descent, times the rows that each reads. */
  private static final int SHORT_DESCENT = 1_000;

  public static Workload of(Settings settings, boolean observed) {
    boolean ticking =
        observed
            || settings.reportsOnTheWay()
            || settings.find(Setting.STALE_AFTER) != null
            || settings.find(Setting.EXPIRE_AFTER) != null;
    double descent =
        (double) settings.optimizers().size()
            * Math.max(1, settings.get(Setting.STEPS))
            * Math.max(1, settings.get(Setting.MINIBATCH));
    boolean longRows = !isSmallQuadratic(settings) || descent > SHORT_DESCENT;
    boolean iterates = settings.optimizers().stream().anyMatch(name -> settings.rule(name) != null);
    return new Workload(ticking, ticking || settings.needsTime(), longRows, longRows || iterates);
  }

  /** Whether a result costs little enough to make after every batch. */
  static boolean hasCheapResults(Settings settings) {
    return isSmallQuadratic(settings)
        && settings.find(Setting.WINDOW) == null
        && settings.find(Setting.REACH) == null;
  }

  /** A curved loss keeps its rows, and makes searches and passes over them. */
  private static boolean isSmallQuadratic(Settings settings) {
    return settings.model().parameters().size() <= FEW_PARAMETERS && !new Problem(settings).curved;
  }
}
