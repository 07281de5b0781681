package io.fluxfit.ingest;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.state.schema.RunsRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one key's rows into runs: at a silence, or where they cease to meet a condition. A run
 * starts with its first complete reading, so there are no empty ones.
 */
final class Runs {
  /** In seconds; infinite where only the condition counts. */
  private final double gap;

  private long number;

  /** What the latest row that had the condition's columns said. */
  private boolean inside;

  /** Whether a reading can still join the run. */
  private boolean open;

  /** Whether the run has readings that its latest result lacks. */
  private boolean unreported;

  private double first;
  private double latest;

  Runs(Settings settings) {
    Duration silence = settings.find(Setting.RUN_GAP);
    gap = silence == null ? Double.POSITIVE_INFINITY : silence.toMillis() / 1e3;
    inside = settings.find(Setting.RUN_CONDITION) == null;
  }

  long number() {
    return number;
  }

  boolean isInside() {
    return inside;
  }

  boolean isOpen() {
    return open;
  }

  /**
   * What comes before this row, if anything. Ask again until nothing does.
   *
   * @param meets whether it meets the condition; null if it does not say
   * @param time NaN if it has none
   */
  @Nullable Boundary before(@Nullable Boolean meets, double time, boolean reading) {
    if (meets != null) inside = meets;
    // A late row that falls within the run belongs to it.
    if (!inside || time - latest >= gap || first - time >= gap) open = false;
    if (!open && unreported) return end();
    if (!inside || !reading) return null;
    unreported = open;
    if (open) {
      latest = Math.max(latest, time);
      return null;
    }
    open = true;
    number++;
    first = time;
    latest = time;
    return Boundary.RUN_START;
  }

  /** The run stays open, since the rows that are awaited may only be held up on their way. */
  @Nullable Boundary afterSilence(double seconds) {
    return unreported && seconds >= gap ? end() : null;
  }

  private Boundary end() {
    unreported = false;
    return Boundary.RUN_END;
  }

  RunsRecord save() {
    return RunsRecord.newBuilder()
        .setNumber(number)
        .setInside(inside)
        .setOpen(open)
        .setUnreported(unreported)
        .setFirst(first)
        .setLatest(latest)
        .build();
  }

  void restore(RunsRecord saved) {
    number = saved.getNumber();
    // Where there is no condition any more, every row is inside.
    inside |= saved.getInside();
    open = saved.getOpen();
    unreported = saved.getUnreported();
    first = saved.getFirst();
    latest = saved.getLatest();
  }
}
