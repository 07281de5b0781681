package io.fluxfit.engine;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.ingest.FitClock;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * The drain loop between a source of observations, a clock and a subscriber. Whichever thread
 * brings a signal or demand runs the engine, unless another is running it already.
 *
 * <p>Reactor's operators have a fixed prefetch and a fixed thread. Here the prefetch follows the
 * subscriber's demand, except that a source that runs beside the engine gets all of it; and only
 * long work on a non-blocking thread moves to another.
 */
final class ViewSubscription implements CoreSubscriber<Observation>, Subscription {
  private static final int PREFETCH_BYTES = 4 << 20;

  /** About what a queued observation takes beside its values. */
  private static final int OVERHEAD = 112;

  /** The wait is limited because the other thread may need a lock that the source holds. */
  private static final long LONGEST_WAIT_NANOS = 100_000_000;

  private static final long NAP_NANOS = 50_000;

  private final ObservationView view;
  private final KeyedEngine engine;
  private final Workload workload;
  private final Ticker ticker;
  private final CoreSubscriber<? super Event> subscriber;
  private final boolean sparse;
  private final int mostPrefetch;
  private final Queue<Signal> queue = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean tickQueued = new AtomicBoolean();
  private final Disposable.Swap clock = Disposables.swap();
  private final AtomicLong demand = new AtomicLong();
  private final AtomicLong rowsRequested = new AtomicLong();
  private final AtomicLong rowsTaken = new AtomicLong();

  /** The calls for work that are not yet served. Who raises it from 0 owns the fields below. */
  private final AtomicInteger drains = new AtomicInteger();

  private @Nullable Thread owner;

  /** The signal whose turn it is, and whether the engine has it. */
  private @Nullable Signal current;

  private boolean begun;

  /** One event is made ahead of demand, so that the end needs none. */
  private @Nullable Event ready;

  private volatile Subscription source = Operators.emptySubscription();
  private volatile boolean done;

  /** With {@code sparse}, most rows cause no event, so demand for events is no measure for rows. */
  ViewSubscription(ObservationView view, boolean sparse, CoreSubscriber<? super Event> subscriber) {
    this.view = view;
    this.sparse = sparse;
    this.subscriber = subscriber;
    engine = view.engine;
    workload = view.workload;
    ticker = new Ticker(engine);
    int rowBytes = OVERHEAD + Double.BYTES * engine.settings().model().columns().size();
    mostPrefetch = Math.max(2, PREFETCH_BYTES / rowBytes);
  }

  @Override
  public Context currentContext() {
    return subscriber.currentContext();
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    source = subscription;
    if (workload.longEnd()) engine.onPause(this::throwIfDone);
    if (workload.ticking()) clock.update(ticker.start(this::tick));
    subscriber.onSubscribe(this);
    prefetch(window());
  }

  @Override
  public void onNext(Observation observation) {
    deliver(new Signal.Item(observation, workload.stamped() ? FitClock.now(engine.settings()) : 0));
  }

  @Override
  public void onError(Throwable error) {
    deliver(new Signal.SourceError(error));
  }

  @Override
  public void onComplete() {
    deliver(new Signal.End());
  }

  @Override
  public void request(long count) {
    if (!Operators.validate(count)) return;
    demand.accumulateAndGet(count, Operators::addCap);
    if (drains.getAndIncrement() == 0) work(mustBeQuick(), false);
    if (!isOwner()) prefetch(window());
  }

  @Override
  public void cancel() {
    stop();
    source.cancel();
    // From within onNext no pass is under way, and the observers' last state needs a short one.
    if (workload.longEnd() && !isOwner()) engine.cancel();
  }

  private void stop() {
    done = true;
    clock.dispose();
    queue.clear();
  }

  private void throwIfDone() {
    if (done) throw new CancellationException("the subscription was cancelled");
  }

  private void tick() {
    if (tickQueued.getAndSet(true)) return;
    queue.add(ticker.read());
    if (drains.getAndIncrement() == 0) work(mustBeQuick(), true);
  }

  private void deliver(Signal signal) {
    if (done) return;
    boolean here = drains.compareAndSet(0, 1) || awaitTurn();
    if (here && current == null && queue.isEmpty()) current = signal;
    else queue.add(signal);
    here = (here || drains.getAndIncrement() == 0) && work(mustBeQuick(), false);
    // Where another thread has the engine, a hot source must not run out of demand meanwhile.
    if (!isOwner()) prefetch(here ? window() : mostPrefetch);
  }

  /**
   * Holds the source's thread while another has the engine, where that is allowed. A hot source
   * that went on could outrun the other thread for good.
   */
  private boolean awaitTurn() {
    if (isOwner() || Schedulers.isInNonBlockingThread()) return false;
    long began = System.nanoTime();
    while (!done && System.nanoTime() - began < LONGEST_WAIT_NANOS) {
      LockSupport.parkNanos(NAP_NANOS);
      if (drains.compareAndSet(0, 1)) return true;
    }
    return false;
  }

  private boolean isOwner() {
    return Thread.currentThread().equals(owner);
  }

  private boolean mustBeQuick() {
    return workload.longEnd() && Schedulers.isInNonBlockingThread();
  }

  /**
   * Returns false if another thread goes on with the work. Callers request rows afterwards, so that
   * each row of a synchronous source is fitted before the next is read. The clock's thread leaves
   * that to another, because such a source would keep it.
   */
  private boolean work(boolean quick, boolean onClock) {
    int served = 1;
    do {
      owner = Thread.currentThread();
      boolean finished = advance(quick);
      owner = null;
      if (!finished || (onClock && room(window(), rowsRequested.get()) > 0)) {
        moveOff();
        return false;
      }
      served = drains.addAndGet(-served);
    } while (served != 0);
    return true;
  }

  private void moveOff() {
    try {
      Ticker.workers(engine.settings())
          .schedule(
              () -> {
                work(false, false);
                prefetch(window());
              });
    } catch (RejectedExecutionException overloaded) {
      fail(overloaded);
    }
  }

  /** Goes as far as signals and demand allow. Returns false if another thread must go on. */
  private boolean advance(boolean quick) {
    while (!done) {
      Event event = ready;
      if (event != null) {
        long wanted = demand.get();
        if (wanted == 0) break;
        if (wanted != Long.MAX_VALUE) demand.decrementAndGet();
        ready = null;
        subscriber.onNext(event);
        continue;
      }
      if (current == null) current = queue.poll();
      Signal signal = current;
      if (signal == null) break;
      if (quick && isLong(signal)) return false;
      if (signal instanceof Signal.SourceError failure) {
        stop();
        subscriber.onError(failure.error());
      } else if (!poll(signal) && signal instanceof Signal.End && !done) {
        stop();
        subscriber.onComplete();
      }
    }
    return true;
  }

  /** A tick may end a key's fit, and at a failure the observers get their last states. */
  private boolean isLong(Signal signal) {
    return signal instanceof Signal.Item ? workload.longRows() : workload.longEnd();
  }

  /** Makes the signal's next event, and returns whether it had one. */
  private boolean poll(Signal signal) {
    try {
      if (!begun) begin(signal);
      ready = engine.poll();
    } catch (RuntimeException | Error failure) {
      fail(failure);
    }
    begun = ready != null;
    if (!begun) current = null;
    return begun;
  }

  private void begin(Signal signal) {
    if (signal instanceof Signal.Item item) {
      rowsTaken.lazySet(rowsTaken.get() + 1);
      try {
        view.accept((Observation) item.value(), item.arrivalMillis());
      } catch (IllegalArgumentException refusal) {
        // Null where the subscriber has asked for onErrorContinue.
        Throwable error = Operators.onNextError(item.value(), refusal, currentContext());
        if (error != null) fail(error);
      }
    } else if (signal instanceof Signal.Tick tick) {
      tickQueued.set(false);
      ticker.deliver(tick);
    } else {
      engine.finish();
    }
  }

  private void fail(Throwable error) {
    if (done) return;
    stop();
    source.cancel();
    subscriber.onError(error);
  }

  /** How many rows may be requested and not yet taken. */
  private long window() {
    return sparse ? mostPrefetch : Math.max(1, Math.min(demand.get(), mostPrefetch));
  }

  /** How many rows to request: none until a quarter of the window is free. */
  private long room(long window, long requested) {
    long room = window - (requested - rowsTaken.get());
    return room > window / 4 ? room : 0;
  }

  private void prefetch(long window) {
    while (!done) {
      long requested = rowsRequested.get();
      long room = room(window, requested);
      if (room == 0) return;
      if (rowsRequested.compareAndSet(requested, requested + room)) {
        source.request(room);
        return;
      }
    }
  }
}
