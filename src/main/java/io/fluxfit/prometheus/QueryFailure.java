package io.fluxfit.prometheus;

/** A query that gave no whole answer. The message is meant for the user, and has no credentials. */
final class QueryFailure extends IllegalStateException {
  private static final long serialVersionUID = 1;

  /** What stands in the way, each with what could help. */
  enum Obstacle {
    /** Nothing: the server cannot evaluate the query. */
    INVALID,
    /** Another address, or other credentials. */
    REFUSED,
    /** Asking for fewer steps. */
    TOO_LARGE,
    /** Asking for fewer steps, or later. */
    TIMED_OUT,
    /** Asking later. */
    UNAVAILABLE
  }

  final Obstacle why;

  QueryFailure(Obstacle why, String message) {
    super(message);
    this.why = why;
  }
}
