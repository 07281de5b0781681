package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells from a source's first batch whether its rows run newest first. */
public final class TimeOrder {
  /** Rows run newest first if their times go back more than so many times as often as forth. */
  private static final int MOSTLY = 4;

  private static final int ENOUGH_STEPS = 1000;

  private TimeOrder() {}

  /** Whether the times of each key mostly go back, and do so at least so often. */
  public static boolean isNewestFirst(Batch first, int fewestSteps) {
    Map<@Nullable String, Double> latest = new HashMap<>();
    double previous = Double.NaN;
    int back = 0;
    int forth = 0;
    for (int row = 0;
        first.isStamped() && row < first.size() && back + forth < ENOUGH_STEPS;
        row++) {
      double time = first.stamp(row);
      if (first.skipped(row) != null || Double.isNaN(time)) continue;
      Double own = latest.put(first.key(row), time);
      double before = own == null ? previous : own;

      if (time < before) back++;
      if (time > before) forth++;
      previous = time;
    }
    return back >= fewestSteps && back > MOSTLY * forth;
  }
}
