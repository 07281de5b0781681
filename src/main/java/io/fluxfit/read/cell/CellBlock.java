package io.fluxfit.read.cell;

import java.util.Arrays;

/** Several one-line rows that a splitter has cut at once. It fills the arrays; others only read. */
public abstract class CellBlock {
  /** How many fields a row has. */
  public final int width;

  /** For each slot its field, or -1 if the source lacks it. */
  public final int[] fieldOf;

  /** By row and then by field: the number if the cell is a plain one, else NaN; and its place. */
  public final double[] numbers;

  public final int[] starts;
  public final int[] ends;

  /** For each row, how many cells that should be numbers are not plain ones. */
  public final int[] irregular;

  protected byte[] bytes = new byte[0];
  protected int rows;

  protected CellBlock(int mostRows, int width, int slots) {
    this.width = width;
    irregular = new int[mostRows];
    numbers = new double[mostRows * width];
    Arrays.fill(numbers, Double.NaN);
    starts = new int[numbers.length];
    ends = new int[numbers.length];
    fieldOf = new int[slots];
    Arrays.fill(fieldOf, -1);
  }

  public final byte[] bytes() {
    return bytes;
  }

  public final int rows() {
    return rows;
  }

  /** Shows one row of the block as cells. */
  public final void load(int row, RowCells cells) {
    cells.startRow();
    for (int slot = 0; slot < fieldOf.length; slot++) load(row, slot, cells);
  }

  /** Shows one cell of a row. */
  public final void load(int row, int slot, RowCells cells) {
    int cell = row * width + fieldOf[slot];
    if (fieldOf[slot] >= 0) cells.set(slot, starts[cell], ends[cell], numbers[cell]);
  }
}
