package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Span;
import io.fluxfit.state.schema.IntakeRecord;
import io.fluxfit.time.ClockSpans;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Boundary boundaries} of one key's {@link Runs} and {@link Periods}. */
public final class Timeline {
  private final @Nullable Runs runs;
  private final @Nullable Periods periods;
  private @Nullable Boundary reached;

  /** Whether the period ended before the row at hand. Rows before it may not be learned yet. */
  private boolean periodOver;

  Timeline(Settings settings, @Nullable ClockSpans spans) {
    Span every = settings.find(Setting.EVERY);
    runs = settings.hasRuns() ? new Runs(settings) : null;
    periods = every == null ? null : new Periods(every, spans);
  }

  /** The present or the last run, from 1; 0 if there is none. */
  public long run() {
    return runs == null ? 0 : runs.number();
  }

  /** The most rows to take before it is asked again. */
  public long room() {
    return periods == null ? Long.MAX_VALUE : periods.room();
  }

  public void learned(long rows) {
    if (periods != null) periods.learned(rows);
  }

  /**
   * Whether a boundary comes before this row, which must then be shown again.
   *
   * @param verdict why the row is not to be learned, as far as is known
   */
  boolean interrupts(Batch batch, int row, double time, @Nullable Skip verdict) {
    double known = verdict == null && DomainCheck.isUsable(time) ? time : Double.NaN;
    if (runs != null)
      reached =
          runs.before(batch.inRun(row), known, !Double.isNaN(known) && isComplete(batch, row));
    if (reached == null && periods != null)
      periodOver = periods.isFull() || periods.endsBefore(known);
    return reached != null || periodOver;
  }

  private static boolean isComplete(Batch batch, int row) {
    for (int column = 0; column < batch.columnCount(); column++)
      if (!DomainCheck.isUsable(batch.get(column, row))) return false;
    return true;
  }

  boolean isBetweenRuns() {
    return runs != null && !runs.isInside();
  }

  /** Whether the fit is of a run that is over, and so says nothing of further rows. */
  boolean isClosed() {
    return runs != null && !runs.isOpen();
  }

  /** Lets a live key's silence end its run or period, and returns whether it did. */
  public boolean noteSilence(double seconds) {
    if (runs != null) reached = runs.afterSilence(seconds);
    periodOver = periods != null && periods.endsAfterSilence(seconds);
    return reached != null || periodOver;
  }

  /** The boundary that was reached, once. Ask when all staged rows are learned. */
  public @Nullable Boundary take() {
    Boundary boundary = reached;
    if (boundary == null && periodOver && periods != null && periods.hasRows())
      boundary = Boundary.PERIOD_END;
    if (boundary != null && periods != null) periods.reported();
    reached = null;
    periodOver = false;
    return boundary;
  }

  void save(IntakeRecord.Builder saved) {
    if (runs != null) saved.setRuns(runs.save());
    if (periods != null) saved.setPeriods(periods.save());
  }

  void restore(IntakeRecord saved) {
    if (runs != null) runs.restore(saved.getRuns());
    if (periods != null && saved.hasPeriods()) periods.restore(saved.getPeriods());
  }
}
