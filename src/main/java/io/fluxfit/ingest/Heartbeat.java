package io.fluxfit.ingest;

import io.fluxfit.state.schema.HeartbeatRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When a live fit last heard from its sensor, and whether that is too long ago. */
public final class Heartbeat {
  private static final long SHORTEST_SILENCE_MILLIS = 30_000;
  private static final int USUAL_GAPS = 5;

  /** A step back of more than this is the machine's clock, and not uploads out of order. */
  private static final long DISORDER_MILLIS = 60_000;

  /** The latest reading, or else the first row. */
  private long last;

  /** The latest row of any kind, plus the time since then in which nobody listened. */
  private long alive;

  /**
   * Follows the longer gaps, so that a sensor which reports in bursts is not stale between them.
   */
  private double usualGap;

  boolean stale;

  public boolean stale() {
    return stale;
  }

  /** Notes rows that arrived, of which some or none were readings. */
  public void heard(long millis, boolean readings) {
    if (millis < last - DISORDER_MILLIS) {
      last = millis;
      alive = millis;
    }
    alive = Math.max(alive, millis);
    if (!readings && last > 0) return;
    stale = false;
    if (millis <= last) return;
    double gap = (double) (millis - last);
    if (last > 0)
      usualGap += (gap - usualGap) * (gap > usualGap ? 0.5 : Math.min(0.1, gap / (10 * usualGap)));
    last = millis;
  }

  /** When its silence began, in milliseconds since 1970; 0 if it is not live. */
  public long alive() {
    return alive;
  }

  /** Leaves out of its silence a time in which nobody listened. */
  public void excuse(long fromMillis, long toMillis) {
    if (alive > 0 && alive <= fromMillis) alive += Math.max(0, toMillis - fromMillis);
  }

  public double lastSeconds() {
    return last == 0 ? Double.NaN : last / 1e3;
  }

  public double limitMillis(@Nullable Duration given) {
    return given != null
        ? (double) given.toMillis()
        : Math.max(SHORTEST_SILENCE_MILLIS, USUAL_GAPS * usualGap);
  }

  public boolean turnsStale(long now, @Nullable Duration given) {
    if (stale || last == 0 || now - last <= limitMillis(given)) return false;
    stale = true;
    return true;
  }

  public HeartbeatRecord save() {
    return HeartbeatRecord.newBuilder()
        .setLastMillis(last)
        .setAliveMillis(alive)
        .setUsualGapMillis(usualGap)
        .build();
  }

  public void restore(HeartbeatRecord saved) {
    last = saved.getLastMillis();
    alive = Math.max(last, saved.getAliveMillis());
    usualGap = saved.getUsualGapMillis();
  }
}
