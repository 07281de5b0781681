package io.fluxfit.assess;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ReadingRange;
import io.fluxfit.ingest.RowHistory;
import io.fluxfit.ingest.RowVariables;
import io.fluxfit.ingest.Veto;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a comparison, and the role that each plays for all formulas alike. A row that some
 * formula cannot use stays in its place, so that {@code row}, {@code elapsed} and lags are what
 * they would be in a fit.
 */
final class SharedRows implements AutoCloseable {
  enum RowRole {
    FITTED,
    HELD,
    NONE
  }

  private static final int BATCH_ROWS = 2048;

  private final class KeyRows {
    final ReadingRange[] ranges = new ReadingRange[columns.size()];
    long usable;
    long passed;

    KeyRows() {
      Arrays.setAll(ranges, column -> new ReadingRange());
    }
  }

  private final Map<Skip, Long> skipped = new EnumMap<>(Skip.class);
  private final List<String> columns;
  private final List<Settings> formulas;
  private final double heldShare;
  private final boolean needsTime;
  private final int mostKeys;
  private final Map<@Nullable String, KeyRows> byKey = new LinkedHashMap<>();
  private final Spool read;

  /** Here a row that plays no role has the weight of zero. */
  private final Spool judged;

  private Batch open;
  private boolean weighted;

  /**
   * For batches of this model's columns.
   *
   * @param heldShare of each key's rows; NaN to hold out those that are marked {@link Batch#inRun}
   */
  SharedRows(Model joint, List<Settings> formulas, double heldShare, long heapBytes) {
    this.formulas = formulas;
    this.heldShare = heldShare;
    columns = joint.columns();
    needsTime = formulas.stream().anyMatch(Settings::needsTime);
    mostKeys = formulas.stream().mapToInt(one -> one.get(Setting.MAX_KEYS)).min().orElseThrow();
    read = new Spool(joint, heapBytes / 2);
    judged = new Spool(joint, heapBytes / 2);
    open = newBatch();
  }

  private Batch newBatch() {
    return new Batch(
        columns.size(), Math.max(16, Math.min(BATCH_ROWS, (1 << 17) / columns.size())));
  }

  void add(Batch batch) {
    weighted |= batch.isWeighted();
    for (int row = 0; row < batch.size(); row++) {
      Skip reason = batch.skipped(row);
      // A reader gives this mark to an unreadable row that does not meet the condition.
      if (reason == Skip.BETWEEN_RUNS) reason = Skip.MALFORMED;
      String key = batch.key(row);
      boolean keyless = batch.isKeyed() && (key == null || key.isEmpty());
      KeyRows own = byKey.get(key);
      if (keyless || !(RowVariables.counts(reason) || RowHistory.isLent(batch, row))) {
        skip(reason == null ? Skip.MISSING : reason);
      } else if (own == null && byKey.size() >= mostKeys) {
        skip(Skip.KEY_LIMIT);
      } else {
        if (own == null) own = byKey.computeIfAbsent(key, absent -> new KeyRows());
        keep(batch, row, reason, own);
      }
    }
  }

  private void keep(Batch batch, int from, @Nullable Skip reason, KeyRows own) {
    boolean alike = open.isKeyed() == batch.isKeyed() && open.isWeighted() == batch.isWeighted();
    if (open.size() == open.capacity() || !alike) flush();
    boolean lent = RowHistory.isLent(batch, from);
    int row = open.addRow();
    for (int column = 0; column < columns.size(); column++) {
      double value = reason == null || lent ? batch.get(column, from) : Double.NaN;
      open.set(column, row, value);
      own.ranges[column].note(value);
    }
    if (batch.isKeyed()) open.setKey(row, batch.key(from));
    if (batch.isWeighted()) open.setWeight(row, batch.weight(from));
    if (needsTime || batch.isJoined()) open.setTime(row, batch.time(from));
    if (Double.isNaN(heldShare)) open.setInRun(row, Boolean.TRUE.equals(batch.inRun(from)));
    if (reason != null) open.skip(row, reason);
  }

  private void flush() {
    if (open.size() == 0) return;
    read.add(open);
    open = newBatch();
  }

  /** Counts a row that plays no role. */
  void skip(Skip reason) {
    skipped.merge(reason, 1L, Long::sum);
  }

  Map<Skip, Long> skipped() {
    return Collections.unmodifiableMap(skipped);
  }

  boolean isWeighted() {
    return weighted;
  }

  Set<@Nullable String> keys() {
    return Collections.unmodifiableSet(byKey.keySet());
  }

  /** Ends the adding, and finds the rows that every formula can use. */
  void judge() {
    flush();
    List<Veto> vetoes = formulas.stream().map(one -> new Veto(one, columns)).toList();
    boolean keepsCodes = formulas.stream().allMatch(one -> one.get(Setting.KEEP_CODES));
    read.replay(
        batch -> {
          @Nullable Skip[] reasons = new Skip[batch.size()];
          Arrays.setAll(reasons, batch::skipped);
          if (!keepsCodes) blankCodes(batch, reasons);
          for (Veto veto : vetoes) veto.cast(batch, reasons);
          for (int row = 0; row < reasons.length; row++) {
            Skip reason = reasons[row];
            if (reason == null) of(batch, row).usable++;
            else setAside(batch, row, reason);
          }
          judged.add(batch);
        });
    read.close();
  }

  private void blankCodes(Batch batch, @Nullable Skip[] reasons) {
    for (int row = 0; row < batch.size(); row++) {
      ReadingRange[] ranges = of(batch, row).ranges;
      for (int column = 0; column < ranges.length; column++) {
        if (!ranges[column].rejects(batch.get(column, row))) continue;
        batch.set(column, row, Double.NaN);
        reasons[row] = Skip.NO_READING;
      }
    }
  }

  private void setAside(Batch batch, int row, Skip reason) {
    skip(reason);
    unweigh(batch, row);
  }

  /** Gives a row the weight of zero, with which a fit passes over it but keeps it for its lags. */
  static void unweigh(Batch batch, int row) {
    if (!batch.isWeighted())
      for (int other = 0; other < batch.size(); other++) batch.setWeight(other, 1);
    batch.setWeight(row, 0);
  }

  private KeyRows of(Batch batch, int row) {
    return Objects.requireNonNull(byKey.get(batch.key(row)));
  }

  /** Goes through the rows, with the role of each. */
  void replay(BiConsumer<Batch, RowRole[]> each) {
    for (KeyRows own : byKey.values()) own.passed = 0;
    judged.replay(
        batch -> {
          RowRole[] roles = new RowRole[batch.size()];
          for (int row = 0; row < roles.length; row++) roles[row] = role(batch, row);
          each.accept(batch, roles);
        });
  }

  private RowRole role(Batch batch, int row) {
    if (!(batch.weight(row) > 0)) return RowRole.NONE;
    if (Double.isNaN(heldShare))
      return Boolean.TRUE.equals(batch.inRun(row)) ? RowRole.HELD : RowRole.FITTED;
    KeyRows own = of(batch, row);
    return own.passed++ < own.usable - Math.round(heldShare * own.usable)
        ? RowRole.FITTED
        : RowRole.HELD;
  }

  @Override
  public void close() {
    try (read) {
      judged.close();
    }
  }
}
