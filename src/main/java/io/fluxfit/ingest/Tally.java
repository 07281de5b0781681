package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.state.schema.TotalsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows of all keys of one engine, and words the first few that are skipped. Several
 * threads may count rows as learned or skipped at once.
 */
public final class Tally {
  private record Fault(@Nullable Skip reason, String text) {}

  private static final int PROBLEMS_FOR_EACH_REASON = 3;

  private final List<String> columns;
  private final SkipCounts skipped = new SkipCounts();
  private final List<Fault> problems = new ArrayList<>();
  private long rows;
  private final AtomicLong observations = new AtomicLong();
  private long predicted;
  private long missed;
  private long keyless;
  private long keysMissing;

  public Tally(List<String> columns) {
    this.columns = columns;
  }

  /** Counts a batch's rows, and returns the number of its first. */
  public long number(Batch batch) {
    rows += batch.size();
    return rows - batch.size() + 1;
  }

  /** Counts rows that are learned; a negative count takes them back. */
  public void learned(long count) {
    observations.addAndGet(count);
  }

  /** Counts a row that has no target, and is predicted. */
  void predicted() {
    predicted++;
  }

  /** Notes a skipped row that has no key, or is too malformed to tell it. */
  public void noteKeyless(Skip reason) {
    if (reason == Skip.MALFORMED) keyless++;
    if (reason == Skip.MISSING) keysMissing++;
  }

  public long rowsWithoutKey() {
    return keyless + keysMissing;
  }

  /**
   * The share of the malformed ones beside those that were learned, which any key may have lost.
   */
  public double keylessShare() {
    return keyless == 0 ? 0 : (double) keyless / (keyless + observations.get());
  }

  /** Counts sequence numbers that were passed over; a negative count is of those that came late. */
  void missed(long count) {
    missed = Math.max(0, missed + count);
  }

  /** Counts rows that are not learned, or takes them back. */
  synchronized void skipped(Skip reason, long count) {
    skipped.add(reason, count);
  }

  /**
   * Counts a row that is not learned.
   *
   * @param number the row's number in the source, or 0 if that is not known
   */
  public void skip(Skip reason, Batch batch, int row, long number) {
    skip(reason, batch, row, number, null);
  }

  /** Likewise, with what is wrong if the batch does not say. */
  synchronized void skip(Skip reason, Batch batch, int row, long number, @Nullable String fault) {
    skipped.add(reason, 1);
    boolean asked =
        reason == Skip.FILTERED
            || reason == Skip.BETWEEN_RUNS
            || reason == Skip.NO_TARGET
            || reason == Skip.NO_HISTORY;
    if (skipped.of(reason) > PROBLEMS_FOR_EACH_REASON || asked || number <= 0) return;
    String detail = fault != null ? fault : batch.detail(row);
    if (detail == null && reason == Skip.MISSING) detail = missingColumn(batch, row);
    String where = Objects.requireNonNullElse(batch.place(row), "row " + number);
    problems.add(
        new Fault(reason, where + ": " + reason.label() + (detail == null ? "" : ", " + detail)));
  }

  /** Adds a problem that lies with no one row, once. */
  public void note(String text) {
    Fault note = new Fault(null, text);
    if (!problems.contains(note)) problems.add(note);
  }

  public List<String> notes() {
    return problems.stream().filter(fault -> fault.reason == null).map(Fault::text).toList();
  }

  private @Nullable String missingColumn(Batch batch, int row) {
    for (int column = 0; column < batch.columnCount() && batch.skipped(row) == null; column++) {
      if (Double.isNaN(batch.get(column, row))) return "no value for " + columns.get(column);
    }
    return null;
  }

  public Map<Skip, Long> skipped() {
    return skipped.toMap();
  }

  /** The totals, with rows that are on their way to a fit taken as learned. */
  public Totals totals(String fit, int keys, int underWay) {
    return new Totals(
        fit,
        rows,
        observations.get() + underWay,
        predicted,
        skipped.toMap(),
        missed,
        keys,
        currentProblems());
  }

  /** A row that waited may have been learned after all. */
  private List<String> currentProblems() {
    if (problems.isEmpty()) return List.of();
    return problems.stream()
        .filter(fault -> fault.reason == null || skipped.of(fault.reason) > 0)
        .map(Fault::text)
        .toList();
  }

  public TotalsRecord save() {
    return TotalsRecord.newBuilder()
        .setRows(rows)
        .setObservations(observations.get())
        .setPredicted(predicted)
        .setMissed(missed)
        .setKeyless(keyless)
        .setKeysMissing(keysMissing)
        .addAllSkipped(skipped.save())
        .build();
  }

  public void restore(TotalsRecord saved) {
    rows = saved.getRows();
    observations.set(saved.getObservations());
    predicted = saved.getPredicted();
    missed = saved.getMissed();
    keyless = saved.getKeyless();
    keysMissing = saved.getKeysMissing();
    skipped.restore(saved.getSkippedList());
  }
}
