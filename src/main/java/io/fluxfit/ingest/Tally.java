package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.state.schema.TotalsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the rows of all keys of one engine, and words the first few that are skipped. */
public final class Tally {
  private record Fault(Skip reason, String text) {}

  private static final int PROBLEMS_FOR_EACH_REASON = 3;

  private final List<String> columns;
  private final SkipCounts skipped = new SkipCounts();
  private final List<Fault> problems = new ArrayList<>();
  private long rows;
  private long observations;
  private long predicted;
  private long missed;
  private long keyless;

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
    observations += count;
  }

  /** Counts a row that has no target, and is predicted. */
  void predicted() {
    predicted++;
  }

  /** Notes a row that is too malformed to tell its key. */
  public void noteKeyless() {
    keyless++;
  }

  /** The share of such rows beside those that were learned, which any key may have lost. */
  public double keylessShare() {
    return keyless == 0 ? 0 : (double) keyless / (keyless + observations);
  }

  /** Counts sequence numbers that were passed over; a negative count is of those that came late. */
  void missed(long count) {
    missed = Math.max(0, missed + count);
  }

  /** Counts rows that are not learned, or takes them back. */
  void skipped(Skip reason, long count) {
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
  void skip(Skip reason, Batch batch, int row, long number, @Nullable String fault) {
    skipped.add(reason, 1);
    boolean asked =
        reason == Skip.FILTERED
            || reason == Skip.BETWEEN_RUNS
            || reason == Skip.NO_TARGET
            || reason == Skip.NO_HISTORY;
    if (skipped.of(reason) > PROBLEMS_FOR_EACH_REASON || asked || number <= 0) return;
    String detail = fault != null ? fault : batch.detail(row);
    if (detail == null && reason == Skip.MISSING) detail = missingColumn(batch, row);
    String where = batch.line(row) > 0 ? "line " + batch.line(row) : "row " + number;
    problems.add(
        new Fault(reason, where + ": " + reason.label() + (detail == null ? "" : ", " + detail)));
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
        observations + underWay,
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
        .filter(fault -> skipped.of(fault.reason) > 0)
        .map(Fault::text)
        .toList();
  }

  public TotalsRecord save() {
    return TotalsRecord.newBuilder()
        .setRows(rows)
        .setObservations(observations)
        .setPredicted(predicted)
        .setMissed(missed)
        .setKeyless(keyless)
        .addAllSkipped(skipped.save())
        .build();
  }

  public void restore(TotalsRecord saved) {
    rows = saved.getRows();
    observations = saved.getObservations();
    predicted = saved.getPredicted();
    missed = saved.getMissed();
    keyless = saved.getKeyless();
    skipped.restore(saved.getSkippedList());
  }
}
