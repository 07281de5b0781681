package io.fluxfit.read;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.cell.CellParser;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.MissingMarkers;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.QuantityParser;
import io.fluxfit.read.text.TimestampParser;
import io.fluxfit.read.text.Unit;
import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the rows seen so far show about each column: its kind, decimal mark and order of dates. */
public final class ColumnTypeInference {
  /** So many rows without a value show that a column is an empty one. */
  private static final int SURE_ROWS = 20;

  private static final int LABELLED_ROWS = 1000;
  private static final double YEAR_2000 = 946_684_800;
  private static final double YEAR_2100 = 4_102_444_800.0;

  private static final class ColumnEvidence {
    int numbers;
    int plainNonZero;
    double firstNumber = Double.NaN;
    @Nullable UnitEvidence units;

    /** How many early rows have each text, and how often it differs from the row before. */
    final Map<String, Integer> labels = new HashMap<>();

    String label = "";
    int turns;
    boolean namesSeries;
    int timestamps;
    int clocks;
    int words;
    boolean hasTimeOfDay;
    int points;
    int commas;
    DateOrder order = DateOrder.UNKNOWN;
    byte doubtfulMark;
    @Nullable String doubtfulNumber;
    @Nullable String doubtfulDate;
    @Nullable String doubtfulZone;

    /** Whether many cells have shown what it holds, and have left nothing in doubt. */
    boolean isPlain() {
      return numbers + timestamps + words >= LABELLED_ROWS
          && units == null
          && doubtfulNumber == null
          && (doubtfulDate == null || order != DateOrder.UNKNOWN);
    }
  }

  private final ColumnSlots names;
  private final RowSplitter splitter;
  private final byte separator;
  private final ReadOptions options;
  private final MissingMarkers missing;
  private final TimeFormat timeFormat;
  private final NumberParser numbers = new NumberParser();
  private final QuantityParser quantities = new QuantityParser(numbers);
  private final TimestampParser timestamps;
  private final List<ColumnEvidence> columns = new ArrayList<>();
  private int rows;
  private String firstProblem = "";
  private long line;

  /** Whether it looks only for columns that are new or in doubt. */
  boolean skims;

  private boolean anyPoints;
  private boolean anyCommas;
  private @Nullable InputException failure;

  public ColumnTypeInference(
      ColumnSlots names, Dialect dialect, ReadOptions options, int longestRow) {
    this.names = names;
    this.options = options;
    splitter = dialect.splitter(names, longestRow);
    separator = dialect.separator();
    line = 1L + dialect.linesBefore();
    missing = new MissingMarkers(options.missing());
    timeFormat = new TimeFormat(options.timeFormat());
    timestamps = new TimestampParser(timeFormat, options.zone());
  }

  /** Looks at up to so many further rows, and returns where it stopped. */
  public int read(byte[] bytes, int from, int to, boolean last, int mostRows) {
    if (failure != null) return from;
    splitter.reset(bytes, from, to, last);
    try {
      for (int seen = 0; seen < mostRows && splitter.next(); seen++) {
        String problem = splitter.cells().problem();
        if (problem != null && firstProblem.isEmpty())
          firstProblem = "; line " + (line + splitter.rowLine()) + ": " + problem;
        if (problem != null) continue;
        rows++;
        for (int slot = 0; slot < names.size(); slot++) {
          ColumnEvidence column = column(slot);
          if (!(skims && column.isPlain()) && splitter.cells().has(slot))
            note(splitter.cells(), slot, column);
        }
        if (rows <= LABELLED_ROWS && names.takesAll()) noteLabels(splitter.cells());
      }
    } catch (InputException unreadable) {
      failure = unreadable.atLine(line + splitter.rowLine());
    }
    line += splitter.lines();
    return splitter.position();
  }

  /** How many readable rows it has seen. */
  int rows() {
    return rows;
  }

  /** What is wrong with the first unreadable row, to end a message with; empty if there is none. */
  String firstProblem() {
    return firstProblem;
  }

  /** What keeps it from reading further, if anything. */
  @Nullable InputException failure() {
    return failure;
  }

  private ColumnEvidence column(int slot) {
    while (columns.size() <= slot) columns.add(new ColumnEvidence());
    return columns.get(slot);
  }

  private ColumnEvidence column(String name) {
    int slot = names.find(name);
    return slot < 0 ? new ColumnEvidence() : column(slot);
  }

  private void note(RowCells cells, int slot, ColumnEvidence column) {
    if (!Double.isNaN(cells.number(slot))) {
      if (column.numbers++ == 0) column.firstNumber = cells.number(slot);
      if (cells.number(slot) != 0) column.plainNonZero++;
      return;
    }
    if (missing.matches(cells, slot)) return;
    byte[] bytes = cells.bytes(slot);
    int from = cells.start(slot);
    int to = cells.end(slot);
    double number = numbers.written(bytes, from, to, (byte) 0);
    if (!Double.isNaN(number) || numbers.doubtfulMark() != 0) {
      if (column.numbers == 0) column.firstNumber = number;
      noteNumber(cells, slot, column);
      if (number != 0 && !missing.matches(number)) column.plainNonZero++;
    } else if (!Double.isNaN(timestamps.read(bytes, from, to, timeFormat.order))
        || timestamps.doubtful()
        || timestamps.ambiguousZone() != null) {
      column.timestamps++;
      if (column.doubtfulZone == null) column.doubtfulZone = timestamps.ambiguousZone();
      column.hasTimeOfDay |= timestamps.hasClock();
      if (column.order == DateOrder.UNKNOWN) column.order = timestamps.shownOrder();
      if (timestamps.doubtful() && column.doubtfulDate == null)
        column.doubtfulDate = cells.text(slot);
    } else if (timestamps.isClock(bytes, from, to)
        || !Double.isNaN(timestamps.duration(bytes, from, to))) {
      column.clocks++;
    } else if (CellParser.truth(bytes, from, to) != CellParser.UNREADABLE) {
      column.numbers++;
    } else if (!Double.isNaN(quantities.read(bytes, from, to, (byte) 0))
        || numbers.doubtfulMark() != 0) {
      noteNumber(cells, slot, column);
      if (column.units == null) column.units = new UnitEvidence();
      column.units.add(quantities.unit(), cells.text(slot));
    } else {
      column.words++;
    }
  }

  private void noteLabels(RowCells cells) {
    for (int slot = 0; slot < names.size(); slot++) {
      ColumnEvidence column = column(slot);
      if (rows == 1)
        column.namesSeries = column.words == 0 && FitHints.namesSeries(names.name(slot));
      if (cells.isEmpty(slot) || (column.words <= column.numbers && !column.namesSeries)) continue;
      String label = cells.text(slot);
      column.labels.merge(label, 1, Integer::sum);
      if (!label.equals(column.label)) column.turns++;
      column.label = label;
    }
  }

  /** How many of the first rows have each text in a column of labels. */
  Map<String, Integer> labels(String name) {
    return column(name).labels;
  }

  /** Whether nearly every row has another label than the one before, out of only a few. */
  boolean takesTurns(String name) {
    ColumnEvidence column = column(name);
    int seen = Math.min(rows, LABELLED_ROWS);
    return column.turns > 0.95 * seen && 5 * column.labels.size() <= seen;
  }

  private void noteNumber(RowCells cells, int slot, ColumnEvidence column) {
    column.numbers++;
    if (numbers.shownMark() == '.') column.points++;
    if (numbers.shownMark() == ',') column.commas++;
    anyPoints |= numbers.shownMark() == '.';
    anyCommas |= numbers.shownMark() == ',';
    if (numbers.doubtfulMark() != 0 && column.doubtfulMark != ',') {
      column.doubtfulMark = numbers.doubtfulMark();
      if (column.doubtfulNumber == null || column.doubtfulMark == ',')
        column.doubtfulNumber = cells.text(slot);
    }
  }

  /** The column's decimal mark, or 0 if neither it nor its neighbours show one. */
  private byte mark(ColumnEvidence column) {
    if (options.decimal() != ReadOptions.Decimal.AUTO) return ColumnConventions.markOf(options);
    if (column.points + column.commas > 0)
      return (byte) (column.commas > column.points ? ',' : '.');
    boolean commasAround = anyCommas && !anyPoints && separator != 0;
    if (column.doubtfulMark == '.') return (byte) (commasAround && separator != ',' ? 0 : '.');
    if (column.doubtfulMark == ',' && (separator == ';' || commasAround)) return ',';
    if (column.doubtfulMark == 0 && commasAround && separator != ',') return ',';
    return (byte) (anyPoints && !anyCommas && separator != ';' ? '.' : 0);
  }

  /**
   * A value that the fit needs and that can still be read in two ways, with the remedy; or null.
   */
  public @Nullable String doubt(ColumnRoles roles) {
    boolean[] numeric = roles.numeric();
    for (int slot = 0; slot < numeric.length; slot++) {
      if (!numeric[slot]) continue;
      String name = roles.names.name(slot);
      ColumnEvidence column = column(name);
      if (column.doubtfulDate != null && hasDoubtfulDates(name))
        return ColumnConventions.doubtfulDate(column.doubtfulDate, name);
      if (column.doubtfulZone != null)
        return ColumnConventions.doubtfulZone(column.doubtfulZone, name);
      if (column.doubtfulNumber != null && mark(column) == 0)
        return ColumnConventions.doubtfulNumber(column.doubtfulNumber, name);
      String units = column.units == null ? null : column.units.doubt(column.plainNonZero, name);
      if (units != null) return units;
    }
    return null;
  }

  public ColumnConventions conventions(ColumnRoles roles) {
    ColumnConventions conventions = new ColumnConventions(options, roles.names.size());
    for (int slot = 0; slot < roles.names.size(); slot++) {
      ColumnEvidence column = column(roles.names.name(slot));
      conventions.settle(slot, mark(column), column.order);
    }
    return conventions;
  }

  private static Unit unit(ColumnEvidence column) {
    return column.units == null ? Unit.NONE : column.units.unit(column.plainNonZero);
  }

  /** Whether the cells of a column that is read as numbers have units. */
  boolean hasUnits(ColumnRoles roles) {
    boolean[] numeric = roles.numeric();
    for (int slot = 0; slot < numeric.length; slot++) {
      if (numeric[slot] && !unit(column(roles.names.name(slot))).isNone()) return true;
    }
    return false;
  }

  /** Gives each column its unit, and returns what the user should know about them. */
  List<String> settleUnits(ColumnRoles roles, ColumnConventions conventions, boolean recorded) {
    List<String> notes = new ArrayList<>();
    boolean[] numeric = roles.numeric();
    for (int slot = 0; slot < numeric.length; slot++) {
      String name = roles.names.name(slot);
      ColumnEvidence column = column(name);
      conventions.settleUnit(slot, unit(column), recorded);
      String note = column.units == null ? null : column.units.note(column.plainNonZero, name);
      if (note != null && numeric[slot]) notes.add(note);
    }
    return notes;
  }

  /**
   * The columns that hold text, timestamps or nothing.
   *
   * @param whole whether it has seen every row
   */
  List<String> notNumbers(boolean whole) {
    List<String> found = new ArrayList<>();
    for (String name : names.list()) {
      ColumnEvidence column = column(name);
      int others = column.words + column.timestamps + column.clocks;
      boolean empty = column.numbers == 0 && rows > 0 && (whole || rows >= SURE_ROWS);
      // Labels such as "3 left" look like quantities; only one usual unit makes them readings.
      boolean labels = column.units != null && !column.units.isOneKnownBase(column.plainNonZero);
      if (empty || labels || others > column.numbers) found.add(name);
    }
    return found;
  }

  /** The columns that hold timestamps or dates. */
  List<String> timestampColumns() {
    List<String> found = new ArrayList<>();
    for (String name : names.list()) {
      ColumnEvidence column = column(name);
      if (column.timestamps > column.numbers + column.words) found.add(name);
    }
    return found;
  }

  /** Whether a column starts with a number that, as a count since 1970, lies in this century. */
  boolean countsSince1970(String name) {
    double seconds = TimestampParser.bySize(column(name).firstNumber);
    return seconds >= YEAR_2000 && seconds < YEAR_2100;
  }

  /** Whether a column has dates that can still have the day or the month first. */
  boolean hasDoubtfulDates(String name) {
    return column(name).doubtfulDate != null && column(name).order == DateOrder.UNKNOWN;
  }

  /** The columns that hold durations or times of day. */
  List<String> clockColumns() {
    List<String> found = new ArrayList<>();
    for (String name : names.list()) {
      ColumnEvidence column = column(name);
      if (column.clocks > column.numbers + column.words + column.timestamps) found.add(name);
    }
    return found;
  }

  /** The only column with the times of day that a column of dates lacks, or null. */
  @Nullable String clockFor(String dates) {
    List<String> clocks = clockColumns();
    return clocks.size() != 1 || clocks.contains(dates) || column(dates).hasTimeOfDay
        ? null
        : clocks.get(0);
  }
}
