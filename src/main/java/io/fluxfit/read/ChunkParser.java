package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.InputException;
import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.RowSplitter;
import java.util.List;

/** Parses a stretch of bytes that starts at a row into a batch. For one thread. */
public final class ChunkParser {
  /** Bounds a batch's memory, since a row of two bytes takes as much room as any other. */
  private static final int MOST_VALUES = 1 << 19;

  private static final int MOST_ROWS = 1 << 17;

  private final ColumnRoles roles;
  private final RowSplitter splitter;
  private final RowConverter reader;
  private final BlockConverter blocks;
  private final int mostRows;

  /** In the latest stretch that had any. */
  private double rowsPerByte;

  public ChunkParser(
      Dialect dialect, ColumnRoles roles, ColumnConventions conventions, int longestRow) {
    this.roles = roles;
    splitter = dialect.splitter(roles.names, longestRow);
    reader = new RowConverter(roles, conventions);
    blocks = new BlockConverter(roles, reader, splitter.cells());
    int values = roles.kept.length == 0 ? MOST_VALUES : MOST_VALUES / 8;
    mostRows = Math.max(1, Math.min(MOST_ROWS, values / roles.names.size()));
    boolean[] numeric = roles.numeric();
    byte[] marks = new byte[numeric.length];
    for (int slot = 0; slot < marks.length; slot++)
      marks[slot] = numeric[slot] ? conventions.likelyMark(slot) : 0;
    splitter.expectNumbers(marks);
  }

  /** A batch with about the room that so many bytes need. */
  Batch newBatch(int bytes) {
    int columns = roles.batchColumns.size();
    double rows = rowsPerByte > 0 ? 1.05 * rowsPerByte * bytes + 1 : bytes / (8.0 * columns);
    return new Batch(roles.batchColumns, (int) Math.min(mostRows, rows));
  }

  public ParsedChunk parse(byte[] bytes, int from, int to, boolean last) {
    return parse(bytes, from, to, last, newBatch(to - from));
  }

  ParsedChunk parse(byte[] bytes, int from, int to, boolean last, Batch empty) {
    CellTexts texts = new CellTexts(roles.kept);
    InputException failure = null;
    splitter.reset(bytes, from, to, last);
    try {
      while (empty.size() < mostRows || splitter.isMidGroup()) {
        CellBlock block =
            splitter.isMidGroup() ? null : splitter.nextBlock(mostRows - empty.size());
        if (block != null) {
          blocks.add(block, splitter.rowLine(), empty);
          if (roles.kept.length > 0) keep(block, texts);
        } else if (splitter.next()) {
          empty.setLineOffset(reader.add(splitter.cells(), null, empty), splitter.rowLine());
          if (roles.kept.length > 0) texts.addRow(splitter.cells());
        } else {
          break;
        }
      }
    } catch (InputException unreadable) {
      failure = unreadable;
    }
    boolean full = empty.size() >= mostRows;
    if (empty.size() > 0 && splitter.position() > from)
      rowsPerByte = (double) empty.size() / (splitter.position() - from);
    if (reader.refusal != null) return refused(reader.refusal, from, empty);
    return new ParsedChunk(
        empty,
        texts,
        splitter.position(),
        splitter.lines(),
        full,
        failure,
        splitter.rowLine(),
        reader.takeMarks(),
        splitter.otherLines());
  }

  /** None of the chunk's rows count, so that no saved place lies beyond the refused one. */
  private ParsedChunk refused(String reason, int from, Batch batch) {
    reader.refusal = null;
    reader.takeMarks();
    batch.setFirstLine(1);
    int line = (int) batch.line(reader.refusedRow) - 1;
    batch.clear();
    return new ParsedChunk(
        batch, List.of(), from, 0, false, new InputException(reason), line, new ClockMarks(), 0);
  }

  private void keep(CellBlock block, CellTexts texts) {
    for (int row = 0; row < block.rows(); row++) {
      block.load(row, roles.kept, splitter.cells());
      texts.addRow(splitter.cells());
    }
  }
}
