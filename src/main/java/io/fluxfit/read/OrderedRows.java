package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.rows.SeriesOrder;
import io.fluxfit.rows.TimeOrder;
import io.fluxfit.rows.TimeSorter;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one turn of a reading, in the order in which they are to be learned. That is the
 * order of their times for files of parts, and for a source that runs newest first.
 */
final class OrderedRows implements AutoCloseable {
  /** A stream is held back to its end only on the evidence of so many steps back. */
  private static final int STEPS_OF_A_STREAM = 2;

  private final Model model;
  private final ReadOptions options;
  private final Consumer<SourceRows> onEnd;
  private final Supplier<@Nullable SourceRows> sources;
  private final @Nullable Map<String, String> marks;
  private volatile @Nullable TimeSorter sorter;
  private @Nullable SourceRows source;
  private @Nullable Batch pending;
  private boolean begun;

  /**
   * Reads nothing until it is asked.
   *
   * @param sources starts the turn's next source, if there is one
   * @param marks gains the marks of each source that is sorted, for the next to start from
   */
  OrderedRows(
      Model model,
      ReadOptions options,
      Supplier<@Nullable SourceRows> sources,
      @Nullable Map<String, String> marks,
      Consumer<SourceRows> onEnd) {
    this.model = model;
    this.options = options;
    this.sources = sources;
    this.marks = marks;
    this.onEnd = onEnd;
  }

  /** The next rows, or null at the end. */
  @Nullable Batch next() {
    if (!begun) begin();
    TimeSorter sorting = sorter;
    Batch batch = sorting == null ? null : sorting.next();
    if (batch != null) return batch;
    batch = pending != null ? pending : read();
    pending = null;
    SourceRows from = source;
    for (int row = 0;
        batch != null && from != null && from.origin != null && row < batch.size();
        row++) batch.setOrigin(row, from.origin);
    return batch;
  }

  private @Nullable Batch read() {
    SourceRows from = source;
    BatchWithCells rows = from == null ? null : from.next();
    if (rows != null) return rows.batch();
    source = null;
    if (from != null) onEnd.accept(from);
    return null;
  }

  private void begin() {
    begun = true;
    for (SourceRows from = sources.get();
        from != null;
        from = source == null ? sources.get() : null) {
      source = from;
      pending = read();
      if (pending == null || from.source.isFollowed()) continue;
      boolean isFile = from.source.isFile();
      boolean backwards = TimeOrder.isNewestFirst(pending, isFile ? 1 : STEPS_OF_A_STREAM);
      boolean merged = options.partial() && (isFile || from.origin != null);
      if (backwards)
        from.note("the rows run newest first, and are read in the order of their times");
      if (backwards || merged) sort(from, backwards, batch -> false);
      else if (options.pivot() != null) sort(from, false, new SeriesOrder()::flows);
    }
  }

  /** Gives the sorter the source's rows: all, or those before the batch from which they flow. */
  private void sort(SourceRows from, boolean backwards, Predicate<Batch> flows) {
    TimeSorter sorting = Objects.requireNonNullElseGet(sorter, () -> new TimeSorter(model));
    sorter = sorting;
    if (marks != null) sorting.markCopies();
    sorting.begin(from.origin, backwards);
    for (; pending != null; pending = read()) {
      if (flows.test(pending)) return;
      if (pending.isProvisional()
          && pending.size() == 1
          && !backwards
          && SourceRows.seemsCut(from.source)) {
        pending.skip(0, Skip.MALFORMED);
        pending.explain(0, "the last line seems cut short; it is read again once it has an end");
      }
      sorting.add(pending);
    }
    if (marks != null) marks.putAll(sorting.marks());
  }

  /** Any thread may call it. */
  @Override
  public void close() {
    TimeSorter sorting = sorter;
    if (sorting != null) sorting.close();
  }
}
