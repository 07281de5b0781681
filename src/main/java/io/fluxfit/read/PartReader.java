package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.CellParser;
import io.fluxfit.read.cell.PartRule;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.text.StringInterner;

/** Finishes a row that is only a part of one, for the fit's join or average. For one thread. */
final class PartReader {
  private final ColumnRoles roles;
  private final CellParser values;
  private final PartRule rule;
  private final boolean messages;
  private final StringInterner interner = new StringInterner();

  PartReader(ColumnRoles roles, CellParser values, boolean messages) {
    this.roles = roles;
    this.values = values;
    this.messages = messages;
    rule = PartRule.of(roles.options, values::instant);
  }

  boolean isOfAnotherSeries(RowCells cells) {
    if (roles.options.pivot() == null) return false;
    for (int slot = 0; slot < roles.names.size(); slot++) if (cells.has(slot)) return false;
    return true;
  }

  /** Whether the filter can judge this reading now. Otherwise it waits for the whole row. */
  boolean meetsFilterAlone(RowCells cells) {
    for (int slot : roles.where) if (!has(cells, slot)) return false;
    for (int slot : roles.columns) if (has(cells, slot)) return true;
    return false;
  }

  /** Whether the part says anything of this column. A blank in a table does not. */
  boolean has(RowCells cells, int slot) {
    return cells.has(slot) && (messages || !cells.isEmpty(slot));
  }

  /** Says that the batch holds parts. Without a filter or a weight, plain values need no more. */
  void label(Batch batch) {
    batch.setPartRule(rule.words());
  }

  /**
   * Tells the columns that have no reading from those that the part lacks, and adds its operands.
   *
   * @param passed whether it has met the filter
   */
  void complete(RowCells cells, boolean passed, Batch batch, int row) {
    label(batch);
    boolean anyValue = batch.inRun(row) != null;
    for (int place : roles.places) anyValue |= !Double.isNaN(batch.get(place, row));
    if (rule.operands() > 0) anyValue |= readOperands(cells, passed, batch, row);
    // A table of two sensors leaves one cell blank in each row, and so says nothing by it.
    if (anyValue && !messages) return;
    for (int column = 0; column < roles.columns.length; column++) {
      int place = roles.places[column];
      if (cells.has(roles.columns[column]) && Double.isNaN(batch.get(place, row)))
        batch.set(place, row, PartRule.NO_READING);
    }
  }

  /** Returns whether the part has any. */
  private boolean readOperands(RowCells cells, boolean passed, Batch batch, int row) {
    for (int operand = PartRule.PASSED; operand < rule.operands(); operand++)
      batch.setOperand(operand, row, Double.NaN);
    if (passed) batch.setOperand(PartRule.PASSED, row, 1);
    boolean any = false;
    for (int name = 0; !passed && name < roles.where.length; name++) {
      int slot = roles.where[name];
      if (!read(cells, slot, rule.operandOfName(name), batch, row)) continue;
      String text = interner.text(cells.bytes(slot), cells.start(slot), cells.end(slot));
      batch.setOperand(rule.operandOfName(name) + 1, row, rule.code(text));
      any = true;
    }
    for (int field = 0; field < roles.weightFields.length; field++)
      any |= read(cells, roles.weightFields[field], rule.operandOfWeight(field), batch, row);
    return any;
  }

  private boolean read(RowCells cells, int slot, int operand, Batch batch, int row) {
    if (!has(cells, slot)) return false;
    double value = values.number(cells, slot);
    batch.setOperand(operand, row, Double.isFinite(value) ? value : PartRule.NO_READING);
    return true;
  }
}
