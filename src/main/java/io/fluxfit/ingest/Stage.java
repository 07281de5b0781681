package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Span;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.time.ClockSpans;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows on their way from a batch into a fit. One buffer serves many keys: an {@link Intake}
 * fills it, and its fit learns it before any other is offered rows.
 */
public final class Stage {
  public final Rows rows;
  final Problem problem;
  final DomainCheck domain;
  final Tally tally;
  final Settings settings;
  private final @Nullable ClockSpans periods;
  final boolean needsTime;
  final boolean keepsCodes;

  /** The places of the built-in variables, or -1. */
  final int rowVariable;

  final int elapsedVariable;

  /** Whether a lag or an unwrap reads one of those two. */
  final boolean lagsCounters;

  /** The variables that the left side reads. */
  final int[] targets;

  /** One row's variables, for a {@link RowHistory} to fill in. */
  final double[] variables;

  /** The place of each row in its batch, unless they are consecutive from {@link #from} on. */
  private final int[] places = new int[Rows.BLOCK];

  private int from;

  /** Which of the batch's rows have a gap, from the place {@link #gapsFrom} on. */
  private final boolean[] gaps = new boolean[Rows.BLOCK];

  private int gapsFrom;

  /** The batch that the rows are from, and the number of its first; null for a row that waited. */
  private @Nullable Batch batch;

  private long first;
  private double waitedTime;

  public Stage(Linearizer linearizer, Tally tally, Settings settings) {
    this.tally = tally;
    this.settings = settings;
    Span every = settings.find(Setting.EVERY);
    periods =
        every != null && every.timed()
            ? new ClockSpans(every.length(), settings.get(Setting.ZONE))
            : null;
    needsTime = settings.needsTime();
    keepsCodes = settings.get(Setting.KEEP_CODES);
    problem = linearizer.problem;
    rows = new Rows(problem.variables, 1);
    domain = new DomainCheck(linearizer);
    rowVariable = problem.model.builtIn(Model.ROW);
    elapsedVariable = problem.model.builtIn(Model.ELAPSED);
    boolean counters = false;
    for (Lookback lookback : problem.model.lookbacks()) counters |= lookback.readsCounter();
    lagsCounters = counters;
    targets = problem.model.leftSidePlaces();
    variables = new double[problem.variables];
  }

  @Nullable Timeline newTimeline() {
    return settings.reportsOnTheWay() ? new Timeline(settings, periods) : null;
  }

  /** Empties it for rows of this batch, whose first has this number in the source. */
  void begin(Batch source, long firstNumber, int room) {
    batch = source;
    first = firstNumber;
    rows.clear().ensure(room);
  }

  /** Holds only this row, which waited. Its time may be NaN. */
  void begin(ClockGuard.Parked waited, double time) {
    batch = null;
    first = waited.number();
    waitedTime = time;
    rows.clear().append(waited.row(), 0, 1);
  }

  /** A staged row's number in the source; 0 if that is not known. */
  public long number(int staged) {
    return Math.max(0, first + place(staged));
  }

  /** When a staged row was measured, or else when it arrived if it is live; NaN if unknown. */
  public double time(int staged) {
    if (batch == null) return waitedTime;
    if (batch.isStamped()) return batch.stamp(place(staged));
    return needsTime || batch.isMarkedLive() ? batch.time(place(staged)) : Double.NaN;
  }

  /** The place in its batch of a staged row. */
  int place(int staged) {
    return from >= 0 ? from + staged : places[staged];
  }

  /**
   * Writes these rows' columns and weights after the last row. Returns false if one is marked as
   * skipped, or has no usable weight, or no time where one is needed.
   */
  boolean write(Batch source, int start, int end) {
    int at = rows.size() - start;
    if (needsTime || !source.isPlain() || rows.weights() != null) {
      for (int row = start; row < end; row++) {
        if (isFlawed(source, row)) return false;
        rows.setWeight(at + row, source.weight(row));
      }
    }
    for (int v = 0; v < source.columnCount(); v++) {
      if (end - start == 1) rows.values[v][at + start] = source.get(v, start);
      else System.arraycopy(source.column(v), start, rows.values[v], at + start, end - start);
    }
    return true;
  }

  private boolean isFlawed(Batch source, int row) {
    return source.skipped(row) != null
        || !DomainCheck.isWeight(source.weight(row))
        || (needsTime && !DomainCheck.isUsable(source.time(row)));
  }

  /** Notes which of these rows have a gap, for {@link #endOfLike}. */
  void findGaps(Batch source, int start, int end) {
    gapsFrom = start;
    Arrays.fill(gaps, 0, end - start, false);
    for (int v = 0; v < source.columnCount(); v++) {
      double[] column = source.column(v);
      for (int row = start; row < end; row++) gaps[row - start] |= Double.isNaN(column[row]);
    }
  }

  /** Where the rows end that share this one's mark or, without a mark, its having a gap or none. */
  int endOfLike(Batch source, int row, int end) {
    Skip mark = source.skipped(row);
    boolean gap = gaps[row - gapsFrom];
    int next = row + 1;
    while (next < end
        && source.skipped(next) == mark
        && (mark != null || gaps[next - gapsFrom] == gap)) next++;
    return next;
  }

  /** Says that the rows that were written are so many consecutive ones from this place on. */
  void setRun(int first, int count) {
    from = first;
    rows.setSize(count);
  }

  /** Keeps so many rows that were written after the last, consecutive from this place on. */
  void addRun(int first, int count) {
    int size = rows.size();
    if (size == 0) {
      setRun(first, count);
      return;
    }
    for (int i = 0; from >= 0 && i < size; i++) places[i] = from + i;
    for (int i = 0; i < count; i++) places[size + i] = first + i;
    from = -1;
    rows.setSize(size + count);
  }

  /** Holds those of these rows for which the formula has a value, and counts the others. */
  int holdWithinDomain(Rows others) {
    rows.clear().append(others, 0, others.size());
    setRun(0, others.size());
    int outside = domain.check(rows);
    if (outside > 0) dropOutsideDomain();
    return outside;
  }

  /** Drops the rows that the latest {@link DomainCheck#check} found outside. */
  void dropOutsideDomain() {
    int kept = 0;
    for (int i = 0; i < rows.size(); i++) {
      if (domain.isOutside(i)) continue;
      rows.copy(rows, i, kept, 1);
      places[kept++] = place(i);
    }
    from = -1;
    rows.setSize(kept);
  }
}
