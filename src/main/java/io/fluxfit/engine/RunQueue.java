package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import io.fluxfit.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs of one key's rows each, gathered from a batch to be shared among the cores. */
final class RunQueue {
  private static final int MOST_RUNS = 512;

  private static final int MOST_VALUES = 1 << 17;

  /** Where a regrouped row's number in the source would be. */
  private static final long UNNUMBERED = Integer.MIN_VALUE;

  private record KeyRun(Slot slot, Batch rows) {}

  private final int columnCount;
  private final int mostRuns;
  private final Consumer<Slot> onChange;
  private final List<KeyRun> waiting = new ArrayList<>();
  private final List<Batch> batches = new ArrayList<>();
  private int size;

  RunQueue(Problem problem, Consumer<Slot> onChange) {
    columnCount = problem.model.columns().size();
    // The heap budget must hear of each run that a fit keeps, and keeping one is no work to share.
    mostRuns = problem.keepsRows() ? 1 : MOST_RUNS;
    this.onChange = onChange;
  }

  /** A batch of so many rows for this fit, to be filled before the next call. */
  Batch add(Slot slot, int rows) {
    if (waiting.size() == mostRuns || size * columnCount >= MOST_VALUES) drain();
    if (waiting.size() == batches.size()) batches.add(new Batch(columnCount, rows));
    Batch batch = batches.get(waiting.size());
    batch.clear();
    batch.addRows(rows);
    waiting.add(new KeyRun(slot, batch));
    size += rows;
    return batch;
  }

  /** How many rows wait. */
  int size() {
    return size;
  }

  void drain() {
    if (waiting.isEmpty()) return;
    Lane.share(waiting, KeyRun::slot, runs -> runs.forEach(RunQueue::learn));
    for (KeyRun run : waiting) onChange.accept(run.slot);
    waiting.clear();
    size = 0;
  }

  private static void learn(KeyRun run) {
    for (int row = 0; row < run.rows.size(); ) {
      row = run.slot.fit.offer(run.rows, row, run.rows.size(), UNNUMBERED);
      while (run.slot.fit.advance()) {
        // Nobody listens, so its steps leave no events to collect.
      }
    }
  }
}
