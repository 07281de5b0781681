package io.fluxfit.cli.predict;

import io.fluxfit.read.BatchWithCells;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What {@code predict} makes of the rows: a table of answers, or scores. */
interface RowReport {
  /**
   * Takes the row that the cursor is on.
   *
   * @param problem why it cannot be answered, if that is known already
   */
  RowFate add(BatchWithCells rows, int row, @Nullable String problem) throws IOException;

  /** A batch has ended. Its rows are acknowledged to their source once this returns. */
  default void flush() throws IOException {}

  /** The rows have ended. */
  default void finish() throws IOException {}

  /** What became of a row. */
  record RowFate(boolean extrapolated, @Nullable String problem) {}
}
