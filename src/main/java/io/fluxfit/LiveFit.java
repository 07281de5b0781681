package io.fluxfit;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Step;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A running fit that any number of threads add to, follow and ask. {@link Fitter#start} makes one.
 *
 * <pre>{@code
 * try (LiveFit fit = fitter.start(DiskStore.open(directory))) {
 *   fit.add(Observation.of(512, 258.1).withKey("s1")).block();
 *   Optional<Result> now = fit.latest("s1");
 * }
 * }</pre>
 *
 * <p>It learns on a thread of its own, for which only {@link #close} waits, and {@link #latest} in
 * a large fleet. Subscribers are called on the {@linkplain FitterBuilder#scheduler scheduler}, so
 * one that blocks does not hold up the fit.
 */
public interface LiveFit extends AutoCloseable {
  /** What it was built with. */
  Settings settings();

  /**
   * Adds a row, once for each subscription. It completes when the row is learned or counted as
   * skipped, is in {@link #latest}, and with a store, is on disk. Rows are learned in the order of
   * their subscriptions, and those that wait together share a batch and a commit. Cancelling does
   * not take the row back.
   *
   * <p>It fails with
   *
   * <ul>
   *   <li>{@link IllegalArgumentException} if the row has the wrong number of values.
   *   <li>{@link RejectedExecutionException} if the row is not kept: 32 MiB of rows are waiting,
   *       the store cannot be written at present, or the fit has ended. It is safe to try again.
   *   <li>{@link Store.Failure} if the row was taken but could not be saved. It stays in memory and
   *       is saved when the store recovers, so adding it again would count it twice.
   * </ul>
   */
  Mono<Void> add(Observation observation);

  /**
   * The same for many rows by column. Leave the batch unchanged unless it has completed: after a
   * cancellation or a {@link Store.Failure} the fit still holds it. Its receipt gets the counts, on
   * the fit's thread. A batch with an {@linkplain Batch#setId id} is learned only once, so it can
   * be added again after any failure.
   */
  Mono<Void> add(Batch batch);

  /**
   * Adds a stream's rows in order, and completes when the stream has and all are added. It reads up
   * to 4 MiB of rows ahead of the fit. It ends at the first error of the source or of {@link
   * #add(Observation)}, and the rows before that are kept.
   */
  Mono<Void> addAll(Publisher<Observation> observations);

  /** The steps from now on, as {@link #events(Set)} gives them. */
  default Flux<Step> steps() {
    return events(Set.of(Event.Type.STEP)).cast(Step.class);
  }

  /**
   * The events of these types from the subscription on. It completes after the last results when
   * the fit is closed, and fails if the fit does.
   *
   * <p>The fit never waits for a subscriber. One that falls 16,384 events behind, or fewer in a fit
   * of 16 parameters or more, misses steps and predictions until it has caught up, and then gets
   * the latest step. The other types have as much room again.
   */
  default Flux<Event> events(Set<Event.Type> types) {
    return events(types, missed -> {});
  }

  /** The same, and at the end of each gap {@code missed} is told how many events it held. */
  Flux<Event> events(Set<Event.Type> types, LongConsumer missed);

  /**
   * This key's result, with every row whose add has completed; empty if the key has no fit. Of
   * several optimizers it is the first one's. It still answers after {@link #close}.
   *
   * <p>It is a look-up among the results of up to 1,000 keys, or fewer for over 16 parameters. Any
   * other key of a larger fleet waits for a pause in the fit's work or the end of a commit, and
   * then joins them. {@link #ask} never waits.
   *
   * @param key null for rows without a key
   * @throws RejectedExecutionException for such a key, if the fit has failed
   */
  Optional<Result> latest(@Nullable String key);

  /** The {@link #latest(String) latest} result of rows without a key. */
  default Optional<Result> latest() {
    return latest(null);
  }

  /**
   * Runs a question on the fit's thread, such as {@code Engine::keys} or {@code Engine::totals}. It
   * must be quick, and must not change the engine.
   */
  <T> Mono<T> ask(Function<Engine, T> question);

  /**
   * Starts this key's fit again, and once that is saved, gives 1, or 0 if the key has no fit. A row
   * whose add has not completed may be learned after it.
   */
  Mono<Integer> reset(String key);

  /** Starts the fit of every key again, and once that is saved, gives how many there are. */
  Mono<Integer> resetAll();

  /** Why the store cannot be written at present, if it cannot. It is tried again and again. */
  Optional<String> saveFailure();

  /**
   * Takes no more rows, learns and saves those that wait, and closes the store. It blocks until
   * then.
   *
   * @throws Store.Failure if they could not be saved
   */
  @Override
  void close();
}
