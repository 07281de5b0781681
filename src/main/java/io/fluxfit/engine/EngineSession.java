package io.fluxfit.engine;

import io.fluxfit.Engine;
import io.fluxfit.Session;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.state.Checkpointer;
import io.fluxfit.state.IdempotencyLog;
import io.fluxfit.state.IdempotencyLog.Counts;
import io.fluxfit.threads.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/**
 * Runs an engine on a thread of its own, where batches, ticks, questions and commits take turns.
 */
public final class EngineSession implements Session {
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** How long cancelled work has to reach a pause, where it stops and leaves the fit whole. */
  private static final long GRACE_MILLIS = 100;

  private static final String CANCELLED = "the session's events were cancelled";
  private static final String CLOSED = "the session is closed";

  private final KeyedEngine engine;
  private final Workload workload;
  private final IdempotencyLog ids = new IdempotencyLog();
  private final @Nullable Checkpointer checkpointer;
  private final Scheduler thread;
  private final Questions questions;
  private final Sinks.Empty<Void> stopped = Sinks.empty();
  private final Sinks.Empty<Void> aborted = Sinks.empty();
  private volatile Sinks.Many<String> saveFailures = Sinks.many().multicast().directBestEffort();

  /** Why {@link #events} takes no subscriber now; null if it takes one. */
  private final AtomicReference<@Nullable String> refusal = new AtomicReference<>();

  /** The signals of the latest subscription that have come and are not done. */
  private final AtomicInteger unfinished = new AtomicInteger();

  private final List<Runnable> afterSignal = new ArrayList<>();
  private volatile Store.@Nullable Failure saveFailure;
  private volatile boolean stopping;
  private volatile boolean closed;
  private volatile boolean cancelled;
  private volatile boolean polling;

  /** Whether a pass over rows was broken off, which leaves a fit half updated. */
  private volatile boolean torn;

  /** Whether the source has failed and every batch before that is learned, so that none is lost. */
  private volatile boolean resumable;

  private boolean subscribedBefore;
  private boolean working;
  private boolean live;
  private volatile @Nullable Thread ownThread;

  /** What follows each receipt, if the source is an {@link AddQueue}. */
  private volatile @Nullable Runnable afterReceipt;

  public EngineSession(
      KeyedEngine engine, Workload workload, @Nullable Store store, Map<String, String> meaning) {
    this.engine = engine;
    this.workload = workload;
    try {
      checkpointer = store == null ? null : new Checkpointer(engine, store, ids, meaning);
    } catch (RuntimeException failure) {
      if (store != null) store.close();
      engine.close();
      throw failure;
    }
    thread = Schedulers.newSingle(this::newThread);
    questions = new Questions(thread);
    engine.onPause(this::pause);
  }

  private Thread newThread(Runnable work) {
    Thread made = Daemons.newThread(engine.settings().name(), work);
    ownThread = made;
    return made;
  }

  private void pause() {
    if (closed) throw new CancellationException(CLOSED);
    if (cancelled && polling) throw new CancellationException(CANCELLED);
    questions.pause();
  }

  @Override
  public Settings settings() {
    return engine.settings();
  }

  @Override
  public Flux<Event> events(Publisher<Batch> batches) {
    return Flux.deferContextual(
        context -> {
          String reason = refusal.compareAndExchange(null, "the session has a subscriber already");
          if (reason != null) return Flux.error(new IllegalStateException(reason));
          // Checked as it comes, a wrong batch is the source's error, and nothing is read past it.
          Flux<Batch> checked = Flux.from(batches).doOnNext(engine::checkColumns);
          return run(checked.takeUntilOther(stopped.asMono()), context);
        });
  }

  /** The same for a queue, which is live, stamps its own batches and hears when each is done. */
  Flux<Event> events(AddQueue queue, Runnable done) {
    afterReceipt = done;
    return events(queue.batches(thread));
  }

  private Flux<Event> run(Flux<Batch> batches, ContextView context) {
    if (subscribedBefore) saveFailures = Sinks.many().multicast().directBestEffort();
    subscribedBefore = true;
    resumable = false;
    unfinished.set(0);
    AtomicBoolean ended = new AtomicBoolean();
    ReadAhead source = new ReadAhead(settings(), context);
    Ticker ticker = new Ticker(engine);
    Flux<Signal> ticks =
        Flux.create(
            sink -> sink.onDispose(ticker.start(() -> sink.next(ticker.read()))),
            FluxSink.OverflowStrategy.DROP);
    // The clock first, because a slow synchronous source keeps the thread that subscribes.
    return Flux.merge(1, ticks, source.signals(batches))
        .takeUntil(signal -> signal instanceof Signal.End || signal instanceof Signal.SourceError)
        .doOnNext(signal -> unfinished.incrementAndGet())
        .concatMap(
            signal ->
                Flux.defer(() -> handle(signal, ticker))
                    .doOnComplete(() -> source.release(signal))
                    .subscribeOn(thread),
            2)
        // Under onErrorContinue, concatMap would drop the failures of the source and the store.
        .onErrorStop()
        .takeUntilOther(aborted.asMono())
        .doOnComplete(() -> end(ended, "the session's events have ended"))
        .doOnError(error -> end(ended, resumable ? null : "the session failed: " + error))
        .doOnCancel(
            () -> {
              if (end(ended, CANCELLED)) cancel();
            });
  }

  /** Notes why no other subscription may follow, if so. Returns false if it had ended before. */
  private boolean end(AtomicBoolean ended, @Nullable String reason) {
    if (ended.getAndSet(true)) return false;
    saveFailures.tryEmitComplete();
    refusal.set(reason == null ? null : reason + "; make a new session");
    return true;
  }

  private void cancel() {
    cancelled = true;
    if (!polling) return;
    Schedulers.parallel().schedule(this::breakOff, GRACE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void breakOff() {
    if (!polling) return;
    torn = true;
    engine.cancel();
  }

  /** Tries a failed commit again, and returns whether the session can go on. */
  private boolean recover() {
    commit();
    Store.Failure failure = saveFailure;
    if (failure != null && (stopping || (!live && afterReceipt == null))) throw failure;
    return failure == null;
  }

  private Flux<Event> handle(Signal signal, Ticker ticker) {
    if (saveFailure != null) {
      return Mono.fromCallable(this::recover)
          .delaySubscription(RETRY, thread)
          .repeat()
          .any(recovered -> recovered)
          .thenMany(Flux.defer(() -> handle(signal, ticker)));
    }
    if (signal instanceof Signal.Item item)
      return learn((Batch) item.value(), item.arrivalMillis());
    if (signal instanceof Signal.Tick tick) {
      ticker.deliver(tick);
      return work(checkpointer == null ? () -> {} : checkpointer::noteChangedKeys);
    }
    if (signal instanceof Signal.SourceError failure) {
      if (checkpointer != null) checkpointer.flush();
      resumable = checkpointer == null || !checkpointer.isSealed();
      return Flux.error(failure.error());
    }
    if (checkpointer != null) checkpointer.seal();
    engine.finish();
    return work(() -> {});
  }

  private Flux<Event> learn(Batch batch, long arrivalMillis) {
    live = batch.isMarkedLive();
    if (workload.stamped() && afterReceipt == null) batch.setDefaultArrival(arrivalMillis);
    String id = batch.id();
    Batch.Receipt receipt = batch.receipt();
    Counts earlier = id == null ? null : ids.find(id);
    if (earlier != null) {
      tell(false, () -> acknowledge(receipt, earlier, true));
      endSignal();
      return Flux.empty();
    }
    if (checkpointer != null && batch.isProvisional()) checkpointer.seal();
    long began = System.nanoTime();
    Map<Skip, Long> skippedBefore = engine.skipped();
    engine.acceptStamped(batch);
    return work(
        () -> {
          Counts counts = countsSince(skippedBefore, batch.size());
          if (id != null) ids.add(id, counts);
          tell(
              checkpointer != null && checkpointer.learned(batch, System.nanoTime() - began),
              () -> acknowledge(receipt, counts, false));
        });
  }

  /** A batch can also take back or release earlier rows, which are not its own to count. */
  private Counts countsSince(Map<Skip, Long> skippedBefore, int rows) {
    Map<Skip, Integer> reasons = new EnumMap<>(Skip.class);
    int accepted = rows;
    for (Map.Entry<Skip, Long> now : engine.skipped().entrySet()) {
      long more = Math.min(accepted, now.getValue() - skippedBefore.getOrDefault(now.getKey(), 0L));
      if (more <= 0) continue;
      reasons.put(now.getKey(), (int) more);
      accepted -= (int) more;
    }
    return new Counts(accepted, rows - accepted, reasons);
  }

  private void acknowledge(Batch.@Nullable Receipt receipt, Counts counts, boolean repeated) {
    if (receipt != null) {
      receipt.skipped(counts.reasons());
      if (repeated) receipt.repeat(counts.accepted(), counts.skipped());
      else receipt.acknowledge(counts.accepted(), counts.skipped());
    }
    Runnable next = afterReceipt;
    if (next != null) next.run();
  }

  /** Runs a receipt: after the next commit if it must wait, or if an earlier one does. */
  private void tell(boolean waits, Runnable receipt) {
    if (checkpointer != null && (waits || checkpointer.isAwaited()))
      checkpointer.afterCommit(receipt);
    else receipt.run();
  }

  private Flux<Event> work(Runnable then) {
    working = true;
    return Flux.generate(
        sink -> {
          Event event;
          polling = true;
          try {
            event = engine.poll();
          } catch (CancellationException e) {
            if (!closed && !cancelled) throw e;
            sink.complete();
            return;
          } finally {
            polling = false;
          }
          if (event != null) {
            sink.next(event);
            return;
          }
          working = false;
          then.run();
          endSignal();
          sink.complete();
        });
  }

  private void endSignal() {
    unfinished.decrementAndGet();
    afterSignal.forEach(Runnable::run);
    afterSignal.clear();
    if (checkpointer == null) return;
    if (checkpointer.isDue()) commit();
    // It runs after the next batch has been asked for, and so knows whether there is one.
    else if (checkpointer.isAwaited()) thread.schedule(this::commitIfIdle);
  }

  private void commitIfIdle() {
    try {
      if (unfinished.get() == 0 && checkpointer != null && checkpointer.isAwaited()) commit();
    } catch (RuntimeException fault) {
      // Of a store or a receipt. This task is outside the events, and receipts wait for it.
      aborted.tryEmitError(fault);
    }
  }

  private void commit() {
    if (checkpointer == null) return;
    try {
      checkpointer.commit();
      saveFailure = null;
    } catch (Store.Failure failure) {
      boolean news = saveFailure == null;
      saveFailure = failure;
      if (news) saveFailures.tryEmitNext(String.valueOf(failure.getMessage()));
    }
  }

  @Override
  public <T> Mono<T> ask(Function<Engine, T> question) {
    return questions.ask(() -> answer(question));
  }

  /**
   * Runs a question at once. For the session's thread, or for one at a time when that has ended.
   */
  <T> T answer(Function<Engine, T> question) {
    if (torn) throw new CancellationException("the fit was cancelled in the middle of its work");
    return question.apply(engine);
  }

  @Override
  public Mono<Integer> reset(String key) {
    return resetKeys(() -> List.of(key));
  }

  @Override
  public Mono<Integer> resetAll() {
    return resetKeys(() -> Stream.concat(Stream.of(""), engine.keys().stream()).toList());
  }

  private Mono<Integer> resetKeys(Supplier<List<String>> slotNames) {
    Mono<Integer> reset = Mono.fromCallable(() -> resetNow(slotNames.get()));
    return Mono.<Boolean>create(
            turn -> {
              if (working && cancelled) turn.error(new CancellationException(CANCELLED));
              else if (working) afterSignal.add(() -> turn.success(true));
              else turn.success(true);
            })
        .then(reset)
        .subscribeOn(thread)
        // Its turn never comes if the session is closed first.
        .or(
            aborted
                .asMono()
                .cast(Integer.class)
                .onErrorMap(end -> new RejectedExecutionException(CLOSED, end)));
  }

  private int resetNow(List<String> slotNames) {
    int count = 0;
    for (String name : slotNames) {
      if (!engine.has(Slot.keyOf(name))) continue;
      engine.reset(Slot.keyOf(name));
      if (checkpointer != null) checkpointer.noteReset(name);
      count++;
    }
    if (count > 0) commit();
    Store.Failure failure = saveFailure;
    if (failure != null) throw failure;
    return count;
  }

  @Override
  public Optional<String> saveFailure() {
    return Optional.ofNullable(saveFailure).map(Throwable::getMessage);
  }

  @Override
  public Flux<String> saveFailures() {
    return saveFailures.asFlux();
  }

  @Override
  public void stop() {
    windUp();
    stopped.tryEmitEmpty();
  }

  /** The source is about to end: a store that fails is not waited for, nor is a long descent. */
  void windUp() {
    stopping = true;
    engine.hurry();
  }

  boolean isOwnThread() {
    return Thread.currentThread().equals(ownThread);
  }

  /** Throws if the batch does not suit the fit. Any thread may call it. */
  void checkColumns(Batch batch) {
    engine.checkColumns(batch);
  }

  /** Brings the observers up to date. For the session's thread. */
  void catchUp() {
    engine.catchUp();
  }

  @Override
  public void close() {
    if (checkpointer != null) checkpointer.close();
    aborted.tryEmitError(new CancellationException(CLOSED));
    closed = true;
    breakOff();
    thread.dispose();
    questions.dismiss();
    saveFailures.tryEmitComplete();
    engine.close();
  }
}
