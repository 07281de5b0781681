package io.fluxfit.read.csv;

import io.fluxfit.format.InputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Looks ahead from an odd line to tell whether the table ends there: in statistics, or in another
 * table. It keeps no state, so the verdict is the same wherever a chunk starts.
 */
final class TableEnd {
  /** What the lines from the odd one on are. */
  enum Finding {
    /** Only further bytes can tell. */
    OPEN,
    ROWS,
    STATISTICS,
    ANOTHER_TABLE
  }

  /** The finding holds for so many lines, up to this place. */
  record Stretch(Finding finding, int end, int lines) {
    static final Stretch OPEN = new Stretch(Finding.OPEN, 0, 0);

    static Stretch to(Finding finding, TableLine last) {
      return new Stretch(finding, last.next(), last.nextNumber());
    }
  }

  private static final int MOST_LINES_AHEAD = 50;
  static final int MOST_STATISTICS = 12;

  /** What a device prints in place of readings, or between them. */
  private static final Pattern STATUS =
      Pattern.compile(
          "(?i)\\W*(err\\d*|fault|fail(ed)?|ovf|over ?(flow|load|range)|open|short|inf|invalid"
              + "|timeout|ok|ready|done|(dis)?connected|retry(ing)?|true|false|on|off)?\\W*");

  /** Words of a device's message or a spreadsheet's error, which no header of such rows has. */
  private static final Pattern MESSAGE =
      Pattern.compile(
          "(?i)^(error|info|debug|warn(ing)?|alarm)\\b|#(div|value|ref|num|name)|\\b(lost|failed"
              + "|failure|re(start|boot|connect|try)(ed|ing)?|reset|started|stopped|paused|resumed"
              + "|waiting|calibrating|offline|timeout|not|low battery|under|over|nd|bdl)\\b");

  private static final Pattern NAME = Pattern.compile("#|[#%(\\[]?\\p{L}[^\\p{Cc}{}\"\\\\=]*");

  private final CsvDialect table;
  private final LineScanner lines;
  private final IntPredicate isUnread;

  TableEnd(CsvDialect table, LineScanner lines, IntPredicate isUnread) {
    this.isUnread = isUnread;
    this.table = table;
    this.lines = lines;
  }

  /**
   * Judges a row whose label, in a column that is not read, may be that of a statistic.
   *
   * @param setOff whether a blank line or a title stands above it
   */
  Stretch statistics(TableLine first, boolean setOff) {
    TableLine model = table.shape().first();
    if (table.shape().summaries().categories().contains(first.label()))
      return Stretch.to(Finding.ROWS, first);
    if (model == null || SummaryLabels.isLikely(model.label()))
      return Stretch.to(
          SummaryLabels.isTotal(first.label()) ? Finding.STATISTICS : Finding.ROWS, first);
    boolean coded = model.labelKind() != TableLine.WORD;
    boolean standsOut = coded && standsOut(first, model, setOff);
    if (!standsOut && !SummaryLabels.isLikely(first.label()))
      return Stretch.to(Finding.ROWS, first);
    Set<String> labels = new HashSet<>();
    boolean certain = false;
    TableLine last = first;
    TableLine line = first;
    for (; line != null && line.hasValue(); line = lines.after(line)) {
      String label = line.label();
      boolean belongs =
          SummaryLabels.isLikely(label)
              || label.equalsIgnoreCase("std")
              || label.endsWith("%")
              || (coded && line.labelKind() == TableLine.WORD && !SummaryLabels.isSample(label))
              || (standsOut && table.shape().isNumbered() && line.labelKind() == TableLine.LABEL);
      if (!belongs || !labels.add(label) || labels.size() > MOST_LINES_AHEAD) break;
      certain |= SummaryLabels.isCertain(label);
      last = line;
    }
    if (line == null && !lines.hasAll()) return Stretch.OPEN;
    boolean ends = line == null || !line.hasValue() || (standsOut && line.afterBlank());
    return certain || (ends && (coded || labels.size() > 1))
        ? Stretch.to(Finding.STATISTICS, last)
        : Stretch.to(Finding.ROWS, first);
  }

  /** Judges a row by what the sums of the first rows have shown; null if they say nothing. */
  @Nullable Stretch hiddenStatistics(TableLine first) {
    int count = table.shape().summaries().hiddenAt(first);
    if (count == 0) return null;
    List<TableLine> rows = lines.lines(first.start(), first.number(), count);
    if (rows.size() < count && !lines.hasAll()) return Stretch.OPEN;
    return Stretch.to(Finding.STATISTICS, rows.get(rows.size() - 1));
  }

  /** Whether the label is of another kind than those of the table's rows. */
  private boolean standsOut(TableLine line, TableLine model, boolean setOff) {
    if (!line.isText(line.labelField()) || SummaryLabels.isSample(line.label())) return false;
    boolean numbered =
        table.shape().isNumbered() && model.kind(line.labelField()) == TableLine.VALUE;
    if (line.labelKind() == TableLine.WORD) return numbered || setOff;
    String setting = line.label() + (char) table.separator();
    return numbered
        && (setOff || table.preamble().stream().anyMatch(above -> above.startsWith(setting)));
  }

  /** Judges a row whose last field, which is not read, may name a statistic. */
  Stretch labelledAtRight(TableLine first) {
    TableLine model = table.shape().first();
    int field = first.filled() - 1;
    boolean usual =
        model != null && field < model.count() && SummaryLabels.isLikely(model.fields().get(field));
    Set<String> labels = new HashSet<>();
    TableLine last = first;
    TableLine line = first;
    for (; !usual && line != null && line.hasValue(); line = lines.after(line)) {
      String label = line.fields().get(line.filled() - 1);
      if (!SummaryLabels.isLikely(label) || !labels.add(label) || labels.size() > MOST_LINES_AHEAD)
        break;
      last = line;
    }
    if (line == null && !lines.hasAll()) return Stretch.OPEN;
    boolean ends = line == null || !line.hasValue();
    return ends && labels.stream().anyMatch(SummaryLabels::isCertain)
        ? Stretch.to(Finding.STATISTICS, last)
        : Stretch.to(Finding.ROWS, first);
  }

  /** Judges the rows under a title, such as Summary, that has no header under it. */
  private Stretch underTitle(TableLine title, TableLine row) {
    Stretch rows = Stretch.to(Finding.ROWS, title);
    if (!SummaryLabels.isHeading(title.label()) || title.filled() > 1) {
      Stretch found =
          row.isText(row.labelField()) && isUnread.test(row.labelField())
              ? statistics(row, true)
              : rows;
      return found.finding() == Finding.ROWS ? rows : found;
    }
    TableLine last = row;
    TableLine line = lines.after(row);
    for (int seen = 1; line != null && line.hasValue() && !line.afterBlank(); seen++) {
      if (seen == MOST_STATISTICS) return rows;
      last = line;
      line = lines.after(line);
    }
    return line == null && !lines.hasAll() ? Stretch.OPEN : Stretch.to(Finding.STATISTICS, last);
  }

  /**
   * Judges a line with no value in it. Another table lasts until this one's header comes again.
   *
   * @throws InputException if the rows under it may belong to either table, or cannot be waited out
   */
  Stretch anotherTable(TableLine first, boolean afterBlank, Predicate<TableLine> isOwnHeader) {
    List<TableLine> texts = new ArrayList<>();
    TableLine row = first;
    for (; row != null && !row.hasValue(); row = lines.after(row)) {
      if (texts.size() == MOST_LINES_AHEAD || (!texts.isEmpty() && isOwnHeader.test(row))) break;
      texts.add(row);
    }
    if (row == null && !lines.hasAll()) return Stretch.OPEN;
    TableLine title = texts.get(texts.size() - 1);
    Stretch chatter = Stretch.to(Finding.ROWS, title);
    if (row == null || !row.hasValue()) return chatter;
    TableLine header = headerOf(row, texts);
    if (header == null) return underTitle(title, row);
    boolean recorded = table.request().recorded();
    if (header.fields().stream().noneMatch(this::isOwnName)) {
      if (isOwnRow(row)) {
        // A device's message has words and commas too, and the same rows go on under it.
        boolean spaces = table.separator() == CsvTokenizer.SPACES;
        boolean prose = !spaces && header.spaced() && !table.shape().spaced();
        if (prose || MESSAGE.matcher(String.join(" ", header.fields())).find()) return chatter;
        boolean setOff = afterBlank || !header.equals(first);
        // A stream is stopped only for what is as terse as names are.
        boolean terse = header.fields().stream().noneMatch(name -> name.matches(".* \\p{L}.*"));
        if (spaces ? !(setOff && recorded) : !(setOff || recorded || terse)) return chatter;
        if (spaces || !setOff) throw doubt();
      } else {
        TableLine next = row;
        for (int seen = 0; next != null && next.hasValue() && seen < MOST_STATISTICS; seen++) {
          if (isOwnRow(next) && (seen < 2 || isLikeFirst(next))) return chatter;
          next = lines.after(next);
        }
        if (next == null && !lines.hasAll()) return Stretch.OPEN;
      }
    }
    if (!recorded) throw refusal();
    TableLine last = row;
    for (; row != null && !isOwnHeader.test(row); row = lines.after(row)) last = row;
    return row == null && !lines.hasAll() ? Stretch.OPEN : Stretch.to(Finding.ANOTHER_TABLE, last);
  }

  private boolean isOwnRow(TableLine row) {
    return row.fits(table.header())
        || (row.count() >= table.shape().fewest() && row.count() < table.header().size());
  }

  private boolean isLikeFirst(TableLine row) {
    TableLine model = table.shape().first();
    return model != null && model.kinds().equals(row.kinds());
  }

  private boolean isOwnName(String name) {
    return !name.isEmpty() && table.header().stream().anyMatch(name::equalsIgnoreCase);
  }

  private static @Nullable TableLine headerOf(TableLine row, List<TableLine> texts) {
    for (TableLine line : texts) {
      List<String> names = new ArrayList<>();
      boolean garbled = false;
      for (int field = 0; field < line.filled(); field++) {
        String name = line.fields().get(field);
        if (!name.isEmpty()) names.add(name.toLowerCase(Locale.ROOT));
        garbled |= !name.isEmpty() && !(line.isText(field) && NAME.matcher(name).matches());
      }
      boolean areNames =
          !garbled
              && new HashSet<>(names).size() == names.size()
              && names.stream().filter(STATUS.asMatchPredicate().negate()).count() > 1;
      if (areNames && (line.filled() == row.filled() || line.filled() == row.count())) return line;
    }
    return null;
  }

  private static InputException doubt() {
    return new InputException(
        "this line may be the header of another table; if it is, cut the file there, and if the"
            + " same table goes on under it, put '# ' before it");
  }

  static InputException refusal() {
    return new InputException(
        "a second header has other columns than the first, or another order; cut the input there,"
            + " and fit each table as a file of its own");
  }
}
