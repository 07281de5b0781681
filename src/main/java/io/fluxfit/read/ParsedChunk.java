package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows in a stretch of bytes. Its lines count from its own start until it is numbered.
 *
 * @param cells the text of each row, if that was asked for
 * @param end how far the bytes were used up
 * @param full whether it stopped because its batch was large enough
 * @param otherLines how many of its lines lie outside the table
 */
public record ParsedChunk(
    Batch batch,
    List<List<String>> cells,
    int end,
    int lines,
    boolean full,
    @Nullable InputException failure,
    int failedLine,
    ClockMarks clocks,
    int otherLines) {
  /** Settles the times that depend on the rows before it. */
  public void follow(RowOrder order) {
    order.settle(clocks, batch);
  }

  /** Says on which line of the source it starts, and returns what stopped it, if anything. */
  public @Nullable InputException number(long firstLine) {
    batch.setFirstLine(firstLine);
    return failure == null ? null : failure.atLine(firstLine + failedLine);
  }
}
