package io.fluxfit.http;

import java.time.Duration;

/**
 * The server's resource limits. The limits on a line and on nesting are the readers'.
 *
 * @param connections open at once
 * @param subscribers to one fit's events
 * @param idle how long a connection or an upload may send nothing
 * @param body the bytes of a body that declares its length
 * @param wholeBody the bytes of a body with an Idempotency-Key, which is held in memory
 * @param backlog the bytes of rows that may wait for one fit, and of all unfinished lines
 */
record Limits(
    int connections, int subscribers, Duration idle, long body, long wholeBody, long backlog) {
  static final Limits USUAL =
      new Limits(1_024, 64, Duration.ofMinutes(5), 1L << 30, 16L << 20, 32L << 20);
}
