package io.fluxfit.metrics;

import io.fluxfit.fit.Skip;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.TimeWindowMax;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The meters of one fit, shared by all its engines: subscriptions, sessions or Kafka tasks. */
final class FitMeters {
  final AtomicInteger keys = new AtomicInteger();
  final AtomicInteger keysLeftOut = new AtomicInteger();
  final AtomicInteger parametersLeftOut = new AtomicInteger();
  final Timer batches;

  /** Under the empty key: every row that no other key's meters count. */
  final RowCounters emptyKey;

  private final MeterGroup meters;
  private final TimeWindowMax lag;
  private final Map<String, KeyMeters> shown = new ConcurrentHashMap<>();
  private final Queue<EngineMeters> ended = new ConcurrentLinkedQueue<>();
  private final AtomicLong checkpointMillis = new AtomicLong();

  FitMeters(MeterRegistry registry, String name) {
    meters = new MeterGroup(registry, Tags.of("fit", name));
    emptyKey = new RowCounters(meters.with("key", ""), List.of(Skip.values()));
    batches = meters.timer(Metric.BATCH);
    lag = meters.peak();
    meters.gauge(Metric.LAG, lag::poll);
    meters.gauge(Metric.KEYS, keys::get);
    meters.gauge(Metric.KEYS_LEFT_OUT, keysLeftOut::get);
    meters.gauge(Metric.PARAMETERS_LEFT_OUT, parametersLeftOut::get);
  }

  /** The key's meters, or null if that many other keys have some. */
  @Nullable KeyMeters acquire(String key, int mostKeys) {
    // Rows of keys that are left out come through here, and must not queue for the lock.
    if (!hasRoom(key, mostKeys)) return null;
    synchronized (this) {
      if (!hasRoom(key, mostKeys)) return null;
      KeyMeters acquired =
          shown.computeIfAbsent(
              key,
              absent -> new KeyMeters(meters.with("key", key), key.isEmpty() ? emptyKey : null));
      acquired.holders++;
      return acquired;
    }
  }

  private boolean hasRoom(String key, int mostKeys) {
    return shown.size() < mostKeys || shown.containsKey(key);
  }

  synchronized void release(String key) {
    KeyMeters released = shown.get(key);
    if (released == null || --released.holders > 0) return;
    shown.remove(key);
    released.remove();
  }

  void learnedRowFrom(long arrivalMillis) {
    lag.record(Math.max(0, meters.nowSeconds() - arrivalMillis / 1e3));
  }

  /** The gauge appears with the first checkpoint: a fit without a store has none to be late. */
  void checkpointed() {
    if (checkpointMillis.getAndSet(Math.round(meters.nowSeconds() * 1e3)) == 0)
      meters.gauge(Metric.LAST_CHECKPOINT, () -> checkpointMillis.get() / 1e3);
  }

  void noteEnded(EngineMeters engine) {
    ended.add(engine);
  }

  void clearEndedEngines() {
    for (EngineMeters engine = ended.poll(); engine != null; engine = ended.poll()) engine.clear();
  }
}
