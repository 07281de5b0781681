package io.fluxfit.cli.wiring;

import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.fit.Event;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Something that joins a fit: an observer, a store, or a source that only a fit can have. It is a
 * picocli mixin of {@code FitCommand} with its own options, so each fit has its own instance.
 *
 * <p>A {@link FitJob} calls the methods in the order given here, and each of them on every feature,
 * so one that was not asked for must return at once and load nothing. An {@link
 * IllegalArgumentException} refuses the call with its message.
 */
public interface Feature {
  /** Checks options and starts what does not need the data, which may be long in coming. */
  default void prepare(FitJob job) {}

  /** The source that {@link FitOptions#source} names, or null if it is not of this kind. */
  default @Nullable FitSource source(FitJob job) {
    return null;
  }

  /** Adds observers. Any observer turns the detectors on, which slows a file. */
  default void observe(FitJob job, FitterBuilder builder) {}

  /** The session, if it makes one of its own kind. */
  default @Nullable Session session(FitJob job) {
    return null;
  }

  /** Meets the session before its first batch. Not called for a source that has no session. */
  default void attach(FitJob job, Session session) {}

  /** The events on their way to the output. It may delay them, and act when they complete. */
  default Flux<Event> events(FitJob job, Flux<Event> events) {
    return events;
  }
}
