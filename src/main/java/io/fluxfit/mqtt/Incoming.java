package io.fluxfit.mqtt;

import java.util.Map;

/** What a connection hands to its fit, in the order in which it happened. */
sealed interface Incoming permits Message, Incoming.Transition, Incoming.Marks {
  /** A change in how the connection stands. */
  enum Transition implements Incoming {
    /** The broker is away, or may hold messages that were sent some time ago. */
    BEHIND,
    /** Messages now come as they are sent. */
    CAUGHT_UP,
    /** It has connected to a session that the broker had kept. */
    RESUMED,
    /** It has connected to a new session, in which nothing waits and nothing comes again. */
    STARTED
  }

  /** Texts for a store to keep, by name. */
  record Marks(Map<String, String> texts) implements Incoming {}
}
