package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Skip;
import io.fluxfit.state.BatchCodec;
import io.fluxfit.state.HalfLifeChange;
import io.fluxfit.state.RecoverableEngine;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Bytes;

/**
 * Keeps one task's engine in its stores, such that they are whole after every record.
 *
 * <p>A snapshot for each record would be some forty times the size of its row. So rows go to a
 * journal that all keys share. When the journal outgrows the snapshots, its oldest pages go, and
 * the keys that still needed them get new snapshots.
 *
 * <p>A page holds entries: a kind, a length and that many bytes.
 */
final class TaskState {
  /** A batch of one key's rows, in format 1. */
  private static final byte FORMAT_1_ROWS = 0;

  /** The name of a key that has expired. */
  private static final byte EXPIRY = 1;

  /** The engine's totals. They follow new snapshots, whose rows a replay will not count. */
  private static final byte TOTALS = 2;

  /** A batch of one key's rows. */
  private static final byte ROWS = 3;

  private static final long SHORTEST_JOURNAL = 2 << 20;

  /** How much of the journal goes at once: little enough for its snapshots to fit a transaction. */
  private static final long TRIM = 256 << 10;

  /** A key whose journaled rows took longer than this to learn gets a snapshot at once. */
  private static final long LONGEST_REPLAY_NANOS = 1_000_000_000;

  private final RecoverableEngine engine;
  private final BatchCodec codec;
  private final TaskStores stores;
  private final ChunkedSnapshots snapshots;
  private final OpenPage page;

  /** The part of the journal that one key needs. */
  private static final class Arrears {
    final long firstPage;
    long nanos;

    Arrears(long firstPage) {
      this.firstPage = firstPage;
    }
  }

  /** The keys whose snapshots are behind, oldest first. */
  private final Map<String, Arrears> behind = new LinkedHashMap<>();

  private record ClosedPage(long number, int size) {}

  private final ArrayDeque<ClosedPage> closed = new ArrayDeque<>();
  private long closedBytes;

  /** Brings a new engine to the state that the stores hold. */
  TaskState(RecoverableEngine engine, TaskStores stores) {
    this.engine = engine;
    this.stores = stores;
    codec = new BatchCodec(engine.settings().model());
    snapshots = new ChunkedSnapshots(stores);
    Map<String, Long> nextPages =
        snapshots.restore(
            (key, saved) ->
                engine.restore(
                    key, HalfLifeChange.readable(saved, stores.madeFor(), engine.settings())));
    stores.read(
        TaskStores.JOURNAL,
        (place, saved) -> {
          replay(place.number(), saved, nextPages);
          noteClosed(place.number(), saved);
        });
    page = stores.openPage(closed.isEmpty() ? 0 : closed.getLast().number() + 1);
    replay(page.number(), page.bytes(), nextPages);
    engine.catchUp();
  }

  private void replay(long number, byte[] saved, Map<String, Long> nextPages) {
    for (ByteBuffer entries = ByteBuffer.wrap(saved); entries.hasRemaining(); ) {
      byte kind = entries.get();
      byte[] entry = new byte[entries.getInt()];
      entries.get(entry);
      if (kind == TOTALS) {
        engine.restoreTotals(entry);
        continue;
      }
      Batch rows =
          switch (kind) {
            case ROWS -> codec.read(entry);
            case FORMAT_1_ROWS -> codec.readFormat1(entry);
            case EXPIRY -> null;
            default ->
                throw new IllegalArgumentException(
                    "the saved state has a journal entry of the unknown kind " + kind);
          };
      String name = rows == null ? new String(entry, UTF_8) : nameOf(rows);
      if (number < nextPages.getOrDefault(name, 0L)) continue;
      behind.computeIfAbsent(name, absent -> new Arrears(number));
      if (rows == null) engine.remove(name);
      else engine.replay(rows);
    }
  }

  /** Notes rows of one key, once the engine has learned them in so much time. */
  void learned(Batch rows, long nanos) {
    String name = nameOf(rows);
    if (!name.isEmpty() && !engine.has(name)) markRefused(rows);
    Arrears arrears = behind.computeIfAbsent(name, absent -> new Arrears(page.number()));
    arrears.nanos += nanos;
    write(ROWS, codec.write(rows));
    if (arrears.nanos < LONGEST_REPLAY_NANOS) return;
    turnPage();
    snapshot(name);
    behind.remove(name);
    page.add(TOTALS, engine.saveTotals());
  }

  /** A replay has other keys and another heap, and must not admit a key that had no room. */
  private void markRefused(Batch rows) {
    boolean atLimit = engine.totals().keys() >= engine.settings().get(Setting.MAX_KEYS);
    for (int row = 0; row < rows.size(); row++)
      rows.skip(row, atLimit ? Skip.KEY_LIMIT : Skip.MEMORY);
  }

  /** Notes a key that the engine has let go. Only the journal remembers it, until that moves on. */
  void expired(String key) {
    snapshots.remove(key);
    behind.remove(key);
    write(EXPIRY, key.getBytes(UTF_8));
  }

  private void write(byte kind, byte[] entry) {
    stores.claim();
    page.add(kind, entry);
    if (page.isFull()) turnPage();
  }

  /** Snapshots are taken only at a turn, so that each includes whole pages. */
  private void turnPage() {
    byte[] full = page.bytes();
    stores.put(key(page.number()), full);
    noteClosed(page.number(), full);
    page.turn();
    long goal = closedBytes - TRIM;
    if (goal < Math.max(SHORTEST_JOURNAL, snapshots.bytes())) return;
    while (closedBytes > goal) drop(closed.remove());
    page.add(TOTALS, engine.saveTotals());
  }

  private void noteClosed(long number, byte[] content) {
    closed.add(new ClosedPage(number, content.length));
    closedBytes += content.length;
  }

  private void drop(ClosedPage oldest) {
    for (Iterator<Map.Entry<String, Arrears>> keys = behind.entrySet().iterator();
        keys.hasNext(); ) {
      Map.Entry<String, Arrears> next = keys.next();
      if (next.getValue().firstPage > oldest.number()) break;
      snapshot(next.getKey());
      keys.remove();
    }
    stores.put(key(oldest.number()), null);
    closedBytes -= oldest.size();
  }

  private void snapshot(String name) {
    if (engine.has(name)) snapshots.save(name, engine.save(name), page.number());
    else snapshots.remove(name);
  }

  private static Bytes key(long page) {
    return TaskStores.key(TaskStores.JOURNAL, page, "");
  }

  /** The key of a batch that has only one, or empty text. */
  static String nameOf(Batch rows) {
    return Objects.requireNonNullElse(rows.key(0), "");
  }
}
