package io.fluxfit.overlap;

import io.fluxfit.state.Fingerprints;
import java.nio.file.Path;

/** The fingerprints of consecutive rows, each with flags, off the heap. */
final class RowSequence implements AutoCloseable {
  private static final long VALUES = Fingerprints.INPUTS | Fingerprints.TARGET;

  /** A stored row that is the first from its file. */
  static final long OPENS = 1L << 48;

  /** A stored row from the earlier part of the very file that is being read. */
  static final long OWN = 1L << 49;

  /** A row that has an equal in the other sequence, as part of a run. */
  static final long ALIGNED = 1L << 50;

  /** A file's row that has an equal in the store, but in no run. */
  static final long STRAY = 1L << 51;

  /** A file's row that was learned before. */
  static final long REPEAT = 1L << 52;

  /** A file's row that an earlier comparison has found to be a repeat. */
  static final long SETTLED = 1L << 53;

  /** A file's row whose equal in the store is paired with another row already. */
  static final long AGAIN = 1L << 54;

  /** A file's row that has no time. */
  static final long UNDATED = 1L << 55;

  /** A file's hole that still acts: it begins or ends a run, or goes into a join or an average. */
  static final long ACTS = 1L << 56;

  private final ScratchArray values;
  private final ScratchArray moments;

  RowSequence(Path directory) {
    values = new ScratchArray(directory, 0);
    moments = new ScratchArray(directory, 0);
  }

  void add(long flaggedValues, long moment) {
    values.add(flaggedValues);
    moments.add(moment);
  }

  long size() {
    return values.size();
  }

  boolean contains(long row) {
    return row >= 0 && row < size();
  }

  long values(long row) {
    return values.get(row) & VALUES;
  }

  long moment(long row) {
    return moments.get(row);
  }

  /** Whether it takes no part in a comparison. */
  boolean isHole(long row) {
    long flagged = values.get(row);
    return (flagged & VALUES) == Fingerprints.HOLE || (flagged & SETTLED) != 0;
  }

  /** Equal for rows that are the same, where times are compared or where they are not. */
  long identity(long row, boolean timed) {
    return identity(values(row), timed ? moment(row) : 0);
  }

  static long identity(long rowValues, long moment) {
    return Fingerprints.combine(moment, rowValues);
  }

  /** Equal for rows that measure the same thing: at one time, or else at the same inputs. */
  long place(long row, boolean timed) {
    return Fingerprints.combine(0, timed ? moment(row) : values(row) & Fingerprints.INPUTS);
  }

  long target(long row) {
    return values.get(row) & Fingerprints.TARGET;
  }

  /**
   * Whether its target differs from the one before. Only such rows tell a copy from a stuck one.
   */
  boolean moves(long row) {
    return row > 0 && target(row) != target(row - 1);
  }

  /** Whether the next row in this direction is from another file, or there is none. */
  boolean endsAt(long row, int step) {
    return !contains(row + step) || has(Math.max(row, row + step), OPENS);
  }

  /** Whether it has any of these flags. */
  boolean has(long row, long flags) {
    return (values.get(row) & flags) != 0;
  }

  void flag(long row, long flags) {
    values.set(row, values.get(row) | flags);
  }

  void unflag(long row, long flags) {
    values.set(row, values.get(row) & ~flags);
  }

  @Override
  public void close() {
    values.close();
    moments.close();
  }
}
