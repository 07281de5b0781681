package io.fluxfit;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link LiveFit} or a {@link Session} keeps one fit between runs: named values on a few
 * shelves, changed in atomic commits. {@code DiskStore} keeps them in a directory; implement this
 * for another database.
 *
 * <p>It is used by one thread at a time, on which it may block. Its {@code toString} names it in
 * messages.
 */
public interface Store extends AutoCloseable {
  /** The kinds of value. Stored by position, so new ones go at the end. */
  enum Shelf {
    /** The settings that give the rest its meaning. */
    SETTINGS,
    /** A snapshot of each key's fit. */
    FITS,
    /** A snapshot of what belongs to no key. */
    TOTALS,
    /** What has happened since the snapshots. */
    JOURNAL,
    /** How far each source has been read. */
    MARKS,
    /** The ids of the latest batches that had one. */
    IDS,
    /** Full pages of fingerprints, by which the rows of files are recognised. */
    FINGERPRINTS,
    /** The latest page of those, which says how many count. */
    OPEN_FINGERPRINTS
  }

  /** The changes of one commit. */
  interface Changes {
    /** Adds a value, or replaces it in its place. */
    void put(Shelf shelf, String name, byte[] value);

    /** Removes a value, if it is there. */
    void remove(Shelf shelf, String name);

    /** Empties a shelf. */
    void clear(Shelf shelf);
  }

  /** A store that cannot be used or written. The message names it, and is meant for the user. */
  final class Failure extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** With this message and, if there is one, its cause. */
    public Failure(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  /** Visits a shelf's values in the order in which they were added. */
  void read(Shelf shelf, BiConsumer<String, byte[]> each);

  /**
   * Makes all these changes or none, and returns when they are on disk.
   *
   * @throws Failure if none were made; the commit can be tried again
   */
  void commit(Consumer<Changes> changes);

  /** The mark of each source's latest {@code Batch.position}: where to resume reading. */
  default Map<String, String> marks() {
    return texts(Shelf.MARKS);
  }

  /** A shelf whose values are text. */
  default Map<String, String> texts(Shelf shelf) {
    Map<String, String> texts = new LinkedHashMap<>();
    read(shelf, (name, value) -> texts.put(name, new String(value, StandardCharsets.UTF_8)));
    return texts;
  }

  @Override
  void close();
}
