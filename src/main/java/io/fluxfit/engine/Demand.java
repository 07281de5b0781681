package io.fluxfit.engine;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import java.util.Set;

/**
 * The work that subscribers and observers need, of what an engine could leave undone.
 *
 * @param eager whether each descent must be made when it is due, and not only when its outcome is
 *     needed
 * @param draws whether rows are sampled for pictures as they come
 */
record Demand(
    boolean eager, boolean reportsSteps, boolean predicts, boolean detects, boolean draws) {
  /**
   * The demand for these events.
   *
   * @param wanted the types of which someone wants every one
   * @param watched whether someone follows the fits, and would see the steps that are taken anyway
   */
  static Demand of(Settings settings, boolean curved, Set<Event.Type> wanted, boolean watched) {
    boolean everyStep = wanted.contains(Event.Type.STEP);
    boolean predicts = wanted.contains(Event.Type.PREDICTION);
    boolean eager =
        everyStep
            || predicts
            || (watched && curved && settings.get(Setting.BATCH) > 1)
            || settings.optimizers().size() > 1
            || settings.rule(settings.optimizers().get(0)) != null;
    boolean asked = wanted.contains(Event.Type.ANOMALY) || wanted.contains(Event.Type.CHANGE);
    boolean detects =
        settings.get(Setting.MINIBATCH) == 0
            && (asked || watched || settings.get(Setting.RESET_ON_CHANGE));
    return new Demand(eager, everyStep || watched, predicts, detects, watched);
  }

  /** Whether the fits keep up with their rows, so that each next one can be scored. */
  boolean scores() {
    return reportsSteps || predicts;
  }

  /** Whether nothing depends on the order of rows across keys. */
  boolean isSilent() {
    return !reportsSteps && !predicts && !detects;
  }
}
