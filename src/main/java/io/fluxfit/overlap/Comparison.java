package io.fluxfit.overlap;

import static io.fluxfit.overlap.RowSequence.AGAIN;
import static io.fluxfit.overlap.RowSequence.ALIGNED;
import static io.fluxfit.overlap.RowSequence.REPEAT;
import static io.fluxfit.overlap.RowSequence.SETTLED;
import static io.fluxfit.overlap.RowSequence.STRAY;
import static io.fluxfit.overlap.RowSequence.UNDATED;

import io.fluxfit.Store;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides which of a file's rows are repeats, and whether any is a learned row that was changed.
 */
final class Comparison {
  /** No row. */
  static final long NONE = Long.MAX_VALUE;

  private static final int FEWEST_STRAYS = 3;

  /** Times tell rows apart if no more than one row in so many shares its time with the last. */
  private static final int ROWS_PER_TIE = 20;

  /** The fields of a tally for each place: the file's new rows, stored rows, and missed ones. */
  private static final long NEW = 1;

  private static final long STORED = 1 << 2;
  private static final long MISSED = 1 << 4;

  /** Missed rows beside one that the file has. Others may just have had a wrong clock. */
  private static final long AMID = 1 << 6;

  private final FileRows source;
  private final RowSequence file;
  private final LearnedRows learned;
  private final RowSequence stored;
  private final Alignment alignment;
  private final boolean timed;

  /** Of the rows that are the first to stand for a stored one, and of those that are not. */
  private final Agreement once;

  private final Agreement again;
  private long changed = NONE;

  private Comparison(FileRows source, LearnedRows learned, Alignment alignment) {
    this.source = source;
    this.learned = learned;
    this.alignment = alignment;
    file = source.rows;
    stored = learned.rows;
    timed = learned.timed;
    once = new Agreement(source);
    again = new Agreement(source);
  }

  /** Flags the file's repeats, and returns its first row that was changed, or {@link #NONE}. */
  static long judge(Store store, FileRows source, Path directory) {
    long changed = source.isTimed() ? judge(store, source, true, directory) : NONE;
    return Math.min(changed, judge(store, source, false, directory));
  }

  private static long judge(Store store, FileRows source, boolean timed, Path directory) {
    RowSequence file = source.rows;
    long changed = NONE;
    try (LearnedRows learned = new LearnedRows(store, source, timed, directory)) {
      if (learned.rows.size() == 0) return NONE;
      if (learned.holdsWholeFile()) {
        for (long row = 0; row < file.size(); row++) file.flag(row, REPEAT);
      } else {
        try (Alignment alignment = new Alignment(source, learned, directory);
            ScratchTable places = new ScratchTable(directory)) {
          changed = new Comparison(source, learned, alignment).decide(places);
        }
      }
    }
    for (long row = 0; row < file.size(); row++) {
      file.unflag(row, ALIGNED | STRAY | AGAIN);
      if (file.has(row, REPEAT)) file.flag(row, SETTLED);
    }
    return changed;
  }

  private long decide(ScratchTable places) {
    pairStrays();
    weigh(places);
    for (long row = 0; row < file.size(); row++)
      if (file.has(row, ALIGNED | STRAY) && agreement(row).isCopy()) file.flag(row, REPEAT);
    alignment.forEach(
        run -> {
          Agreement agreement = agreement(run.seedRow);
          if (agreement.isCopy() || agreement.isBeyondChance(run, alignment.isBounded(run)))
            alignment.flag(run, REPEAT);
        });
    if (timed) flagRestated();
    alignment.forEach(
        run -> {
          if (!file.has(run.seedRow, REPEAT)) return;
          findChangeBeyond(run, run.first);
          findChangeBeyond(run, run.last);
        });
    if (timed && once.isCopy()) findChangesByTime(places);
    return changed;
  }

  /**
   * An export such as Home Assistant's opens with each series' latest reading, under the time at
   * which its range begins. Those are repeats if all that follows them in the overlap is.
   */
  private void flagRestated() {
    long opening = source.opening();
    if (opening == 0 || !repeatsFrom(opening)) return;
    Map<Long, Long> rowByValues = new HashMap<>();
    for (long row = 0; row < opening; row++)
      if (isOpen(row)) rowByValues.put(file.values(row), row);
    for (long at = 0; at < stored.size() && !rowByValues.isEmpty(); at++) {
      Long row = learned.isMissed(at) ? rowByValues.remove(stored.values(at)) : null;
      if (row != null) file.flag(row, REPEAT);
    }
  }

  /** Whether repeats come from this row on, with no new row among them. */
  private boolean repeatsFrom(long first) {
    boolean repeats = false;
    boolean ended = false;
    for (long row = first; row < file.size(); row++) {
      if (file.isHole(row)) continue;
      if (!file.has(row, REPEAT)) ended = true;
      else if (ended) return false;
      else repeats = true;
    }
    return repeats;
  }

  private Agreement agreement(long row) {
    return file.has(row, AGAIN) ? again : once;
  }

  private boolean isOpen(long row) {
    return !file.isHole(row) && !file.has(row, ALIGNED | STRAY | REPEAT);
  }

  /**
   * Pairs equal rows in any order, if their times tell or they are far more than chance would give.
   */
  private void pairStrays() {
    long open = 0;
    long known = 0;
    long ties = 0;
    for (long row = 0; row < file.size(); row++) {
      if (timed && row > 0 && !file.isHole(row) && file.moment(row) == file.moment(row - 1)) ties++;
      if (!isOpen(row)) continue;
      open++;
      if (learned.hasUnpaired(file.identity(row, timed))) known++;
    }
    double expected = (double) open * learned.coincidence();
    boolean unordered =
        learned.timesTell
            || (known >= FEWEST_STRAYS && (double) known >= 5 * expected + 4 * Math.sqrt(expected));
    boolean distinct = timed ? ties * ROWS_PER_TIE <= file.size() : source.isFine();
    for (long row = 0; row < file.size(); row++) {
      if (!isOpen(row) || (timed && file.has(row, UNDATED))) continue;
      if (unordered && learned.pair(file.identity(row, timed))) file.flag(row, STRAY);
      else if (distinct && isSeam(row)) file.flag(row, STRAY | AGAIN);
    }
  }

  /** Whether it is a learned row that the file has twice, as where overlapping files are joined. */
  private boolean isSeam(long row) {
    long identity = file.identity(row, timed);
    return ((row > 0 && file.has(row - 1, ALIGNED | STRAY))
            || (file.contains(row + 1) && file.has(row + 1, ALIGNED)))
        && learned.count(identity) == 1
        && !learned.hasUnpaired(identity);
  }

  private void weigh(ScratchTable places) {
    for (long row = 0; row < file.size(); row++) {
      if (isOpen(row)) {
        tally(places, file.place(row, timed), NEW);
      } else if (!file.isHole(row)) {
        agreement(row).agree(row);
      }
    }
    for (long row = 0; row < stored.size() && places.size() > 0; row++) {
      long place = stored.place(row, timed);
      if (stored.isHole(row) || places.get(place) == 0) continue;
      tally(places, place, STORED);
      if (!learned.isMissed(row)) continue;
      tally(places, place, MISSED);
      if (isRepeated(row - 1, places) || isRepeated(row + 1, places)) tally(places, place, AMID);
    }
    for (long row = 0; row < file.size(); row++) {
      long tally = isOpen(row) ? places.get(file.place(row, timed)) : 0;
      if (tally >= MISSED) once.disagree();
      if (tally >= STORED) again.disagree();
    }
  }

  /** Where the file has a new row at its time too, the clock has passed these times twice. */
  private boolean isRepeated(long storedRow, ScratchTable places) {
    return stored.contains(storedRow)
        && learned.isInFile(stored.identity(storedRow, timed))
        && places.get(stored.place(storedRow, timed)) == 0;
  }

  /** Counts up to two, which stands for several. */
  private static void tally(ScratchTable places, long place, long field) {
    if ((places.get(place) & 2 * field) == 0) places.add(place, field);
  }

  /** A time that has one row in the store and another in the file, whatever their order. */
  private void findChangesByTime(ScratchTable places) {
    for (long row = 0; row < file.size() && changed == NONE; row++)
      if (isOpen(row) && places.get(file.place(row, true)) == NEW + STORED + MISSED + AMID)
        changed = row;
  }

  /** A run may stop at a row that stands in the place of a stored one and is like it. */
  private void findChangeBeyond(Run run, Run.Tip end) {
    int storedStep = run.storedStep(end);
    if (file.endsAt(end.row, end.step) || stored.endsAt(end.stored, storedStep)) return;
    long row = end.row + end.step;
    long storedRow = end.stored + storedStep;
    if (file.isHole(row) || file.has(row, REPEAT) || !learned.isMissed(storedRow)) return;
    boolean alike = file.place(row, timed) == stored.place(storedRow, timed);
    if (timed) {
      alike |= file.values(row) == stored.values(storedRow) && file.moves(Math.max(row, end.row));
    } else {
      alike |=
          file.target(row) == stored.target(storedRow)
              || alignment.areEqual(row + end.step, storedRow + storedStep)
              || (file.endsAt(row, end.step) && stored.endsAt(storedRow, storedStep));
    }
    if (!alike) return;
    // A copy that was broken off ends in the middle of a row.
    if (source.isUnfinished(row) && !stored.endsAt(storedRow, storedStep)) file.flag(row, REPEAT);
    else changed = Math.min(changed, row);
  }
}
