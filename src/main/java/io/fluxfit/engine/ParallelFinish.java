package io.fluxfit.engine;

import java.util.Collection;

/**
 * Makes the last descents and results of many keys on all cores, a {@link Lane} on each. No key's
 * descent reads another's, so neither the lanes nor the clock change a result.
 */
final class ParallelFinish {
  /** The lanes start no key after this long, so that questions and cancellation get a turn. */
  private static final long TURN_NANOS = 20_000_000;

  /** How many results may be made ahead of demand. */
  private static final int MOST_AHEAD = 512;

  private ParallelFinish() {}

  /** Lets every fit take its last rows first, since a result reads the counts of all. */
  static void prepare(Collection<Slot> closing, Runnable pause) {
    for (Slot slot : closing) {
      pause.run();
      slot.fit.finish(true);
      while (slot.fit.advanceRows()) {
        // Nobody listens, so this leaves no events to collect.
      }
    }
  }

  /** Gives the first of these slots, and some that follow, their {@link Slot#lastResults}. */
  static void advance(Collection<Slot> closing) {
    long began = System.nanoTime();
    Lane.share(
        closing.stream().limit(MOST_AHEAD).filter(slot -> slot.lastResults == null).toList(),
        slot -> slot,
        slots -> {
          for (Slot slot : slots) {
            slot.lastResults = slot.fit.descendToResults();
            if (System.nanoTime() - began > TURN_NANOS) break;
          }
        });
  }
}
