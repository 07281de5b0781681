package io.fluxfit.overlap;

/** A stretch of a file whose rows equal a stretch of stored rows, but for small gaps. */
final class Run {
  /** The pair of rows at one end: the file's and the store's. */
  static final class Tip {
    /** The direction in the file that leads out of the run. */
    final int step;

    long row;
    long stored;

    Tip(int step, long row, long stored) {
      this.step = step;
      this.row = row;
      this.stored = stored;
    }
  }

  /** The pair of equal rows from which it grew. */
  final long seedRow;

  final long seedStored;

  /** 1 if the file has the rows in the store's order, and -1 if in reverse. */
  final int direction;

  final Tip first;
  final Tip last;

  /** The evidence that it is no chance, counted only as far as it can matter. */
  double bits;

  long rows;

  /** How many of its rows after the first {@link RowSequence#moves move}. */
  long moves;

  Run(long row, long stored, int direction) {
    seedRow = row;
    seedStored = stored;
    this.direction = direction;
    first = new Tip(-1, row, stored);
    last = new Tip(1, row, stored);
  }

  /** The direction in the store that leads out of this end. */
  int storedStep(Tip end) {
    return end.step * direction;
  }
}
