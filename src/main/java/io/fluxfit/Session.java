package io.fluxfit;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import java.util.Optional;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * An engine on a thread of its own, which can be asked questions while it runs and can keep its
 * state in a {@link Store}. Batches, clock ticks, resets and commits take turns on that thread.
 *
 * <p>{@link Fitter#session} makes one. It has one source of batches and one subscriber, which
 * misses nothing; for rows from many threads, see {@link LiveFit}.
 *
 * <p>With a store, a batch's receipt is called once its rows would survive a crash, and batches
 * that come together share one commit. Receipts are called in order.
 */
public interface Session extends AutoCloseable {
  /** What it was built with. */
  Settings settings();

  /**
   * Fits the batches, and ends with the results when they do. Events are made on demand, on the
   * session's thread. Four batches are read ahead, or a megabyte of a source that delivers from a
   * thread of its own. A batch without {@link Batch#setArrival} arrives when it comes, as an
   * observation does.
   *
   * <p>After the source's error, or a batch with the wrong columns, it can be subscribed to again
   * and the fit goes on. Any other second subscription ends in an {@link IllegalStateException}.
   * Cancelling ends the work under way, and questions fail from then on if that broke off a search
   * or a pass over rows; {@link #stop} is the orderly way.
   *
   * <p>While state cannot be saved, a live source is held back and the commit is tried again each
   * second. Any other source, or one that has been stopped, ends in a {@link Store.Failure}.
   */
  Flux<Event> events(Publisher<Batch> batches);

  /**
   * Runs a question on the session's thread: before, during or after {@link #events}, and also in
   * the middle of a long batch or descent. It must not change the engine.
   */
  <T> Mono<T> ask(Function<Engine, T> question);

  /** Starts this key's fit again, and once that is saved, gives 1, or 0 if the key has no fit. */
  Mono<Integer> reset(String key);

  /** Starts the fit of every key again, and once that is saved, gives how many there are. */
  Mono<Integer> resetAll();

  /** Why state cannot be saved at present, if it cannot. Any thread may ask. */
  Optional<String> saveFailure();

  /** The reason, each time that saving begins to fail. It completes when {@link #events} ends. */
  Flux<String> saveFailures();

  /**
   * Stops reading, so that {@link #events} learns what it has read, saves and ends with the
   * results. Any thread may call it.
   */
  void stop();

  /**
   * Ends the session's thread and closes its store. Events that have not ended end in an error.
   * What has had no receipt may be lost.
   */
  @Override
  void close();
}
