package io.fluxfit.rows;

import io.fluxfit.fit.Skip;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the keys' readings in a map, for a reader of rows that has no engine. */
public final class MapShelves implements Aligner.Shelves {
  private final Map<String, HeldReadings> byKey = new LinkedHashMap<>();
  private final int mostKeys;

  public MapShelves(int mostKeys) {
    this.mostKeys = mostKeys;
  }

  @Override
  public @Nullable HeldReadings find(String name) {
    return byKey.get(name);
  }

  @Override
  public @Nullable Skip keep(HeldReadings readings, int row) {
    if (byKey.size() >= mostKeys) return Skip.KEY_LIMIT;
    byKey.put(readings.name(), readings);
    return null;
  }

  @Override
  public Iterable<HeldReadings> all() {
    return byKey.values();
  }

  @Override
  public void changed(HeldReadings readings) {
    // Nothing is saved.
  }
}
