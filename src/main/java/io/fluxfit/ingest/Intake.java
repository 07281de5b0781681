package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.IntakeRecord;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one key's rows count. It gives them their {@code row} and {@code elapsed},
 * counts those that cannot be learned, and puts the others on the stage.
 */
public final class Intake {
  /**
   * What became of some rows.
   *
   * @param next the place in the batch at which to go on
   * @param heard whether any of them was a reading, and not a null or a fault
   * @param predictOnly whether the stage holds one row that can be predicted but not learned
   */
  public record Admission(int next, boolean heard, boolean predictOnly) {}

  /** Uploads that run side by side can arrive out of order by this many seconds. */
  private static final double ARRIVAL_DISORDER = 60;

  /** Under forgetting, the share of malformed rows is of about so many of the latest. */
  private static final int RECENT_ROWS = 1_000;

  private final Stage stage;
  private @Nullable ClockGuard guard;
  private @Nullable Deduplicator sequences;
  private @Nullable RowHistory history;
  private Screen screen;

  /** Null unless there are runs or periods. */
  public final @Nullable Timeline timeline;

  /** Whether the next row was judged before other work interrupted it, and the verdict. */
  private boolean judged;

  private @Nullable Skip verdict;
  public final SkipCounts skipped = new SkipCounts();
  long nextRow;
  double firstTime = Double.NaN;

  /** Where {@code elapsed} counts from on the clock that the stream has left. */
  private double otherFirstTime;

  private double lastArrival;
  private double setBack;

  /** The rows since a reset that were learned, and that were malformed. They fade with the fit. */
  private long readable;

  private long malformed;

  public Intake(Stage stage) {
    this.stage = stage;
    timeline = stage.newTimeline();
    guard = newGuard();
    history = RowHistory.of(stage.problem.model);
    screen = new Screen(stage);
  }

  private @Nullable ClockGuard newGuard() {
    return stage.problem.forgetting.timed() ? new ClockGuard(stage) : null;
  }

  public ColumnExtremes extremes() {
    return screen.extremes;
  }

  /** The latest no-reading code that was skipped, with its column; null if none was. */
  public @Nullable String skippedCode() {
    return skipped.of(Skip.NO_READING) == 0 ? null : screen.latestCode(stage.problem);
  }

  /** The share of the rows that the fit should rest on which could not be read. */
  public double malformedShare() {
    return malformed == 0 ? 0 : (double) malformed / (malformed + readable);
  }

  /** About what it takes of the heap. */
  public long bytes() {
    return screen.bytes()
        + (sequences == null ? 0 : 1_000)
        + (guard == null ? 0 : 150)
        + (history == null ? 0 : history.bytes());
  }

  public long nextRow() {
    return nextRow;
  }

  /** The first and the latest value of each unwrap. */
  public List<List<Double>> unwraps() {
    return history == null ? List.of() : history.unwraps();
  }

  public double firstTime() {
    return firstTime;
  }

  /**
   * Makes {@code row} and {@code elapsed} count from the first of these, which were staged. Under a
   * lag they carry on, since its earlier values would no longer match.
   */
  public Rows countFrom(Rows rows) {
    if (stage.lagsCounters || (stage.rowVariable < 0 && stage.elapsedVariable < 0)) return rows;
    if (stage.rowVariable >= 0) nextRow -= (long) shiftToZero(rows, stage.rowVariable);
    if (stage.elapsedVariable >= 0) firstTime += shiftToZero(rows, stage.elapsedVariable);
    otherFirstTime = firstTime;
    count(Skip.DOMAIN, stage.holdWithinDomain(rows));
    return stage.rows;
  }

  private static double shiftToZero(Rows rows, int variable) {
    double[] values = rows.values[variable];
    double shift = values[0];
    for (int i = 0; i < rows.size(); i++) values[i] -= shift;
    return shift;
  }

  /** Forgets the sequence numbers, which a new sensor need not share. */
  public void forgetSequences() {
    sequences = null;
  }

  /**
   * Forgets the clock, earlier rows and the range of the readings. {@code row} and {@code elapsed}
   * start anew.
   */
  public void reset() {
    guard = newGuard();
    history = RowHistory.of(stage.problem.model);
    nextRow = 0;
    firstTime = Double.NaN;
    screen = new Screen(stage);
    readable = 0;
    malformed = 0;
  }

  /**
   * Stages the usable rows from {@code from} up to {@code to}, or fewer.
   *
   * @param first the number in the source of the batch's first row
   * @param predicting whether the one row is to be staged even without a target
   */
  public Admission stage(Batch batch, int from, int to, long first, boolean predicting) {
    stage.begin(batch, first, to - from);
    boolean inBulk =
        guard == null
            && timeline == null
            && history == null
            && !batch.isSequenced()
            && (batch.isTimed() || !stage.needsTime);
    int next = inBulk && !screen.isHolding() && stageSound(batch, from, to) ? to : from;
    // Rows before this place are judged one by one.
    int doubtedTo = inBulk && to - next > 1 ? from : to;
    if (doubtedTo < to) stage.findGaps(batch, from, to);
    boolean filtered = false;
    for (; next < to; next++) {
      if (next >= doubtedTo && !screen.isHolding()) {
        doubtedTo = stage.endOfLike(batch, next, to);
        Skip mark = batch.skipped(next);
        filtered |= mark == Skip.FILTERED;
        if (mark == null ? stageSound(batch, next, doubtedTo) : passOver(mark, doubtedTo - next)) {
          next = doubtedTo - 1;
          continue;
        }
      }
      double time = stage.needsTime ? time(batch, next) : 0;
      Skip reason = judge(batch, next);
      if (timeline != null && isOwnRow(reason) && timeline.interrupts(batch, next, time, reason))
        break;
      if (reason == null && timeline != null && timeline.isBetweenRuns())
        reason = Skip.BETWEEN_RUNS;
      if (guard != null && guard.interrupts(time, stage.rows.size() > 0)) break;
      if (screen.isHolding() && stage.rows.size() > 0) break;
      judged = false;
      reason = write(batch, next, time, reason);
      if (reason == null && screen.stops(stage.rows, stage.rows.size(), first + next))
        reason = Skip.NO_READING;
      weigh(reason == null ? 1 : 0, reason == Skip.MALFORMED ? 1 : 0);
      if (reason == null) {
        admit(batch, next, first + next, time);
        continue;
      }
      filtered |=
          reason == Skip.FILTERED || reason == Skip.BETWEEN_RUNS || reason == Skip.NO_HISTORY;
      boolean predictOnly = predicting && lacksOnlyTarget(batch, next, time, reason);
      if (predictOnly && reason == Skip.MISSING) stage.tally.predicted();
      else skip(reason, batch, next, first + next);
      if (predictOnly) {
        stage.addRun(next, 1);
        return new Admission(next + 1, false, true);
      }
    }
    if (stage.domain.check(stage.rows) > 0) dropOutsideDomain(batch, first);
    return new Admission(next, filtered || stage.rows.size() > 0, false);
  }

  /** Stages a row to be predicted, and returns whether it can be. It is only lent. */
  public boolean stageAside(Batch batch, int row, long first) {
    stage.begin(batch, first, 1);
    double time = stage.needsTime ? batch.time(row) + (batch.isTimed() ? 0 : setBack) : 0;
    double origin = firstTime;
    Skip reason = fill(batch, row, time, false);
    firstTime = origin;
    lend(batch, row);
    if (reason != Skip.MISSING || !lacksOnlyTarget(batch, row, time, reason)) return false;
    stage.addRun(row, 1);
    stage.tally.predicted();
    return true;
  }

  /** Counts a row that the fit cannot take, unless its source has given a reason already. */
  public void refuse(Skip reason, Batch batch, int row, long first) {
    judged = false;
    skip(Objects.requireNonNullElse(batch.skipped(row), reason), batch, row, first + row);
  }

  /** A row's time. Arrivals cannot go back, so where they do it is the machine's clock that has. */
  private double time(Batch batch, int row) {
    double time = batch.time(row);
    if (batch.isTimed()) return time;
    double step = lastArrival - time;
    if (step > ARRIVAL_DISORDER && step <= ClockGuard.LARGEST_STEP) setBack += step;
    if (!Double.isNaN(time)) lastArrival = time;
    return time + setBack;
  }

  /** Counts rows as if they came one by one, so that the share does not depend on the batches. */
  private void weigh(int read, int unread) {
    readable += read;
    malformed += unread;
    while (readable + malformed >= 2 * RECENT_ROWS && stage.problem.forgetting.forgets()) {
      if (malformed == 0) {
        readable = 2 * RECENT_ROWS;
        return;
      }
      long later = Math.min(Math.max(0, read - 1), readable + malformed - 2 * RECENT_ROWS);
      readable = (readable - later) / 2 + later;
      malformed /= 2;
    }
  }

  /** Stages the rows at once if every one is sound, as most are, and returns whether it has. */
  private boolean stageSound(Batch batch, int from, int to) {
    int count = to - from;
    int at = stage.rows.size();
    if (!stage.write(batch, from, to) || !screen.passAll(batch, from, at, count, nextRow))
      return false;
    double[][] values = stage.rows.values;
    if (stage.needsTime && Double.isNaN(firstTime)) firstTime = batch.time(from);
    for (int i = 0; stage.rowVariable >= 0 && i < count; i++)
      values[stage.rowVariable][at + i] = (double) (nextRow + i);
    for (int i = 0; stage.elapsedVariable >= 0 && i < count; i++)
      values[stage.elapsedVariable][at + i] = batch.time(from + i) - firstTime;
    stage.addRun(from, count);
    judged = false;
    nextRow += count;
    weigh(count, 0);
    return true;
  }

  /**
   * Counts so many rows at once if that is all that their mark asks for, and returns whether so.
   */
  private boolean passOver(Skip mark, int rows) {
    if ((mark != Skip.FILTERED && mark != Skip.NO_TARGET) || sequences != null) return false;
    count(mark, rows);
    judged = false;
    return true;
  }

  /** A copy of an earlier row, or a reading that no target took, is only counted. */
  private static boolean isOwnRow(@Nullable Skip reason) {
    return reason != Skip.REPEATED && reason != Skip.RETAINED && reason != Skip.NO_TARGET;
  }

  /** What its source or its sequence number says against a row. A number is noted only once. */
  private @Nullable Skip judge(Batch batch, int row) {
    if (judged) return verdict;
    Skip reason = batch.skipped(row);
    if (reason != null && isOwnRow(reason) && sequences != null) sequences.noteUnnumbered();
    if (reason == null && isRepeat(batch, row)) reason = Skip.REPEATED;
    judged = true;
    verdict = reason;
    return reason;
  }

  /**
   * Writes the row after the last one on the stage, and returns what is wrong with it, if anything.
   */
  private @Nullable Skip write(Batch batch, int row, double time, @Nullable Skip known) {
    Skip reason = known;
    if (reason == null) reason = fill(batch, row, time, true);
    else if (reason != Skip.MISSING && reason != Skip.MALFORMED) return reason;
    if (history != null && (known != null || !DomainCheck.isUsable(time))) history.skipRow();
    nextRow++;
    return reason;
  }

  private boolean isRepeat(Batch batch, int row) {
    double sequence = batch.sequence(row);
    if (Double.isNaN(sequence)) return false;
    if (sequences == null) sequences = new Deduplicator();
    long missed = sequences.missed();
    boolean repeat = sequences.isRepeat(sequence, batch, row);
    stage.tally.missed(sequences.missed() - missed);
    return repeat;
  }

  private @Nullable Skip fill(Batch batch, int row, double time, boolean remembered) {
    Rows rows = stage.rows;
    int place = rows.size();
    if (Double.isNaN(time)) return Skip.MISSING;
    if (!DomainCheck.isUsable(time)) return Skip.DOMAIN;
    if (stage.needsTime && Double.isNaN(firstTime)) firstTime = time;
    if (stage.rowVariable >= 0) rows.values[stage.rowVariable][place] = (double) nextRow;
    if (stage.elapsedVariable >= 0) rows.values[stage.elapsedVariable][place] = time - firstTime;
    if (guard != null) rows.setClock(place, time);
    for (int v = 0; v < batch.columnCount(); v++) rows.values[v][place] = batch.get(v, row);
    if (history != null) recall(history, batch.columnCount(), time, remembered);
    Skip reason = faultAmong(stage.problem.inputs);
    if (reason != null) return reason;
    reason = faultAmong(stage.targets);
    double weight = batch.weight(row);
    boolean weighable = DomainCheck.isWeight(weight);
    rows.setWeight(place, weighable ? weight : Double.NaN);
    if (reason != null || weighable) return reason;
    return Double.isNaN(weight) ? Skip.MISSING : Skip.WEIGHT;
  }

  /** Adds the lags and unwraps to the written row. A code for no reading must not enter them. */
  private void recall(RowHistory earlier, int columns, double time, boolean remembered) {
    double[][] values = stage.rows.values;
    int place = stage.rows.size();
    double[] variables = stage.variables;
    for (int v = 0; v < variables.length; v++)
      variables[v] = v < columns ? unlessCode(v, values[v][place]) : values[v][place];
    if (remembered) earlier.advance(variables, time);
    else earlier.peek(variables, time);
    for (int v = columns; v < variables.length; v++) values[v][place] = variables[v];
  }

  /** Lets lags by time and unwraps see a reading that is no row of the fit. */
  private void lend(Batch batch, int row) {
    if (history == null) return;
    double[] variables = stage.variables;
    for (int v = 0; v < variables.length; v++)
      variables[v] = v < batch.columnCount() ? unlessCode(v, batch.get(v, row)) : Double.NaN;
    history.lend(variables, batch.time(row));
  }

  private double unlessCode(int column, double value) {
    return screen.standsOut(column, value) ? Double.NaN : value;
  }

  /** What is wrong with the first of these variables that is unusable in the written row. */
  private @Nullable Skip faultAmong(int[] variables) {
    for (int v : variables) {
      double value = stage.rows.values[v][stage.rows.size()];
      if (DomainCheck.isUsable(value)) continue;
      if (!Double.isNaN(value)) return Skip.DOMAIN;
      return stage.problem.model.isLag(v) ? Skip.NO_HISTORY : Skip.MISSING;
    }
    return null;
  }

  private boolean lacksOnlyTarget(Batch batch, int row, double time, Skip reason) {
    if (batch.skipped(row) != null || !DomainCheck.isUsable(time)) return false;
    if (timeline != null && timeline.isClosed()) return false;
    return (reason == Skip.MISSING || reason == Skip.DOMAIN)
        && faultAmong(stage.problem.inputs) == null
        && faultAmong(stage.targets) != null;
  }

  /** Keeps the written row if its time allows. */
  private void admit(Batch batch, int row, long number, double time) {
    if (guard != null && guard.isAhead(time)) {
      // A row counts as skipped while it waits, so that every row is accounted for at every moment.
      guard.park(stage.rows.slice(0, 1), number);
      count(Skip.FUTURE, 1);
    } else if (guard == null
        || guard.passes(stage.rows, stage.rows.size(), batch.arrival() / 1e3)) {
      double when = guard == null ? (double) screen.extremes.rows : time;
      screen.pass(stage.rows, stage.rows.size(), Screen.place(batch, row, nextRow), when);
      stage.addRun(row, 1);
    } else {
      skip(Skip.LATE, batch, row, number);
    }
  }

  /** Moves to another clock if the latest rows call for that, and counts them anew. */
  public @Nullable ClockChange changeClock() {
    ClockGuard.Move move = guard == null ? null : guard.move();
    if (move == null) return null;
    count(Skip.FUTURE, move.withdrawn());
    double left = firstTime;
    if (move.response() == ClockChange.Response.SWAP) firstTime = otherFirstTime;
    otherFirstTime = left;
    BackwardRun run = move.run();
    if (run == null) return new ClockChange(move.response(), -move.withdrawn(), null);
    if (firstTime - run.firstTime >= ClockGuard.YEAR && move.withdrawn() > 0)
      firstTime = run.firstTime;
    for (int i = 0; i < run.rows.size() && stage.elapsedVariable >= 0; i++)
      run.rows.values[stage.elapsedVariable][i] = run.rows.clock(i) - firstTime;
    int outside = stage.holdWithinDomain(run.rows);
    // Under a half-life no row is late, and these have been counted already.
    int learned = Math.max(0, run.late - outside);
    count(Skip.LATE, -run.late);
    count(Skip.DOMAIN, run.late - learned);
    return new ClockChange(move.response(), learned - move.withdrawn(), stage.rows);
  }

  /** The source has ended, which may release rows that wait. */
  public void noteEnd() {
    screen.noteEnd();
  }

  /** Whether what was learned on a clock that the stream has left could still be needed. */
  public boolean needsOtherFit() {
    return guard != null && guard.needsOtherFit();
  }

  /** Stages a waiting row whose time has come, and returns whether there was one. */
  public boolean stageReleased() {
    ClockGuard.Parked released = screen.release();
    Skip waitedAs = released != null ? Skip.NO_READING : Skip.FUTURE;
    if (released == null && guard != null) released = guard.release();
    if (released == null) return false;
    stage.begin(released, guard == null ? Double.NaN : released.time());
    Rows rows = stage.rows;
    if (stage.elapsedVariable >= 0 && guard != null)
      rows.values[stage.elapsedVariable][0] = released.time() - firstTime;
    count(waitedAs, -1);
    Skip reason = stage.domain.check(rows) > 0 ? Skip.DOMAIN : null;
    if (guard != null && guard.isLate(released.time())) reason = Skip.LATE;
    if (guard != null && guard.isAhead(released.time())) reason = Skip.FUTURE;
    if (reason != null) count(reason, 1);
    stage.setRun(0, reason == null ? 1 : 0);
    return true;
  }

  private void dropOutsideDomain(Batch batch, long first) {
    for (int i = 0; i < stage.rows.size(); i++) {
      if (stage.domain.isOutside(i))
        skip(Skip.DOMAIN, batch, stage.place(i), first + stage.place(i));
    }
    stage.dropOutsideDomain();
  }

  private void skip(Skip reason, Batch batch, int row, long number) {
    if (RowHistory.isLent(batch, row)) lend(batch, row);
    skipped.add(reason, 1);
    String detail = reason == Skip.NO_READING ? skippedCode() : null;
    stage.tally.skip(reason, batch, row, number, detail);
  }

  private void count(Skip reason, long rows) {
    skipped.add(reason, rows);
    stage.tally.skipped(reason, rows);
  }

  public IntakeRecord save() {
    IntakeRecord.Builder saved = IntakeRecord.newBuilder();
    if (guard != null) saved.setClockGuard(guard.save());
    if (sequences != null) saved.setSequences(sequences.save());
    if (timeline != null) timeline.save(saved);
    if (history != null) saved.addAllHistory(history.save());
    return saved
        .addAllSkipped(skipped.save())
        .setNextRow(nextRow)
        .setFirstTime(firstTime)
        .setScreen(screen.save())
        .setReadable(readable)
        .setMalformed(malformed)
        .setOtherFirstTime(otherFirstTime)
        .setLastArrival(lastArrival)
        .setSetBack(setBack)
        .build();
  }

  public void restore(IntakeRecord saved) {
    if (guard != null && saved.hasClockGuard()) guard.restore(saved.getClockGuard());
    if (saved.hasSequences()) {
      sequences = new Deduplicator();
      sequences.restore(saved.getSequences());
    }
    if (timeline != null) timeline.restore(saved);
    if (history != null) history.restore(saved.getHistoryList());
    skipped.restore(saved.getSkippedList());
    nextRow = saved.getNextRow();
    firstTime = saved.getFirstTime();
    if (saved.hasScreen()) screen.restore(saved.getScreen(), stage.problem);
    readable = saved.getReadable();
    malformed = saved.getMalformed();
    otherFirstTime = saved.getOtherFirstTime();
    lastArrival = saved.getLastArrival();
    setBack = saved.getSetBack();
  }
}
