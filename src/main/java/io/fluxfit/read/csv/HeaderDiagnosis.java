package io.fluxfit.read.csv;

import io.fluxfit.format.InputException;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.text.Printable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says why no header was found, from the line that stands above the longest run of rows. */
final class HeaderDiagnosis {
  private static final int MOST_HEADER_LINES = 5;

  private final TableHead head;
  private List<TableLine> lines = List.of();
  private int firstRow;
  private int rows;

  HeaderDiagnosis(TableHead head) {
    this.head = head;
    long best = -1;
    for (byte separator : CsvTokenizer.SEPARATORS) {
      List<TableLine> all =
          head.scanner(separator, InputLimits.MAX_COLUMNS)
              .lines(head.from, 0, TableHead.MOST_LINES);
      if (lines.isEmpty()) lines = all;
      for (int from = 0, to; from < all.size(); from = to) {
        int width = all.get(from).count();
        to = from + 1;
        if (!all.get(from).hasValue()) continue;
        while (to < all.size() && all.get(to).hasValue() && all.get(to).count() == width) to++;
        // Any separator beats spaces, and spaces beat none.
        long score = (to - from) * (width == 1 ? 1L : separator > ' ' || separator == '\t' ? 4 : 2);
        if (score <= best) continue;
        best = score;
        lines = all;
        firstRow = from;
        rows = to - from;
      }
    }
  }

  IllegalArgumentException refusal() {
    if (lines.isEmpty()) return new InputException("the input has no header and no rows");
    TableLine header = likelyHeader();
    if (header == null) {
      String first = Utf8.of(head.bytes, lines.get(firstRow).start(), lines.get(firstRow).next());
      return new InputException(
          "the data has no header above line %d (%s); name its %d columns in order, as in `columns x,y`"
              .formatted(
                  lines.get(firstRow).number() + 1,
                  Utf8.quote(first.strip()),
                  lines.get(firstRow).count()));
    }
    String place = "line " + (header.number() + 1);
    InputException asCell = namesAreCells(header);
    if (asCell != null) return asCell;
    try {
      head.request.check(header.fields());
    } catch (FormulaException | InputException unsuitable) {
      if (String.join("", header.fields()).indexOf('\ufffd') >= 0) {
        return new InputException(
            "the header on %s is not UTF-8; name its encoding, as in `encoding windows-1252` (%s)"
                .formatted(place, unsuitable.getMessage()));
      }
      if (header.number() == 0) return unsuitable;
      return new InputException(unsuitable.getMessage() + " (on " + place + ")");
    }
    return new InputException(
        "no readings stand under the formula's columns on " + place + "; `columns` can name them");
  }

  private @Nullable TableLine likelyHeader() {
    Comparator<TableLine> likeness =
        Comparator.comparingLong(
                (TableLine line) -> line.fields().stream().filter(head::isRead).count())
            .thenComparingLong(
                line -> line.fields().stream().filter(f -> !f.isEmpty()).distinct().count())
            .thenComparing(line -> !line.hasValue())
            .thenComparingInt(line -> -line.number());
    if (rows == 0) return lines.stream().max(likeness).orElseThrow();
    TableLine row = lines.get(firstRow);
    // A header may have numbers among its names, such as wavelengths.
    if (rows > 1 && row.isText(0) && lines.get(firstRow + 1).kind(0) == TableLine.VALUE) return row;
    return lines.subList(Math.max(0, firstRow - MOST_HEADER_LINES), firstRow).stream()
        .filter(line -> (!line.hasValue() || line.isText(0)) && 2 * line.filled() > row.filled())
        .max(
            Comparator.comparing((TableLine line) -> row.fits(line.fields()))
                .thenComparing(likeness))
        .orElse(null);
  }

  /** A long table has one reading in each row, and a column that says which. */
  private @Nullable InputException namesAreCells(TableLine header) {
    for (TableLine row : lines.subList(firstRow, firstRow + rows)) {
      for (int field = 0; field < Math.min(row.count(), header.count()); field++) {
        String cell = row.fields().get(field);
        if (row.equals(header) || !isSeries(cell)) continue;
        String column = Printable.excerpt(header.fields().get(field));
        return new InputException(
            ("%1$s is no column, but a value in the column %2$s of a long table; make each series a"
                    + " column with `pivot %2$s:%4$s`, or fit %4$s for each with `key %2$s`; %3$s")
                .formatted(
                    Utf8.quote(cell), column, new Header(header.fields()), valueColumn(header)));
      }
    }
    return null;
  }

  /** The likely column of a long table's readings. */
  private static String valueColumn(TableLine header) {
    return header.fields().stream()
        .filter(name -> name.matches("(?i)_?(value|val|state|reading)"))
        .findFirst()
        .orElse("VALUE");
  }

  /** A short name on the formula's right may be a parameter, and in a cell by chance. */
  private boolean isSeries(String cell) {
    if (head.request.isPivoted()) return false;
    return head.request.required().contains(cell)
        || (head.request.formula().names().contains(cell)
            && (cell.length() > 2 || head.request.formula().hasTerms()));
  }
}
