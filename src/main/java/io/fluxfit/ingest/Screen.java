package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.ScreenRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Screens one key's rows for {@link NoReadingCodes}. Among its first rows too little is known of
 * the readings, so a row with a code waits there, and is let through if they come near it.
 */
final class Screen {
  /** After so many readings, a code that stands out is no reading for good. */
  private static final int ENOUGH_READINGS = 16;

  private static final double LARGEST_SPAN = 1e6;

  private static final int MOST_WAITING = 256;

  final ColumnExtremes extremes;
  private final Stage stage;
  private final int columns;
  private @Nullable List<ClockGuard.Parked> waiting;

  /** The latest code that was skipped, with its column. */
  private double code;

  private int codeColumn;
  private boolean ended;

  Screen(Stage stage) {
    this.stage = stage;
    columns = stage.problem.model.columns().size();
    extremes = new ColumnExtremes(columns);
  }

  @Nullable String latestCode(Problem problem) {
    return code == 0
        ? null
        : NoReadingCodes.text(code) + " in " + problem.model.columns().get(codeColumn);
  }

  boolean standsOut(int column, double value) {
    double lowest = extremes.lowest(column);
    double highest = extremes.highest(column);
    if (stage.keepsCodes || !NoReadingCodes.standsOut(value, lowest, highest)) return false;
    // An input that has had one value is at the zero of a calibration, and this may be its span.
    boolean mayBeSpan =
        lowest == highest
            && value > highest
            && value < LARGEST_SPAN
            && column < stage.problem.model.inputs().size();
    return !mayBeSpan || !(ended || extremes.rows >= ENOUGH_READINGS);
  }

  /**
   * Notes some rows on the stage if all their values are usable and none stands out, and returns
   * whether that is so.
   *
   * @param from the first one's place in the batch
   * @param at its place on the stage
   * @param before how many rows the key has had
   */
  boolean passAll(Batch batch, int from, int at, int count, long before) {
    double[][] values = stage.rows.values;
    boolean usual = true;
    for (int v = 0; v < columns; v++) {
      if (extremes.surrounds(v, values[v], at, at + count)) continue;
      usual = false;
      if (!passesAll(v, values[v], at, at + count)) return false;
    }
    for (int v = 0; v < columns && !usual; v++) {
      double[] column = values[v];
      // Backwards, so that a rising input has only two to note.
      for (int i = count - 1; i >= 0; i--) {
        if (extremes.isExtreme(v, column[at + i]))
          extremes.note(
              v,
              column[at + i],
              place(batch, from + i, before + i + 1),
              (double) (extremes.rows + i));
      }
    }
    ended = false;
    extremes.pass(
        count,
        (double) (extremes.rows + count - 1),
        place(batch, from, before + 1),
        place(batch, from + count - 1, before + count));
    return true;
  }

  /**
   * A file's line, or else minus the key's count of rows. A live source's lines start again and
   * again.
   */
  static long place(Batch batch, int row, long ordinal) {
    return batch.arrival() == 0 && batch.line(row) > 0 ? batch.line(row) : -ordinal;
  }

  private boolean passesAll(int column, double[] values, int from, int to) {
    double lowest = extremes.lowest(column);
    double highest = extremes.highest(column);
    for (int i = from; i < to; i++) {
      double value = values[i];
      if (!DomainCheck.isUsable(value)) return false;
      if (NoReadingCodes.isFar(value, lowest, highest) && standsOut(column, value)) return false;
    }
    return true;
  }

  /** No more rows will come to judge the waiting ones by. */
  void noteEnd() {
    ended = waiting != null;
  }

  long bytes() {
    return extremes.bytes()
        + (waiting != null && !waiting.isEmpty()
            ? waiting.size() * waiting.get(0).row().bytes()
            : 0);
  }

  private int columnWithCode(Rows rows, int row) {
    for (int column = 0; column < columns; column++)
      if (standsOut(column, rows.values[column][row])) return column;
    return -1;
  }

  /** Whether the row has a code, and is not to be learned now. */
  boolean stops(Rows rows, int row, long number) {
    int column = columnWithCode(rows, row);
    if (column < 0) return false;
    codeColumn = column;
    code = rows.values[column][row];
    if (extremes.rows >= ENOUGH_READINGS) return true;
    if (waiting == null) waiting = new ArrayList<>();
    if (waiting.size() < MOST_WAITING)
      waiting.add(new ClockGuard.Parked(rows.slice(row, row + 1), number));
    return true;
  }

  /** Whether rows wait, so that each reading must be followed by {@link #release}. */
  boolean isHolding() {
    return waiting != null;
  }

  /** A row that waited, if the readings have come near it. */
  ClockGuard.@Nullable Parked release() {
    if (waiting == null) return null;
    for (int i = 0; i < waiting.size(); i++)
      if (columnWithCode(waiting.get(i).row(), 0) < 0) return waiting.remove(i);
    if (waiting.isEmpty() || extremes.rows >= ENOUGH_READINGS) waiting = null;
    return null;
  }

  /** Notes the values of a row that is learned. */
  void pass(Rows rows, int row, long place, double when) {
    for (int column = 0; column < columns; column++) {
      double value = rows.values[column][row];
      if (extremes.isExtreme(column, value)) extremes.note(column, value, place, when);
    }
    ended = false;
    extremes.pass(1, when, place, place);
  }

  ScreenRecord save() {
    ScreenRecord.Builder saved = ScreenRecord.newBuilder().setExtremes(extremes.save());
    if (waiting != null) for (ClockGuard.Parked row : waiting) saved.addWaiting(row.save());
    return saved.setCode(code).setCodeColumn(codeColumn).build();
  }

  void restore(ScreenRecord saved, Problem problem) {
    if (saved.hasExtremes()) extremes.restore(saved.getExtremes());
    code = saved.getCode();
    codeColumn = saved.getCodeColumn();
    if (saved.getWaitingCount() > 0)
      waiting = ClockGuard.Parked.restore(saved.getWaitingList(), problem);
  }
}
