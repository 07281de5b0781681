package io.fluxfit;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fits of all keys, as a synchronous state machine for one thread at a time.
 *
 * <p>{@link Fitter#engine} makes one, and {@link LiveFit#ask} lends one to a question.
 *
 * <p>After each of {@link #accept}, {@link #tick} and {@link #finish}, call {@link #poll} until it
 * returns null: the work is done there, as far as the next event each time. Questions may come
 * between any two calls, and change no later result. Where a key is asked for, null and "" both
 * mean the one fit of data without keys.
 */
public interface Engine {
  /** The most characters in a key. A row with a longer one is malformed. */
  int MAX_KEY_LENGTH = 1_000;

  /** What it was built with. */
  Settings settings();

  /**
   * Takes the next batch. It is no longer needed once {@link #poll} has returned null. Where the
   * fit needs time and the batch has neither times nor {@link Batch#setArrival}, it arrives now.
   *
   * @throws IllegalArgumentException if it has more or fewer columns than the model. The engine is
   *     then as it was.
   */
  void accept(Batch batch);

  /** Lets time pass: live fits that hear nothing turn stale, or expire with a last result. */
  void tick(long nowMillis);

  /** The source has ended: each fit makes its last descent and gives its result. Save first. */
  void finish();

  /** Works until there is an event to emit, and returns it; null when there is no work left. */
  @Nullable Event poll();

  /** What it has taken in. */
  Totals totals();

  /** The keys that have a fit, in the order of their first rows. */
  List<String> keys();

  /** Whether this key has a fit. */
  boolean has(@Nullable String key);

  /** The key's current result for each optimizer; {@code n} is 0 if it has had no rows. */
  List<Result> results(@Nullable String key);

  /**
   * What each optimizer predicts for this key.
   *
   * @param variables as for {@link Calibration#predict}
   */
  List<Prediction> predict(@Nullable String key, double... variables);

  /** Starts this key's fit again, if it has one. Its counters carry on. */
  void reset(@Nullable String key);

  /** Lets go of this key's fit. */
  void remove(@Nullable String key);

  /** This key's whole state. Call it only when {@link #poll} has returned null. */
  byte[] save(@Nullable String key);

  /**
   * Takes up a key's state, saved under settings with the same {@link Settings#identity}.
   *
   * @throws IllegalArgumentException if the bytes are not such a state
   */
  void restore(@Nullable String key, byte[] saved);

  /** Tells the observers that no more will be fed. Any thread may call it. */
  void close();
}
