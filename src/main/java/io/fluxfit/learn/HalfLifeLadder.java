package io.fluxfit.learn;

import static io.fluxfit.learn.HalfLifeTrials.FIRST_LONG;
import static io.fluxfit.learn.HalfLifeTrials.NONE;

import io.fluxfit.fit.Status;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Repacing;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.LadderRecord;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * One key's fit under a half-life that picks itself: at every row, an ordinary fit under the
 * half-life that the trials choose.
 *
 * <p>A fit that is chosen is made from the latest rows. Where no rows are kept, a few do for the
 * short half-lives, and the long ones have fits that stand by.
 */
public final class HalfLifeLadder {
  /** Older rows have a billionth of the weight, and are left out of a fit that is made anew. */
  private static final int HALF_LIVES = 30;

  /** The fits that stand by take rows so many at a time. */
  private static final int WAITING = 32;

  /** A fit that keeps up is solved so often in a half-life: every thirty-second of its rows. */
  private static final int SOLVES = 11;

  private final Workspace workspace;
  private final Problem problem;
  private final IntSupplier rowLimit;
  private final TrialSchedule trials;

  /** The fits that are always there, from the rung {@link #firstStanding} on. */
  private final List<AutoLearner> standing = new ArrayList<>();

  private final int firstStanding;
  private final Rows recent;
  private int waiting;
  private AutoLearner chosen;

  /** Begins with a fit that does not fade, and has learned nothing or was saved without one. */
  public HalfLifeLadder(Workspace workspace, IntSupplier rowLimit, AutoLearner first) {
    this.workspace = workspace;
    this.rowLimit = rowLimit;
    problem = workspace.problem;
    trials = new TrialSchedule(workspace);
    firstStanding = problem.curved ? NONE : FIRST_LONG;
    recent = new Rows(problem.variables, 1);
    chosen = first;
  }

  /** The fit that is in use. */
  public Learner chosen() {
    return chosen;
  }

  /**
   * Solves the fit in use if its half-life calls for that, and returns for how many rows it will
   * do. Whatever else solves it goes at the pace of an earlier choice.
   */
  public int keepUp() {
    if (Double.isNaN(chosen.halfLife())) return Integer.MAX_VALUE;
    int stride = (int) Math.max(1, chosen.halfLife() / SOLVES);
    int past = (int) (chosen.count() % stride);
    if (past == 0) chosen.refresh();
    return stride - past;
  }

  /**
   * Learns rows whose clocks count them, and returns how many. It stops where another fit has been
   * {@link #chosen}.
   *
   * @param scores whether to {@link Learner#score} the fit in use on them first
   */
  public int learn(Rows rows, boolean scores) {
    if (standing.isEmpty()) begin(rows.clock(0) - 1);
    int before = trials.choice();
    int taken = 0;
    while (taken < rows.size() && trials.choice() == before) {
      Rows part =
          rows.part(taken, taken + Math.min(rows.size() - taken, trials.room(whole().memory)));
      part = part.part(0, trials.learn(part, whole().memory));
      if (scores) chosen.score(part);
      give(part);
      taken += part.size();
      trials.review(whole().memory);
    }
    if (trials.choice() != before) goTo(trials.choice(), rows.clock(taken - 1));
    return taken;
  }

  private void begin(double now) {
    LearnerRecord saved =
        firstStanding < NONE ? chosen.save().build() : LearnerRecord.getDefaultInstance();
    for (int rung = firstStanding; rung < NONE; rung++) {
      LearnerRecord carried = Repacing.of(saved, chosen.problem.forgetting, forgetting(rung), now);
      standing.add(AutoLearner.restored(workspace, rowLimit, carried));
    }
    standing.add(chosen);
  }

  private Forgetting forgetting(int rung) {
    return Forgetting.picked(HalfLifeTrials.halfLife(problem, rung));
  }

  private int span(int rung) {
    return (int) (HALF_LIVES * HalfLifeTrials.halfLife(problem, rung));
  }

  private AutoLearner whole() {
    return standing.get(standing.size() - 1);
  }

  private void give(Rows rows) {
    chosen.learn(rows);
    boolean waits = !problem.curved && rows.size() < WAITING;
    if (!waits) {
      catchUp();
      giveStandby(rows);
    }
    if (!problem.curved) recent.slide(rows, span(FIRST_LONG - 1), WAITING);
    if (waits) waiting += rows.size();
    if (waiting >= WAITING) catchUp();
  }

  private void catchUp() {
    if (waiting > 0) giveStandby(recent.slice(recent.size() - waiting, recent.size()));
    waiting = 0;
  }

  private void giveStandby(Rows rows) {
    for (AutoLearner fit : standing) if (!fit.equals(chosen)) fit.learn(rows);
  }

  private void goTo(int rung, double now) {
    catchUp();
    AutoLearner previous = chosen;
    boolean followed = previous.status() != Status.WARMING_UP;
    if (!problem.curved) previous.refresh();
    if (rung >= firstStanding) {
      chosen = standing.get(rung - firstStanding);
    } else {
      chosen = new AutoLearner(workspace.under(forgetting(rung)), rowLimit);
      chosen.startFrom(previous);
      Rows latest =
          problem.curved
              ? whole().memory.kept().latest(span(rung)).stamp(now, 1)
              : recent.slice(Math.max(0, recent.size() - span(rung)), recent.size());
      for (int from = 0; from < latest.size(); from += Rows.BLOCK)
        chosen.learn(latest.slice(from, Math.min(latest.size(), from + Rows.BLOCK)));
      chosen.memory.standFor(whole().memory);
    }
    chosen.succeed(previous);
    if (followed) chosen.refresh();
  }

  /** The most rows that one of its fits keeps. */
  public int keptRows() {
    return Math.max(chosen.memory.keptRows(), standing.isEmpty() ? 0 : whole().memory.keptRows());
  }

  /** Folds the rows that the fits on standby keep beyond their limit. */
  public void shed() {
    for (AutoLearner fit : standing) fit.shed();
  }

  /** How many of the latest rows it holds itself, at most. */
  public int mostRecent() {
    return problem.curved ? 0 : span(FIRST_LONG - 1) + WAITING;
  }

  /** About what it takes of the heap, besides the fit in use. */
  public long bytes() {
    long bytes = 200 + recent.bytes() + trials.bytes();
    for (AutoLearner fit : standing) if (!fit.equals(chosen)) bytes += fit.bytes();
    return bytes;
  }

  /** Adds all but the fit in use to the record of that fit. */
  public void save(LearnerRecord.Builder record) {
    if (standing.isEmpty()) return;
    LadderRecord.Builder saved =
        record.getLadderBuilder().setRecent(recent.save()).setWaiting(waiting);
    for (AutoLearner fit : standing) if (!fit.equals(chosen)) saved.addStandby(fit.save());
    trials.save(saved);
  }

  /** Takes up the rest of the record that its first fit was restored from. */
  public void restore(LearnerRecord record) {
    if (!record.hasLadder()) return;
    LadderRecord saved = record.getLadder();
    trials.restore(saved);
    recent.restore(saved.getRecent());
    waiting = saved.getWaiting();
    for (LearnerRecord fit : saved.getStandbyList())
      standing.add(AutoLearner.restored(workspace, rowLimit, fit));
    if (trials.choice() >= firstStanding) standing.add(trials.choice() - firstStanding, chosen);
  }
}
