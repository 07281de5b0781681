package io.fluxfit.write;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as one JSON object a line. */
final class JsonRows implements RowWriter {
  private final JsonGenerator json;
  private final List<String> columns;
  private int column;

  JsonRows(JsonGenerator json, List<String> columns) {
    this.json = json;
    this.columns = List.copyOf(columns);
  }

  private JsonGenerator cell() throws IOException {
    if (column == 0) json.writeStartObject();
    json.writeFieldName(columns.get(column++));
    return json;
  }

  @Override
  public void text(@Nullable String cell) throws IOException {
    cell().writeString(cell);
  }

  @Override
  public void number(double value) throws IOException {
    EventJson.number(cell(), value);
  }

  @Override
  public void count(long value) throws IOException {
    cell().writeNumber(value);
  }

  @Override
  public void flag(boolean value) throws IOException {
    cell().writeBoolean(value);
  }

  @Override
  public void endRow() throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
    column = 0;
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }
}
