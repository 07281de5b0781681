package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.read.cell.PartRule;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the rows that a join or an average makes, and those that it only counts, in a batch. */
final class WholeRows {
  final Wanted wanted;
  final Part part;

  /** Whether readings that make no row are to be handed on. */
  final boolean lends;

  private final List<String> names;
  private final int inputs;
  private PartRule rule = PartRule.NONE;
  private Batch batch;
  private BitSet aside = new BitSet();

  /** The quantities of the row that is being put together, as in a {@link Part}. */
  double[] values;

  /** The line that the batch counts from; 0 if its rows have none. */
  private long firstLine;

  /** Whether rows come from the part at hand, and so have its line. */
  boolean atPart;

  WholeRows(Model model, Wanted wanted) {
    this.wanted = wanted;
    lends = wanted == Wanted.PAIRS_AND_READINGS || Aligner.readsBetweenRows(model);
    names = model.inReadingOrder().columns();
    inputs = model.inReadingOrder().inputs().size();
    part = new Part(names.size());
    values = part.values.clone();
    batch = new Batch(names.size(), 1);
  }

  PartRule rule() {
    return rule;
  }

  void follow(List<String> words) {
    if (words.equals(rule.words())) return;
    rule = new PartRule(words);
    part.follow(rule);
    values = part.values.clone();
  }

  int inputs() {
    return inputs;
  }

  /** The first column that a wanted row needs and the {@link #values} lack, or -1. */
  int lacking() {
    return switch (wanted) {
      case INPUTS -> lacking(0, inputs);
      case TARGETS -> lacking(part.target, part.columns);
      default -> lacking(0, part.columns);
    };
  }

  private int lacking(int from, int to) {
    for (int column = from; column < to; column++)
      if (!PartRule.isGiven(values[column])) return column;
    return -1;
  }

  /** Adds the {@link #values} as a row, and returns its place. */
  int add(@Nullable String key, double time, @Nullable Boolean inRun) {
    int row = open(key, time);
    for (int column = 0; column < part.columns; column++) batch.set(column, row, values[column]);
    if (!rule.passes(values, part.firstOperand())) batch.skip(row, Skip.FILTERED);
    else if (inRun != null) batch.setInRun(row, inRun);
    double weight =
        rule.weighs() ? rule.weight(values, part.firstOperand()) : values[part.weight()];
    if (!rule.weighs() && Double.isNaN(weight)) return row;
    if (!batch.isWeighted())
      for (int before = 0; before < row; before++) batch.setWeight(before, 1);
    batch.setWeight(row, weight);
    return row;
  }

  /** Adds them as a row that is only to be predicted, if they can be; and returns whether so. */
  boolean addForPrediction(@Nullable String key, double time) {
    if (lacking(0, inputs) >= 0 || !rule.passes(values, part.firstOperand())) return false;
    int row = add(key, time, null);
    aside.set(row, wanted == Wanted.PAIRS_AND_INPUTS);
    return true;
  }

  /** Gives a row the sequence number of the part at hand. */
  void number(int row) {
    if (!part.batch.isSequenced()) return;
    if (!batch.isSequenced())
      for (int before = 0; before < row; before++) batch.setSequence(before, Double.NaN);
    batch.setSequence(row, part.batch.sequence(part.row));
  }

  /** Adds a row that is only to be counted, and returns its place. */
  int skip(@Nullable String key, Skip reason, @Nullable String detail) {
    int row = open(key, Double.NaN);
    for (int column = 0; column < part.columns; column++) batch.set(column, row, Double.NaN);
    batch.skip(row, reason);
    if (detail != null) batch.explain(row, detail);
    return row;
  }

  /**
   * Gives the row that was just counted the {@link #values} and the part's time, if they are
   * wanted.
   */
  void lend() {
    if (!lends) return;
    int row = batch.size() - 1;
    for (int column = 0; column < part.columns; column++) batch.set(column, row, values[column]);
    batch.setTime(row, part.time);
  }

  /** Counts a target, or the span that starts here, for lack of this column. */
  void unpaired(@Nullable String key, int column, double spanStart, @Nullable Boolean inRun) {
    if (Boolean.FALSE.equals(inRun)) {
      betweenRuns(key);
      return;
    }
    int row = skip(key, Skip.UNPAIRED, null);
    if (column < 0 || !batch.wantsDetail()) return;
    String name = names.get(column);
    batch.explain(
        row,
        Double.isNaN(spanStart)
            ? "no fresh value of " + name
            : "no value of " + name + " for " + Instant.ofEpochMilli(Math.round(spanStart * 1e3)));
  }

  /** Tells a key's fit that the condition of its run has failed. */
  void betweenRuns(@Nullable String key) {
    int row = skip(key, Skip.BETWEEN_RUNS, null);
    batch.setInRun(row, false);
  }

  private int open(@Nullable String key, double time) {
    int row = batch.addRow();
    if (key != null) batch.setKey(row, key);
    batch.setTime(row, time);
    if (batch.isWeighted()) batch.setWeight(row, 1);
    if (batch.isSequenced()) batch.setSequence(row, Double.NaN);
    batch.setLineOffset(row, (int) ((atPart ? part.batch.line(part.row) : 0) - firstLine));
    if (atPart && part.batch.origin(part.row) != null)
      batch.setOrigin(row, part.batch.origin(part.row));
    return row;
  }

  int size() {
    return batch.size();
  }

  /** Starts another batch. The one before is left to whoever took it. */
  void begin(long line) {
    if (batch.size() > 0) {
      batch = new Batch(names.size(), batch.size());
      aside = new BitSet();
    }
    firstLine = line;
    batch.setFirstLine(line);
  }

  Batch batch() {
    batch.markJoined();
    batch.markLike(part.batch);
    return batch;
  }

  /** The first row from this one on that is only to be predicted; else the size. */
  int nextAside(int from) {
    int next = aside.nextSetBit(from);
    return next < 0 ? batch.size() : next;
  }
}
