package io.fluxfit.engine;

import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Settings;
import io.fluxfit.ingest.FitClock;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/**
 * The rows that wait for one session, from any number of threads, within a budget of memory.
 *
 * <p>Single rows gather in the last batch until the session's thread takes it. So an idle fit
 * learns a row at once, and batches grow with the load.
 */
final class AddQueue {
  private static final int GATHERED_BYTES = 512 << 10;

  /** About what a waiting add, or a batch, takes beside its values. */
  private static final int OVERHEAD = 128;

  /** A session copies a small batch that has no receipt, lest its source refill it. */
  private static final Batch.Receipt NOT_REFILLED = (accepted, skipped) -> {};

  private static final class QueuedBatch {
    final Batch batch;
    final AddOutcome outcome;
    long bytes;

    QueuedBatch(Batch batch, AddOutcome outcome) {
      this.batch = batch;
      this.outcome = outcome;
    }
  }

  private final Settings settings;
  private final List<String> columns;
  private final Scheduler callbacks;
  private final long budget;
  private final Supplier<Optional<String>> saveFailure;
  private final Sinks.Many<QueuedBatch> untaken = Sinks.many().unicast().onBackpressureBuffer();
  private final Queue<QueuedBatch> unfinished = new ArrayDeque<>();
  private @Nullable QueuedBatch gathering;
  private long gatheringMillis;
  private volatile long bytes;

  /** Why it takes no more, and the error behind that, if any. */
  private @Nullable String ending;

  private @Nullable Throwable cause;

  AddQueue(
      Settings settings, Scheduler callbacks, long budget, Supplier<Optional<String>> saveFailure) {
    this.settings = settings;
    this.callbacks = callbacks;
    this.budget = budget;
    this.saveFailure = saveFailure;
    columns = settings.model().columns();
  }

  /** The batches in order, each taken in a turn of its own on this thread. Subscribe once. */
  Flux<Batch> batches(Scheduler thread) {
    return untaken
        .asFlux()
        .concatMap(entry -> Mono.fromSupplier(() -> take(entry)).subscribeOn(thread), 0);
  }

  private synchronized Batch take(QueuedBatch entry) {
    if (entry.equals(gathering)) gathering = null;
    return entry.batch;
  }

  /** Queues a row, or throws why not. */
  synchronized AddOutcome add(Observation row) {
    checkRoom();
    long now = FitClock.now(settings);
    QueuedBatch entry = gathering;
    if (entry != null && now == gatheringMillis && suits(entry, row)) {
      row.appendTo(entry.batch, columns);
    } else {
      Batch batch = new Batch(columns.size(), 1);
      row.appendTo(batch, columns);
      batch.setReceipt(NOT_REFILLED);
      entry = enqueue(batch, now);
      gathering = entry;
      gatheringMillis = now;
    }
    charge(entry, OVERHEAD + (long) Double.BYTES * columns.size());
    return entry.outcome;
  }

  /** In a batch either all rows have a key or none has, and so with times. */
  private static boolean suits(QueuedBatch entry, Observation row) {
    return entry.bytes < GATHERED_BYTES
        && entry.batch.isKeyed() == (row.key() != null)
        && entry.batch.isTimed() == (row.time() != null);
  }

  /** Queues a batch, or throws why not. */
  synchronized AddOutcome add(Batch batch) {
    checkRoom();
    gathering = null;
    QueuedBatch entry = enqueue(batch, FitClock.now(settings));
    charge(entry, (long) Double.BYTES * batch.columnCount() * batch.size());
    return entry.outcome;
  }

  private void checkRoom() {
    String reason = ending != null ? ending : saveFailure.get().orElse(null);
    if (reason == null && bytes > budget)
      reason = "the fit is behind: " + (budget >> 20) + " MiB of rows are waiting";
    if (reason != null) throw new RejectedExecutionException(reason, cause);
  }

  private QueuedBatch enqueue(Batch batch, long nowMillis) {
    batch.setDefaultArrival(nowMillis);
    QueuedBatch entry = new QueuedBatch(batch, new AddOutcome(callbacks));
    charge(entry, OVERHEAD);
    unfinished.add(entry);
    // If the session has let go of the queue, end() follows and fails the entry.
    untaken.tryEmitNext(entry);
    return entry;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
  private void charge(QueuedBatch entry, long more) {
    entry.bytes += more;
    bytes += more;
  }

  /** Whether a stream should wait for its own rows before it reads more. */
  boolean isCrowded() {
    return bytes > budget / 8;
  }

  /** The oldest batch is learned and saved. */
  void acknowledge() {
    QueuedBatch entry;
    synchronized (this) {
      entry = unfinished.poll();
      if (entry == null) return;
      charge(entry, -entry.bytes);
    }
    entry.outcome.settle(null);
  }

  /** Saving has failed. The rows that wait keep their place, but nobody waits for them. */
  void suspend(String reason) {
    failAll(new Store.Failure(reason, null));
  }

  /** Takes no more, and ends the batches after those that wait. */
  synchronized void close() {
    if (ending == null) ending = "the fit has stopped";
    untaken.tryEmitComplete();
  }

  /** The session has ended, with this error if any. What it has not acknowledged is not kept. */
  void end(@Nullable Throwable error) {
    RejectedExecutionException refusal;
    synchronized (this) {
      if (error != null) {
        ending = "the fit has failed";
        cause = error;
      }
      close();
      refusal = new RejectedExecutionException(ending, cause);
    }
    failAll(refusal);
  }

  private void failAll(RuntimeException failure) {
    List<QueuedBatch> entries;
    synchronized (this) {
      gathering = null;
      entries = List.copyOf(unfinished);
    }
    for (QueuedBatch entry : entries) entry.outcome.settle(failure);
  }
}
