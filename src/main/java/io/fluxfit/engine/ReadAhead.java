package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.ingest.FitClock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Buffers batches for one subscription of a session, so that a hot source outlasts a commit or a
 * search. Reactor's prefetch counts items, and a batch has any size; so this asks for one batch at
 * a time, as each arrives, until a budget of bytes is used up.
 *
 * <p>A source may refill a batch that has no receipt once it has given a few more. A large batch,
 * and any from a synchronous source, is charged the whole budget, which keeps the source only a few
 * ahead of it. Any other batch without a receipt is copied.
 */
final class ReadAhead extends BaseSubscriber<Batch> {
  private static final long MOST_BYTES = 1 << 20;

  /** So many batches may be held whatever their size. */
  private static final int FEW = 4;

  /** About what a batch takes beside its values. */
  private static final int OVERHEAD = 256;

  private final Settings settings;
  private final Context context;

  /** What is charged for each batch that is not yet learned. */
  private final Queue<Long> sizes = new ArrayDeque<>();

  /** The threads that are in a call to the source. A batch that comes on one is synchronous. */
  private final Set<Thread> callers = ConcurrentHashMap.newKeySet();

  private long bytes;
  private boolean paused;
  private volatile @Nullable FluxSink<Signal> buffer;

  ReadAhead(Settings settings, ContextView context) {
    this.settings = settings;
    this.context = Context.of(context);
  }

  /** The batches, and then an {@link Signal.End} or a {@link Signal.SourceError}. */
  Flux<Signal> signals(Flux<Batch> batches) {
    return Flux.create(
        sink -> {
          buffer = sink.onCancel(this).onDispose(() -> buffer = null);
          call(() -> batches.subscribe(this));
        });
  }

  @Override
  public Context currentContext() {
    return context;
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
    request(1);
  }

  @Override
  protected void hookOnNext(Batch batch) {
    long size = OVERHEAD + (long) Double.BYTES * batch.columnCount() * batch.capacity();
    if (callers.contains(Thread.currentThread())) size = MOST_BYTES;
    synchronized (sizes) {
      sizes.add(size);
      bytes += size;
    }
    boolean copied = size < MOST_BYTES && batch.receipt() == null;
    emit(new Signal.Item(copied ? batch.copy() : batch, FitClock.now(settings)));
    synchronized (sizes) {
      paused = !hasRoom(MOST_BYTES);
      if (paused) return;
    }
    request(1);
  }

  @Override
  protected void hookOnComplete() {
    emit(new Signal.End());
  }

  @Override
  protected void hookOnError(Throwable error) {
    emit(new Signal.SourceError(error));
  }

  private void emit(Signal signal) {
    FluxSink<Signal> sink = buffer;
    if (sink != null) sink.next(signal);
  }

  /** The session is done with this signal. */
  void release(Signal signal) {
    if (!(signal instanceof Signal.Item)) return;
    synchronized (sizes) {
      bytes -= sizes.remove();
      if (!paused || !hasRoom(MOST_BYTES / 2)) return;
      paused = false;
    }
    call(() -> request(1));
  }

  private boolean hasRoom(long budget) {
    return sizes.size() < FEW || bytes < budget;
  }

  private void call(Runnable source) {
    callers.add(Thread.currentThread());
    source.run();
    callers.remove(Thread.currentThread());
  }
}
