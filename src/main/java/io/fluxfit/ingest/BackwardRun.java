package io.fluxfit.ingest;

import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.ClockGuardRecord;

/**
 * Consecutive rows that are far behind a key's clock and near one another. They are either old
 * data, or the stream itself after its clock was set back.
 */
final class BackwardRun {
  /** Rows within this many seconds of their arrival are of the present. */
  private static final double PRESENT = 60;

  /** The seconds over which rows must keep pace with their arrival, and by what share. */
  private static final double PACE_SECONDS = 10;

  private static final double PACE_TOLERANCE = 0.25;

  /** The latest of its rows. */
  final Rows rows;

  /** All its rows, and those among {@link #rows} that were counted as late. */
  long length;

  int late;
  double firstTime;
  double latestTime = Double.NEGATIVE_INFINITY;
  private double firstArrival;

  /** Whether its rows come as they are measured, as old data does not. */
  boolean keepsPace;

  boolean isPresent;

  BackwardRun(Problem problem) {
    rows = new Rows(problem.variables, 1);
  }

  /** Whether a row of this time is on its clock, in order or not. */
  boolean goesOnAt(double time, double reach) {
    return Math.abs(time - latestTime) <= reach;
  }

  /** Adds a row that arrived at so many seconds since 1970, or 0 if its source is not live. */
  void add(Rows source, int row, boolean isLate, double arrival) {
    double time = source.clock(row);
    if (length++ == 0) {
      firstTime = time;
      firstArrival = arrival;
    }
    if (rows.size() == Rows.BLOCK) {
      rows.clear();
      late = 0;
    }
    rows.append(source, row, row + 1);
    latestTime = Math.max(latestTime, time);
    if (isLate) late++;
    double waited = arrival - firstArrival;
    isPresent = arrival > 0 && Math.abs(time - arrival) < PRESENT;
    keepsPace =
        firstArrival > 0
            && waited >= PACE_SECONDS
            && Math.abs(time - firstTime - waited) <= PACE_TOLERANCE * waited;
  }

  ClockGuardRecord.BackwardRun save() {
    return ClockGuardRecord.BackwardRun.newBuilder()
        .setRows(rows.save())
        .setLength(length)
        .setLate(late)
        .setFirstTime(firstTime)
        .setLatestTime(latestTime)
        .setFirstArrival(firstArrival)
        .build();
  }

  BackwardRun restore(ClockGuardRecord.BackwardRun saved) {
    rows.restore(saved.getRows());
    length = saved.getLength();
    late = saved.getLate();
    firstTime = saved.getFirstTime();
    latestTime = saved.getLatestTime();
    firstArrival = saved.getFirstArrival();
    return this;
  }
}
