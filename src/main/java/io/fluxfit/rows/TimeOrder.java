package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.PartRule;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells from a source's first batch whether its rows are out of the order of time. */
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

  /** Whether these parts list one series after another, as an export does. */
  public static boolean isBySeries(Batch first) {
    double earliest = Double.POSITIVE_INFINITY;
    double previous = Double.NaN;
    int series = -1;
    boolean several = false;
    for (int row = 0; row < first.size(); row++) {
      int column = first.skipped(row) == null ? givenColumn(first, row) : -1;
      if (column < 0) continue;
      double time = first.time(row);
      if (time < (earliest + previous) / 2 && previous > earliest) return true;
      several |= series >= 0 && column != series;
      series = column;
      if (time < earliest) earliest = time;
      previous = time;
    }
    return !several && first.size() >= ENOUGH_STEPS;
  }

  private static int givenColumn(Batch parts, int row) {
    for (int column = 0; column < parts.columnCount(); column++)
      if (PartRule.isGiven(parts.get(column, row))) return column;
    return -1;
  }
}
