package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the readings that several sources have, among rows in the order of time. */
final class Copies {
  private record RowContent(@Nullable String key, @Nullable Boolean inRun, LongBuffer values) {}

  /** The first source of each reading of the latest time. */
  private Map<RowContent, Integer> sources = new HashMap<>();

  private double time = Double.NaN;

  /** Whether another source has had this row. One that a source has twice counts twice. */
  boolean isCopy(Batch batch, int row, int source) {
    if (batch.skipped(row) != null) return false;
    if (batch.stamp(row) != time) sources = new HashMap<>();
    time = batch.stamp(row);
    int columns = batch.columnCount();
    long[] values = new long[columns + batch.operandCount()];
    for (int at = 0; at < values.length; at++) {
      double value = at < columns ? batch.get(at, row) : batch.operand(at - columns, row);
      // Its bits tell a column that has no reading from one that the part lacks.
      values[at] = Double.doubleToRawLongBits(value);
    }
    RowContent reading = new RowContent(batch.key(row), batch.inRun(row), LongBuffer.wrap(values));
    return sources.computeIfAbsent(reading, absent -> source) != source;
  }
}
