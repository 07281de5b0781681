package io.fluxfit.metrics;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Step;
import io.fluxfit.fit.Totals;
import io.fluxfit.metrics.CardinalityLimits.MeterQuota;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows one engine, and adds what it does to the meters of its fit.
 *
 * <p>Its lock is only ever contended when a cancelled engine is cleared while it still runs.
 */
final class EngineMeters implements FitObserver {
  private final FitMeters fit;
  private final MeterQuota quota;
  private final AtomicLong fitMissed;
  private final UnattributedRows unattributed = new UnattributedRows();
  private final Map<String, KeyMeterUpdater> updaters = new ConcurrentHashMap<>();
  private boolean hasLeftOut;
  private boolean restoring;
  private boolean cleared;

  // This engine's part of the fit's gauges.
  private int keys;
  private int keysLeftOut;
  private long missed;

  EngineMeters(FitMeters fit, MeterQuota quota, AtomicLong fitMissed) {
    this.fitMissed = fitMissed;
    this.fit = fit;
    this.quota = quota;
    fit.parametersLeftOut.set(quota.parametersLeftOut());
  }

  @Override
  public synchronized boolean watches(String fitName, @Nullable String key) {
    return updater(key) != null;
  }

  @Override
  public synchronized void onState(Result state) {
    KeyMeterUpdater updater = updaters.get(label(state.key()));
    if (updater != null) updater.show(state, restoring);
  }

  @Override
  public void onEvent(Event event) {
    if (event instanceof Step step) {
      // There may be a step for every row, so a key that has meters takes no lock.
      KeyMeterUpdater updater = updaters.get(label(step.key()));
      if (updater == null) updater = updater(step.key());
      if (updater != null) updater.step(step);
    } else if (event instanceof Anomaly || event instanceof Change) {
      KeyMeterUpdater updater = updater(event.key());
      if (updater != null && updater.isCounting()) return;
      (event instanceof Anomaly ? fit.emptyKey.anomalies : fit.emptyKey.changes).increment();
    }
  }

  @Override
  public synchronized void onRemove(String fitName, @Nullable String key) {
    if (updaters.remove(label(key)) != null) fit.release(label(key));
    countKeys(Math.max(0, keys - 1));
  }

  @Override
  public void onProgress(Totals totals, long busyNanos) {
    if (busyNanos > 0) fit.batches.record(busyNanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public synchronized void onCaughtUp(Totals totals) {
    if (cleared) return;
    if (restoring) unattributed.startAt(totals);
    else unattributed.countUnclaimed(totals, fit.emptyKey);
    restoring = false;
    countKeys(totals.keys());
    countMissed(totals.missed());
  }

  @Override
  public synchronized void onRestored() {
    restoring = true;
  }

  @Override
  public void onLearned(long arrivalMillis) {
    fit.learnedRowFrom(arrivalMillis);
  }

  @Override
  public void onSaved() {
    fit.checkpointed();
  }

  @Override
  public void onClose() {
    fit.noteEnded(this);
  }

  /** Takes this engine's keys out of the meters for good. */
  synchronized void clear() {
    cleared = true;
    updaters.keySet().forEach(fit::release);
    updaters.clear();
    countKeys(0);
    countMissed(0);
  }

  /** The key's updater, made on first use; null if the key is past the limits. */
  private synchronized @Nullable KeyMeterUpdater updater(@Nullable String key) {
    String label = label(key);
    KeyMeterUpdater updater = updaters.get(label);
    if (updater != null || cleared) return updater;
    KeyMeters meters = fit.acquire(label, quota.keys());
    if (meters == null) {
      hasLeftOut = true;
      return null;
    }
    updater = new KeyMeterUpdater(meters, unattributed, quota.parameters(), !hasLeftOut);
    updaters.put(label, updater);
    return updater;
  }

  private void countKeys(int now) {
    int leftOut = Math.max(0, now - updaters.size());
    if (now != keys) fit.keys.addAndGet(now - keys);
    if (leftOut != keysLeftOut) fit.keysLeftOut.addAndGet(leftOut - keysLeftOut);
    keys = now;
    keysLeftOut = leftOut;
  }

  private void countMissed(long now) {
    if (now != missed) fitMissed.addAndGet(now - missed);
    missed = now;
  }

  private static String label(@Nullable String key) {
    return Objects.requireNonNullElse(key, "");
  }
}
