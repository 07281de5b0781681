package io.fluxfit.engine;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.LiveFit;
import io.fluxfit.Session;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A {@link LiveFit}: a session with a queue in front of it and a hub for its events behind it. */
public final class LiveSession implements LiveFit {
  private static final long MOST_WAITING_BYTES = 32 << 20;

  private final EngineSession session;
  private final EventHub hub;
  private final @Nullable LatestResults latest;
  private final Scheduler callbacks;
  private final AddQueue queue;
  private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Throwable fault;

  private LiveSession(
      EngineSession session,
      EventHub hub,
      @Nullable LatestResults latest,
      Scheduler callbacks,
      long budget) {
    this.session = session;
    this.hub = hub;
    this.latest = latest;
    this.callbacks = callbacks;
    queue = new AddQueue(session.settings(), callbacks, budget, session::saveFailure);
  }

  /** Starts a fit that runs until it is closed. */
  public static LiveFit start(Settings settings, List<FitObserver> given, @Nullable Store store) {
    Scheduler callbacks = Ticker.workers(settings);
    EventHub hub = new EventHub(callbacks);
    LatestResults latest = new LatestResults(settings);
    List<FitObserver> observers = new ArrayList<>(given);
    observers.addAll(List.of(hub, latest));
    KeyedEngine engine = new KeyedEngine(settings, EnumSet.noneOf(Event.Type.class), observers);
    // Results are made before adds complete, which under a store is once for many batches.
    engine.paceObservers();
    EngineSession session = new EngineSession(engine, Workload.of(settings, true), store, Map.of());
    LiveSession fit = new LiveSession(session, hub, latest, callbacks, MOST_WAITING_BYTES);
    fit.run().doOnTerminate(session::close).onErrorComplete().subscribe();
    return fit;
  }

  /**
   * For a server, whose session is made and run by the command line and observed by this hub. The
   * server never blocks in a callback and has its own budget of memory. It asks for results, so
   * none are kept, and {@link #latest} waits for the fit's thread.
   */
  public static LiveSession serving(Session session, EventHub hub) {
    return new LiveSession(
        (EngineSession) session, hub, null, Schedulers.immediate(), Long.MAX_VALUE);
  }

  /** The session's events, with what is added as its source. Subscribe once. */
  public Flux<Event> run() {
    return session
        .events(queue, this::acknowledge)
        .doOnSubscribe(subscription -> session.saveFailures().subscribe(queue::suspend))
        .doOnError(this::end)
        .doFinally(
            signal -> {
              end(null);
              ended.complete(null);
            });
  }

  private void acknowledge() {
    if (latest != null) session.catchUp();
    queue.acknowledge();
  }

  private void end(@Nullable Throwable error) {
    if (error != null) fault = error;
    queue.end(error);
    hub.end(error);
  }

  @Override
  public Settings settings() {
    return session.settings();
  }

  @Override
  public Mono<Void> add(Observation observation) {
    return Mono.create(sink -> queue.add(observation).await(sink));
  }

  @Override
  public Mono<Void> add(Batch batch) {
    return Mono.create(
        sink -> {
          session.checkColumns(batch);
          // Nothing would be saved after it.
          if (batch.isProvisional())
            throw new IllegalArgumentException("a live fit takes no provisional batch");
          queue.add(batch).await(sink);
        });
  }

  @Override
  public Mono<Void> addAll(Publisher<Observation> observations) {
    return Mono.defer(
        () -> {
          AtomicReference<@Nullable AddOutcome> last = new AtomicReference<>();
          // Batches are saved in order, so the last one vouches for all.
          Mono<Void> added =
              Mono.create(
                  sink -> {
                    AddOutcome outcome = last.get();
                    if (outcome == null) sink.success();
                    else outcome.await(sink);
                  });
          return Flux.from(observations)
              .doOnNext(row -> last.lazySet(queue.add(row)))
              .concatMap(row -> queue.isCrowded() ? added : Mono.empty(), 0)
              .onErrorResume(error -> added.then(Mono.error(error)))
              .then(added);
        });
  }

  @Override
  public Flux<Event> events(Set<Event.Type> types, LongConsumer missed) {
    return hub.follow(settings(), null, Set.copyOf(types))
        .concatMapIterable(run -> run, 1)
        .handle(
            (item, sink) -> {
              if (item instanceof Event event) sink.next(event);
              else missed.accept((Long) item);
            });
  }

  @Override
  public Optional<Result> latest(@Nullable String key) {
    LatestResults kept = latest;
    if (kept != null) return kept.of(key, () -> await(engine -> kept.admit(engine, key)));
    return await(
        engine -> engine.has(key) ? Optional.of(engine.results(key).get(0)) : Optional.empty());
  }

  /** Waits for an answer, on any thread and also after the fit has been closed. */
  private Optional<Result> await(Function<Engine, Optional<Result>> question) {
    if (session.isOwnThread()) return session.answer(question);
    try {
      // Reactor refuses to block on an event loop, however briefly.
      return session.ask(question).toFuture().join();
    } catch (CompletionException failure) {
      if (!(failure.getCause() instanceof RejectedExecutionException)) throw failure;
    }
    ended.join();
    // A fit that has failed may be half updated.
    if (fault != null && !(fault instanceof Store.Failure))
      throw new RejectedExecutionException("the fit has failed", fault);
    synchronized (ended) {
      return session.answer(question);
    }
  }

  @Override
  public <T> Mono<T> ask(Function<Engine, T> question) {
    return session.ask(question).publishOn(callbacks);
  }

  @Override
  public Mono<Integer> reset(String key) {
    return session.reset(key).publishOn(callbacks);
  }

  @Override
  public Mono<Integer> resetAll() {
    return session.resetAll().publishOn(callbacks);
  }

  @Override
  public Optional<String> saveFailure() {
    return session.saveFailure();
  }

  @Override
  public void close() {
    session.windUp();
    queue.close();
    // An observer or a question cannot wait for the thread that it is on.
    if (session.isOwnThread()) return;
    ended.join();
    if (!closed.getAndSet(true) && fault instanceof Store.Failure failure)
      throw new Store.Failure(String.valueOf(failure.getMessage()), failure);
  }
}
