package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import io.fluxfit.ingest.Heartbeat;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Says when a key has been silent for too long. Its rows may be waiting while the source is behind,
 * and could not arrive while the process was down, so neither counts against it.
 */
final class Expiry {
  private final long limitMillis;

  /** What the source last said of itself. */
  private boolean behind;

  /**
   * Whether rows that are not live, as of a followed file's past, have come since the last tick.
   */
  private boolean readingPast;

  /**
   * Since when nobody has listened: the latest arrival in restored state, or the last tick while
   * behind.
   */
  private long downSince;

  Expiry(@Nullable Duration limit) {
    limitMillis = limit == null ? Long.MAX_VALUE : limit.toMillis();
  }

  void restored(Slot slot) {
    downSince = Math.max(downSince, slot.fit.heartbeat.alive());
  }

  /** The process stood still from this moment on. */
  void paused(long sinceMillis) {
    if (downSince == 0) downSince = sinceMillis;
  }

  void note(Batch batch, boolean replayed) {
    if (replayed) downSince = Math.max(downSince, batch.arrival());
    behind = batch.isBacklog();
    readingPast |= batch.arrival() == 0 && batch.size() > 0;
  }

  /**
   * For how long a live key has been silent, in milliseconds; 0 if that cannot be told. Ask it of
   * every key at each tick, and then call {@link #ticked}.
   */
  long silence(Slot slot, long nowMillis) {
    Heartbeat heartbeat = slot.fit.heartbeat;
    heartbeat.excuse(downSince, nowMillis);
    return behind || readingPast || heartbeat.alive() == 0 ? 0 : nowMillis - heartbeat.alive();
  }

  boolean isDue(Slot slot, long silenceMillis) {
    return !slot.name.isEmpty() && silenceMillis > limitMillis;
  }

  void ticked(long nowMillis) {
    downSince = behind ? nowMillis : 0;
    readingPast = false;
  }
}
