package io.fluxfit.engine;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.HeldReadings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps each key's waiting readings beside its fit, so that they are saved and expire with it. */
final class SlotShelves implements Aligner.Shelves {
  /** Decides whether a new key gets a fit. */
  interface KeyGate {
    /** Why the key of this row of the source gets none; null if it does. */
    @Nullable Skip refusal(String key, int row);
  }

  private final FitTable table;
  private final KeyGate gate;

  /** A fit of averages is not stale while the readings for its next row are coming. */
  private final boolean averages;

  /** When the parts at hand arrived; 0 if they are not live. */
  long arrival;

  SlotShelves(Settings settings, FitTable table, KeyGate gate) {
    this.table = table;
    this.gate = gate;
    averages = settings.find(Setting.AVERAGE) != null;
  }

  @Override
  public @Nullable HeldReadings find(String name) {
    Slot slot = table.slots.get(name);
    return slot == null ? null : slot.held;
  }

  @Override
  public @Nullable Skip keep(HeldReadings readings, int row) {
    String name = readings.name();
    Slot slot = table.slots.get(name);
    Skip refusal = slot != null || name.isEmpty() ? null : gate.refusal(name, row);
    if (refusal == null) (slot != null ? slot : table.open(name)).held = readings;
    return refusal;
  }

  @Override
  public Iterable<HeldReadings> all() {
    return () ->
        table.slots.values().stream().map(slot -> slot.held).filter(Objects::nonNull).iterator();
  }

  @Override
  public void changed(HeldReadings readings) {
    Slot slot = Objects.requireNonNull(table.slots.get(readings.name()));
    if (arrival > 0) slot.fit.heartbeat.heard(arrival, averages);
    table.touch(slot);
  }
}
