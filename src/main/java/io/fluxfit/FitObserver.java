package io.fluxfit;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import org.jspecify.annotations.Nullable;

/**
 * Follows fits from the side, as meters and pages do. Give it to {@link FitterBuilder#observedBy}.
 *
 * <p>Every method is called on the thread that runs the engine, so it must return at once and must
 * not throw. One observer of several engines is called from each of their threads. The thread that
 * closes an idle engine gives the states and totals that were still to come.
 *
 * <p>Each observation of a {@code Flux} is a batch. In a burst of more than 32 to the millisecond,
 * up to 128 count as one.
 */
public interface FitObserver {
  /**
   * The observer that a new engine reports to. Each subscription, session and Kafka task has an
   * engine, with totals of its own.
   */
  default FitObserver forEngine(Settings settings) {
    return this;
  }

  /** Whether it wants {@link #onState} for this key. Asked whenever the key's state has changed. */
  default boolean watches(String fit, @Nullable String key) {
    return false;
  }

  /**
   * A watched key's latest state: after each batch, and ten times a second within a long one or a
   * burst. What the end of a burst leaves untold comes with the next tick, within a second.
   */
  default void onState(Result state) {}

  /**
   * Whether it needs every event of this type, which makes the fit go row by row. Asked before each
   * batch.
   */
  default boolean needsEvery(Event.Type type) {
    return false;
  }

  /**
   * An event of any key. It gets every anomaly, change and final result. Unless someone needs every
   * step, {@code auto} takes fewer as the data grows, down to one for each 512 rows.
   */
  default void onEvent(Event event) {}

  /** A key's fit starts again, on request or after a change. */
  default void onReset(String fit, @Nullable String key) {}

  /** A key has expired or moved elsewhere. */
  default void onRemove(String fit, @Nullable String key) {}

  /**
   * The totals, after each batch and tick.
   *
   * @param busyNanos how long the batch took, waiting for subscribers included; 0 for a tick. In a
   *     burst it is estimated from a sample of the rows.
   */
  default void onProgress(Totals totals, long busyNanos) {}

  /** A live batch that arrived at this time, in milliseconds since 1970, has just been learned. */
  default void onLearned(long arrivalMillis) {}

  /** The totals, whenever {@link #onState} has been told of every row in them. */
  default void onCaughtUp(Totals totals) {}

  /**
   * Saved state is being taken up. The states and totals from here to the next {@link #onCaughtUp}
   * hold only rows that an earlier engine has counted.
   */
  default void onRestored() {}

  /** A commit has put the fit's state on disk. */
  default void onSaved() {}

  /** The engine's source has ended, failed or been cancelled. Any thread may call it. */
  default void onClose() {}
}
