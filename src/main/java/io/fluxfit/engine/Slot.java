package io.fluxfit.engine;

import io.fluxfit.fit.Result;
import io.fluxfit.rows.HeldReadings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key's fit, with the engine's notes on it. */
final class Slot {
  /** Empty where there is one fit for all rows. */
  final String name;

  final KeyFit fit;

  /** Its readings that wait for a join or an average. */
  @Nullable HeldReadings held;

  /** Its results, where they were made ahead of its turn to close. */
  @Nullable List<Result> lastResults;

  /** Whether observers have yet to hear of its latest state. */
  boolean unpublished;

  /** What the heap budget has charged for it. */
  long bytes;

  Slot(String name, KeyFit fit) {
    this.name = name;
    this.fit = fit;
  }

  /** About what it takes of the heap. */
  long weight() {
    return fit.bytes() + (held == null ? 0 : held.bytes());
  }

  static @Nullable String keyOf(String name) {
    return name.isEmpty() ? null : name;
  }

  static String nameOf(@Nullable String key) {
    return key == null ? "" : key;
  }
}
