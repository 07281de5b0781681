package io.fluxfit.read.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Judges the first lines that could be rows of a table: which are settings, and how rows look. */
final class TableStart {
  /** A longer block of lines is data, whatever it looks like. */
  private static final int MOST_SETTINGS = 100;

  private static final int SURE_ROWS = 3;
  private static final int LONG_TABLE = 8;
  private static final int SAMPLED_ROWS = 200;

  private final TableHead head;
  private final LineScanner lines;
  private final List<String> names;
  private final IntPredicate isRead;

  /** {@code isRead} tells for a field whether the formula or an option names it. */
  TableStart(TableHead head, LineScanner lines, List<String> names, IntPredicate isRead) {
    this.head = head;
    this.lines = lines;
    this.names = names;
    this.isRead = isRead;
  }

  /**
   * The true header, if the supposed one is a line of settings that has the formula's names. Its
   * rows then each have a name of their own, or it has numbers itself, or it has very few rows; and
   * a better one follows.
   *
   * @param asHeader gives the scanner under which a line is a header, if there is one
   */
  @Nullable TableLine laterHeader(
      TableLine first, boolean hasValues, Function<TableLine, @Nullable LineScanner> asHeader) {
    Set<String> labels = new HashSet<>();
    boolean named = true;
    TableLine line = first;
    for (int seen = 0; line != null && seen < MOST_SETTINGS; seen++, line = lines.after(line)) {
      if (line.hasValue()) {
        named &= line.isText(line.labelField()) && labels.add(line.label());
        if (!hasValues && !named && seen >= SURE_ROWS) break;
        continue;
      }
      LineScanner other = line.fields().equals(names) ? null : asHeader.apply(line);
      if (other == null) continue;
      List<TableLine> rows =
          other.lines(line.next(), line.nextNumber(), LONG_TABLE + SURE_ROWS).stream()
              .filter(TableLine::hasValue)
              .toList();
      if (rows.isEmpty()) break;
      named &= first.labelKind() == TableLine.WORD && rows.get(0).labelKind() != TableLine.WORD;
      TableLine header = other.at(line.start(), line.number());
      boolean renamed =
          seen <= SURE_ROWS && rows.size() >= LONG_TABLE && header != null && !isRepeatedBy(header);
      return hasValues || named || renamed ? line : null;
    }
    return null;
  }

  /** Names may differ in letter case and in numbers, as those of Run 1 and RUN 2 do. */
  private boolean isRepeatedBy(TableLine header) {
    return String.join("", header.fields())
        .replaceAll("\\d", "")
        .equalsIgnoreCase(String.join("", names).replaceAll("\\d", ""));
  }

  /** The first row under a header, past any settings that stand in its columns. */
  TableLine pastSettings(TableLine first) {
    List<TableLine> block = new ArrayList<>();
    Set<String> labels = new HashSet<>();
    TableLine row = first;
    for (; row != null && row.isText(row.labelField()); row = lines.after(row)) {
      if (block.size() == MOST_SETTINGS || !labels.add(row.label())) return first;
      block.add(row);
    }
    if (row == null || block.isEmpty() || first.labelKind() != TableLine.WORD) return first;
    List<TableLine> rows = lines.lines(row.start(), row.number(), SURE_ROWS);
    if (rows.size() < 2 || rows.stream().anyMatch(r -> r.labelKind() != TableLine.VALUE))
      return first;
    for (TableLine line : block) if (!isSetting(line, row)) return first;
    return row;
  }

  /** Whether it has text where rows have values, and is no row with one unreadable reading. */
  private boolean isSetting(TableLine line, TableLine row) {
    if (SummaryLabels.isSample(line.label())) return false;
    boolean readsValue = false;
    boolean differs = false;
    for (int field = 0; field < line.count(); field++) {
      boolean odd = line.isText(field) && row.kind(field) == TableLine.VALUE;
      if (odd && !isRead.test(field)) return true;
      differs |= odd;
      readsValue |= isRead.test(field) && line.kind(field) == TableLine.VALUE;
    }
    return differs && !readsValue && line.filled() > row.filled();
  }

  /**
   * The first row of a table that has no header, or null if it takes more lines to tell. The
   * longest block of like rows shows what rows look like, and blocks of settings above it are left.
   *
   * @param all the lines from the top of the input
   */
  @Nullable TableLine withoutHeader(List<TableLine> all, boolean mustDecide) {
    List<List<TableLine>> blocks = blocks(all);
    if (blocks.isEmpty()) return null;
    List<TableLine> main = blocks.get(0);
    int most = 0;
    for (List<TableLine> block : blocks) {
      if (weight(block) <= most) continue;
      most = weight(block);
      main = block;
    }
    TableLine model = main.get(0);
    boolean named = model.isText(model.labelField()) && !isRead.test(model.labelField());
    boolean sure =
        (named && areNamed(main) && model.labelKind() == TableLine.WORD)
            ? main.size() >= MOST_SETTINGS
            : (main.size() >= SURE_ROWS || model.equals(all.get(0)));
    if (!sure && !mustDecide) return null;
    for (List<TableLine> block : blocks) {
      if (block.equals(main) || !areSettings(block, main, all)) return block.get(0);
    }
    return model;
  }

  /** Lines that each have a word of their own may be settings, however many they are. */
  private static int weight(List<TableLine> block) {
    long words = block.stream().filter(line -> line.labelKind() == TableLine.WORD).count();
    return 2 * words > block.size() && areNamed(block)
        ? Math.min(block.size(), LONG_TABLE - 1)
        : block.size();
  }

  private List<List<TableLine>> blocks(List<TableLine> all) {
    List<List<TableLine>> blocks = new ArrayList<>();
    String shape = null;
    for (TableLine line : all) {
      String previous = shape;
      shape = line.hasValue() && line.fits(names) ? textFields(line) : null;
      if (shape == null) continue;
      if (!shape.equals(previous) || line.afterBlank()) blocks.add(new ArrayList<>());
      blocks.get(blocks.size() - 1).add(line);
    }
    // Where a blank line follows every row, none of them sets a block off.
    if (blocks.size() > SURE_ROWS && blocks.stream().allMatch(block -> block.size() == 1)) {
      List<TableLine> like = new ArrayList<>();
      String last = textFields(blocks.get(blocks.size() / 2).get(0));
      for (List<TableLine> block : blocks)
        if (textFields(block.get(0)).equals(last)) like.addAll(block);
      blocks.removeIf(block -> block.get(0).start() >= like.get(0).start());
      blocks.add(like);
    }
    return blocks;
  }

  private static String textFields(TableLine line) {
    return line.kinds()
        .replace(TableLine.LABEL, TableLine.WORD)
        .replace(TableLine.EMPTY, TableLine.VALUE);
  }

  private static boolean areNamed(List<TableLine> block) {
    return block.stream().map(TableLine::label).distinct().count() == block.size();
  }

  private boolean areSettings(List<TableLine> block, List<TableLine> main, List<TableLine> all) {
    if (weight(block) > MOST_SETTINGS) return false;
    TableLine model = main.get(0);
    TableLine first = block.get(0);
    boolean mislabelled =
        first.isText(first.labelField()) && model.kind(first.labelField()) == TableLine.VALUE;
    if (block.stream().allMatch(line -> isSetting(line, model))) return true;
    int top = all.indexOf(first);
    TableLine below = all.get(top + block.size());
    boolean setOff = below.afterBlank() || !below.hasValue();
    if (mislabelled) return setOff || (areNamed(block) && block.size() > 1);
    if (SURE_ROWS * block.size() > main.size() || !setOff) return false;
    if (first.labelKind() == TableLine.WORD) {
      Set<String> labels = new HashSet<>(main.stream().map(TableLine::label).toList());
      return areNamed(block) && block.stream().noneMatch(line -> labels.contains(line.label()));
    }
    if (leadsInto(block.get(block.size() - 1), main)) return false;
    // A line of text that stood above the block too is the banner of a logger that restarted.
    List<TableLine> above = all.subList(0, top);
    if (below.hasValue()) return top > 0;
    return above.stream().noneMatch(line -> line.fields().equals(below.fields()));
  }

  /** Whether each of its numbers is as near to the first of these rows as the next ones are. */
  private boolean leadsInto(TableLine line, List<TableLine> rows) {
    for (int field = 0; field < line.count(); field++) {
      double start = head.kinds.number(rows.get(0), field);
      double reach = 0;
      for (TableLine row : rows.subList(0, Math.min(rows.size(), MOST_SETTINGS))) {
        double distance = Math.abs(head.kinds.number(row, field) - start);
        if (distance > reach) reach = distance;
      }
      if (Math.abs(head.kinds.number(line, field) - start) > reach) return false;
    }
    return true;
  }

  /**
   * How few fields a row may have. Rows may leave out the header's last columns if none of those is
   * read and many rows do so; a single short row is a torn one.
   */
  int fewestFields(TableLine first) {
    int named = CsvDialect.named(names);
    int needed = named;
    while (needed > 1 && !isRead.test(needed - 1)) needed--;
    if (needed == named) return named;
    List<TableLine> rows = lines.lines(first.start(), first.number(), SAMPLED_ROWS);
    int[] counts = new int[named];
    for (TableLine row : rows) if (row.hasValue() && row.count() < named) counts[row.count()]++;
    for (int count = needed; count < named; count++) {
      boolean only = rows.size() == 1 && lines.hasAll();
      if (counts[count] >= (only ? 1 : Math.max(2, rows.size() / 4))) return count;
    }
    return named;
  }

  /**
   * Whether each row has a name before the header's columns, as R writes it. Numbers there could as
   * well be the first column of rows that have one too many at their end, so they must be quoted,
   * or count the rows where the first column is no count and no decimal comma can have split one.
   */
  boolean hasRowNames(TableLine first, boolean quotedHeader, boolean commas) {
    if (first.filled() != names.size() + 1) return false;
    List<TableLine> rows = lines.lines(first.start(), first.number(), LONG_TABLE);
    boolean mayCount =
        !commas
            && first.fields().get(0).matches("[01]")
            && !names
                .get(0)
                .matches(
                    "(?i)\\W*(i|n|nr|no|id|index|row|sample|step|point|count|t|time)?(\\W.*)?");
    for (int i = 0; i < rows.size(); i++) {
      TableLine row = rows.get(i);
      String name = row.fields().get(0);
      boolean numbered =
          row.quoted()
              ? quotedHeader && name.matches("\\d+")
              : mayCount
                  && name.equals(Integer.toString(i + first.fields().get(0).charAt(0) - '0'));
      boolean named = row.isText(0) && (isRead.test(0) || (quotedHeader && row.quoted()));
      if (row.count() != first.count() || !(numbered || named)) return false;
    }
    return areNamed(rows) && (rows.size() > 1 || lines.hasAll());
  }

  TableShape shape(@Nullable TableLine first, int fewest, boolean spaced) {
    boolean numbered =
        first != null
            && first.labelKind() == TableLine.VALUE
            && !Character.isLetter(first.label().charAt(0))
            && lines.lines(first.next(), first.nextNumber(), SURE_ROWS - 1).stream()
                .noneMatch(
                    row ->
                        row.hasValue()
                            && row.isText(first.labelField())
                            && !SummaryLabels.isLikely(row.label()));
    int sampled = head.request.recorded() ? TableHead.MOST_LINES : SAMPLED_ROWS;
    List<TableLine> rows =
        first == null ? List.of() : lines.lines(first.start(), first.number(), sampled);
    Summaries summaries = new SummarySearch(rows, head.kinds, isRead).find();
    return new TableShape(first, fewest, spaced, numbered, false, summaries);
  }
}
