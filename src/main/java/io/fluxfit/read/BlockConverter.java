package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.cell.MissingMarkers;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.read.text.SameDayParser;
import java.util.Arrays;

/**
 * Turns a block of cells into rows of a batch, a column at a time. It takes plain numbers, gaps and
 * times of the latest day, and leaves any other row to the {@link RowConverter}. For one thread.
 */
final class BlockConverter {
  private final ColumnRoles roles;
  private final RowConverter converter;
  private final RowCells cells;
  private final MissingMarkers missing;
  private final boolean needsTime;
  private final boolean stamped;

  /** The one slot that holds the rows' times or stamps, or -1. */
  private final int timeSlot;

  /** Whether even a row of plain numbers is left to the other. */
  private final boolean leavesAll;

  /** By row: whether it is left to the other, its time if that is of the latest day, its weight. */
  private boolean[] unusual = {};

  private double[] times = {};
  private double[] weights = {};
  private boolean anyUnusual;

  BlockConverter(ColumnRoles roles, RowConverter converter, RowCells cells) {
    this.roles = roles;
    this.converter = converter;
    this.cells = cells;
    missing = new MissingMarkers(roles.options.missing());
    needsTime = roles.time.length > 0;
    stamped = roles.stamp.length + roles.serial.length > 0;
    int[] slots = needsTime ? roles.time : roles.stamp;
    timeSlot = slots.length == 1 ? slots[0] : -1;
    boolean hasOperands = roles.condition != null || roles.weight != null;
    leavesAll =
        roles.runCondition != null
            || roles.sequence >= 0
            || (roles.weight != null && !roles.weight.isColumn())
            || (converter.parts != null && hasOperands);
  }

  /** Appends a block whose first row is on this line. */
  void add(CellBlock block, int line, Batch batch) {
    int first = batch.size();
    int rows = block.rows();
    begin(block);
    batch.addRows(rows);
    for (int row = 0; row < rows; row++)
      batch.setLineOffset(first + row, line + row * block.linesPerRow);
    if (timeSlot >= 0) readTimes(block);
    for (int column = 0; column < roles.columns.length; column++) {
      int place = roles.places[column];
      if (readNumbers(block, roles.columns[column], batch.column(place), first))
        batch.markDates(place);
    }
    if (roles.weight != null && !leavesAll) readWeights(block, roles.weight, batch, first);
    converter.clearUnread(batch, first);
    if (roles.key >= 0) readKeys(block, batch, first);
    if (converter.parts != null) converter.parts.label(batch);
    if (anyUnusual || stamped || needsTime || roles.condition != null)
      finishRows(block, batch, first);
  }

  private void begin(CellBlock block) {
    if (times.length < block.capacity) {
      unusual = new boolean[block.capacity];
      times = new double[block.capacity];
      weights = new double[block.capacity];
      Arrays.fill(times, Double.NaN);
    }
    Arrays.fill(unusual, 0, block.rows(), leavesAll);
    anyUnusual = leavesAll;
    cells.startRow();
  }

  private void readTimes(CellBlock block) {
    int field = block.fieldOf[timeSlot];
    byte[] bytes = block.bytes();
    SameDayParser day = converter.values.day(timeSlot);
    for (int row = 0, cell = field; row < block.rows(); row++, cell += block.width)
      times[row] = field < 0 ? Double.NaN : day.read(bytes, block.starts[cell], block.ends[cell]);
  }

  /** Returns whether any of them was written as a date. */
  private boolean readNumbers(CellBlock block, int slot, double[] out, int first) {
    int field = block.fieldOf[slot];
    int rows = block.rows();
    if (field < 0) {
      Arrays.fill(out, first, first + rows, Double.NaN);
      return false;
    }
    boolean dated = false;
    for (int row = 0, cell = field; row < rows; row++, cell += block.width) {
      double value = block.numbers[cell];
      if (Double.isNaN(value)) {
        int from = block.starts[cell];
        int to = block.ends[cell];
        value =
            slot == timeSlot
                ? times[row]
                : converter.values.day(slot).read(block.bytes(), from, to);
        if (!Double.isNaN(value)) dated = true;
        else noteGap(row, missing.matches(block.bytes(), from, to));
      }
      out[first + row] = value;
    }
    for (int row = 0; missing.hasNumbers() && row < rows; row++) {
      if (!missing.matches(out[first + row])) continue;
      out[first + row] = Double.NaN;
      noteGap(row, true);
    }
    return dated;
  }

  /** What a gap in a part means depends on its other cells. */
  private void noteGap(int row, boolean isMarker) {
    if (isMarker && converter.parts == null) return;
    unusual[row] = true;
    anyUnusual = true;
  }

  private void readWeights(CellBlock block, WeightRule rule, Batch batch, int first) {
    readNumbers(block, roles.weightFields[0], weights, 0);
    for (int row = 0; row < block.rows(); row++)
      batch.setWeight(first + row, rule.of(weights[row]));
  }

  private void readKeys(CellBlock block, Batch batch, int first) {
    int field = block.fieldOf[roles.key];
    if (field >= 0)
      converter.interner.fetch(
          block.bytes(), block.starts, block.ends, field, block.width, block.rows());
    for (int row = 0, cell = field; row < block.rows(); row++, cell += block.width) {
      if (field < 0) batch.setKey(first + row, null);
      else
        converter.readKey(block.bytes(), block.starts[cell], block.ends[cell], batch, first + row);
    }
  }

  /** Row by row, since the {@link ClockMarks} must be in order. */
  private void finishRows(CellBlock block, Batch batch, int first) {
    for (int row = 0, place = first; row < block.rows(); row++, place++) {
      if (stamped) readStamps(block, row, batch, place);
      if (unusual[row]) {
        block.load(row, cells);
        converter.readValues(cells, batch, place);
      } else if (roles.condition != null && !passesFilter(block, row)) {
        batch.skip(place, Skip.FILTERED);
      } else if (needsTime) {
        batch.setTime(
            place, Double.isNaN(times[row]) ? anyTime(block, row, batch, place) : times[row]);
      }
    }
  }

  private void readStamps(CellBlock block, int row, Batch batch, int place) {
    if (!needsTime && roles.serial.length == 0 && !Double.isNaN(times[row])) {
      batch.setStamp(place, times[row]);
      return;
    }
    block.load(row, roles.stamp, cells);
    block.load(row, roles.serial, cells);
    converter.readStamps(cells, batch, place);
  }

  private boolean passesFilter(CellBlock block, int row) {
    block.load(row, roles.where, cells);
    return converter.passesFilter(cells);
  }

  private double anyTime(CellBlock block, int row, Batch batch, int place) {
    block.load(row, roles.time, cells);
    return converter.time(cells, batch, place);
  }
}
