package io.fluxfit.cli.predict;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.write.RowWriter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a row that go before its answer. */
interface OwnColumns {
  List<String> names();

  void write(BatchWithCells rows, int row, RowWriter writer) throws IOException;

  /** When the row was measured, or else when it arrived if its source is live. */
  static @Nullable Instant time(Batch batch, int row) {
    double seconds = batch.isStamped() ? batch.stamp(row) : batch.time(row);
    return Math.abs(seconds) < 1e12 ? Instant.ofEpochMilli(Math.round(seconds * 1e3)) : null;
  }

  /** All of the source's, as it wrote them. */
  record AsWritten(List<String> names) implements OwnColumns {
    @Override
    public void write(BatchWithCells rows, int row, RowWriter writer) throws IOException {
      List<String> cells = rows.cells().get(row);
      for (int column = 0; column < names.size(); column++)
        writer.text(column < cells.size() ? cells.get(column) : null);
    }
  }

  /** For messages and joined rows, which keep no text: the time, the key and what was read. */
  record AsRead(List<String> columns) implements OwnColumns {
    @Override
    public List<String> names() {
      List<String> names = new ArrayList<>(List.of("time", "key"));
      names.replaceAll(name -> columns.contains(name) ? "fluxfit_" + name : name);
      names.addAll(columns);
      return names;
    }

    @Override
    public void write(BatchWithCells rows, int row, RowWriter writer) throws IOException {
      Batch batch = rows.batch();
      Instant time = time(batch, row);
      writer.text(time == null ? null : time.toString());
      writer.text(batch.key(row));
      boolean read = batch.skipped(row) == null;
      for (int column = 0; column < columns.size(); column++)
        writer.number(read ? batch.get(column, row) : Double.NaN);
    }
  }
}
