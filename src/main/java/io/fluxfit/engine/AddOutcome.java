package io.fluxfit.engine;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * What became of one queued batch, for all who added to it.
 *
 * <p>They are told in turn by one task, since a task each would cost more than learning their rows.
 * If that takes long, as when one of them blocks, another task takes over the rest.
 */
final class AddOutcome {
  private static final long PATIENCE_MILLIS = 10;

  private final Scheduler callbacks;
  private final Queue<MonoSink<Void>> waiters = new ArrayDeque<>(1);
  private boolean settled;
  private volatile @Nullable RuntimeException failure;

  AddOutcome(Scheduler callbacks) {
    this.callbacks = callbacks;
  }

  /** Tells this sink once it is settled, and at once if it is. */
  void await(MonoSink<Void> waiter) {
    synchronized (this) {
      if (!settled) {
        waiters.add(waiter);
        return;
      }
    }
    tell(waiter);
  }

  /** With a failure, or null for success. Only the first call counts. */
  void settle(@Nullable RuntimeException error) {
    synchronized (this) {
      if (settled) return;
      failure = error;
      settled = true;
    }
    if (waiting() > 0) dispatch();
  }

  private void dispatch() {
    try {
      callbacks.schedule(this::tellAll);
    } catch (RejectedExecutionException unavailable) {
      // Better on this thread than never.
      tellAll();
    }
  }

  private void tellAll() {
    Disposable relief =
        waiting() > 1
            ? Schedulers.parallel().schedule(this::dispatch, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
            : null;
    for (MonoSink<Void> waiter; (waiter = next()) != null; ) tell(waiter);
    if (relief != null) relief.dispose();
  }

  private synchronized int waiting() {
    return waiters.size();
  }

  private synchronized @Nullable MonoSink<Void> next() {
    return waiters.poll();
  }

  private void tell(MonoSink<Void> waiter) {
    RuntimeException error = failure;
    if (error == null) waiter.success();
    else waiter.error(error);
  }
}
