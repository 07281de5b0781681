package io.fluxfit.ingest;

import io.fluxfit.fit.Span;
import io.fluxfit.state.schema.PeriodsRecord;
import io.fluxfit.time.ClockSpans;
import org.jspecify.annotations.Nullable;

/**
 * Says when one key's period is over: after so many rows, or at the end of an hour or a day. That
 * is only told once another row or a silence follows, so the last result of a source is not given
 * twice.
 */
final class Periods {
  /** A live source gets this many seconds for the rows that are still on their way. */
  private static final double GRACE = 1;

  /**
   * So many rows in a row from an earlier period show that the clock is there, and are not late.
   */
  private static final int CONFIRMING = 3;

  private final Span span;

  /** Null where periods count rows. */
  private final @Nullable ClockSpans spans;

  /** The rows learned since the latest result. */
  private long rows;

  private double start = Double.NaN;
  private double end = Double.NaN;
  private double latest;
  private int behind;

  Periods(Span span, @Nullable ClockSpans spans) {
    this.span = span;
    this.spans = spans;
  }

  /** How many more rows belong to this period. */
  long room() {
    return spans == null ? Math.max(1, (long) span.length() - rows) : Long.MAX_VALUE;
  }

  void learned(long count) {
    rows += count;
  }

  /** A result has been given for another reason. */
  void reported() {
    rows = 0;
  }

  /** Whether a period of rows is over. */
  boolean isFull() {
    return spans == null && rows >= span.length();
  }

  /** Whether a period of time is over before a row of this time. */
  boolean endsBefore(double time) {
    if (spans == null || Double.isNaN(time)) return false;
    behind = time < start ? behind + 1 : 0;
    boolean over = time >= end;
    if (over || behind == CONFIRMING || Double.isNaN(start)) {
      start = spans.start(time);
      end = spans.end(time);
      latest = time;
    }
    latest = Math.max(latest, time);
    return over;
  }

  boolean hasRows() {
    return rows > 0;
  }

  /** Goes by the source's own clock, which need not agree with this machine's. */
  boolean endsAfterSilence(double seconds) {
    return rows > 0 && seconds >= GRACE && (isFull() || latest + seconds - GRACE >= end);
  }

  PeriodsRecord save() {
    return PeriodsRecord.newBuilder()
        .setRows(rows)
        .setStart(start)
        .setLatest(latest)
        .setBehind(behind)
        .build();
  }

  /** The span may have changed since. */
  void restore(PeriodsRecord saved) {
    rows = saved.getRows();
    latest = saved.getLatest();
    behind = saved.getBehind();
    if (spans == null || Double.isNaN(saved.getStart())) return;
    start = spans.start(latest);
    end = spans.end(latest);
  }
}
