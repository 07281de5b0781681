package io.fluxfit.read.csv;

import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.csv.TableEnd.Finding;
import io.fluxfit.read.csv.TableEnd.Stretch;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a table. It passes over lines that are no data, and never shifts a column. */
final class CsvSplitter extends RowSplitter {
  /** What a line turns out to be. */
  private enum LineRole {
    ROW,
    NOTHING,
    UNDECIDED
  }

  private final CsvDialect table;
  private final ColumnSlots columns;
  private final int[] slotOf;
  private final int named;
  private final CsvTokenizer line;
  private byte @Nullable [] marks;
  private @Nullable CsvBlockScanner plain;
  private int plainLimit;
  private boolean trickles;
  private final List<String> wanted = new ArrayList<>();
  private @Nullable LineScanner ahead;

  /** What a look ahead has found about the lines before this place. */
  private int judgedTo;

  private Finding finding = Finding.ROWS;

  CsvSplitter(CsvDialect table, ColumnSlots names, int longestRow) {
    super(slotsFor(table, names), longestRow);
    this.table = table;
    columns = names;
    slotOf = slots(table.header(), names);
    named = CsvDialect.named(table.header());
    for (int field = 0; field < named; field++) {
      if (!isUnread(field)) wanted.add(table.header().get(field).toLowerCase(Locale.ROOT));
    }
    line = new CsvTokenizer(cells, slotOf);
  }

  private static int slotsFor(CsvDialect table, ColumnSlots names) {
    if (names.takesAll()) {
      for (String column : table.header()) if (!column.isEmpty()) names.add(column);
    }
    return names.size();
  }

  private static int[] slots(List<String> header, ColumnSlots names) {
    Map<String, Integer> places = new HashMap<>();
    for (int field = 0; field < header.size(); field++)
      places.putIfAbsent(header.get(field), field);
    int[] slotOf = new int[header.size()];
    Arrays.fill(slotOf, -1);
    Header spelt = new Header(header);
    for (int slot = 0; slot < names.size(); slot++) {
      Integer field = places.get(names.name(slot));
      if (field == null) field = places.get(spelt.findIgnoringCase(names.name(slot)).orElse(null));
      if (field != null && slotOf[field] < 0) slotOf[field] = slot;
    }
    return slotOf;
  }

  @Override
  public void expectNumbers(byte[] markOf) {
    marks = markOf;
  }

  @Override
  public void reset(byte[] source, int from, int to, boolean endsInput) {
    super.reset(source, from, to, endsInput);
    trickles = !table.request().recorded() && to - from < SHORTEST_FAST_STRETCH;
    ahead = null;
    judgedTo = 0;
    plainLimit = from;
    if (marks == null || to - from < SHORTEST_FAST_STRETCH || !table.shape().isPlain()) return;
    plainLimit = lastEnd('\n');
    if (plain == null) plain = new CsvBlockScanner(usualSlots(), table, marks, this::isUnread);
  }

  /** The slots of the fields that most rows have. */
  private int[] usualSlots() {
    int fewest = table.shape().fewest();
    for (int field = fewest; field < named; field++) if (slotOf[field] >= 0) return slotOf;
    return fewest < named ? Arrays.copyOf(slotOf, fewest) : slotOf;
  }

  @Override
  public boolean isMidGroup() {
    return position < judgedTo && finding == Finding.STATISTICS;
  }

  @Override
  public @Nullable CellBlock nextBlock(int most) {
    if (plain == null || position >= plainLimit) return null;
    int after = plain.read(bytes, position, plainLimit, most);
    if (plain.rows() == 0 || isTooLong(after)) return null;
    position = after;
    rowLine = lines;
    lines += plain.rows();
    return plain;
  }

  @Override
  public boolean next() {
    int blankAt = -1;
    int blankLine = 0;
    while (position < limit) {
      rowLine = lines;
      int start = Utf8.skipBom(bytes, position, limit);
      boolean comment = Utf8.startsWith(bytes, start, limit, "# ");
      int end =
          comment
              ? Utf8.lineEnd(bytes, start, limit)
              : line.cutRow(bytes, start, limit, last, table.separator(), slotOf.length);
      checkLength(end);
      boolean blank = !comment && line.filled == 0;
      LineRole role;
      if (isUnfinished(end, table.bareReturns())) role = LineRole.UNDECIDED;
      else role = comment || blank ? LineRole.NOTHING : judge(start, end, blankAt >= 0);
      if (role == LineRole.UNDECIDED) break;
      blankAt = blank ? position : -1;
      blankLine = lines;
      if (position < judgedTo && finding == Finding.ANOTHER_TABLE) {
        position = judgedTo;
        return true;
      }
      lines += 1 + (comment ? 0 : line.innerLines);
      position = Utf8.afterLineEnd(bytes, end, limit);
      if (role == LineRole.ROW) return true;
    }
    // A blank line is evidence about the line that is yet to come, and so is seen again with it.
    if (blankAt >= 0 && !last && (position < limit || trickles)) {
      position = blankAt;
      lines = blankLine;
    }
    return false;
  }

  /** Whether the line is a row, and if so what is wrong with it. */
  private LineRole judge(int start, int end, boolean afterBlank) {
    boolean fits = fitsHeader();
    for (int field = line.count; field < named; field++) {
      if (slotOf[field] >= 0) cells.set(slotOf[field], 0, 0);
    }
    if (!fits && Utf8.isRemark(bytes, start, end)) return LineRole.NOTHING;
    TableLine text = null;
    if ((!fits || !Utf8.isDigit(bytes[start])) && !(fits && hasDigit())) {
      if (table.preamble().contains(Utf8.of(bytes, start, end).strip())) return LineRole.NOTHING;
      text = scanner().at(position, 0);
      if (text != null && isOwnHeader(text)) return requireSame(text);
    }
    Stretch found = null;
    if (position >= judgedTo) {
      found =
          text != null && !text.hasValue()
              ? judgeText(text, afterBlank)
              : judgeRow(start, end, afterBlank);
    }
    if (found != null && found.finding() == Finding.OPEN) {
      if (isTooLong(limit)) throw TableEnd.refusal();
      return LineRole.UNDECIDED;
    }
    if (found != null) take(found);
    rejectIfNoReading(fits);
    return LineRole.ROW;
  }

  private @Nullable Stretch judgeText(TableLine text, boolean afterBlank) {
    boolean mayStartSection =
        afterBlank || text.filled() > 1 || SummaryLabels.isHeading(text.label());
    return mayStartSection ? tableEnd().anotherTable(text, afterBlank, this::endsAnother) : null;
  }

  private @Nullable Stretch judgeRow(int start, int end, boolean afterBlank) {
    TableLine suspect = table.shape().summaries().areHidden() ? scanner().at(position, 0) : null;
    Stretch hidden = suspect == null ? null : tableEnd().hiddenStatistics(suspect);
    if (hidden != null) return hidden;
    byte separator = table.separator();
    boolean anyWord = table.shape().isNumbered() || afterBlank;
    boolean left = isUnread(0) && SummaryLabels.mayStart(bytes, start, end, separator, anyWord);
    boolean right =
        isUnread(line.filled - 1)
            && SummaryLabels.mayStart(bytes, line.lastStart, end, separator, false);
    TableLine row = left || right ? scanner().at(position, 0) : null;
    if (row == null || !row.hasValue()) return null;
    Stretch found =
        left && isUnread(row.labelField()) ? tableEnd().statistics(row, afterBlank) : null;
    return right && (found == null || found.finding() == Finding.ROWS)
        ? tableEnd().labelledAtRight(row)
        : found;
  }

  private boolean isUnread(int field) {
    return field >= slotOf.length || !columns.isFitted(slotOf[field]);
  }

  private TableEnd tableEnd() {
    return new TableEnd(table, scanner(), this::isUnread);
  }

  private void take(Stretch found) {
    finding = found.finding();
    judgedTo = found.end();
    if (finding != Finding.ROWS) otherLines += found.lines();
    if (finding == Finding.ANOTHER_TABLE) lines += found.lines();
  }

  private void rejectIfNoReading(boolean fits) {
    if (position < judgedTo && finding == Finding.ANOTHER_TABLE) {
      cells.reject(
          "another table starts here, and its " + (lines - rowLine) + " lines are not read");
    } else if (isMidGroup()) {
      cells.reject(SUMMARY_ROW);
    } else if (line.strayQuote) {
      cells.reject("a quote is never closed");
    } else if (!fits) {
      String remedy = table.shape().first() == null ? "; `columns` can name its fields" : "";
      cells.reject("the header has " + named + " fields, but this row has " + line.count + remedy);
    }
  }

  private LineScanner scanner() {
    if (ahead == null) {
      FieldKinds kinds = new FieldKinds(table.request().options().missing());
      ahead = new LineScanner(bytes, limit, last, table.separator(), slotOf.length, kinds);
    }
    return ahead;
  }

  /**
   * An extra empty field could be a last value that a stray separator has pushed along, so it
   * passes only if the first row has it too, or if the last column is one that rows must fill.
   */
  private boolean fitsHeader() {
    if (line.count == slotOf.length) return true;
    if (line.count < named) return line.count >= table.shape().fewest();
    if (line.filled > named) return false;
    return line.count <= Math.max(slotOf.length, table.shape().firstRowWidth())
        || slotOf[named - 1] >= 0;
  }

  private boolean hasDigit() {
    for (int slot : slotOf) {
      if (slot < 0 || cells.isEmpty(slot)) continue;
      byte first = cells.bytes(slot)[cells.start(slot)];
      if (Utf8.isDigit(first) || first == '-' || first == '+') return true;
    }
    return false;
  }

  private boolean isOwnHeader(TableLine other) {
    if (wanted.isEmpty() || other.count() < wanted.size()) return false;
    Set<String> present = new HashSet<>();
    for (String name : other.fields()) present.add(name.toLowerCase(Locale.ROOT));
    return present.containsAll(wanted);
  }

  /** A table whose columns the user has named starts again with the lines that stood above it. */
  private boolean endsAnother(TableLine other) {
    if (other.hasValue() && !table.header().contains(other.toString())) return false;
    return isOwnHeader(other)
        || (!table.request().options().columns().isEmpty()
            && table.preamble().contains(Utf8.of(bytes, other.start(), other.next()).strip()));
  }

  /** Names that are not read may differ in a number, as Run 1 and Run 2 do. */
  private LineRole requireSame(TableLine header) {
    boolean same = header.filled() == named;
    for (int field = 0; same && field < named; field++) {
      String name = header.fields().get(field);
      String own = table.header().get(field);
      same =
          slotOf[field] >= 0
              ? name.equalsIgnoreCase(own)
              : name.replaceAll("\\d", "").equalsIgnoreCase(own.replaceAll("\\d", ""))
                  || name.matches("(?i)|stat(istic)?s?|summary")
                  || !table.request().options().columns().isEmpty();
    }
    if (!same) throw TableEnd.refusal();
    return LineRole.NOTHING;
  }
}
