package io.fluxfit.engine;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * Keeps an engine's observers up to date.
 *
 * <p>A state costs several times as much as learning a row. So observers get states after each
 * batch only where that is cheap, and otherwise by the clock, at each tick and at the close.
 */
final class Observers {
  private static final long INTERVAL_NANOS = 100_000_000;

  /** A row that is not timed gives this many events before the clock is read for them. */
  private static final int EVENTS_OF_A_QUICK_ROW = 16;

  private final String fit;
  private final Supplier<Totals> totals;
  private final BatchTimer timer = new BatchTimer();
  private final Handover lastReport = new Handover(this::reportLast);
  private final FitObserver[] observers;
  private boolean cheap;
  private final List<Slot> unpublished = new ArrayList<>();
  private long due = System.nanoTime();
  private boolean timed;
  private int eventsBeforeClock;

  /** Whether anything has happened since the observers last caught up. */
  private boolean behind;

  /** Whether what they are behind by is saved state, which an earlier engine has told of. */
  private boolean restoring;

  Observers(Settings settings, List<FitObserver> observers, Supplier<Totals> totals) {
    this.totals = totals;
    fit = settings.name();
    this.observers = new FitObserver[observers.size()];
    for (int i = 0; i < observers.size(); i++)
      this.observers[i] = observers.get(i).forEngine(settings);
    cheap = Workload.hasCheapResults(settings);
  }

  void pace() {
    cheap = false;
  }

  boolean isPresent() {
    return observers.length > 0;
  }

  /** These types, and those of which an observer needs every event. */
  Set<Event.Type> needs(Set<Event.Type> emitted) {
    Set<Event.Type> types = EnumSet.noneOf(Event.Type.class);
    types.addAll(emitted);
    for (FitObserver observer : observers) {
      for (Event.Type type : Event.Type.values()) if (observer.needsEvery(type)) types.add(type);
    }
    return types;
  }

  void changed(Slot slot) {
    if (slot.unpublished || !isPresent()) return;
    slot.unpublished = true;
    behind = true;
    unpublished.add(slot);
  }

  void restarted(Slot slot) {
    for (FitObserver observer : observers) observer.onReset(fit, Slot.keyOf(slot.name));
  }

  void removed(Slot slot) {
    slot.unpublished = false;
    for (FitObserver observer : observers) observer.onRemove(fit, Slot.keyOf(slot.name));
  }

  void tell(Event event) {
    for (FitObserver observer : observers) observer.onEvent(event);
  }

  /** Notes a new batch, and returns whether to ask the observers again what they need. */
  boolean beginBatch(Batch batch) {
    lastReport.pickUp();
    if (restoring) catchUp();
    // Whoever has heard of the rows so far may have subscribed since.
    boolean told = !behind;
    behind = true;
    timed = timer.start(batch);
    eventsBeforeClock = timed ? 0 : EVENTS_OF_A_QUICK_ROW;
    return timed || told;
  }

  void endBatch() {
    eventsBeforeClock = 0;
    if (!timed) return;
    long busyNanos = timer.stop();
    if (timer.arrival() > 0)
      for (FitObserver observer : observers) observer.onLearned(timer.arrival());
    if ((cheap && !timer.isInBurst()) || isDue()) catchUp();
    progress(busyNanos);
  }

  void tick() {
    if (cheap || restoring || isDue()) catchUp();
    progress(0);
  }

  /** Keys of a fleet expire at every tick, which is no reason to publish all the others. */
  void afterClosing(boolean expired) {
    if (!expired || cheap || isDue()) catchUp();
  }

  /** The last descents are new work, even if no row has come since a restore. */
  void finish() {
    lastReport.pickUp();
    if (restoring) catchUp();
  }

  private void progress(long busyNanos) {
    Totals now = totals.get();
    for (FitObserver observer : observers) observer.onProgress(now, busyNanos);
  }

  void catchUp() {
    publish();
    behind = false;
    restoring = false;
    Totals now = totals.get();
    for (FitObserver observer : observers) observer.onCaughtUp(now);
    long untimedNanos = timer.takeUntimed();
    if (untimedNanos > 0) progress(untimedNanos);
  }

  /** Call it before saved state is taken up, so that it is never told together with new rows. */
  void beginRestoring() {
    lastReport.pickUp();
    if (restoring) return;
    if (behind) catchUp();
    restoring = true;
    for (FitObserver observer : observers) observer.onRestored();
  }

  /** Call it before any other work on the fits, to keep {@link #close} away from them. */
  void resume() {
    lastReport.pickUp();
  }

  /** Call it where the engine's caller may walk away. */
  void suspend() {
    if (behind) lastReport.putDown();
  }

  void saved() {
    for (FitObserver observer : observers) observer.onSaved();
  }

  void close() {
    lastReport.ask();
    for (FitObserver observer : observers) observer.onClose();
  }

  private void reportLast() {
    try {
      catchUp();
    } catch (CancellationException e) {
      // The state needs a pass over rows, which the caller has called off. The one before stands.
    }
  }

  /** Whether to publish in the middle of a batch. Asked after each event. */
  boolean isDueAfterEvent() {
    if (eventsBeforeClock == 0) return isDue();
    eventsBeforeClock--;
    return false;
  }

  private boolean isDue() {
    return System.nanoTime() - due >= 0;
  }

  void publish() {
    long began = System.nanoTime();
    for (Slot slot : unpublished) {
      if (slot.unpublished) publish(slot);
    }
    unpublished.clear();
    long now = System.nanoTime();
    due = now + Math.max(INTERVAL_NANOS, 10 * (now - began));
  }

  private void publish(Slot slot) {
    slot.unpublished = false;
    List<Result> states = List.of();
    for (FitObserver observer : observers) {
      if (!observer.watches(fit, Slot.keyOf(slot.name))) continue;
      if (states.isEmpty()) states = slot.fit.results(false);
      for (Result state : states) observer.onState(state);
    }
  }
}
