package io.fluxfit.overlap;

/**
 * Weighs the rows of a file that equal stored ones against those that measure the same thing and
 * differ. A second sensor or a second run agrees with the first now and then; a copy nearly always.
 */
final class Agreement {
  /** A copy of coarse readings has so many rows that move and agree, for each that disagrees. */
  private static final int MOVES_PER_CHANGE = 20;

  /** Or so many that agree, however stuck they are. */
  private static final int ROWS_PER_CHANGE = 200;

  private static final int FEWEST_MOVES = 3;

  /** The odds against chance that make a run a repeat among rows that disagree. */
  private static final double ODDS = 1e6;

  private final FileRows file;
  private long agreeing;
  private long moving;
  private long disagreeing;

  Agreement(FileRows file) {
    this.file = file;
  }

  void agree(long row) {
    agreeing++;
    if (file.rows.moves(row)) moving++;
  }

  void disagree() {
    disagreeing++;
  }

  /** Whether all the rows that agree are repeats. */
  boolean isCopy() {
    if (agreeing == 0) return false;
    if (file.isFine()) return disagreeing <= agreeing;
    if (disagreeing <= agreeing / ROWS_PER_CHANGE) return true;
    if (disagreeing == 1) return moving >= FEWEST_MOVES || agreeing >= MOVES_PER_CHANGE;
    return disagreeing - 1 <= moving / MOVES_PER_CHANGE;
  }

  /** Whether a run is a repeat all the same: it has the shape of an overlap, or is too long. */
  boolean isBeyondChance(Run run, boolean bounded) {
    if (bounded && (file.isFine() || (run.moves > 1 && run.bits >= Surprisal.log2(ODDS))))
      return true;
    double share = Math.max(0.5, (double) agreeing / (double) (agreeing + disagreeing));
    return (double) run.moves * -Math.log(share) >= Math.log((double) file.rows.size() * ODDS);
  }
}
