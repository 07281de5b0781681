package io.fluxfit.read.csv;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one table.
 *
 * @param preamble the lines above the first row, which a logger writes again when it restarts
 * @param bareReturns whether lines end with a carriage return alone
 */
record CsvDialect(
    ReadRequest request,
    byte separator,
    List<String> header,
    TableShape shape,
    Set<String> preamble,
    boolean bareReturns,
    int dataOffset,
    int linesBefore,
    int otherLinesBefore)
    implements Dialect {

  /** How many fields a header has up to its last name. */
  static int named(List<String> header) {
    int named = header.size();
    while (named > 1 && header.get(named - 1).isEmpty()) named--;
    return named;
  }

  @Override
  public @Nullable String note() {
    if (!shape.hasRowNames()) return null;
    return "the header is one name short, so each row's first field is taken for its name; if it is a column, name all with `columns`";
  }

  @Override
  public RowSplitter splitter(ColumnSlots names, int longestRow) {
    return new CsvSplitter(this, names, longestRow);
  }

  @Override
  public @Nullable Dialect continuedIn(byte[] bytes, int from, int to, boolean ended) {
    if (!HeaderSearch.lacksHeader(this, bytes, from, to, ended)) return null;
    return new CsvDialect(request, separator, header, shape, preamble, bareReturns, 0, 0, 0);
  }
}
