package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.RowSplitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a body has misspelt a column: none of its rows names one that the fit needs,
 * and they name another that it does not know. A null names its column. Rows that only leave a
 * column out, as to get predictions, are no mistake.
 */
public final class SpellingCheck {
  private final Dialect dialect;
  private final ColumnRoles roles;
  private final int longestRow;

  /** The slots that are needed and that no row has named. */
  private final BitSet absent = new BitSet();

  /** The first row's names that the fit does not know; null until there is such a row. */
  private @Nullable List<String> unknown;

  public SpellingCheck(Dialect dialect, ColumnRoles roles, int longestRow) {
    this.dialect = dialect;
    this.roles = roles;
    this.longestRow = longestRow;
    for (int slot : roles.columns) absent.set(slot);
    if (roles.key >= 0) absent.set(roles.key);
    if (roles.weight != null && roles.weight.isColumn()) absent.set(roles.weightFields[0]);
    if (roles.options.partial()) absent.clear();
    if (!roles.timeIsOptional) for (int slot : roles.time) absent.set(slot);
    if (dialect.header().isEmpty()) return;
    Header header = new Header(dialect.header());
    for (int slot = 0; slot < roles.names.size(); slot++)
      if (header.findIgnoringCase(roles.names.name(slot)).isPresent()) absent.clear(slot);
    unknown = absent.isEmpty() ? List.of() : unknownAmong(header.names());
  }

  /** Whether further rows can change nothing. */
  public boolean isSettled() {
    return absent.isEmpty() || !dialect.header().isEmpty() || List.of().equals(unknown);
  }

  /** Looks at further rows, and returns where it stopped. */
  public int read(byte[] bytes, int from, int to, boolean last) {
    if (isSettled()) return from;
    RowSplitter rows = dialect.splitter(roles.names, longestRow);
    RowConverter filter =
        roles.condition == null
            ? null
            : new RowConverter(roles, new ColumnConventions(roles.options, roles.names.size()));
    rows.reset(bytes, from, to, last);
    try {
      for (int start = from; !isSettled() && rows.next(); start = rows.position()) {
        RowCells cells = rows.cells();
        if (cells.problem() != null || (filter != null && leavesOut(filter, cells))) continue;
        for (int slot = 0; slot < roles.names.size(); slot++)
          if (cells.has(slot)) absent.clear(slot);
        if (unknown == null && !absent.isEmpty())
          unknown = unknownAmong(namesInRow(bytes, start, rows.position()));
      }
    } catch (InputException unreadable) {
      // The parser stops at the same row, and says why.
      absent.clear();
    }
    return rows.position();
  }

  private boolean leavesOut(RowConverter filter, RowCells cells) {
    Batch row = new Batch(roles.batchColumns.size(), 1);
    return row.skipped(filter.add(cells, null, row)) == Skip.FILTERED;
  }

  private List<String> namesInRow(byte[] bytes, int from, int to) {
    ColumnSlots names = ColumnSlots.all();
    RowSplitter row = dialect.splitter(names, longestRow);
    // Those that the format itself gives to every row.
    int given = names.size();
    row.reset(bytes, from, to, true);
    row.next();
    return names.list().subList(given, names.size());
  }

  private List<String> unknownAmong(List<String> names) {
    List<String> found = new ArrayList<>(names);
    found.removeIf(name -> roles.names.slot(name) >= 0);
    return found;
  }

  /** What is wrong with the rows so far, with the remedy; or null. */
  public @Nullable String doubt() {
    if (absent.isEmpty() || unknown == null || unknown.isEmpty()) return null;
    String needed = roles.names.name(absent.nextSetBit(0));
    return "there is no column '%s'%s; correct the name, or where there is no reading, send it"
            .formatted(needed, Header.nearest(List.of(needed), unknown))
        + " empty or null";
  }
}
