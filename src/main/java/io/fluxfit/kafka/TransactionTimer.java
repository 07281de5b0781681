package io.fluxfit.kafka;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Notices work that a transaction has too little time for. The broker would abort it, and Streams
 * would do the same work again, for ever.
 *
 * <p>Streams tells nobody of its commits, but it makes one after each round of punctuations. So the
 * work of a thread between two of those is the most that a transaction has held.
 */
final class TransactionTimer {
  /** The most that a broker allows by default. */
  private static final Duration LONGEST = Duration.ofMinutes(15);

  private static final int HEADROOM = 4;

  private final Duration timeout;
  private final ThreadLocal<long[]> nanos = ThreadLocal.withInitial(() -> new long[1]);

  /** Completes with a longer timeout when one is needed. */
  final CompletableFuture<Duration> outgrown = new CompletableFuture<>();

  TransactionTimer(Duration timeout) {
    this.timeout = timeout;
  }

  void punctuated() {
    nanos.get()[0] = 0;
  }

  /** Work that fails counts too: it may have failed because its transaction was aborted. */
  void time(Runnable work) {
    long began = System.nanoTime();
    try {
      work.run();
    } finally {
      worked(System.nanoTime() - began);
    }
  }

  private void worked(long moreNanos) {
    long[] total = nanos.get();
    total[0] += moreNanos;
    // The commit itself needs some of the time.
    if (total[0] < timeout.toNanos() / 4 * 3 || timeout.compareTo(LONGEST) >= 0) return;
    long seconds = Duration.ofNanos(HEADROOM * total[0]).toSeconds() + 1;
    outgrown.complete(Duration.ofSeconds(Math.min(LONGEST.toSeconds(), seconds)));
  }
}
