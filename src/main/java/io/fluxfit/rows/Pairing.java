package io.fluxfit.rows;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A way to make rows of parts. It is given only the {@link HeldReadings} that it has opened. */
interface Pairing {
  HeldReadings open(@Nullable String key);

  /** Takes the part at hand, for the key that has these readings. */
  void take(HeldReadings own, HeldReadings shared);

  /** Takes the part at hand, which has no key. It notes the keys whose readings it changes. */
  void share(HeldReadings shared, Iterable<HeldReadings> keys, Consumer<HeldReadings> changed);

  /** No more parts will come for these readings: they become rows, or are counted. */
  void end(HeldReadings own, HeldReadings shared);
}
