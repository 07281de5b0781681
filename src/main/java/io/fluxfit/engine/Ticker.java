package io.fluxfit.engine;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.ingest.FitClock;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Makes time pass for one engine, by the clock and the scheduler of its settings. */
final class Ticker {
  private static final long PERIOD_MILLIS = 1_000;

  private final KeyedEngine engine;
  private final Settings settings;
  private Signal.Tick last;

  Ticker(KeyedEngine engine) {
    this.engine = engine;
    settings = engine.settings();
    last = read();
  }

  /** Where work may take long, and a subscriber may block. */
  static Scheduler workers(Settings settings) {
    Scheduler given = settings.find(Setting.SCHEDULER);
    return given != null ? given : Schedulers.boundedElastic();
  }

  /** Runs a task each second until it is disposed. */
  Disposable start(Runnable task) {
    try {
      return start(task, FitClock.timer(settings));
    } catch (RejectedExecutionException keepsNoTime) {
      // As Schedulers.immediate() and most executors do not.
      return start(task, Schedulers.parallel());
    }
  }

  private static Disposable start(Runnable task, Scheduler timer) {
    return timer.schedulePeriodically(task, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A tick for this moment. Any thread may call it. */
  Signal.Tick read() {
    return new Signal.Tick(
        FitClock.now(settings), FitClock.timer(settings).now(TimeUnit.MILLISECONDS));
  }

  /** Gives the engine a tick whose turn it is. */
  void deliver(Signal.Tick tick) {
    // Ticks were missed, so the process or the engine stood still, and rows may be waiting.
    if (tick.timerMillis() - last.timerMillis() > 2 * PERIOD_MILLIS)
      engine.notePause(last.nowMillis() + PERIOD_MILLIS);
    last = tick;
    engine.tick(tick.nowMillis());
  }
}
