package io.fluxfit.ingest;

import io.fluxfit.fit.Settings;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.ClockGuardRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps wrong timestamps from emptying or freezing a window or a half-life.
 *
 * <p>A row that is far ahead waits, until the clock catches up with it or the next rows confirm the
 * jump. Rows that are far behind are late, unless they go on as a {@link BackwardRun} that shows
 * where the stream's clock really is. After either move it remembers the other clock, to which the
 * stream may come back.
 */
public final class ClockGuard {
  /** One row that waits, with its number in the source. */
  public record Parked(Rows row, long number) {
    double time() {
      return row.clock(0);
    }

    ClockGuardRecord.Parked save() {
      return ClockGuardRecord.Parked.newBuilder().setNumber(number).setRow(row.save()).build();
    }

    static List<Parked> restore(List<ClockGuardRecord.Parked> saved, Problem problem) {
      List<Parked> rows = new ArrayList<>();
      for (ClockGuardRecord.Parked row : saved)
        rows.add(new Parked(new Rows(problem.variables, 1).restore(row.getRow()), row.getNumber()));
      return rows;
    }
  }

  /**
   * A move to another clock.
   *
   * @param withdrawn rows that were learned and now count as of the future; negative for the
   *     reverse
   * @param run the rows behind that showed it
   */
  record Move(ClockChange.Response response, long withdrawn, @Nullable BackwardRun run) {}

  static final double YEAR = 365 * 86_400.0;

  /** The most that a zone, summer time or a correction sets a clock back by. */
  static final double LARGEST_STEP = 26 * 3_600.0;

  /** Rows in a row that confirm a jump, or a return from one. */
  private static final int CONFIRMING = 3;

  /** Likewise for a step back, which late rows resemble. */
  private static final int CONFIRMING_STEP = 16;

  /**
   * A clock that is this far ahead of another is wrong once that has had so many times its rows.
   */
  private static final double ABSURD_STEP = 5 * YEAR;

  private static final int OUTNUMBERED = 4;

  private static final int MOST_PARKED = 64;
  private static final int HALF_LIVES = 4;

  private final Problem problem;
  private final Settings settings;
  private final List<Parked> parked = new ArrayList<>(0);

  private @Nullable BackwardRun behind;
  private double clock = Double.NEGATIVE_INFINITY;
  private double lastGap;
  private double gapBefore;
  private long passed;
  private int streak;

  /** Where the clock that the stream has left stands, or NaN; and when it came to this one. */
  private double otherClock = Double.NaN;

  private double arrivedAt;

  /** The rows of whichever clock is ahead that are of the future if it proves wrong. */
  private long doubtful;

  /** Whether the row at hand is of the other clock, which is ahead. */
  private boolean meets;

  ClockGuard(Stage stage) {
    problem = stage.problem;
    settings = stage.settings;
  }

  private double reach() {
    // A sensor that always reports less often than the span is not jumping.
    return Math.max(
        Math.min(problem.forgetting.window(), HALF_LIVES * problem.forgetting.halfLife()),
        4 * Math.min(lastGap, gapBefore));
  }

  boolean isAhead(double time) {
    return passed > 0 && time > clock + reach();
  }

  boolean isLate(double time) {
    return time <= clock - problem.forgetting.window();
  }

  /** Whether what was learned on the other clock could still be needed. */
  boolean needsOtherFit() {
    return otherClock > clock || (otherClock < clock && clock - arrivedAt < reach());
  }

  /** Notes a row that is not ahead, and returns whether it goes on to be learned. */
  boolean passes(Rows rows, int row, double arrival) {
    double time = rows.clock(row);
    boolean late = isLate(time);
    if (behind != null && !behind.goesOnAt(time, reach())) behind = null;
    if (time > clock - reach()) {
      behind = null;
    } else {
      if (behind == null) behind = new BackwardRun(problem);
      behind.add(rows, row, late, arrival);
    }
    if (late) return false;
    streak = 0;
    advance(time);
    return true;
  }

  private void advance(double time) {
    passed++;
    if (otherClock < clock && behind == null) doubtful++;
    if (time <= clock) return;
    gapBefore = lastGap;
    lastGap = passed == 1 ? 0 : time - clock;
    clock = time;
  }

  /** Parks a row. If too many wait, the one that has waited longest is given up. */
  void park(Rows row, long number) {
    parked.add(new Parked(row, number));
    streak++;
    behind = null;
    if (parked.size() > MOST_PARKED) parked.remove(0);
  }

  /** Whether a jump is confirmed, so that rows are to be released before any other comes. */
  private boolean isConfirmed() {
    return streak >= CONFIRMING;
  }

  /**
   * Whether other work must come before a row of this time: a move, a release, or learning the
   * staged rows.
   */
  boolean interrupts(double time, boolean staged) {
    // One row is enough to come back to a clock that was never in doubt.
    meets =
        reachesOther(time) && (!isAhead(time) || (doubtful == 0 && time <= otherClock + reach()));
    return meets
        || isConfirmed()
        || (behind != null && (returns(behind) || stepsBack(behind)))
        || (staged && (isAhead(time) || !parked.isEmpty()));
  }

  private boolean reachesOther(double time) {
    return otherClock > clock && time > otherClock - reach();
  }

  /**
   * Whether these rows take up the clock from before a jump that was brief or absurd, or that they
   * outlast.
   */
  private boolean returns(BackwardRun run) {
    return run.length >= CONFIRMING
        && run.firstTime > otherClock - reach()
        && run.firstTime - otherClock < clock - run.firstTime
        && (needsOtherFit() || arrivedAt - otherClock >= YEAR || run.length > 2 * doubtful)
        && otherClock < clock;
  }

  private boolean stepsBack(BackwardRun run) {
    // The first rows are too few to have confirmed their own clock.
    if (passedAhead(run) < CONFIRMING) return true;
    if (run.isPresent) return run.length >= CONFIRMING;
    if (run.length < CONFIRMING_STEP) return false;
    double step = clock - run.firstTime;
    return run.keepsPace
        || (step <= LARGEST_STEP && run.latestTime - run.firstTime >= reach())
        || (step >= YEAR && isYearsAhead())
        || (step >= ABSURD_STEP && run.length >= OUTNUMBERED * passedAhead(run));
  }

  private boolean isYearsAhead() {
    return clock > FitClock.now(settings) / 1e3 + YEAR;
  }

  /** The rows that passed before this run began. */
  private long passedAhead(BackwardRun run) {
    return problem.forgetting.windowed() ? passed : passed - run.length;
  }

  /** Moves to another clock if that is due. */
  @Nullable Move move() {
    BackwardRun run = behind;
    if (run != null && returns(run)) return moveBack(ClockChange.Response.SWAP, doubtful, run);
    if (run != null && stepsBack(run)) {
      long ahead = passedAhead(run);
      boolean wrong = ahead < CONFIRMING || (clock - run.firstTime >= YEAR && ahead < run.length);
      passed -= wrong ? ahead : 0;
      return moveBack(ClockChange.Response.RESTART, wrong ? ahead : 0, run);
    }
    Parked next = isConfirmed() ? earliest() : null;
    if (meets || (next != null && reachesOther(next.time()))) {
      meets = false;
      behind = null;
      leaveFor(otherClock);
      return new Move(ClockChange.Response.SWAP, -doubtful, null);
    }
    if (next == null || !isAhead(next.time())) return null;
    // After a second jump at once, the fit from before the first is still the one to return to.
    boolean again = otherClock < clock && needsOtherFit() && doubtful < CONFIRMING_STEP;
    double gap = next.time() - clock;
    if (!again) otherClock = clock;
    if (!again) doubtful = 0;
    gapBefore = lastGap;
    lastGap = gap;
    clock = next.time();
    arrivedAt = clock;
    return again ? null : new Move(ClockChange.Response.BRANCH, 0, null);
  }

  private Move moveBack(ClockChange.Response response, long withdrawn, BackwardRun run) {
    behind = null;
    doubtful = withdrawn;
    passed += run.late;
    leaveFor(run.latestTime);
    // A clock that was set back in fact will pass the same times again, with other rows.
    if ((run.isPresent || run.keepsPace) && otherClock - clock <= LARGEST_STEP)
      otherClock = Double.NaN;
    return new Move(response, withdrawn, run);
  }

  private void leaveFor(double time) {
    otherClock = clock;
    clock = time;
    arrivedAt = time;
    lastGap = Math.min(lastGap, gapBefore);
  }

  private @Nullable Parked earliest() {
    Parked earliest = null;
    for (int i = 0; i < parked.size(); i++) {
      if (earliest == null || parked.get(i).time() < earliest.time()) earliest = parked.get(i);
    }
    return earliest;
  }

  /** The earliest waiting row if it may now be learned. Call {@link #move} first. */
  @Nullable Parked release() {
    Parked earliest = earliest();
    if (earliest == null || isAhead(earliest.time())) return null;
    parked.remove(earliest);
    streak = Math.max(0, streak - 1);
    advance(earliest.time());
    return earliest;
  }

  ClockGuardRecord save() {
    ClockGuardRecord.Builder saved = ClockGuardRecord.newBuilder();
    if (behind != null) saved.setBehind(behind.save());
    if (!Double.isNaN(otherClock)) saved.setOtherClock(otherClock);
    return saved
        .addAllParked(parked.stream().map(Parked::save).toList())
        .setClock(clock)
        .setLastGap(lastGap)
        .setGapBefore(gapBefore)
        .setPassed(passed)
        .setStreak(streak)
        .setArrivedAt(arrivedAt)
        .setDoubtful(doubtful)
        .build();
  }

  void restore(ClockGuardRecord saved) {
    parked.addAll(Parked.restore(saved.getParkedList(), problem));
    if (saved.hasBehind()) behind = new BackwardRun(problem).restore(saved.getBehind());
    if (saved.hasOtherClock()) otherClock = saved.getOtherClock();
    clock = saved.getClock();
    lastGap = saved.getLastGap();
    gapBefore = saved.getGapBefore();
    passed = saved.getPassed();
    streak = saved.getStreak();
    arrivedAt = saved.getArrivedAt();
    doubtful = saved.getDoubtful();
  }
}
