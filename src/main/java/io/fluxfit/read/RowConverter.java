package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.read.cell.CellParser;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.PartRule;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.read.text.StringInterner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the cells of a row, whatever its format, into a row of a batch. For one thread. */
final class RowConverter {
  private static final int LONGEST_KEY = 1000;

  private final ColumnRoles roles;
  private final int[] columns;
  final CellParser values;
  private final @Nullable RowFilter filter;

  /** The condition of a run and its negation. A row that lacks its values meets neither. */
  private final @Nullable RowFilter inRun;

  private final @Nullable RowFilter outOfRun;

  private final double[] operands;

  /** Null unless rows are parts. */
  final @Nullable PartReader parts;

  final StringInterner interner = new StringInterner();

  private ClockMarks marks = new ClockMarks();

  /** Why the input cannot be read any further, and the row that showed it. */
  @Nullable String refusal;

  int refusedRow;

  /** The time of a row that may have none and has none; NaN for the present. */
  private double defaultTime = Double.NaN;

  private boolean behind;

  RowConverter(ColumnRoles roles, ColumnConventions conventions) {
    this(roles, conventions, false);
  }

  /** With {@code messages}, a missing value in a part always says that there is no reading. */
  RowConverter(ColumnRoles roles, ColumnConventions conventions, boolean messages) {
    this.roles = roles;
    columns = roles.columns;
    operands = new double[Math.max(0, roles.weightFields.length - 1)];
    values = new CellParser(roles.options, conventions);
    filter = roles.condition == null ? null : new RowFilter(roles.condition, roles.where);
    Condition run = roles.runCondition;
    inRun = run == null ? null : new RowFilter(run, roles.runs);
    outOfRun = run == null ? null : new RowFilter(Condition.parse("not (" + run + ")"), roles.runs);
    parts = roles.options.partial() ? new PartReader(roles, values, messages) : null;
  }

  /** The marks of the rows that were added since the last call. */
  ClockMarks takeMarks() {
    ClockMarks taken = marks;
    marks = new ClockMarks();
    return taken;
  }

  void setDefaultTime(double seconds) {
    defaultTime = seconds;
  }

  /** Says whether the default time is an arrival from a backlog, and so of no use to a join. */
  void setBehind(boolean backlog) {
    behind = backlog && parts != null;
  }

  /** Appends the row and returns its index. A {@code key} given here overrides the row's own. */
  int add(RowCells cells, @Nullable String key, Batch batch) {
    if (cells.problem() != null) return addSkipped(Skip.MALFORMED, cells.problem(), key, batch);
    int row = batch.addRow();
    if (key != null) batch.setKey(row, key);
    else if (roles.key >= 0)
      readKey(cells.bytes(roles.key), cells.start(roles.key), cells.end(roles.key), batch, row);
    clearUnread(batch, row);
    readValues(cells, batch, row);
    readStamps(cells, batch, row);
    return row;
  }

  /** A source need not have a declared column that the formula does not read. */
  void clearUnread(Batch batch, int first) {
    for (int place : roles.unread) {
      for (int row = first; row < batch.size(); row++) batch.set(place, row, Double.NaN);
    }
  }

  void readValues(RowCells cells, Batch batch, int row) {
    boolean judged = filter != null && (parts == null || parts.meetsFilterAlone(cells));
    if ((judged && !passesFilter(cells)) || (parts != null && parts.isOfAnotherSeries(cells))) {
      batch.skip(row, Skip.FILTERED);
      return;
    }
    if (inRun != null) markRun(inRun, cells, batch, row);
    for (int column = 0; column < columns.length; column++) {
      batch.set(roles.places[column], row, number(cells, columns[column], batch, row));
      mark(row, roles.places[column]);
      if (values.wasDate()) batch.markDates(roles.places[column]);
      if (values.clock() == CellParser.Clock.DATELESS) batch.markDurations(roles.places[column]);
    }
    readExtras(cells, batch, row);
    if (parts != null) parts.complete(cells, judged, batch, row);
  }

  boolean passesFilter(RowCells cells) {
    return filter == null || filter.passes(cells);
  }

  /** Absent text compares as empty, so a row that lacks a column must not be asked. */
  private void markRun(RowFilter condition, RowCells cells, Batch batch, int row) {
    for (int slot : roles.runs)
      if (!(parts == null ? cells.has(slot) : parts.has(cells, slot))) return;
    if (condition.passes(cells)) batch.setInRun(row, true);
    else if (Objects.requireNonNull(outOfRun).passes(cells)) batch.setInRun(row, false);
  }

  private void mark(int row, int place) {
    CellParser.Clock clock = values.clock();
    if (clock == CellParser.Clock.NONE) return;
    if (clock != CellParser.Clock.COUNTER) {
      (clock == CellParser.Clock.LOCAL ? marks.local : marks.dateless).add(row, place);
    } else if (marks.counterPeriod == 0) {
      marks.counterPeriod = values.counterPeriod();
      marks.firstCounted = row;
    }
  }

  int addSkipped(Skip reason, @Nullable String detail, @Nullable String key, Batch batch) {
    int row = batch.addRow();
    if (key != null || roles.key >= 0) batch.setKey(row, key);
    if (roles.stamp.length > 0) batch.setStamp(row, Double.NaN);
    batch.skip(row, reason);
    if (detail != null) batch.explain(row, detail);
    return row;
  }

  private double number(RowCells cells, int slot, Batch batch, int row) {
    double value = values.number(cells, slot);
    if (value != CellParser.UNREADABLE) return value;
    if (refusal == null && values.isOnAnotherScale(cells, slot)) {
      refusal = ColumnConventions.mixedUnits(cells.text(slot), roles.names.name(slot));
      refusedRow = row;
    }
    return refuse(cells, slot, "a number", batch, row);
  }

  private double refuse(RowCells cells, int slot, String kind, Batch batch, int row) {
    // Between runs an instrument may write anything.
    batch.skip(row, Boolean.FALSE.equals(batch.inRun(row)) ? Skip.BETWEEN_RUNS : Skip.MALFORMED);
    if (batch.wantsDetail())
      batch.explain(row, values.explain(cells, slot, roles.names.name(slot), kind));
    return Double.NaN;
  }

  // Comparing instances spares a look into each key, which is rarely in the cache.
  @SuppressWarnings("ReferenceEquality")
  void readKey(byte[] bytes, int from, int to, Batch batch, int row) {
    int length = to - from;
    String key = length == 0 || length > LONGEST_KEY ? null : interner.text(bytes, from, to);
    // Two keys that differ only in bytes that are not UTF-8 would share one fit.
    if (length > LONGEST_KEY || key == StringInterner.NOT_UTF8) {
      batch.skip(row, Skip.MALFORMED);
      batch.explain(
          row,
          key == null
              ? "the key is longer than " + LONGEST_KEY + " bytes"
              : "the key is not UTF-8 text; name the file's `encoding`");
      key = null;
    }
    batch.setKey(row, key);
  }

  private void readExtras(RowCells cells, Batch batch, int row) {
    if (roles.time.length > 0) batch.setTime(row, time(cells, batch, row));
    if (roles.weight != null && parts == null)
      batch.setWeight(row, weight(roles.weight, cells, batch, row));
    if (roles.sequence >= 0) batch.setSequence(row, number(cells, roles.sequence, batch, row));
  }

  private double weight(WeightRule rule, RowCells cells, Batch batch, int row) {
    int[] slots = roles.weightFields;
    if (rule.isColumn() || cells.has(slots[0])) return rule.of(number(cells, slots[0], batch, row));
    for (int i = 0; i < operands.length; i++) operands[i] = number(cells, slots[i + 1], batch, row);
    return rule.of(operands);
  }

  void readStamps(RowCells cells, Batch batch, int row) {
    if (roles.stamp.length > 0 && roles.timeIsOptional && !cells.has(roles.stamp[0])) {
      batch.setStamp(row, arrival());
    } else if (roles.stamp.length > 0) {
      batch.setStamp(row, timeOrNaN(cells, roles.stamp));
      mark(row, ClockMarks.TIME);
    }
    if (roles.serial.length > 0) batch.setSerial(row, timeOrNaN(cells, roles.serial));
  }

  private double timeOrNaN(RowCells cells, int[] slots) {
    double time = values.time(cells, slots);
    return time == CellParser.UNREADABLE ? Double.NaN : time;
  }

  private double arrival() {
    return Double.isNaN(defaultTime) ? System.currentTimeMillis() / 1e3 : defaultTime;
  }

  double time(RowCells cells, Batch batch, int row) {
    int slot = roles.time[0];
    if (roles.timeIsOptional && !cells.has(slot)) {
      if (behind) batch.setOperand(PartRule.UNDATED, row, 1);
      return arrival();
    }
    double time = values.time(cells, roles.time);
    if (time != CellParser.UNREADABLE) {
      mark(row, ClockMarks.TIME);
      return time;
    }
    if (roles.time.length > 2)
      return refuse(
          cells, slot, "the start of a date; `time` goes from year to second", batch, row);
    if (roles.time.length == 1 || values.time(cells, slot) == CellParser.UNREADABLE)
      return refuse(cells, slot, "a timestamp (see `time-format`)", batch, row);
    return refuse(cells, roles.time[1], "a time of day", batch, row);
  }

  /** Shows a row's cells to the condition. */
  private final class RowFilter implements Condition.Row {
    private final Condition condition;
    private final int[] slots;
    private final double[] instants;
    private RowCells cells = new RowCells(0);

    RowFilter(Condition condition, int[] slots) {
      this.slots = slots;
      this.condition = condition;
      instants = condition.quoted().stream().mapToDouble(values::instant).toArray();
    }

    boolean passes(RowCells row) {
      cells = row;
      return condition.test(this);
    }

    @Override
    public double number(int name) {
      double value = values.number(cells, slots[name]);
      return value == CellParser.UNREADABLE ? Double.NaN : value;
    }

    @Override
    public String text(int name) {
      int slot = slots[name];
      return interner.text(cells.bytes(slot), cells.start(slot), cells.end(slot));
    }

    @Override
    public double instant(int quoted) {
      return instants[quoted];
    }
  }
}
