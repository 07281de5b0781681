package io.fluxfit.write;

import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a table cell by cell, to a stream that it never closes. */
public interface RowWriter extends Flushable {
  /** CSV that is safe to open in a spreadsheet, or one JSON object a line. */
  enum Syntax {
    CSV,
    JSON
  }

  /** A writer of rows with these columns. */
  static RowWriter of(Syntax syntax, OutputStream out, List<String> columns) throws IOException {
    if (syntax == Syntax.JSON) return new JsonRows(out, columns);
    RowWriter csv = new CsvRows(out);
    for (String column : columns) csv.text(column);
    csv.endRow();
    return csv;
  }

  /** Adds text, or nothing for null. */
  void text(@Nullable String cell) throws IOException;

  /** Adds a number with every digit, or nothing if it is unknown. */
  void number(double value) throws IOException;

  /** Adds a whole number. */
  void count(long value) throws IOException;

  /** Adds true or false. */
  void flag(boolean value) throws IOException;

  /** Ends the row, once each column has its cell. */
  void endRow() throws IOException;
}
