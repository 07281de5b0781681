package io.fluxfit.overlap;

import io.fluxfit.state.Fingerprints;
import java.nio.file.Path;

/**
 * How many bits it would take chance to repeat a stored row, by a first-order Markov model of the
 * store. A reading that is stuck, or that comes round in a cycle, is worth next to none.
 */
final class Surprisal implements AutoCloseable {
  /** The least for a precise reading that the store has once, however few rows it has. */
  private static final double FINE_BITS = 12;

  private final LearnedRows learned;
  private final boolean fine;

  /** How often each pair of rows follows each other, for rows that are not unique. */
  private final ScratchTable pairs;

  Surprisal(LearnedRows learned, boolean fine, Path directory) {
    this.learned = learned;
    this.fine = fine;
    pairs = new ScratchTable(directory);
    boolean commonBefore = false;
    for (long row = 0; row < learned.rows.size(); row++) {
      boolean common = learned.count(identity(row)) > 1;
      if (common && commonBefore) pairs.add(pair(row), 1);
      commonBefore = common;
    }
  }

  /** For a stored row that the file has too, given the one before it. */
  double bits(long row) {
    long count = learned.count(identity(row));
    // Leaving this row out of the counts, as it cannot vouch for itself.
    long together = count > 1 && row > 0 ? pairs.get(pair(row)) - 1 : 0;
    if (together > 0) return log2((learned.count(identity(row - 1)) - 1.0) / together);
    double bits = log2((double) learned.total() / count);
    return fine && count == 1 ? Math.max(bits, FINE_BITS) : bits;
  }

  private long identity(long row) {
    return learned.rows.identity(row, learned.timed);
  }

  private long pair(long row) {
    return Fingerprints.combine(identity(row - 1), identity(row));
  }

  static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  @Override
  public void close() {
    pairs.close();
  }
}
