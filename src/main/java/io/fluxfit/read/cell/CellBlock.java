package io.fluxfit.read.cell;

import io.fluxfit.read.text.NumberParser;
import java.util.Arrays;

/** Several rows that a splitter has cut at once. It fills the arrays; others only read. */
public abstract class CellBlock {
  /** So many cells stay in the fastest cache. */
  private static final int CELLS = 1024;

  /** How many lines each row starts after the one before. */
  public final int linesPerRow;

  /** How many fields a row has. */
  public final int width;

  /** For each slot its field, or -1 if the source lacks it. */
  public final int[] fieldOf;

  /** By row and then by field: the number if the cell is a plain one, else NaN; and its place. */
  public final double[] numbers;

  public final int[] starts;
  public final int[] ends;

  /** The rows that it has room for. */
  public final int capacity;

  protected byte[] bytes = new byte[0];
  protected int rows;

  protected CellBlock(int width, int slots, int linesPerRow) {
    this.width = width;
    this.linesPerRow = linesPerRow;
    capacity = width > CELLS ? 1 : Math.max(8, CELLS / width);
    numbers = new double[capacity * width];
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

  /**
   * Reads a minus, digits and decimals into a cell, and returns where they end. If there is no
   * digit, or too many, that is {@code from}. Some other byte must follow.
   */
  protected final int readDecimal(byte[] text, int from, int cell, int mark) {
    int at = from;
    boolean negative = text[at] == '-';
    if (negative) at++;
    int first = at;
    long digits = 0;
    byte c;
    while ((char) ((c = text[at]) - '0') <= 9) {
      digits = 10 * digits + (c - '0');
      at++;
    }
    int decimals = 0;
    if (c == mark) {
      first++;
      int point = ++at;
      while ((char) ((c = text[at]) - '0') <= 9) {
        digits = 10 * digits + (c - '0');
        at++;
      }
      decimals = at - point;
    }
    int count = at - first;
    if (count > 0 && count <= NumberParser.EXACT_DIGITS) {
      double size = NumberParser.scale(digits, decimals);
      numbers[cell] = negative ? -size : size;
      return at;
    }
    if (count == 0 || count > NumberParser.LONGEST_PLAIN) return from;
    double value = NumberParser.scaleIfExact(digits, count, decimals);
    if (negative) value = -value;
    numbers[cell] = Double.isNaN(value) ? NumberParser.inexact(text, from, at, mark) : value;
    return at;
  }

  /** Shows one row of the block as cells. */
  public final void load(int row, RowCells cells) {
    cells.startRow();
    for (int slot = 0; slot < fieldOf.length; slot++) load(row, slot, cells);
  }

  /** Shows some cells of a row. */
  public final void load(int row, int[] slots, RowCells cells) {
    for (int slot : slots) load(row, slot, cells);
  }

  private void load(int row, int slot, RowCells cells) {
    int cell = row * width + fieldOf[slot];
    if (fieldOf[slot] >= 0) cells.set(slot, starts[cell], ends[cell], numbers[cell]);
  }
}
