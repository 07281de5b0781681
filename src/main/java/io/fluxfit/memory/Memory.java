package io.fluxfit.memory;

import io.fluxfit.fit.Errors;
import io.fluxfit.state.schema.MemoryRecord;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The data that a fit's loss runs over: always a {@link Summary}, and the rows too where a window
 * has to let them go or a curved loss has to linearise them again.
 */
public final class Memory {
  /** The share by which a reported loss may be off. */
  private static final double LOSS_TOLERANCE = 0.01;

  private static final int FEWEST_ROWS = 128;
  private static final int FEWEST_ROWS_PER_PARAMETER = 16;

  private final Linearizer linearizer;
  private final Problem problem;
  private final IntSupplier rowLimit;
  private final @Nullable KeptRows kept;
  private final @Nullable SlidingWindow window;
  public final @Nullable WindupGuard windup;

  /** Only where no rows are kept, and from the first row on. */
  private @Nullable StreamBlocks blocks;

  /**
   * How errors differed from classical ones, if they did, when a row's prediction last looked. That
   * holds until {@link #seen} reaches {@link #recentUntil}.
   */
  public @Nullable Inflation recentInflation;

  public long recentUntil;

  private Summary summary;
  private boolean summaryIsCurrent = true;
  private LinearizationPoint anchor;

  /** False until a curved loss has parameters to be linearised at. */
  private boolean anchored;

  /** The archive's {@link Archive#discrepancy} at the anchor; NaN until it is needed. */
  private double discrepancy = Double.NaN;

  /** Whether its rows and their archive belong to another memory, and must not be changed. */
  boolean borrowed;

  /** Rises whenever the summary changes, so that what was derived from it can be cached. */
  int version;

  /** The rows that it has ever been given. */
  long seen;

  double clock = Double.NEGATIVE_INFINITY;

  /** Past {@code rowLimit}, which may change, kept rows go to the archive. */
  public Memory(Linearizer linearizer, IntSupplier rowLimit) {
    this.linearizer = linearizer;
    problem = linearizer.problem;
    this.rowLimit = rowLimit;
    KeptRows rows = problem.keepsRows() ? new KeptRows(problem) : null;
    kept = rows;
    window =
        rows != null && problem.forgetting.windowed()
            ? new SlidingWindow(linearizer, rows, rowLimit)
            : null;
    windup = problem.forgetting.fades() ? new WindupGuard(problem) : null;
    summary = linearizer.newSummary();
    anchor = problem.origin;
    anchored = !problem.curved;
  }

  private Memory(Memory original) {
    linearizer = original.linearizer;
    problem = original.problem;
    rowLimit = original.rowLimit;
    kept = original.kept;
    window = null;
    blocks = original.blocks;
    windup = original.windup == null ? null : new WindupGuard(original.windup);
    summary = original.summary.copy();
    if (!original.summaryIsCurrent && original.window != null && original.anchored)
      original.window.peek(summary, original.anchor);
    anchor = original.anchor;
    anchored = original.anchored;
    seen = original.seen;
    clock = original.clock;
    discrepancy = original.discrepancy;
    borrowed = true;
  }

  public boolean borrowed() {
    return borrowed;
  }

  public int version() {
    return version;
  }

  public long seen() {
    return seen;
  }

  public double clock() {
    return clock;
  }

  /** A copy with an anchor of its own, over the same kept rows. It holds until rows are added. */
  public Memory fork() {
    return new Memory(this);
  }

  public void add(Rows rows) {
    version++;
    seen += rows.size;
    if (rows.clocks != null) {
      for (int i = 0; i < rows.size; i++) clock = Math.max(clock, rows.clocks[i]);
      if (windup != null) windup.observe(rows, clock);
    }
    if (window != null) {
      window.add(rows, anchor);
      summaryIsCurrent = false;
      return;
    }
    if (kept != null) {
      kept.append(rows, 0, rows.size);
      if (problem.forgetting.fades()) kept.evict();
    } else if (blocks == null) {
      blocks = StreamBlocks.ifWanted(linearizer, summary);
    }
    if (blocks != null) blocks.fold(linearizer, summary, rows, anchor);
    else if (anchored) linearizer.fold(summary, rows, anchor);
  }

  /** Counts the rows of a longer memory of the same stream as its own. The others have faded. */
  public void standFor(Memory longer) {
    seen = longer.seen;
    if (kept == null)
      System.arraycopy(longer.summary.extremes, 0, summary.extremes, 0, summary.extremes.length);
  }

  /** All its rows as blocks at the anchor. */
  public Blocks blocks() {
    if (kept != null) return blocksAfter(kept.archive.blocks(problem, anchor), linearizer, anchor);
    if (blocks == null) return new Blocks(List.of(Summary.ofBlock(problem).set(summary)), null);
    return blocks.at(problem, anchor.parameters, anchor.parameters).fadedTo(summary.clock);
  }

  /** The kept rows alone, as another linearizer sees them. */
  public Blocks keptBlocks(Linearizer other, LinearizationPoint point) {
    return blocksAfter(Blocks.NONE, other, point);
  }

  private Blocks blocksAfter(Blocks older, Linearizer used, LinearizationPoint point) {
    double mass = summary().mass - kept().archive.mass(problem.forgetting, clock);
    return new KeptBlocks(kept(), used, point, mass).after(older, summary());
  }

  /** The rows used; with a window, those in it. */
  public long count() {
    return kept != null && problem.forgetting.windowed() ? kept.size + kept.archive.count() : seen;
  }

  /** Whether there are no more rows than parameters. */
  public boolean isWarmingUp() {
    return count() <= problem.parameters;
  }

  public KeptRows kept() {
    return Objects.requireNonNull(kept);
  }

  public long archived() {
    return kept == null ? 0 : kept.archive.count();
  }

  /** Whether its loss can be vouched for, which rows that are no longer kept may prevent. */
  public boolean knowsLoss(double rounding) {
    if (!problem.curved || !anchored || archived() == 0) return true;
    Archive archive = kept().archive;
    boolean ample = hasAmpleSample();
    if (archive.rebuiltFrom > 1 && !ample) return false;
    if (Double.isNaN(discrepancy))
      discrepancy =
          ample
              ? archive.discrepancy(linearizer, anchor, clock)
              : archive.linearizationError(linearizer, anchor, clock);
    return discrepancy <= LOSS_TOLERANCE / 2 * summary().sum() + rounding;
  }

  /** Whether the archive's summaries would still tell the loss if made again from its sample. */
  public boolean hasAmpleSample() {
    return kept().archive.samplingError(linearizer, clock) <= LOSS_TOLERANCE * summary().mass;
  }

  /** The rows that it holds as they came. */
  public int keptRows() {
    return kept == null ? 0 : kept.size;
  }

  /** About what it takes of the heap. */
  public long bytes() {
    long summaries = 1L + (window == null ? 0 : window.summaries());
    return summaries * problem.summaryBytes()
        + (kept == null ? 0 : kept.bytes())
        + (blocks == null ? 0 : blocks.bytes());
  }

  /** The lowest limit on kept rows at which folding saves room and still leaves a sound fit. */
  public static int fewestRows(Problem problem) {
    int sound = Math.max(FEWEST_ROWS, FEWEST_ROWS_PER_PARAMETER * problem.parameters);
    if (!problem.forgetting.windowed()) return sound;
    long pieces = Archive.WINDOW_PIECES * problem.summaryBytes();
    return (int) Math.max(sound, pieces / (8L * (problem.variables + 1)));
  }

  /** Whether keeping one more row takes more of the heap. */
  public boolean needsRoom() {
    // A window that a whole block has left has had its full size, and is still weighed at that.
    return kept != null && seen - count() < Rows.BLOCK && kept.needsRoom(rowLimit.getAsInt());
  }

  public boolean isOverLimit() {
    return kept != null && kept.size > rowLimit.getAsInt();
  }

  /** Folds the oldest rows into a summary at the anchor, which should be the converged fit. */
  public void shrink() {
    kept().archiveOldest(rowLimit.getAsInt(), linearizer, anchor);
    discrepancy = Double.NaN;
    if (window != null) window.invalidate(false);
  }

  public boolean isAnchored() {
    return anchored;
  }

  public LinearizationPoint anchor() {
    return anchor;
  }

  /** Takes over a summary of all its rows at a new anchor. */
  public void anchorAt(LinearizationPoint newAnchor, Summary there) {
    version++;
    anchor = newAnchor;
    anchored = true;
    discrepancy = Double.NaN;
    summary = there;
    summaryIsCurrent = true;
    if (window != null) window.invalidate(true);
  }

  public Summary summary() {
    if (!summaryIsCurrent && window != null) window.summarise(summary, anchor);
    summaryIsCurrent = true;
    return summary;
  }

  public MemoryRecord save() {
    MemoryRecord.Builder saved = MemoryRecord.newBuilder().setSeen(seen).setClock(clock);
    if (problem.curved && anchored) saved.setAnchor(anchor.save());
    if (kept != null) saved.setKept(kept.save());
    if (windup != null) saved.setWindup(windup.save());
    if (blocks != null) saved.setBlocks(blocks.save());
    if (recentInflation != null) saved.setRecentInflation(recentInflation.save());
    saved.setRecentUntil(recentUntil);
    if (window == null) saved.setSummary(summary.save());
    return problem.forgetting.label(saved).build();
  }

  public void restore(MemoryRecord saved) {
    seen = saved.getSeen();
    clock = saved.getClock();
    anchored |= saved.hasAnchor();
    if (saved.hasAnchor()) anchor = LinearizationPoint.restore(saved.getAnchor(), problem);
    if (kept != null) kept.restore(saved.getKept(), linearizer);
    if (windup != null && saved.hasWindup()) windup.restore(saved.getWindup());
    if (saved.hasBlocks()) blocks = StreamBlocks.restore(saved.getBlocks(), linearizer);
    if (problem.errors != Errors.CLASSICAL) recentUntil = saved.getRecentUntil();
    if (saved.hasRecentInflation()) recentInflation = Inflation.restore(saved.getRecentInflation());
    if (window != null) summaryIsCurrent = seen == 0;
    else if (kept == null || saved.hasSummary()) summary.restore(saved.getSummary());
    else if (anchored) summary = kept.summarise(linearizer, anchor);
  }
}
