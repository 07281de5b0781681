package io.fluxfit.state;

import io.fluxfit.Store;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** What has happened to an engine since its snapshots, in a form that can be done to it again. */
final class Journal {
  /** About what an entry takes in a store besides its value. */
  private static final int OVERHEAD = 64;

  private static final String ROWS = "rows ";
  private static final String FORMAT_1_ROWS = "batch ";
  private static final String RESET = "reset ";
  private static final String REMOVE = "remove ";

  private final BatchCodec codec;
  private final Map<String, byte[]> unsaved = new LinkedHashMap<>();
  private long entries;
  private long bytes;

  Journal(Model model) {
    codec = new BatchCodec(model);
  }

  void batch(Batch batch) {
    add(ROWS, codec.write(batch));
  }

  void reset(String slotName) {
    add(RESET, slotName.getBytes(StandardCharsets.UTF_8));
  }

  void remove(String slotName) {
    add(REMOVE, slotName.getBytes(StandardCharsets.UTF_8));
  }

  private void add(String kind, byte[] value) {
    unsaved.put(kind + entries++, value);
    bytes += value.length + OVERHEAD;
  }

  /** Its size, saved or not. */
  long bytes() {
    return bytes;
  }

  /** Brings an engine that holds the snapshots up to date. */
  void replay(Store store, RecoverableEngine engine, Runnable afterEach) {
    store.read(
        Shelf.JOURNAL,
        (name, value) -> {
          entries++;
          bytes += value.length + OVERHEAD;
          if (name.startsWith(ROWS)) engine.replay(codec.read(value));
          else if (name.startsWith(FORMAT_1_ROWS)) engine.replay(codec.readFormat1(value));
          else if (name.startsWith(RESET)) engine.reset(new String(value, StandardCharsets.UTF_8));
          else if (name.startsWith(REMOVE))
            engine.remove(new String(value, StandardCharsets.UTF_8));
          else throw new IllegalArgumentException("its journal has an unknown entry, " + name);
          afterEach.run();
        });
  }

  void write(Store.Changes changes) {
    unsaved.forEach((name, value) -> changes.put(Shelf.JOURNAL, name, value));
  }

  /** A commit has saved its entries, or with {@code replaced}, snapshots in their place. */
  void markSaved(boolean replaced) {
    unsaved.clear();
    if (!replaced) return;
    entries = 0;
    bytes = 0;
  }
}
