package io.fluxfit.engine;

/** What waits in the one queue that leads to an engine. */
sealed interface Signal {
  /** An observation or a batch, and when it came. */
  record Item(Object value, long arrivalMillis) implements Signal {}

  /** Time passes, by the fit's clock, which may be set, and by that of the timer. */
  record Tick(long nowMillis, long timerMillis) implements Signal {}

  /** The source has completed. */
  record End() implements Signal {}

  /** The source has failed. It queues like any item, so that the items before it are not lost. */
  record SourceError(Throwable error) implements Signal {}
}
