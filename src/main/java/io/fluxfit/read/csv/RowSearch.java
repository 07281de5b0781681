package io.fluxfit.read.csv;

import io.fluxfit.format.InputException;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for the first row of a table whose columns the user has named. */
final class RowSearch implements Sniffer {
  private static final int SURE_ROWS = 5;

  private final TableHead head;
  private final List<String> names;
  private byte separator = ',';
  private @Nullable List<TableLine> lines;
  private long fitting;
  private int numberRows;

  RowSearch(TableHead head) {
    this.head = head;
    names = head.request.options().columns();
  }

  /** It weighs all the lines at hand at once, since settings can look like rows. */
  @Override
  public @Nullable Dialect look(int start, int end, int lineNumber) {
    if (lines != null) return null;
    lines = List.of();
    for (byte other : CsvTokenizer.SEPARATORS) {
      if (other == CsvTokenizer.GAPS || (names.size() > 1 && !occurs(other))) continue;
      List<TableLine> all =
          head.scanner(other, names.size()).lines(head.from, 0, TableHead.MOST_LINES).stream()
              .filter(line -> !line.label().matches("(?s)(#|//|```).*"))
              .toList();
      numberRows = Math.max(numberRows, (int) all.stream().filter(TableLine::hasValue).count());
      long count = all.stream().filter(line -> line.hasValue() && line.fits(names)).count();
      // A decimal comma makes some rows fit under commas too, so a later one must be clearly
      // better.
      if (count > 2 * fitting) {
        fitting = count;
        separator = other;
        lines = all;
      }
    }
    return table(head.last);
  }

  private boolean occurs(byte c) {
    for (int at = head.from; at < head.to; at++) if (head.bytes[at] == c) return true;
    return c == CsvTokenizer.SPACES;
  }

  private @Nullable Dialect table(boolean mustDecide) {
    if (lines == null || fitting == 0) return null;
    TableStart start = head.start(head.scanner(separator, names.size()), names);
    TableLine first = start.withoutHeader(lines, mustDecide);
    if (first == null) return null;
    refuseOtherWidth(first, lines);
    // A torn first row is to be counted; a title that merely has a number in it is not.
    TableLine top = first;
    for (int i = lines.indexOf(first) - 1; i >= 0 && !top.afterBlank(); i--) {
      TableLine above = lines.get(i);
      if (!above.hasValue() || above.fits(names) || Utf8.isLetter(head.bytes[above.start()])) break;
      top = above;
    }
    TableShape shape = start.shape(first, CsvDialect.named(names), first.spaced());
    return head.table(separator, names, shape, top.start(), top.number(), 0);
  }

  /** Settings may have as many fields as there are names, while the rows under them do not. */
  private void refuseOtherWidth(TableLine first, List<TableLine> all) {
    List<TableLine> others =
        all.stream()
            .filter(
                line ->
                    line.start() > first.start()
                        && line.labelKind() == TableLine.VALUE
                        && !line.fits(names))
            .toList();
    if (first.isText(first.labelField()) && others.size() > Math.max(SURE_ROWS, fitting)) {
      TableLine row = others.get(others.size() / 2);
      throw new InputException(
          "`columns` names %d columns, but most rows have %d fields, as on line %d"
              .formatted(names.size(), row.count(), row.number() + 1));
    }
  }

  @Override
  public boolean hasPassedRows() {
    return fitting == 0 && numberRows >= SURE_ROWS;
  }

  @Override
  public Dialect conclude() {
    Dialect table = table(true);
    if (table != null) return table;
    if (numberRows == 0)
      return head.table(
          separator,
          names,
          new TableShape(null, names.size(), false, false, false, Summaries.NONE),
          head.from,
          0,
          0);
    throw new InputException(
        "`columns` names " + names.size() + " columns, but no row has that many fields");
  }
}
