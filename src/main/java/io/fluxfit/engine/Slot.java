package io.fluxfit.engine;

import org.jspecify.annotations.Nullable;

/** A key's fit, with the engine's notes on it. */
final class Slot {
  /** Empty where there is one fit for all rows. */
  final String name;

  final KeyFit fit;

  /** Whether observers have yet to hear of its latest state. */
  boolean unpublished;

  /** What the heap budget has charged for it. */
  long bytes;

  Slot(String name, KeyFit fit) {
    this.name = name;
    this.fit = fit;
  }

  static @Nullable String keyOf(String name) {
    return name.isEmpty() ? null : name;
  }

  static String nameOf(@Nullable String key) {
    return key == null ? "" : key;
  }
}
