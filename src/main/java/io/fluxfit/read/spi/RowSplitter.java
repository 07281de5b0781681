package io.fluxfit.read.spi;

import io.fluxfit.format.InputException;
import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.text.Utf8;
import org.jspecify.annotations.Nullable;

/** Steps through the rows in a stretch of bytes, and picks out their wanted cells. */
public abstract class RowSplitter {
  public static final String SUMMARY_ROW = "a row of totals or statistics is no reading";

  /** Fewer bytes do not repay the start-up of {@link #nextBlock}. */
  protected static final int SHORTEST_FAST_STRETCH = 4096;

  protected final RowCells cells;
  private final int longestRow;
  protected byte[] bytes = new byte[0];
  protected int limit;

  /** Whether the input ends at {@link #limit}, so that a row there is as whole as it will get. */
  protected boolean last;

  /** How far the bytes are used up. */
  protected int position;

  /** The line ends before {@link #position}, and before the start of the current row. */
  protected int lines;

  protected int rowLine;
  protected int lineEnd;

  /** How many of the {@link #lines} lie outside the table, such as statistics under it. */
  protected int otherLines;

  protected RowSplitter(int slots, int longestRow) {
    this.cells = new RowCells(slots);
    this.longestRow = longestRow;
  }

  public void reset(byte[] source, int from, int to, boolean endsInput) {
    bytes = source;
    cells.setBuffer(source);
    position = from;
    limit = to;
    last = endsInput;
    lines = 0;
    rowLine = 0;
    otherLines = 0;
  }

  /**
   * Moves to the next row, or returns false if no whole one is left.
   *
   * @throws InputException if reading cannot go on; {@link #rowLine} says where
   */
  public abstract boolean next();

  /** Moves over up to so many ordinary rows at once, if any come next. */
  public @Nullable CellBlock nextBlock(int most) {
    return null;
  }

  /** Whether the next row belongs to a group that cannot be resumed in its middle. */
  public boolean isMidGroup() {
    return false;
  }

  public final int otherLines() {
    return otherLines;
  }

  /** Tells it which decimal mark to expect in each slot; 0 for a slot that holds no numbers. */
  public void expectNumbers(byte[] marks) {}

  public final RowCells cells() {
    return cells;
  }

  public final int position() {
    return position;
  }

  public final int lines() {
    return lines;
  }

  public final int rowLine() {
    return rowLine;
  }

  /**
   * For a format with a row on each line: moves over the next whole line that is not blank. Returns
   * where its text starts, or -1 if there is none; the text stops at {@link #lineEnd}.
   */
  protected final int takeLine() {
    while (position < limit) {
      rowLine = lines;
      int end = Utf8.lineEnd(bytes, position, limit);
      checkLength(end);
      if (isUnfinished(end, false)) break;
      int start = Utf8.skipBlank(bytes, Utf8.skipBom(bytes, position, end), end);
      position = Utf8.afterLineEnd(bytes, end, limit);
      lines++;
      while (end > start && Utf8.isBlank(bytes[end - 1])) end--;
      lineEnd = end;
      if (start < end) return start;
    }
    return -1;
  }

  /** Just after the last such byte that a word can be read from; else {@link #position}. */
  protected final int lastEnd(char stop) {
    int end = Math.min(limit, bytes.length - Long.BYTES);
    while (end > position && bytes[end - 1] != stop) end--;
    return Math.max(position, end);
  }

  /** Refuses a row that starts at {@link #position} and is known to reach {@code end}. */
  protected final void checkLength(int end) {
    if (isTooLong(end)) throw InputLimits.tooLong(longestRow);
  }

  protected final boolean isTooLong(int end) {
    return end - position > longestRow;
  }

  /**
   * Whether a line whose text stops at {@code end} may still go on. So may a carriage return that
   * ends the bytes, unless such returns are known to come without line feeds.
   */
  protected final boolean isUnfinished(int end, boolean bareReturns) {
    return !last && (end == limit || (end + 1 == limit && bytes[end] == '\r' && !bareReturns));
  }
}
