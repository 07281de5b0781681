package io.fluxfit.prometheus;

import io.fluxfit.prometheus.QueryFailure.Obstacle;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides whether a failed request is tried again, and when. */
final class Retries {
  /** How long to keep trying. */
  enum Patience {
    /** For a server that has never answered, and may be a slip: about a second. */
    BRIEF(2),
    /** Long enough for a restart: about a minute and a half. */
    RESTART(9),
    ENDLESS(Long.MAX_VALUE);

    private final long retries;

    Patience(long retries) {
      this.retries = retries;
    }
  }

  private static final long FIRST_MILLIS = 200;
  private static final long LONGEST_MILLIS = 30_000;

  private final Consumer<String> notices;
  private long failures;
  private volatile @Nullable String outage;

  Retries(Consumer<String> notices) {
    this.notices = notices;
  }

  /** The pause before the next attempt, in milliseconds. It throws the failure if there is none. */
  long after(QueryFailure failure, Patience patience) {
    // A proxy refuses requests while the server behind it is replaced.
    boolean passes =
        failure.why == Obstacle.UNAVAILABLE
            || failure.why == Obstacle.TIMED_OUT
            || (failure.why == Obstacle.REFUSED && patience == Patience.ENDLESS);
    if (!passes || failures >= patience.retries) throw failure;
    if (outage == null && patience != Patience.BRIEF) {
      outage = String.valueOf(failure.getMessage());
      notices.accept(outage + "; trying again");
    }
    long pause = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(failures++, 20));
    // The jitter keeps several fits from coming back together.
    return ThreadLocalRandom.current().nextLong(pause * 3 / 4, pause + 1);
  }

  void succeeded() {
    if (outage != null)
      notices.accept("Prometheus answers again, and reading goes on where it stopped");
    outage = null;
    failures = 0;
  }

  /** Why requests fail, while they do. Any thread may ask. */
  Optional<String> outage() {
    return Optional.ofNullable(outage);
  }
}
