package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.PartRule;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row of a source, which has only some of a fit's columns. It is reused for every row.
 *
 * <p>Its quantities are the formula's columns in reading order, the target last of them; then the
 * weight that a program gave; then the operands of the {@link PartRule}.
 */
final class Part {
  final int columns;
  final int target;

  /** See {@link PartRule#isGiven}. */
  double[] values;

  Batch batch;
  int row;
  double time;

  /** Whether its time is only its arrival from a backlog, which says nothing of its age. */
  boolean undated;

  @Nullable Boolean inRun;

  Part(int columns) {
    this.columns = columns;
    target = columns - 1;
    values = new double[firstOperand()];
    batch = new Batch(columns, 1);
  }

  int weight() {
    return columns;
  }

  int firstOperand() {
    return columns + 1;
  }

  void follow(PartRule rule) {
    values = new double[firstOperand() + rule.operands()];
  }

  /** Moves to a row of its batch. One that the source has skipped has no values. */
  void load(int next) {
    row = next;
    time = batch.time(row);
    undated = batch.operand(PartRule.UNDATED, row) == 1;
    inRun = batch.inRun(row);
    Arrays.fill(values, Double.NaN);
    if (batch.skipped(row) != null) return;
    for (int column = 0; column < columns; column++) values[column] = batch.get(column, row);
    if (batch.isWeighted() && has(target)) values[weight()] = batch.weight(row);
    for (int at = firstOperand() + PartRule.PASSED; at < values.length; at++)
      values[at] = batch.operand(at - firstOperand(), row);
  }

  boolean has(int quantity) {
    return PartRule.isGiven(values[quantity]);
  }

  /** The first quantity that it has, or -1. */
  int first() {
    for (int quantity = 0; quantity < values.length; quantity++) if (has(quantity)) return quantity;
    return -1;
  }
}
