package io.fluxfit.overlap;

import static io.fluxfit.overlap.RowSequence.ALIGNED;
import static io.fluxfit.overlap.Surprisal.log2;

import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Finds the runs that a file shares with a store and that chance does not explain, by greedy string
 * tiling: blocks of rows are looked up by a rolling hash, longest first, and each hit is extended.
 */
final class Alignment implements AutoCloseable {
  private static final int LONGEST_BLOCK = 1 << 12;
  private static final long BASE = 0xD1342543DE82EF95L;

  /** How far from the end of a stored file a short overlap is looked for row by row. */
  private static final int NEAR_END = 256;

  /** How many rows one side may lack, and how many rows may stand where the store has holes. */
  private static final int LONGEST_GAP = 4;

  private static final int MOST_FILLED_HOLES = 64;
  private static final int SURE_ROWS = 64;
  private static final double GAP_BITS = 3;

  /** The evidence that a run needs beyond the number of places where it could have been found. */
  private static final double MARGIN_BITS = 10;

  private static final double DOVETAIL_BITS = 8;
  private static final double COARSE_BITS = 20;
  private static final double ENOUGH_BITS = 100;
  private static final int RUN_FIELDS = 5;

  private final FileRows source;
  private final RowSequence file;
  private final LearnedRows learned;
  private final RowSequence stored;
  private final boolean timed;
  private final Path directory;
  private final Surprisal surprisal;
  private final ScratchArray runs;

  /** Whether rows are often equal by chance. */
  private final boolean coarse;

  private long unaligned;
  private long walked;

  /** Flags the rows of both that are in runs as {@link RowSequence#ALIGNED}. */
  Alignment(FileRows source, LearnedRows learned, Path directory) {
    this.source = source;
    this.learned = learned;
    this.directory = directory;
    file = source.rows;
    stored = learned.rows;
    timed = learned.timed;
    surprisal = new Surprisal(learned, source.isFine(), directory);
    runs = new ScratchArray(directory, 0);
    coarse = timed ? !learned.timesTell : learned.coincidence() > 0.1;
    for (long row = 0; row < file.size(); row++)
      if (!file.isHole(row) && learned.count(file.identity(row, timed)) > 0) unaligned++;
    for (int length = LONGEST_BLOCK; length > 1; length /= 4) seedByBlocks(length);
    seedNearEnds();
    seedByBlocks(1);
  }

  /** Blocks miss an overlap whose rows are so common that each block also occurs elsewhere. */
  private void seedNearEnds() {
    walked = 0;
    for (long edge = stored.size() - 1; edge >= 0; edge--) {
      for (int inward = -1; inward <= 1; inward += 2) {
        if (!stored.endsAt(edge, -inward)) continue;
        for (int i = 0; i < NEAR_END && hasBudget(); i++) {
          for (int direction = 1; direction >= -1; direction -= 2) {
            tryRun(0, edge + (long) i * inward, direction);
            tryRun(file.size() - 1, edge + (long) i * inward, direction);
          }
          // The first rows of either may be holes.
          tryRun(i, edge + (long) i * inward, inward);
        }
      }
    }
  }

  /** Rows that come in cycles align in countless ways, and following them all would take ages. */
  private boolean hasBudget() {
    return walked < 8 * (file.size() + stored.size()) + 16 * NEAR_END * NEAR_END;
  }

  private void seedByBlocks(int length) {
    if (unaligned < length) return;
    walked = 0;
    try (ScratchTable blocks = new ScratchTable(directory)) {
      for (long start = 0; start + length <= stored.size(); start += length)
        index(blocks, start, length);
      long leaving = 1;
      for (int i = 0; i < length; i++) leaving *= BASE;
      long hash = 0;
      long from = 0;
      for (long row = 0; row < file.size() && blocks.size() > 0; row++) {
        if (file.isHole(row) || file.has(row, ALIGNED)) {
          hash = 0;
          from = row + 1;
          continue;
        }
        hash = hash * BASE + file.identity(row, timed);
        if (row - from >= length) hash -= leaving * file.identity(row - length, timed);
        long end = row - from + 1 < length ? 0 : blocks.get(hash);
        if (end == 0) continue;
        long reached = tryRun(row, Math.abs(end) - 1, Long.signum(end));
        if (length == 1 && !file.has(row, ALIGNED))
          reached = Math.max(reached, tryRun(row, end - 1, -1));
        // The rest of a run that was too weak would only be found again.
        if (reached == row) continue;
        row = reached;
        hash = 0;
        from = row + 1;
      }
    }
  }

  /** Files a block under its hash in each direction, by its last row from 1, negated in reverse. */
  private void index(ScratchTable blocks, long start, int length) {
    long forward = 0;
    long backward = 0;
    long power = 1;
    for (long row = start; row < start + length; row++) {
      if (stored.isHole(row)) return;
      long identity = stored.identity(row, timed);
      if (row == start && !learned.isInFile(identity)) return;
      if (length == 1 && stored.has(row, ALIGNED)) return;
      forward = forward * BASE + identity;
      backward += identity * power;
      power *= BASE;
    }
    blocks.putIfAbsent(forward, start + length);
    blocks.putIfAbsent(backward, -(start + 1));
  }

  /** Keeps the run through two rows if it is strong enough, and returns its last row. */
  private long tryRun(long row, long storedRow, int direction) {
    if (!areEqual(row, storedRow) || file.has(row, ALIGNED)) return row;
    long from = hasBudget() ? 0 : Math.max(0, row - LONGEST_GAP);
    Run run = grow(row, storedRow, direction, from, file.size() - 1, 0);
    if (!isStrong(run)) return run.last.row;
    grow(row, storedRow, direction, run.first.row, run.last.row, ALIGNED);
    for (long field : new long[] {row, storedRow, direction, run.first.row, run.last.row})
      runs.add(field);
    unaligned -= run.rows;
    return run.last.row;
  }

  private boolean isStrong(Run run) {
    boolean bounded = isBounded(run);
    // A log may well repeat itself, and read in one go it would count whole.
    if (stored.has(run.seedStored, RowSequence.OWN) && (!bounded || run.rows < LONGEST_GAP))
      return false;
    // Equal readings with one coarse time are told apart by their number, which runs ignore.
    if (timed && run.moves == 0 && !learned.hasUnpaired(file.identity(run.seedRow, true)))
      return false;
    int fileEnds = (endsFile(run.first) ? 1 : 0) + (endsFile(run.last) ? 1 : 0);
    int storedEnds = (endsStored(run, run.first) ? 1 : 0) + (endsStored(run, run.last) ? 1 : 0);
    if (fileEnds == 2 && storedEnds == 2 && (run.moves > 1 || source.isFine())) return true;
    if (timed && coarse && bounded && storedEnds > 0 && isWholeTime(run)) return true;
    double places = fileEnds > 0 ? 1 : (double) file.size();
    places *= (double) (storedEnds > 0 ? learned.files() : learned.total());
    double margin = coarse ? COARSE_BITS : bounded && storedEnds > 0 ? DOVETAIL_BITS : MARGIN_BITS;
    return run.bits >= log2(places) + margin;
  }

  /** Whether it has all the stored rows of its time, as an export from that time on would. */
  private boolean isWholeTime(Run run) {
    return endsTime(run, run.first) && endsTime(run, run.last);
  }

  private boolean endsTime(Run run, Run.Tip end) {
    long beyond = end.stored + run.storedStep(end);
    return !stored.contains(beyond) || stored.moment(beyond) != stored.moment(end.stored);
  }

  /** Whether it stops only where one of the two files does, as a true overlap would. */
  boolean isBounded(Run run) {
    return (endsFile(run.first) || endsStored(run, run.first))
        && (endsFile(run.last) || endsStored(run, run.last));
  }

  private boolean endsFile(Run.Tip end) {
    return file.endsAt(end.row, end.step);
  }

  private boolean endsStored(Run run, Run.Tip end) {
    return stored.endsAt(end.stored, run.storedStep(end));
  }

  /** Visits the runs that were kept. */
  void forEach(Consumer<Run> action) {
    for (long at = 0; at < runs.size(); at += RUN_FIELDS) {
      Run run = new Run(runs.get(at), runs.get(at + 1), (int) runs.get(at + 2));
      action.accept(follow(run, runs.get(at + 3), runs.get(at + 4), 0, false));
    }
  }

  /** Flags the file's rows that are in a run. */
  void flag(Run run, long flag) {
    follow(
        new Run(run.seedRow, run.seedStored, run.direction),
        run.first.row,
        run.last.row,
        flag,
        false);
  }

  private Run grow(long row, long storedRow, int direction, long from, long to, long flag) {
    return follow(new Run(row, storedRow, direction), from, to, flag, true);
  }

  /**
   * Extends a run from its seed both ways, within these rows of the file.
   *
   * @param fresh whether it is a new one, which must keep out of the others
   */
  private Run follow(Run run, long from, long to, long flag, boolean fresh) {
    take(run, run.seedRow, run.seedStored, flag);
    extend(run, run.first, from, flag, fresh);
    extend(run, run.last, to, flag, fresh);
    if (file.moves(run.first.row) && run.moves > 0) run.moves--;
    return run;
  }

  private void extend(Run run, Run.Tip end, long limit, long flag, boolean fresh) {
    int storedStep = run.storedStep(end);
    for (int filled = 0; end.row != limit; walked++) {
      long row = end.row + end.step;
      long storedRow = end.stored + storedStep;
      if (!stored.contains(storedRow) || (fresh && file.has(row, ALIGNED))) return;
      if (stored.endsAt(end.stored, storedStep) && !goesOn(row, storedRow, end.step, storedStep))
        return;
      if (!coarse && !areEqual(row, storedRow)) {
        for (int gap = 1; gap <= LONGEST_GAP; gap++) {
          long further = row + (long) gap * end.step;
          if (areUniquelyEqual(row, storedRow + (long) gap * storedStep)) {
            storedRow += (long) gap * storedStep;
          } else if ((limit - further) * end.step >= 0
              && areUniquelyEqual(further, storedRow)
              && !(fresh && file.has(further, ALIGNED))) {
            row = further;
          } else {
            continue;
          }
          run.bits -= GAP_BITS;
          break;
        }
      }
      if (areEqual(row, storedRow)) {
        take(run, row, storedRow, flag);
        filled = 0;
      } else if (file.isHole(row)) {
        if (flag != 0 && stored.isHole(storedRow)) file.flag(row, flag);
      } else if (!stored.isHole(storedRow) || ++filled > MOST_FILLED_HOLES) {
        return;
      }
      end.row = row;
      end.stored = storedRow;
    }
  }

  /** Whether a run goes on into another stored file, rather than agree with a few of its rows. */
  private boolean goesOn(long row, long storedRow, int step, int storedStep) {
    for (int i = 0; i < SURE_ROWS; i++, row += step, storedRow += storedStep) {
      if (!areEqual(row, storedRow)) return false;
      if (file.endsAt(row, step) || stored.endsAt(storedRow, storedStep)) break;
    }
    return true;
  }

  private void take(Run run, long row, long storedRow, long flag) {
    run.rows++;
    if (file.moves(row)) run.moves++;
    if (flag == 0) {
      if (run.bits < ENOUGH_BITS) run.bits += surprisal.bits(storedRow);
      return;
    }
    file.flag(row, flag);
    if (flag != ALIGNED) return;
    learned.pair(file.identity(row, timed));
    if (stored.has(storedRow, ALIGNED | RowSequence.OWN)) file.flag(row, RowSequence.AGAIN);
    stored.flag(storedRow, ALIGNED);
  }

  /** Whether both rows exist, and are the same. */
  boolean areEqual(long row, long storedRow) {
    return file.contains(row)
        && stored.contains(storedRow)
        && file.values(row) == stored.values(storedRow)
        && !file.isHole(row)
        && (!timed || file.moment(row) == stored.moment(storedRow));
  }

  private boolean areUniquelyEqual(long row, long storedRow) {
    return areEqual(row, storedRow) && learned.count(file.identity(row, timed)) == 1;
  }

  @Override
  public void close() {
    surprisal.close();
    runs.close();
  }
}
