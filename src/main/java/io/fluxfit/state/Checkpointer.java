package io.fluxfit.state;

import io.fluxfit.Store;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Keeps an engine in a store, and decides what each commit holds and when it is due.
 *
 * <p>Changes go to a journal until that is as large as the snapshots that would replace it, so
 * saving costs in proportion to the data however large the fit. For the session's thread, between
 * batches.
 */
public final class Checkpointer {
  /** How long a receipt waits for others to share its commit, while batches keep coming. */
  private static final long GROUP_NANOS = 20_000_000;

  private static final long GROUP_BYTES = 16 << 20;

  /** The least work worth a snapshot, where it would otherwise be done again after a crash. */
  private static final long REDO_NANOS = 1_000_000_000;

  /** A snapshot takes about a twentieth of this, which is its share of a busy fit's time. */
  private static final long REDO_NANOS_PER_BYTE = 200;

  private final RecoverableEngine engine;
  private final Store store;
  private final IdempotencyLog ids;
  private final Identity identity;
  private final Journal journal;
  private final FingerprintLog fingerprints;

  /** The keys whose snapshots are behind. */
  private final Set<String> behind = new LinkedHashSet<>();

  /** The keys that are gone since then. Only the journal's size counts them, and so bounds them. */
  private final Set<String> gone = new HashSet<>();

  private final Map<String, String> marks = new LinkedHashMap<>();
  private List<Runnable> receipts = new ArrayList<>();
  private long snapshotBytes = 1_024;
  private long redoNanos;
  private long groupBegan;
  private long groupBytes;
  private long commitNanos;
  private boolean claimed;
  private boolean changed;
  private boolean unjournaled;
  private boolean sealed;
  private boolean closed;

  /**
   * Restores the engine.
   *
   * @param meaning what else, besides the engine's settings, gives the stored rows their meaning
   */
  public Checkpointer(
      RecoverableEngine engine, Store store, IdempotencyLog ids, Map<String, String> meaning) {
    this.engine = engine;
    this.store = store;
    this.ids = ids;
    journal = new Journal(engine.settings().model());
    identity = new Identity(engine.settings(), meaning);
    checkIdentity();
    fingerprints = new FingerprintLog(store, engine.settings().model(), FingerprintLog.MOST_PAGES);
    try {
      restore();
    } catch (IllegalArgumentException e) {
      throw new Store.Failure(store + " cannot be read: " + e.getMessage(), e);
    }
    unjournaled |= journal.bytes() > 0 || !behind.isEmpty();
    commit();
  }

  private void checkIdentity() {
    Map<String, String> saved = store.texts(Shelf.SETTINGS);
    claimed = !saved.isEmpty();
    String difference = claimed ? identity.differenceFrom(saved) : null;
    if (difference != null) throw mismatch(difference);
  }

  private Store.Failure mismatch(String difference) {
    return new Store.Failure(
        store + " was made for " + difference + "; go back to that, or use another directory",
        null);
  }

  private void restore() {
    ids.restore(store);
    // The commit that follows writes values of format 1 again, which is the whole migration.
    store.read(
        Shelf.TOTALS,
        (name, saved) -> {
          engine.restoreTotals(saved);
          unjournaled |= StateCodec.isFormat1(saved);
        });
    List<String> stored = new ArrayList<>();
    Map<String, String> madeFor = store.texts(Shelf.SETTINGS);
    store.read(
        Shelf.FITS,
        (name, saved) -> {
          engine.restore(name, HalfLifeChange.readable(saved, madeFor, engine.settings()));
          stored.add(name);
          if (StateCodec.isFormat1(saved)) behind.add(name);
          snapshotBytes = Math.max(snapshotBytes, saved.length);
        });
    engine.takeChangedKeys();
    // A journal may name far more keys than the heap holds at once.
    journal.replay(store, engine, () -> engine.takeChangedKeys().forEach(this::noteKey));
    for (String name : stored) if (!engine.has(name)) gone.add(name);
    engine.catchUp();
  }

  /**
   * Notes a batch that has been learned, and returns whether its receipt must wait for a commit.
   */
  public boolean learned(Batch batch, long nanos) {
    if (sealed) return false;
    changed = true;
    redoNanos += nanos;
    Map.Entry<String, String> position = batch.position();
    if (position != null) marks.put(position.getKey(), position.getValue());
    marks.putAll(batch.marks());
    String file = batch.file();
    if (file != null) fingerprint(batch, file);
    if (position != null && batch.arrival() == 0) {
      // A file that stays where it is serves as its own journal.
      unjournaled = true;
      if (fingerprints.isLarge()) {
        save(fingerprints::writeAhead);
        fingerprints.markSaved(false);
      }
      return false;
    }
    noteChangedKeys();
    long bytes = batch.size() * 8L * engine.settings().model().columns().size();
    groupBytes += bytes;
    weighJournal(bytes);
    if (!unjournaled) journal.batch(batch);
    return true;
  }

  private void fingerprint(Batch batch, String file) {
    Map<Skip, ?> skipped = engine.skipped();
    boolean refusing = skipped.containsKey(Skip.KEY_LIMIT) || skipped.containsKey(Skip.MEMORY);
    fingerprints.add(batch, file, key -> !refusing || engine.has(key));
  }

  /** Notes the keys that have been fed, reset or let go since it last looked. */
  public void noteChangedKeys() {
    for (String name : engine.takeChangedKeys()) {
      if (noteKey(name) || sealed) continue;
      gone.add(name);
      journal.remove(name);
      afterCommit(() -> {});
    }
    if (!gone.isEmpty()) weighJournal(0);
  }

  /** Returns whether the key is still there. */
  private boolean noteKey(String name) {
    boolean present = engine.has(name);
    if (present) behind.add(name);
    else behind.remove(name);
    return present;
  }

  private void weighJournal(long addedBytes) {
    if (journal.bytes() + addedBytes >= behind.size() * snapshotBytes) unjournaled = true;
  }

  public void noteReset(String slotName) {
    journal.reset(slotName);
    changed = true;
  }

  public void afterCommit(Runnable receipt) {
    if (receipts.isEmpty()) groupBegan = System.nanoTime();
    receipts.add(receipt);
  }

  /** Whether anyone waits for a commit. */
  public boolean isAwaited() {
    return !receipts.isEmpty();
  }

  /** Whether to commit now, though more batches are at hand. */
  public boolean isDue() {
    if (!isAwaited()) return unjournaled && isMuchToRedo();
    return groupBytes >= GROUP_BYTES
        || System.nanoTime() - groupBegan >= Math.max(GROUP_NANOS, 4 * commitNanos);
  }

  private boolean isMuchToRedo() {
    return redoNanos >= Math.max(REDO_NANOS, REDO_NANOS_PER_BYTE * behind.size() * snapshotBytes);
  }

  /**
   * Saves the last snapshots. What the engine does next, such as its last descent, is not for
   * keeping; only resets still are.
   */
  public void seal() {
    flush();
    sealed = true;
  }

  /** Leaves the store with snapshots alone, as a source that ends or fails should. */
  public void flush() {
    if (sealed) return;
    unjournaled |= journal.bytes() > 0;
    if (unjournaled || isAwaited()) commit();
  }

  /** Whether batches are no longer saved. */
  public boolean isSealed() {
    return sealed;
  }

  /** Saves all that is unsaved and calls the receipts, or throws and can be called again. */
  public void commit() {
    long began = System.nanoTime();
    noteChangedKeys();
    boolean snapshots = !sealed && (unjournaled || isMuchToRedo());
    save(changes -> write(changes, snapshots));
    claimed |= changed;
    journal.markSaved(snapshots);
    ids.markSaved();
    fingerprints.markSaved(true);
    marks.clear();
    groupBytes = 0;
    if (snapshots) {
      behind.clear();
      gone.clear();
      unjournaled = false;
      redoNanos = 0;
    }
    commitNanos = System.nanoTime() - began;
    engine.saved();
    List<Runnable> due = receipts;
    receipts = new ArrayList<>();
    due.forEach(Runnable::run);
  }

  private synchronized void save(Consumer<Store.Changes> changes) {
    if (closed) throw new Store.Failure(store + " is closed", null);
    store.commit(changes);
  }

  private void write(Store.Changes changes, boolean snapshots) {
    // A store that has never had a row is still free for any formula.
    if (changed && !claimed) putTexts(changes, Shelf.SETTINGS, identity.values());
    marks.forEach(
        (source, mark) -> {
          if (mark.isEmpty()) changes.remove(Shelf.MARKS, source);
          else changes.put(Shelf.MARKS, source, mark.getBytes(StandardCharsets.UTF_8));
        });
    ids.write(changes);
    fingerprints.write(changes);
    if (snapshots) writeSnapshots(changes);
    else journal.write(changes);
  }

  private void writeSnapshots(Store.Changes changes) {
    changes.clear(Shelf.JOURNAL);
    changes.put(Shelf.TOTALS, "", engine.saveTotals());
    long bytes = 0;
    for (String name : gone) changes.remove(Shelf.FITS, name);
    for (String name : behind) {
      engine.pause();
      if (!engine.has(name)) continue;
      byte[] snapshot = engine.save(name);
      changes.put(Shelf.FITS, name, snapshot);
      bytes += snapshot.length;
    }
    if (bytes > 0) snapshotBytes = bytes / behind.size();
  }

  private static void putTexts(Store.Changes changes, Shelf shelf, Map<String, String> texts) {
    texts.forEach((name, text) -> changes.put(shelf, name, text.getBytes(StandardCharsets.UTF_8)));
  }

  /** Closes the store, after any commit under way. Any thread may call it. */
  public synchronized void close() {
    closed = true;
    store.close();
  }
}
