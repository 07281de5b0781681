package io.fluxfit.learn;

import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Summary;
import io.fluxfit.solve.MultiStart;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.SearchBudget;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.SearchesRecord;

/**
 * Says when a stream's minimum should be looked for afresh: as the data grows, and sooner when the
 * fit is in trouble. The gaps grow with the data, so the cost for each row stays bounded.
 */
public final class SearchSchedule {
  /** A fit that worsens is searched after a pause that has been halved this often. */
  private static final int HASTE = 6;

  /** A minimum that is lower by less than this many variances fits no better than chance. */
  private static final double NEGLIGIBLE = 4;

  /** The most rows between searches of a window that is shorter, and of a fit in trouble. */
  private static final int LONGEST_GAP = 50_000;

  private static final int LONGEST_GAP_IN_TROUBLE = 5_000;

  /**
   * A rise is beyond chance past this many variances, plus so many for the root of the rows
   * changed.
   */
  private static final int ALARM = 15;

  private static final int ALARM_PER_ROOT = 6;

  /** Likewise, what a rival can gain by chance. */
  private static final int LUCK_PER_ROOT = 3;

  /** On noise, the new rows between searches, as a multiple of the old. */
  private static final int GROWTH_ON_NOISE = 3;

  /** In the units of a {@link SearchBudget}: what each row pays for, and what may be owed. */
  private static final long EARNED = 2_000;

  private static final long CREDIT = 30_000_000;

  private final Workspace workspace;
  private long searchedAt;

  /** Searches for a worsening fit since one last helped. Each doubles the pause. */
  private int alarms;

  /** What searches have cost, less what the rows up to the latest have paid. */
  private long owed;

  private boolean cutShort;

  /** The variance of the residuals after the latest search. */
  private double variance;

  /** How far the next lowest minimum was above this one at the latest search, in variances. */
  private double lead;

  int starts;
  int agreed;

  SearchSchedule(Workspace workspace) {
    this.workspace = workspace;
  }

  public int starts() {
    return starts;
  }

  public int agreed() {
    return agreed;
  }

  /** {@code noise} is what {@link #isNoise} says, here and in {@link #isInDoubt}. */
  boolean isDue(Memory memory, boolean noise, boolean inTrouble) {
    long since = memory.seen() - searchedAt;
    long growth = noise ? GROWTH_ON_NOISE * searchedAt : searchedAt * 2 / 3;
    if (since >= Math.min(growth, Math.max(memory.kept().size(), LONGEST_GAP))) {
      alarms = 0;
      return true;
    }
    if (owed - since * EARNED > CREDIT) return false;
    // A verdict of noise was on rows that a window or half-life has since let go.
    boolean forgets = Double.isFinite(workspace.problem.forgetting.horizon(1));
    if (noise && forgets && since >= memory.summary().effectiveCount() / 2) return true;
    long patience = Math.min(searchedAt / 8, LONGEST_GAP_IN_TROUBLE);
    if (!noise && since > patience + 2 && (inTrouble || isInDoubt(memory, false))) return true;
    if (!memory.isAnchored() || since <= (patience >> Math.max(0, HASTE - alarms)) + 2)
      return false;
    if (!(rise(memory) > ALARM + ALARM_PER_ROOT * Math.sqrt(changedRows(memory)))) return false;
    alarms++;
    return true;
  }

  /**
   * Whether the formula has found nothing in enough rows to show something, so that effort is
   * wasted.
   */
  boolean isNoise(Memory memory) {
    if (!memory.isAnchored() || workspace.problem.hasFewRows((double) memory.count())) return false;
    QuadraticModel quadratic = workspace.quadratic(memory);
    Summary summary = memory.summary();
    return quadratic.isFinite()
        && SearchBudget.isNoise(workspace.problem, summary, quadratic.variance() * summary.mass());
  }

  /** What a search on a stream may take now. */
  SearchBudget budget(Memory memory) {
    return SearchBudget.after(memory.seen() - searchedAt);
  }

  /** Whether the rows since the latest search may have made another minimum the lowest. */
  boolean isInDoubt(Memory memory, boolean noise) {
    if (!memory.isAnchored()) return false;
    if (cutShort && noise) return true;
    if (memory.seen() == searchedAt) return false;
    // What this minimum has lost, and what another can have gained from the same rows by chance.
    double swing = rise(memory) + LUCK_PER_ROOT * Math.sqrt(changedRows(memory));
    // A flat curve is always a rival, whether or not an attempt ended on one.
    Summary summary = memory.summary();
    double explained =
        (summary.flatSquares() / summary.mass() / workspace.quadratic(memory).variance() - 1)
            * summary.effectiveCount();
    return swing > NEGLIGIBLE + Math.min(lead, Math.max(0, explained));
  }

  /** The rise of the sum of squares since the latest search, beyond what was due, in variances. */
  private double rise(Memory memory) {
    QuadraticModel quadratic = workspace.quadratic(memory);
    if (!quadratic.isFinite()) return Double.POSITIVE_INFINITY;
    double rounding = quadratic.rounding();
    return (quadratic.variance() - variance)
        * memory.summary().effectiveCount()
        / (variance + rounding);
  }

  /** The rows that have come or gone since the latest search. */
  private double changedRows(Memory memory) {
    return Math.min((double) (memory.seen() - searchedAt), 2 * memory.summary().effectiveCount());
  }

  /** Whether the latest search was whole, and saw practically all of the data. */
  boolean isRecent(Memory memory) {
    return searchedAt > 0 && !cutShort && memory.seen() - searchedAt <= memory.kept().size() / 1000;
  }

  void searched(Memory memory, MultiStart.Outcome outcome) {
    owed = Math.max(0, owed - (memory.seen() - searchedAt) * EARNED) + outcome.cost();
    searchedAt = memory.seen();
    if (!outcome.confirmed()) alarms = Math.min(alarms, HASTE / 2);
    cutShort = outcome.cutShort();
    starts = outcome.starts();
    agreed = outcome.agreed();
    lead = outcome.lead();
    variance = outcome.minimum().value() / outcome.minimum().summary().mass();
  }

  void settled(double varianceNow) {
    variance = varianceNow;
  }

  void set(SearchSchedule other) {
    searchedAt = other.searchedAt;
    variance = other.variance;
    alarms = other.alarms;
    owed = other.owed;
    cutShort = other.cutShort;
    starts = other.starts;
    agreed = other.agreed;
    lead = other.lead;
  }

  SearchesRecord save() {
    return SearchesRecord.newBuilder()
        .setSearchedAt(searchedAt)
        .setVariance(variance)
        .setAlarms(alarms)
        .setOwed(owed)
        .setCutShort(cutShort)
        .setStarts(starts)
        .setAgreed(agreed)
        .setLead(lead)
        .build();
  }

  void restore(SearchesRecord saved) {
    searchedAt = saved.getSearchedAt();
    variance = saved.getVariance();
    alarms = saved.getAlarms();
    owed = saved.getOwed();
    cutShort = saved.getCutShort();
    starts = saved.getStarts();
    agreed = saved.getAgreed();
    lead = saved.hasLead() ? saved.getLead() : Double.POSITIVE_INFINITY;
  }
}
