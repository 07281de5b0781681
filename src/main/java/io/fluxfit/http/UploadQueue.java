package io.fluxfit.http;

import io.fluxfit.LiveFit;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Adds the rows of any number of uploads to one fit, within a budget of memory. */
final class UploadQueue {
  private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 5;
  private static final int RECENT_IDS = 10_000;

  private final Set<String> recentIds = new LinkedHashSet<>();
  private final Sinks.Empty<Void> ended = Sinks.empty();
  private final AtomicLong held = new AtomicLong();
  private final long budget;
  private final Supplier<LiveFit> fit;
  private final Supplier<@Nullable String> trouble;

  /** What has become of one upload's rows. Read it once its last batch is done. */
  static final class RowCounts {
    long accepted;
    long skipped;
    final Map<Skip, Long> reasons = new EnumMap<>(Skip.class);

    /** Rows that the fit had taken when saving failed. */
    long unconfirmed;

    boolean repeated;
    private volatile @Nullable HttpError refusal;
  }

  /** One batch's counts, which join its upload's only if its add succeeds. */
  private static final class BatchCounts implements Batch.Receipt {
    int accepted;
    int skipped;
    Map<Skip, Integer> reasons = Map.of();
    boolean repeated;

    @Override
    public void skipped(Map<Skip, Integer> reasons) {
      this.reasons = reasons;
    }

    @Override
    public void acknowledge(int accepted, int skipped) {
      this.accepted = accepted;
      this.skipped = skipped;
    }

    @Override
    public void repeat(int accepted, int skipped) {
      repeated = true;
      acknowledge(accepted, skipped);
    }

    void addTo(RowCounts counts) {
      counts.accepted += accepted;
      counts.skipped += skipped;
      counts.repeated |= repeated;
      reasons.forEach((reason, rows) -> counts.reasons.merge(reason, (long) rows, Long::sum));
    }
  }

  UploadQueue(long budget, Supplier<LiveFit> fit, Supplier<@Nullable String> trouble) {
    this.budget = budget;
    this.fit = fit;
    this.trouble = trouble;
  }

  /** Adds a held body. The lock keeps the order of their times and of the adds the same. */
  synchronized Mono<Void> submit(HeldBody body, long bytes, RowCounts counts) {
    checkTrouble();
    body.fill(!recentIds.add(body.id));
    if (recentIds.size() > RECENT_IDS) recentIds.remove(recentIds.iterator().next());
    return submit(body.batch, bytes, counts);
  }

  /** Adds a batch now, and completes when it and the upload's earlier ones are done. */
  Mono<Void> submit(Batch batch, long bytes, RowCounts counts) {
    checkRefusal(counts);
    checkTrouble();
    BatchCounts receipt = new BatchCounts();
    batch.setReceipt(receipt);
    hold(bytes);
    Sinks.Empty<Void> done = Sinks.empty();
    AtomicBoolean refusedAtOnce = new AtomicBoolean();
    fit.get()
        .add(batch)
        .doOnTerminate(() -> hold(-bytes))
        .subscribe(
            null,
            error -> {
              if (error instanceof Store.Failure) counts.unconfirmed += batch.size();
              else refusedAtOnce.set(true);
              HttpError refusal = HttpError.of(error);
              counts.refusal = refusal;
              done.tryEmitError(refusal);
            },
            () -> {
              receipt.addTo(counts);
              done.tryEmitEmpty();
            });
    // A batch that is refused at once must not hide the earlier ones, which are still to be
    // counted.
    if (refusedAtOnce.get()) checkRefusal(counts);
    return done.asMono();
  }

  /** After a gap, the counts would no longer tell a sender where to go on. */
  private static void checkRefusal(RowCounts counts) {
    HttpError refusal = counts.refusal;
    if (refusal != null) throw refusal;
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

  /** The fit has ended, and so do the uploads that are open. */
  void end() {
    ended.tryEmitError(new HttpError(503, "the fit has stopped"));
  }
}
