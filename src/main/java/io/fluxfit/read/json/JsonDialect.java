package io.fluxfit.read.json;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.Utf8;

/** JSON, with the request whose names find the rows inside an envelope. */
record JsonDialect(ReadRequest request) implements Dialect {
  @Override
  public RowSplitter splitter(ColumnSlots names, int longestRow) {
    return new JsonSplitter(request, names, longestRow);
  }

  /** Between two objects; by preference where the second starts a line. */
  @Override
  public int likelyRowEnd(byte[] bytes, int length) {
    int fallback = 0;
    for (int open = length - 1; open > length / 2; open--) {
      if (bytes[open] != '{') continue;
      int before = open - 1;
      while (before > 0 && (Utf8.isBlank(bytes[before]) || bytes[before] == ',')) before--;
      if (bytes[before] != '}') continue;
      if (bytes[open - 1] == '\n') return before + 1;
      if (fallback == 0) fallback = before + 1;
      if (length - open > 1 << 13) break;
    }
    return fallback;
  }
}
