package io.fluxfit.overlap;

import java.nio.file.Path;

/** A map from hashes to longs, by linear probing in a {@link ScratchArray}. Absent is 0. */
final class ScratchTable implements AutoCloseable {
  private static final int LEAST_SLOTS = 1 << 10;

  private final Path directory;
  private ScratchArray cells;
  private long slots = LEAST_SLOTS;
  private long size;

  ScratchTable(Path directory) {
    this.directory = directory;
    cells = new ScratchArray(directory, 2 * slots);
  }

  long size() {
    return size;
  }

  long get(long hash) {
    return cells.get(find(hash) + 1);
  }

  /** Adds to a hash's value, and returns what that was. */
  long add(long hash, long amount) {
    long cell = claim(hash);
    long before = cells.get(cell + 1);
    cells.set(cell + 1, before + amount);
    return before;
  }

  /** Adds to a hash's value if it has one, and returns what that was. */
  long addIfPresent(long hash, long amount) {
    long cell = find(hash);
    long before = cells.get(cell + 1);
    if (before != 0) cells.set(cell + 1, before + amount);
    return before;
  }

  void putIfAbsent(long hash, long value) {
    long cell = claim(hash);
    if (cells.get(cell + 1) == 0) cells.set(cell + 1, value);
  }

  private long claim(long hash) {
    if (3 * size >= 2 * slots) grow();
    long cell = find(hash);
    if (cells.get(cell) == 0) {
      cells.set(cell, hash | 1);
      size++;
    }
    return cell;
  }

  /** Slots are in the order of their hashes, so that growing reads and writes in sequence. */
  private long find(long hash) {
    long slot = Math.multiplyHigh(hash >>> 1, 2 * slots);
    while (true) {
      long known = cells.get(2 * slot);
      if (known == 0 || known == (hash | 1)) return 2 * slot;
      if (++slot == slots) slot = 0;
    }
  }

  private void grow() {
    try (ScratchArray old = cells) {
      cells = new ScratchArray(directory, 4 * slots);
      slots *= 2;
      for (long from = 0; from < old.size(); from += 2) {
        if (old.get(from) == 0) continue;
        long to = find(old.get(from));
        cells.set(to, old.get(from));
        cells.set(to + 1, old.get(from + 1));
      }
    }
  }

  @Override
  public void close() {
    cells.close();
  }
}
