package io.fluxfit.engine;

import io.fluxfit.FitObserver;
import io.fluxfit.history.HistoryObserver;
import io.fluxfit.history.HistoryRecorder;
import io.fluxfit.history.KeyHistory;
import java.util.List;

/** Whether an engine's keys record their histories, and how many moments each may hold. */
final class HistoryBudget {
  private static final int MOMENTS = 256;
  private static final int MOMENTS_OF_A_KEY = 48;
  private static final int FEWEST_MOMENTS = 6;

  private int cap = MOMENTS_OF_A_KEY;
  private boolean wanted;

  /** Call it before any key is opened. */
  void keepFor(List<FitObserver> observers) {
    for (FitObserver observer : observers) wanted |= observer instanceof HistoryObserver;
  }

  KeyHistory newHistory(boolean keyed) {
    return wanted ? new HistoryRecorder(keyed ? () -> cap : () -> MOMENTS) : KeyHistory.NONE;
  }

  /** Lowers the limit of each key, and returns false if there is nothing more to gain. */
  boolean tighten() {
    if (!wanted || cap == FEWEST_MOMENTS) return false;
    cap = Math.max(FEWEST_MOMENTS, cap * 3 / 4);
    return true;
  }

  void relax() {
    cap = MOMENTS_OF_A_KEY;
  }
}
