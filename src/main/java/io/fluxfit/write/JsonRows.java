package io.fluxfit.write;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as one JSON object a line. */
final class JsonRows implements RowWriter {
  private final JsonBuffer json = new JsonBuffer();
  private final OutputStream out;
  private final byte[][] labels;
  private int column;

  JsonRows(OutputStream out, List<String> columns) {
    this.out = out;
    labels = new byte[columns.size()][];
    Arrays.setAll(labels, i -> JsonBuffer.label(i == 0 ? '{' : ',', columns.get(i)));
  }

  private JsonBuffer cell() {
    json.append(labels[column++]);
    return json;
  }

  @Override
  public void text(@Nullable String cell) {
    cell().value(cell);
  }

  @Override
  public void number(double value) {
    cell().number(value);
  }

  @Override
  public void count(long value) {
    cell().append(value);
  }

  @Override
  public void flag(boolean value) {
    cell().value(value);
  }

  @Override
  public void endRow() throws IOException {
    json.append('}');
    json.endLine(out);
    column = 0;
  }

  @Override
  public void flush() throws IOException {
    json.flush(out);
  }
}
