package io.fluxfit.assess;

import io.fluxfit.assess.SharedRows.RowRole;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ranks formulas by their error on rows that are held out from their fits. A row or a key that one
 * cannot use counts for none. The source is read once, into a {@link Spool}, since its last rows
 * are known only at its end. For one thread at a time.
 */
public final class HoldoutRanking implements AutoCloseable {
  /**
   * In the place of a share: hold out the rows that their source has marked {@link Batch#inRun}.
   */
  public static final double MARKED_ROWS = Double.NaN;

  private static final long HEAP_BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final List<Candidate> candidates = new ArrayList<>();
  private final SharedRows rows;
  private final boolean inTargetUnits;
  private final boolean holdsLastRows;
  private int keysLeftOut;

  /**
   * For batches of the columns of {@code joint}, among which are those of every formula.
   *
   * @param heldShare the share of each key's rows, from the last back
   * @throws IllegalArgumentException if the formulas cannot be compared
   */
  public HoldoutRanking(Model joint, List<Settings> formulas, double heldShare) {
    this(joint, formulas, heldShare, HEAP_BYTES);
  }

  HoldoutRanking(Model joint, List<Settings> formulas, double heldShare, long heapBytes) {
    if (heldShare <= 0 || heldShare >= 1)
      throw new IllegalArgumentException("`holdout` must be above 0% and below 100%");
    for (Settings settings : formulas) {
      if (settings.reportsOnTheWay() || settings.get(Setting.RESET_ON_CHANGE))
        throw new IllegalArgumentException("fits with runs, periods or resets cannot be compared");
      candidates.add(new Candidate(settings, joint.columns()));
    }
    inTargetUnits =
        formulas.stream()
                .map(one -> one.model().formula().leftText().replace(" ", ""))
                .distinct()
                .count()
            > 1;
    holdsLastRows = !Double.isNaN(heldShare);
    if (inTargetUnits) agreeOnTarget();
    rows = new SharedRows(joint, formulas, heldShare, heapBytes);
  }

  private void agreeOnTarget() {
    Candidate first = candidates.get(0);
    for (Candidate candidate : candidates) {
      String column = candidate.explained();
      if (column == null) {
        throw new IllegalArgumentException(
            "the left sides differ, and that of '%s' cannot be solved for one column, so their errors have no common unit"
                .formatted(candidate.settings.model()));
      }
      if (!column.equals(first.explained())) {
        throw new IllegalArgumentException(
            "the formulas must explain one column, and these explain %s and %s"
                .formatted(first.explained(), column));
      }
      candidate.undoLeftSide();
    }
  }

  /** What the errors are errors of: the left side, or where those differ, the column in them. */
  public String unit() {
    Candidate first = candidates.get(0);
    return inTargetUnits
        ? String.valueOf(first.explained())
        : first.settings.model().formula().leftText();
  }

  /** Takes the next rows. The batch is free again afterwards. */
  public void add(Batch batch) {
    if (inTargetUnits && batch.isWeighted()) {
      throw new IllegalArgumentException(
          "a weight or a sigma belongs to one left side, and these formulas have several");
    }
    rows.add(batch);
  }

  /** Fits and scores the formulas, and gives them best first. Call it once. */
  public List<Score> rank() {
    rows.judge();
    for (Candidate candidate : candidates) candidate.fit(this::replayFitted);
    // One that fails on most keys would leave the others to be ranked on a few.
    int best = candidates.stream().mapToInt(Candidate::keysFitted).max().orElse(0);
    List<Candidate> ranked =
        candidates.stream().filter(one -> 2 * one.keysFitted() > best).toList();
    Set<@Nullable String> keys = new HashSet<>(rows.keys());
    keys.removeIf(key -> !ranked.stream().allMatch(one -> one.fits(key)));
    keysLeftOut = rows.keys().size() - keys.size();
    if (!ranked.isEmpty()) rows.replay((batch, roles) -> score(ranked, keys, batch, roles));
    List<Score> scores = new ArrayList<>();
    for (Candidate one : candidates)
      scores.add(ranked.contains(one) ? one.score(rows.keys()) : one.unscored(rows.keys().size()));
    // NaN sorts last.
    scores.sort(Comparator.comparingDouble(Score::holdoutRmse).thenComparingDouble(Score::aicc));
    return scores;
  }

  private void replayFitted(Consumer<Batch> fit) {
    rows.replay(
        (batch, roles) -> {
          // No fitted row follows one that is held out from the end, so no lag needs it.
          if (holdsLastRows && Arrays.stream(roles).allMatch(RowRole.HELD::equals)) return;
          Batch fitted = Arrays.asList(roles).contains(RowRole.HELD) ? batch.copy() : batch;
          for (int row = 0; row < roles.length; row++)
            if (roles[row] == RowRole.HELD) SharedRows.unweigh(fitted, row);
          fit.accept(fitted);
        });
  }

  private void score(
      List<Candidate> ranked, Set<@Nullable String> keys, Batch batch, RowRole[] roles) {
    for (int row = 0; keysLeftOut > 0 && row < roles.length; row++)
      if (!keys.contains(batch.key(row))) roles[row] = RowRole.NONE;
    for (Candidate one : ranked) {
      one.predict(batch, roles, rows.isWeighted());
      for (int row = 0; row < roles.length; row++) {
        if (roles[row] == RowRole.NONE || one.hasPredicted(row)) continue;
        roles[row] = RowRole.NONE;
        rows.skip(Skip.DOMAIN);
      }
    }
    for (Candidate one : ranked) one.count(batch, roles);
  }

  /** After {@link #rank}: the rows that counted for no formula, by reason. */
  public Map<Skip, Long> skipped() {
    return rows.skipped();
  }

  /** After {@link #rank}: the keys that counted for no formula, since one had no usable fit. */
  public int keysLeftOut() {
    return keysLeftOut;
  }

  @Override
  public void close() {
    rows.close();
  }
}
