package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs of one key's rows each, which wait until there are enough to share among the cores. */
final class RunQueue {
  /** Fixed, since the heap budget sees the fits only between drains. */
  private static final int MOST_RUNS = 512;

  private static final int MOST_VALUES = 1 << 17;

  /** Where a regrouped row's number in the source would be. */
  private static final long UNNUMBERED = Integer.MIN_VALUE;

  private record Run(Slot slot, Batch rows) {}

  private final int columnCount;
  private final Consumer<Slot> onChange;
  private final List<Run> waiting = new ArrayList<>();
  private final List<Batch> batches = new ArrayList<>();
  private int size;

  RunQueue(int columnCount, Consumer<Slot> onChange) {
    this.columnCount = columnCount;
    this.onChange = onChange;
  }

  /** A batch of so many rows for this fit, to be filled before the next call. */
  Batch add(Slot slot, int rows) {
    if (waiting.size() == MOST_RUNS || size * columnCount >= MOST_VALUES) drain();
    if (waiting.size() == batches.size()) batches.add(new Batch(columnCount, rows));
    Batch batch = batches.get(waiting.size());
    batch.clear();
    batch.addRows(rows);
    waiting.add(new Run(slot, batch));
    size += rows;
    return batch;
  }

  /** How many rows wait. */
  int size() {
    return size;
  }

  void drain() {
    Lane.share(waiting, Run::slot, runs -> runs.forEach(RunQueue::learn));
    for (Run run : waiting) onChange.accept(run.slot);
    waiting.clear();
    size = 0;
  }

  private static void learn(Run run) {
    for (int row = 0; row < run.rows.size(); ) {
      row = run.slot.fit.offer(run.rows, row, run.rows.size(), UNNUMBERED);
      while (run.slot.fit.advance()) {
        // Nobody listens, so its steps leave no events to collect.
      }
    }
  }
}
