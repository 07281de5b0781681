package io.fluxfit.http;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The posted rows that wait for one fit, from any number of uploads, within a budget of memory. */
final class UploadQueue {
  private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 5;
  private static final int RECENT_IDS = 10_000;

  private final Sinks.Many<PendingBatch> queue = Sinks.many().unicast().onBackpressureBuffer();
  private final Set<PendingBatch> open = new LinkedHashSet<>();
  private final Set<String> recentIds = new LinkedHashSet<>();
  private final Sinks.Empty<Void> ended = Sinks.empty();
  private final AtomicLong held = new AtomicLong();
  private final long budget;
  private final Supplier<@Nullable String> trouble;

  /** What has become of one upload's rows. Read it once its last batch is done. */
  static final class RowCounts {
    long accepted;
    long skipped;
    final Map<Skip, Long> reasons = new EnumMap<>(Skip.class);

    /** Rows that the fit had taken when saving failed. */
    long unconfirmed;

    boolean repeated;
    private @Nullable HttpError refusal;
  }

  private final class PendingBatch implements Batch.Receipt {
    final Batch batch;
    final long bytes;
    final RowCounts counts;
    final Sinks.Empty<Void> done = Sinks.empty();
    @Nullable HeldBody body;
    boolean taken;
    Map<Skip, Integer> reasons = Map.of();

    PendingBatch(Batch batch, long bytes, RowCounts counts) {
      this.batch = batch;
      this.bytes = bytes;
      this.counts = counts;
    }

    @Override
    public void skipped(Map<Skip, Integer> reasons) {
      this.reasons = reasons;
    }

    @Override
    public void acknowledge(int accepted, int skipped) {
      synchronized (UploadQueue.this) {
        if (!open.remove(this)) return;
        counts.accepted += accepted;
        counts.skipped += skipped;
        reasons.forEach((reason, rows) -> counts.reasons.merge(reason, (long) rows, Long::sum));
      }
      hold(-bytes);
      done.tryEmitEmpty();
    }

    @Override
    public void repeat(int accepted, int skipped) {
      counts.repeated = true;
      acknowledge(accepted, skipped);
    }
  }

  UploadQueue(long budget, Supplier<@Nullable String> trouble) {
    this.budget = budget;
    this.trouble = trouble;
  }

  /** The batches, in the order in which they were submitted. Subscribe once. */
  Flux<Batch> batches() {
    return queue.asFlux().filter(this::take).map(pending -> pending.batch);
  }

  private synchronized boolean take(PendingBatch pending) {
    pending.taken = true;
    if (!open.contains(pending)) return false;
    HeldBody body = pending.body;
    pending.body = null;
    if (body != null) body.fill(!recentIds.add(body.id));
    if (recentIds.size() > RECENT_IDS) recentIds.remove(recentIds.iterator().next());
    return true;
  }

  /** Queues a batch, and completes when it is acknowledged. */
  Mono<Void> submit(Batch batch, long bytes, RowCounts counts) {
    return submit(new PendingBatch(batch, bytes, counts));
  }

  Mono<Void> submit(HeldBody body, long bytes, RowCounts counts) {
    PendingBatch pending = new PendingBatch(body.batch, bytes, counts);
    pending.body = body;
    return submit(pending);
  }

  private synchronized Mono<Void> submit(PendingBatch pending) {
    // After a gap, the counts would no longer tell a sender where to go on.
    if (pending.counts.refusal != null) throw pending.counts.refusal;
    checkTrouble();
    pending.batch.setReceipt(pending);
    open.add(pending);
    if (queue.tryEmitNext(pending).isFailure()) {
      open.remove(pending);
      throw stopped();
    }
    hold(pending.bytes);
    return pending.done.asMono();
  }

  private void checkTrouble() {
    String reason = trouble.get();
    if (reason != null) throw new HttpError(503, reason);
  }

  /** Counts bytes against the budget, or with a minus, gives them back. */
  void hold(long bytes) {
    held.addAndGet(bytes);
  }

  /** Whether an upload should wait for its own rows before it reads more. */
  boolean needsBackpressure() {
    return held.get() > budget / 8;
  }

  /** Throws the refusal of an upload that should not take up more memory now. */
  void checkRoom() {
    checkTrouble();
    if (held.get() > budget) throw behind();
  }

  /** The same for an upload under way. Each may add one batch past the budget, and they add up. */
  void checkHeap() {
    if (held.get() > Math.max(budget, HEAP_SHARE)) throw behind();
  }

  private static HttpError behind() {
    return new HttpError(429, "the fit is behind; send the rest again shortly");
  }

  /** Fails when the fit takes no more, and otherwise never ends. */
  Mono<Void> ended() {
    return ended.asMono();
  }

  /** Saving has failed: withdraws what waits, and gives up on what the fit has taken. */
  void suspend(String reason) {
    refuseAll(new HttpError(503, reason), true);
  }

  /** The fit has ended. What it has not acknowledged is not kept. */
  void end() {
    synchronized (this) {
      queue.tryEmitComplete();
    }
    refuseAll(stopped(), false);
    ended.tryEmitError(stopped());
  }

  private static HttpError stopped() {
    return new HttpError(503, "the fit has stopped");
  }

  private void refuseAll(HttpError refusal, boolean mayYetBeSaved) {
    List<PendingBatch> refused;
    synchronized (this) {
      refused = List.copyOf(open);
      open.clear();
      for (PendingBatch pending : refused) {
        hold(-pending.bytes);
        pending.counts.refusal = refusal;
        if (pending.taken && mayYetBeSaved) pending.counts.unconfirmed += pending.batch.size();
      }
    }
    for (PendingBatch pending : refused) pending.done.tryEmitError(refusal);
  }
}
