package io.fluxfit.state;

import io.fluxfit.Store;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Skip;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What became of the latest batches that had an id, so that a retry is not learned again. */
public final class IdempotencyLog {
  static final int MOST_IDS = 100_000;

  private static final Skip[] REASONS = Skip.values();

  /** What became of a batch's rows. Release 0.1.0 stored no reasons. */
  public record Counts(int accepted, int skipped, Map<Skip, Integer> reasons) {
    public Counts {
      reasons = Map.copyOf(reasons);
    }

    private static Counts read(ByteBuffer saved) {
      int accepted = saved.getInt();
      int skipped = saved.getInt();
      Map<Skip, Integer> reasons = new EnumMap<>(Skip.class);
      while (saved.hasRemaining()) reasons.put(REASONS[saved.get()], saved.getInt());
      return new Counts(accepted, skipped, reasons);
    }

    private byte[] bytes() {
      ByteBuffer saved = ByteBuffer.allocate(8 + 5 * reasons.size());
      saved.putInt(accepted).putInt(skipped);
      reasons.forEach((reason, rows) -> saved.put((byte) reason.ordinal()).putInt(rows));
      return saved.array();
    }
  }

  /** By a digest of the id, so that a long one takes no more room. */
  private final Map<UUID, Counts> outcomes = new LinkedHashMap<>();

  private final List<UUID> unsaved = new ArrayList<>();
  private boolean stored;

  public @Nullable Counts find(String id) {
    return outcomes.get(digest(id));
  }

  public void add(String id, Counts outcome) {
    UUID digest = digest(id);
    outcomes.put(digest, outcome);
    if (stored) unsaved.add(digest);
    if (outcomes.size() <= MOST_IDS) return;
    UUID oldest = outcomes.keySet().iterator().next();
    outcomes.remove(oldest);
    if (stored) unsaved.add(oldest);
  }

  private static UUID digest(String id) {
    return UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8));
  }

  void restore(Store store) {
    stored = true;
    store.read(
        Shelf.IDS,
        (name, value) -> outcomes.put(UUID.fromString(name), Counts.read(ByteBuffer.wrap(value))));
  }

  void write(Store.Changes changes) {
    for (UUID digest : unsaved) {
      Counts outcome = outcomes.get(digest);
      if (outcome == null) {
        changes.remove(Shelf.IDS, digest.toString());
      } else {
        changes.put(Shelf.IDS, digest.toString(), outcome.bytes());
      }
    }
  }

  void markSaved() {
    unsaved.clear();
  }
}
