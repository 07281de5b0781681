package io.fluxfit.read.csv;

import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks through the first lines of a table for its header: the line that has the formula's columns
 * and is followed by a row of as many fields. Titles, settings and units around it are passed over.
 */
final class HeaderSearch implements Sniffer {
  private static final int MOST_UNIT_ROWS = 4;
  private static final int SURE_ROWS = 5;

  /** A line that may be the header, and where the rows under it start. */
  private static final class HeaderCandidate {
    final byte separator;
    final List<String> names;
    final int matches;
    int start;
    int number;
    int dataAt;
    int dataLine;
    int unitRows;
    boolean hasValues;
    boolean rowsBegan;

    HeaderCandidate(byte separator, List<String> names, int matches) {
      this.separator = separator == CsvTokenizer.GAPS ? CsvTokenizer.SPACES : separator;
      this.names = names;
      this.matches = matches;
    }
  }

  private final ReadRequest request;
  private final TableHead head;
  private final byte[] bytes;
  private final int to;
  private final boolean last;
  private final Set<String> wanted = new HashSet<>();
  private final CsvTokenizer line = CsvTokenizer.keepingAll();
  private @Nullable HeaderCandidate candidate;

  /** The lines before this place are settings. */
  private int searchFrom;

  private int numberRows;

  /** How many rows have passed for a header because a cell has a name of the formula. */
  private int dataRows;

  private boolean waiting;

  HeaderSearch(TableHead head) {
    this.head = head;
    request = head.request;
    bytes = head.bytes;
    to = head.to;
    last = head.last;
    for (String name : request.formula().names()) wanted.add(lower(name));
    for (String name : request.anchors()) wanted.add(lower(name));
  }

  /**
   * Whether a file that follows this table ends, or reaches its rows, with no header on the way.
   */
  static boolean lacksHeader(CsvDialect table, byte[] bytes, int from, int to, boolean ended) {
    CsvTokenizer line = CsvTokenizer.keepingAll();
    int at = Utf8.skipBom(bytes, from, to);
    while (at < to) {
      int end = line.cut(bytes, at, to, ended, table.separator());
      if (end == to && !ended) return false;
      int numbers = 0;
      for (String field : line.texts()) {
        if (!field.isEmpty() && table.header().contains(field)) return false;
        if (field.matches("[-+]?\\d.*")) numbers++;
      }
      boolean isSetting = numbers == 1 && line.filled == 2 && Utf8.isLetter(bytes[at]);
      if (numbers > 0 && !isSetting && line.count == table.header().size()) return true;
      at = Utf8.afterLineEnd(bytes, end, to);
    }
    return ended;
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean hasHeader() {
    return candidate != null;
  }

  /** A line with an open quote takes more bytes to judge. */
  @Override
  public boolean isWaiting() {
    return waiting;
  }

  @Override
  public boolean hasPassedRows() {
    return numberRows >= SURE_ROWS || dataRows >= 4 * SURE_ROWS;
  }

  @Override
  public @Nullable Dialect look(int start, int end, int number) {
    HeaderCandidate header = candidate;
    if (start < searchFrom || (header != null && start < header.dataAt)) return null;
    boolean remark = Utf8.isRemark(bytes, start, end);
    if (header != null && !Utf8.startsWith(bytes, start, end, "# ")) {
      LineScanner lines = head.scanner(header.separator, header.names.size());
      TableLine row = lines.at(start, number);
      waiting = row == null && !last;
      if (row == null || row.number() > number) return null;
      boolean fits = row.fits(header.names) && row.hasValue();
      // Between spaces, a row with a name fits too, with two values in one field.
      boolean mayBeNamed = header.separator == CsvTokenizer.SPACES && row.quoted();
      Dialect table = fits && !mayBeNamed ? null : withRowNames(row, header);
      if (table == null && row.hasValue()) table = tableFrom(row, header, lines);
      if (table != null || start < searchFrom) return table;
      if (!row.hasValue()
          && !header.rowsBegan
          && header.unitRows < MOST_UNIT_ROWS
          && isUnits(row, header)) {
        header.unitRows++;
        header.dataAt = row.next();
        header.dataLine = row.nextNumber();
      } else if (!remark) {
        header.rowsBegan = true;
      }
    }
    consider(start, end, number, remark);
    return null;
  }

  /** The table, if this line with a value in it shows the candidate to be its header. */
  private @Nullable Dialect tableFrom(TableLine row, HeaderCandidate header, LineScanner lines) {
    List<String> names = header.names;
    TableStart start = head.start(lines, names);
    TableLine later = start.laterHeader(row, header.hasValues, this::asHeader);
    if (later != null) {
      candidate = null;
      searchFrom = later.start();
      return null;
    }
    if (header.hasValues && isDataRow(header, row)) {
      dataRows++;
      return null;
    }
    TableLine first = start.pastSettings(row);
    // With spaces, a short row more likely means a name of two words.
    int fewest =
        header.separator == CsvTokenizer.SPACES
            ? CsvDialect.named(names)
            : start.fewestFields(first);
    if (!first.fits(names) && (first.count() < fewest || first.count() > names.size())) return null;
    if (first.number() > row.number()) {
      header.dataAt = first.start();
      header.dataLine = first.number();
    }
    return table(header, names, first, fewest);
  }

  private @Nullable Dialect withRowNames(TableLine row, HeaderCandidate header) {
    List<String> names = new ArrayList<>(header.names);
    names.add(0, "");
    LineScanner lines = head.scanner(header.separator, names.size());
    TableLine first = lines.at(row.start(), row.number());
    if (first == null || !first.hasValue() || header.hasValues) return null;
    boolean named =
        head.start(lines, header.names)
            .hasRowNames(first, bytes[header.start] == '"', header.separator == ',');
    return named ? table(header, names, first, names.size()) : null;
  }

  /** The scanner under whose separator the line is a header of the formula's columns, or null. */
  private @Nullable LineScanner asHeader(TableLine line) {
    for (byte separator : CsvTokenizer.SEPARATORS) {
      LineScanner lines = head.scanner(separator, InputLimits.MAX_COLUMNS);
      TableLine cut = lines.at(line.start(), line.number());
      if (cut == null || cut.hasValue()) continue;
      List<String> names = cut.fields();
      if (names.stream().anyMatch(name -> wanted.contains(lower(name))) && request.isMetBy(names))
        return lines;
    }
    return null;
  }

  /** In a long table the formula's names are cells, and no reading stands under them. */
  private boolean isDataRow(HeaderCandidate header, TableLine row) {
    for (int field = 0; field < header.names.size(); field++) {
      if (request.anchors().contains(header.names.get(field)) && row.isText(field)) return true;
    }
    return false;
  }

  private void startRowsAfter(HeaderCandidate header, int end, int number) {
    header.dataAt = Utf8.afterLineEnd(bytes, end, to);
    header.dataLine = number + 1 + line.innerLines;
  }

  /** Weighs the line as a header, under each separator. */
  private void consider(int start, int end, int number, boolean remark) {
    // NumPy and gnuplot put the header in a comment.
    if (remark) while (start < end && (bytes[start] == '#' || bytes[start] == '/')) start++;
    HeaderCandidate best = null;
    boolean binds = false;
    boolean isNumbers = false;
    for (byte separator : CsvTokenizer.SEPARATORS) {
      // A table of one column counts as tabbed, so that its numbers may have commas.
      if (separator > CsvTokenizer.SPACES && !contains(start, end, separator)) continue;
      int rowEnd = line.cut(bytes, start, remark ? end : to, last || remark, separator);
      if (rowEnd == to && !last) rowEnd = line.cut(bytes, start, end, true, separator);
      List<String> names = line.texts();
      int matches = 0;
      for (String name : names) if (wanted.contains(lower(name))) matches++;
      int count = remark ? 0 : countValues(names);
      if (matches == 0) isNumbers |= 2 * count >= Math.max(1, line.filled);
      HeaderCandidate option = new HeaderCandidate(separator, names, matches);
      option.hasValues = count > 0;
      option.start = start;
      option.number = number;
      startRowsAfter(option, rowEnd, number);
      boolean suits = (matches > 0 || request.anchors().isEmpty()) && request.isMetBy(names);
      if (best == null || (suits != binds ? suits : isBetter(option, best))) {
        best = option;
        binds = suits;
      }
    }
    if (best == null) return;
    if (isNumbers && best.matches == 0) {
      numberRows++;
    } else if (binds && (candidate == null || replaces(best, candidate, remark))) {
      candidate = best;
      numberRows = 0;
    }
  }

  private boolean replaces(HeaderCandidate later, HeaderCandidate earlier, boolean remark) {
    if (request.anchors().isEmpty() && later.matches == 0) return false;
    boolean prose =
        later.separator == CsvTokenizer.SPACES && earlier.separator != CsvTokenizer.SPACES;
    if (later.matches == earlier.matches) return !prose && (!remark || earlier.unitRows == 0);
    return later.matches > earlier.matches || (earlier.separator == CsvTokenizer.SPACES && !remark);
  }

  /** Spaces are the separator only where they bring out more of the formula's names. */
  private static boolean isBetter(HeaderCandidate option, HeaderCandidate best) {
    if (option.matches != best.matches) return option.matches > best.matches;
    if (option.separator == CsvTokenizer.SPACES && best.names.size() > 1) return false;
    if (best.separator == CsvTokenizer.SPACES) return option.names.size() > 1;
    return option.names.size() > best.names.size()
        && (option.separator != CsvTokenizer.SPACES || option.matches == 0);
  }

  private boolean contains(int start, int end, byte c) {
    for (int at = start; at < end; at++) if (bytes[at] == c) return true;
    return false;
  }

  private int countValues(List<String> fields) {
    int count = 0;
    for (String field : fields) if (head.kinds.of(field) == TableLine.VALUE) count++;
    return count;
  }

  /** Tells a row of units from a row in which every reading is missing. */
  private boolean isUnits(TableLine row, HeaderCandidate header) {
    int words = 0;
    for (int field = 0; field < Math.min(row.filled(), header.names.size()); field++) {
      if (!row.isText(field)) continue;
      if (wanted.contains(lower(header.names.get(field))) || ++words > 1) return true;
    }
    return false;
  }

  private Dialect table(
      HeaderCandidate header, List<String> names, @Nullable TableLine first, int fewest) {
    LineScanner lines = head.scanner(header.separator, names.size());
    TableLine own = lines.at(header.start, header.number);
    TableShape shape = head.start(lines, names).shape(first, fewest, own != null && own.spaced());
    if (names.size() > header.names.size()) shape = shape.withRowNames();
    int headerLines = 1 + header.unitRows;
    return head.table(header.separator, names, shape, header.dataAt, header.dataLine, headerLines);
  }

  @Override
  public Dialect conclude() {
    HeaderCandidate header = candidate;
    if (header == null || (header.hasValues && (header.rowsBegan || dataRows > 0)))
      throw new HeaderDiagnosis(head).refusal();
    return table(header, header.names, null, CsvDialect.named(header.names));
  }
}
