package io.fluxfit.read;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import org.jspecify.annotations.Nullable;

/** A long table, read as if each series were a column and each row had a value in one of them. */
record PivotDialect(Dialect table, ReadRequest request) implements Dialect {
  /** The dialect as it is, unless the request pivots it. */
  static Dialect of(Dialect table, ReadRequest request) {
    return request.isPivoted() ? new PivotDialect(table, request) : table;
  }

  @Override
  public RowSplitter splitter(ColumnSlots names, int longestRow) {
    return new PivotSplitter(table, request, names, longestRow);
  }

  @Override
  public int dataOffset() {
    return table.dataOffset();
  }

  @Override
  public int linesBefore() {
    return table.linesBefore();
  }

  @Override
  public int otherLinesBefore() {
    return table.otherLinesBefore();
  }

  @Override
  public @Nullable String note() {
    return table.note();
  }

  @Override
  public byte separator() {
    return table.separator();
  }

  @Override
  public @Nullable String timestampColumn() {
    return table.timestampColumn();
  }

  @Override
  public @Nullable String receiptColumn() {
    return table.receiptColumn();
  }

  @Override
  public @Nullable Dialect continuedIn(byte[] bytes, int from, int to, boolean ended) {
    Dialect next = table.continuedIn(bytes, from, to, ended);
    return next == null ? null : new PivotDialect(next, request);
  }

  @Override
  public int likelyRowEnd(byte[] bytes, int length) {
    return table.likelyRowEnd(bytes, length);
  }
}
