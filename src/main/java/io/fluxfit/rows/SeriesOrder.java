package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.PartRule;
import java.util.BitSet;

/**
 * Tells how long a pipe of a long table must be held back. An export lists one series after
 * another, and may stall anywhere; a live source mixes them in the order of time.
 */
public final class SeriesOrder {
  /** A live source that lacks a series is held back no longer than this. */
  private static final long LONGEST_WAIT_MILLIS = 30_000;

  /** A first batch of one time is a live source's if it has no more rows. */
  private static final int FEW_ROWS = 100;

  private final BitSet seen = new BitSet();
  private double earliest = Double.POSITIVE_INFINITY;
  private double latest = Double.NEGATIVE_INFINITY;
  private double previous = Double.NaN;
  private boolean wentBack;
  private long firstArrival;

  /** Whether these parts, and all after them, can be taken as they come. Show it each in turn. */
  public boolean flows(Batch parts) {
    boolean isFirst = seen.isEmpty();
    double from = Double.POSITIVE_INFINITY;
    double to = Double.NEGATIVE_INFINITY;
    for (int row = 0; row < parts.size(); row++) {
      double time = parts.time(row);
      if (parts.skipped(row) != null || Double.isNaN(time) || !noteSeries(parts, row)) continue;
      wentBack |= time < (earliest + previous) / 2 && previous > earliest;
      earliest = Math.min(earliest, time);
      previous = time;
      from = Math.min(from, time);
      to = Math.max(to, time);
    }
    boolean movesOn = from <= to && from > latest;
    latest = Math.max(latest, to);
    boolean hasAll = seen.cardinality() == parts.columnCount();
    if (hasAll && !wentBack) return true;
    if (!parts.isMarkedLive()) return isFirst && from == to && parts.size() <= FEW_ROWS;
    if (firstArrival == 0) firstArrival = parts.arrival();
    boolean overdue = parts.arrival() - firstArrival > LONGEST_WAIT_MILLIS;
    return movesOn && ((hasAll && !isFirst) || from == to || overdue);
  }

  /** Returns whether the part has a reading. */
  private boolean noteSeries(Batch parts, int row) {
    boolean any = false;
    for (int column = 0; column < parts.columnCount(); column++) {
      if (!PartRule.isGiven(parts.get(column, row))) continue;
      seen.set(column);
      any = true;
    }
    return any;
  }
}
