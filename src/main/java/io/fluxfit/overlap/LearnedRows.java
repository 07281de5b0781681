package io.fluxfit.overlap;

import io.fluxfit.Store;
import io.fluxfit.state.FingerprintLog;
import io.fluxfit.state.FingerprintPage;
import io.fluxfit.state.Fingerprints;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The part of a store that a file may repeat, from one pass over its pages: those that share a row
 * with the file, their neighbours, and how often the store has each of the file's rows.
 */
final class LearnedRows implements AutoCloseable {
  /** The fields of a count: all equal rows, those not yet paired, and whether the file has one. */
  private static final long STORED = 1;

  private static final long UNPAIRED = 1L << 30;
  private static final long IN_FILE = 1L << 61;
  private static final long PROBE = 1L << 60;
  private static final long FIELD = UNPAIRED - 1;

  private static final int PROBES = 2048;
  private static final int FEWEST_KINDS_TO_REORDER = 16;

  /** Rows of one time are often equal if more than one in so many is. */
  private static final int ROWS_PER_TWIN = 100;

  final RowSequence rows;

  /** Whether rows are compared by their times as well as their values. */
  final boolean timed;

  /**
   * Whether the times show that equal rows are the same. They do not where the file only shares its
   * first or last time with the store, such as a date, and rows of one time are often equal.
   */
  final boolean timesTell;

  private final FileRows file;
  private final ScratchTable counts;
  private boolean indexed;
  private long total;
  private long files;
  private @Nullable FingerprintPage passed;
  private boolean follows;
  private boolean shared;
  private boolean sharesSpan;

  /** Some stored rows, whose counts show how often rows are equal by chance. */
  private final long[] probes = new long[PROBES];

  private int probeCount;

  /** Sums of hashes, which no order of rows changes: the file's, and a stored file's so far. */
  private long fileSum;

  private long storedSum;
  private long fileKinds;
  private boolean reordered;

  /** Against the stored rows that have times, or by values against those that this leaves out. */
  LearnedRows(Store store, FileRows file, boolean timed, Path directory) {
    this.file = file;
    this.timed = timed;
    rows = new RowSequence(directory);
    counts = new ScratchTable(directory);
    FingerprintLog.read(store, this::take);
    endStoredFile();
    timesTell = timed && (sharesSpan || twins() * ROWS_PER_TWIN <= probeCount);
    if (timed && !timesTell) total = rowsAtSharedTimes(directory);
  }

  private long rowsAtSharedTimes(Path directory) {
    long found = 0;
    try (ScratchTable times = new ScratchTable(directory)) {
      for (long row = 0; row < rows.size(); row++)
        if (isInFile(rows.identity(row, true))) times.putIfAbsent(rows.place(row, true), 1);
      for (long row = 0; row < rows.size(); row++) found += times.get(rows.place(row, true));
    }
    return found;
  }

  private void take(FingerprintPage page) {
    shared = false;
    if (timed ? page.span().meets(file.span) : page.hasUntimedRows() || !file.isTimed()) {
      if (!indexed) index();
      sharesSpan |= !page.span().touches(file.span);
      visit(page, this::count);
    }
    if (shared && passed != null) visit(passed, this::keep);
    if (shared || follows) visit(page, this::keep);
    passed = shared || follows ? null : page;
    follows = shared;
  }

  private void visit(FingerprintPage page, FingerprintPage.Visitor visitor) {
    page.visit(timed || !file.isTimed(), !timed, visitor);
  }

  private void index() {
    for (long row = 0; row < file.rows.size(); row++) {
      if (file.rows.isHole(row)) continue;
      long identity = file.rows.identity(row, timed);
      counts.putIfAbsent(identity, IN_FILE);
      fileSum += identity;
    }
    fileKinds = counts.size();
    indexed = true;
  }

  private void count(long values, long moment, long name, boolean opens) {
    if (opens) endStoredFile();
    if (values == Fingerprints.HOLE) return;
    long identity = RowSequence.identity(values, timed ? moment : 0);
    if (probeCount < PROBES) {
      probes[probeCount++] = identity;
      counts.putIfAbsent(identity, PROBE);
    }
    boolean own = name == file.name();
    shared |= (counts.addIfPresent(identity, own ? STORED : STORED + UNPAIRED) & IN_FILE) != 0;
    if (!own) storedSum += identity;
    total++;
  }

  private void endStoredFile() {
    reordered |= fileKinds >= FEWEST_KINDS_TO_REORDER && storedSum == fileSum;
    storedSum = 0;
    files++;
  }

  private void keep(long values, long moment, long name, boolean opens) {
    rows.add(
        values | (opens ? RowSequence.OPENS : 0) | (name == file.name() ? RowSequence.OWN : 0),
        moment);
  }

  /** Whether the file has just the rows of a stored one, in any order. */
  boolean holdsWholeFile() {
    return reordered;
  }

  /** How many stored rows were compared. */
  long total() {
    return total;
  }

  /** From about how many files those came. */
  long files() {
    return Math.max(1, files - 1);
  }

  boolean isInFile(long identity) {
    return (counts.get(identity) & IN_FILE) != 0;
  }

  /** How often the store has one of the file's rows. */
  long count(long identity) {
    return counts.get(identity) & FIELD;
  }

  /** Whether one of those, from another file, is not yet paired with a row of this one. */
  boolean hasUnpaired(long identity) {
    return (counts.get(identity) / UNPAIRED & FIELD) > 0;
  }

  /** Pairs one of them, if any is left. */
  boolean pair(long identity) {
    boolean left = hasUnpaired(identity);
    if (left) counts.add(identity, -UNPAIRED);
    return left;
  }

  /** Whether a stored row is one that nothing in the file stands for. */
  boolean isMissed(long row) {
    if (rows.isHole(row) || rows.has(row, RowSequence.ALIGNED | RowSequence.OWN)) return false;
    long identity = rows.identity(row, timed);
    return !isInFile(identity) || hasUnpaired(identity);
  }

  /** The share of stored rows that equal another: about the chance that a new row equals one. */
  double coincidence() {
    return (twins() + 0.5) / Math.max(1, probeCount);
  }

  private int twins() {
    int equal = 0;
    for (int i = 0; i < probeCount; i++) if (count(probes[i]) > 1) equal++;
    return equal;
  }

  @Override
  public void close() {
    rows.close();
    counts.close();
  }
}
