package io.fluxfit.engine;

import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Keeps an engine's fits within its share of the heap. First it thins their histories, which
 * changes no result. Then it lowers one cap on the rows that any fit keeps, so that the largest
 * fold theirs into summaries. When that is spent, new keys are refused, and then rows that would
 * make a fit larger.
 */
final class HeapBudget {
  /** Parts of the share: folding begins above the first, and goes on down to the second. */
  private static final double FOLD_ABOVE = 0.55;

  private static final double FOLD_TO = 0.5;

  /** Below this part the cap rises again, as after keys have expired. */
  private static final double RELAX_BELOW = 0.3;

  private static final double NO_KEYS_ABOVE = 0.85;
  private static final double NO_GROWTH_ABOVE = 0.92;

  /** Even a fit that folds or slides grows in steps, and keys in turns all take them at once. */
  private static final double NO_ROOM_ABOVE = 0.96;

  /** A snapshot takes twice the room of its key, so a key that is saved fills at most this part. */
  private static final double SAVED_KEY = 0.1;

  /** A young fit grows by at most about so many times its size. */
  private static final int YOUNG_GROWTH = 3;

  /** The pool hears of a change of this many bytes. */
  private static final long CLAIM_STEP = 256 << 10;

  final HistoryBudget histories = new HistoryBudget();
  private final HeapPool pool;
  private final int fewestRows;
  private final long rowBytes;
  private final boolean keepsRows;
  private long share;
  private long used;
  private long claimed;
  private int cap = Integer.MAX_VALUE;
  private int savedCap = Integer.MAX_VALUE;

  HeapBudget(HeapPool pool, Problem problem) {
    this.pool = pool;
    fewestRows = Memory.fewestRows(problem);
    // With a weight and a clock.
    rowBytes = 8L * (problem.variables + 2);
    keepsRows = problem.keepsRows();
    share = pool.bytes();
  }

  /** The most rows that one memory may keep. */
  int rowCap() {
    return Math.min(cap, savedCap);
  }

  /** Leaves room for writing and reading the snapshot of a key with so many memories. */
  void allowForSnapshots(int memories) {
    double rows = SAVED_KEY * pool.bytes() / rowBytes / memories;
    savedCap = Math.max(fewestRows, (int) rows);
  }

  boolean admitsKeys() {
    return used <= NO_KEYS_ABOVE * share;
  }

  boolean admitsGrowth() {
    return used <= NO_GROWTH_ABOVE * share;
  }

  /** Whether fits may grow by so many bytes before they are weighed again. */
  boolean admitsGrowth(long bytes) {
    return bytes == 0 || used + bytes <= NO_GROWTH_ABOVE * share;
  }

  /** Whether a fit may take a row of this time. */
  boolean admitsRow(KeyFit fit, double time) {
    return admitsGrowth() || !(fit.wouldGrow(time) || (isFull() && fit.needsRoom()));
  }

  /** Whether each row must be admitted by itself. */
  boolean isFull() {
    return used > NO_ROOM_ABOVE * share;
  }

  /** About the most that a fit grows by from so many rows. */
  long growth(Slot slot, int rows) {
    long kept = keepsRows ? 2 * rowBytes * rows : 0;
    if (slot.fit.isYoung()) return kept + YOUNG_GROWTH * slot.bytes;
    // Any one row may double a small fit's room, or add a block to a large one's.
    return keepsRows ? kept + Math.min(slot.bytes, Rows.BLOCK * rowBytes) : 0;
  }

  /** Weighs a fit again, after it has changed. */
  void weigh(Slot slot) {
    charge(slot, slot.weight());
  }

  void release(Slot slot) {
    charge(slot, 0);
  }

  private void charge(Slot slot, long bytes) {
    used += bytes - slot.bytes;
    slot.bytes = bytes;
    if (Math.abs(used - claimed) >= CLAIM_STEP) renewShare();
  }

  /** Takes account of what other engines have taken or given back. */
  void renewShare() {
    if (claimed == 0 && used < CLAIM_STEP) return;
    claimed = used;
    share = pool.claim(this, (long) (used / FOLD_ABOVE));
    if (used >= RELAX_BELOW * share) return;
    cap = Integer.MAX_VALUE;
    histories.relax();
  }

  /** Folds rows until the fits are within the budget, and tells of each fit that it changes. */
  void enforce(Collection<Slot> slots, Consumer<Slot> folded) {
    if (used <= FOLD_ABOVE * share) return;
    while (used > FOLD_TO * share && histories.tighten()) {
      for (Slot slot : slots) {
        slot.fit.thinHistory();
        weigh(slot);
      }
    }
    if (used <= FOLD_ABOVE * share) return;
    while (cap > fewestRows && used > FOLD_TO * share) {
      int most = 0;
      for (Slot slot : slots) most = Math.max(most, slot.fit.keptRows());
      cap = Math.max(fewestRows, Math.min(cap, most) / 8 * 7);
      for (Slot slot : slots) {
        if (slot.fit.keptRows() <= cap) continue;
        slot.fit.shed();
        weigh(slot);
        folded.accept(slot);
      }
    }
  }

  /** Gives its share back. Any thread may call it. */
  void close() {
    pool.release(this);
  }
}
