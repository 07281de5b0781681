package io.fluxfit.read.labelled;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The labels of one source.
 *
 * @param header those of its first rows, which show what is a column; empty for a message
 */
record LabelledDialect(ReadRequest request, List<String> header, boolean stamped)
    implements Dialect {
  @Override
  public RowSplitter splitter(ColumnSlots names, int longestRow) {
    if (names.takesAll()) header.forEach(names::add);
    return new LabelledSplitter(this, names, longestRow);
  }

  @Override
  public @Nullable String receiptColumn() {
    return stamped ? LabelledLine.TIME : null;
  }
}
