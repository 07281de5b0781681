package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.ingest.Stage;
import io.fluxfit.memory.DrawnSample;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fills and rations the samples that pictures are drawn from. Every key cannot have one, so they go
 * to the first keys, at half the size, and then to those that someone looks at.
 */
final class SampleBudget {
  /** The first keys with a sample, times their variables. */
  private static final int MOST_COLUMNS = 512;

  /** A sample lasts as long as the model that it was taken for, which it must not keep alive. */
  private record Taken(WeakReference<KeyModel> model, DrawnSample sample) {}

  private final Problem problem;
  private final int most;
  private final Map<@Nullable String, Taken> first = new LinkedHashMap<>();
  private final Map<@Nullable String, Taken> watched = new LinkedHashMap<>();

  /** The variables that were written as dates, and as durations. */
  private final BitSet dates = new BitSet();

  private final BitSet durations = new BitSet();

  /** What is known of the staged rows, of which there are {@link #staged}. */
  private final long[] numbers = new long[Rows.BLOCK];

  private final double[] times = new double[Rows.BLOCK];
  private final double[] anomalies = new double[Rows.BLOCK];
  private int staged;

  SampleBudget(Problem problem) {
    this.problem = problem;
    most = Math.max(2, MOST_COLUMNS / problem.variables);
  }

  void noteColumns(Batch batch) {
    for (int column = 0; column < batch.columnCount(); column++) {
      if (batch.holdsDates(column)) dates.set(column);
      if (batch.holdsDurations(column)) durations.set(column);
    }
  }

  /** Call it before the staged rows are scanned or learned. */
  void noteRows(Stage stage) {
    staged = stage.rows.size();
    for (int row = 0; row < staged; row++) {
      numbers[row] = stage.number(row);
      times[row] = stage.time(row);
      anomalies[row] = 0;
    }
  }

  void noteAnomaly(int stagedRow, double score) {
    anomalies[stagedRow] = score;
  }

  /** Takes staged rows that the model is about to learn, of which the last has this number. */
  void offer(@Nullable String key, KeyModel model, Rows rows, long lastNumber) {
    if (first.size() < most && find(key) == null) first.put(key, take(key, model));
    DrawnSample sample = current(key, model);
    if (sample == null) return;
    int end = staged;
    while (end > rows.size() && numbers[end - 1] != lastNumber) end--;
    sample.forget(model.learners[0].problem.forgetting, model.clock());
    for (int row = 0, at = end - rows.size(); row < rows.size(); row++, at++)
      sample.offer(rows, row, numbers[at], times[at], anomalies[at]);
  }

  /**
   * What to draw of this key, which has a sample from now on, at the cost of another if need be.
   */
  FitSnapshot.Drawn watch(@Nullable String key, KeyModel model) {
    DrawnSample sample = current(key, model);
    if (sample == null) {
      Taken taken = take(key, model);
      if (model.learners[0].count() > 0) watched.put(key, taken);
      if (watched.size() > Math.max(2, most / 8))
        watched.remove(watched.keySet().iterator().next());
      sample = taken.sample;
    }
    sample.allow(DrawnSample.MOST_ROWS);
    return new FitSnapshot.Drawn(
        sample.remembered(model.learners[0].problem.forgetting, model.clock()),
        (BitSet) dates.clone(),
        (BitSet) durations.clone());
  }

  private @Nullable Taken find(@Nullable String key) {
    Taken taken = first.get(key);
    return taken == null ? watched.get(key) : taken;
  }

  private @Nullable DrawnSample current(@Nullable String key, KeyModel model) {
    Taken taken = find(key);
    if (taken == null) return null;
    if (!taken.model.refersTo(model)) {
      taken = take(key, model);
      (first.containsKey(key) ? first : watched).put(key, taken);
    }
    return taken.sample;
  }

  private Taken take(@Nullable String key, KeyModel model) {
    DrawnSample sample = new DrawnSample(problem, DrawnSample.MOST_ROWS / (key == null ? 1 : 2));
    sample.seed(model.sample.remembered(model.clock()), model.learners[0].count());
    return new Taken(new WeakReference<>(model), sample);
  }
}
