package io.fluxfit.ingest;

import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.ExtremesRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * The two lowest and two highest values of each of a key's columns. A wild reading is among them
 * however many rows there are, where a sample would miss it.
 */
public final class ColumnExtremes {
  /**
   * One of them.
   *
   * @param place the line of its first row, or where there are no lines, minus the key's row
   * @param age how much of the fit's clock has passed since its latest row
   */
  public record Extreme(int column, double value, long count, long place, double age) {}

  /** An entry is a value, its count, its place and its clock. Low values are held negated. */
  private static final int ENTRY = 4;

  private static final int SIDE = 2 * ENTRY;
  private static final int COLUMN = 2 * SIDE;

  private final double[] entries;
  private double clock = Double.NEGATIVE_INFINITY;
  private long firstPlace;
  private long lastPlace;
  long rows;

  ColumnExtremes(int columns) {
    entries = new double[COLUMN * columns];
    for (int at = 0; at < entries.length; at += ENTRY) entries[at] = Double.NEGATIVE_INFINITY;
  }

  double lowest(int column) {
    return -entries[COLUMN * column];
  }

  double highest(int column) {
    return entries[COLUMN * column + SIDE];
  }

  /** Whether all these values are numbers, and none is a new extreme or one again. */
  boolean surrounds(int column, double[] values, int from, int to) {
    double low = -entries[COLUMN * column + ENTRY];
    double high = entries[COLUMN * column + SIDE + ENTRY];
    for (int i = from; i < to; i++) if (!(values[i] > low && values[i] < high)) return false;
    return true;
  }

  /** Whether this value would be noted. */
  boolean isExtreme(int column, double value) {
    return -value >= entries[COLUMN * column + ENTRY]
        || value >= entries[COLUMN * column + SIDE + ENTRY];
  }

  /** Notes a value. Those of one stretch of rows may come in any order. */
  void note(int column, double value, long place, double when) {
    rank(COLUMN * column, -value, place, when);
    rank(COLUMN * column + SIDE, value, place, when);
  }

  private void rank(int first, double value, long place, double when) {
    int at = value >= entries[first] ? first : first + ENTRY;
    if (value < entries[at]) return;
    if (value > entries[at]) {
      if (at == first) System.arraycopy(entries, first, entries, first + ENTRY, ENTRY);
      entries[at] = value;
      entries[at + 1] = 0;
      entries[at + 2] = (double) place;
      entries[at + 3] = when;
    }
    entries[at + 1]++;
    if (Math.abs((double) place) < Math.abs(entries[at + 2])) entries[at + 2] = (double) place;
    entries[at + 3] = Math.max(entries[at + 3], when);
  }

  /**
   * Counts rows whose values have been noted, the latest at this moment of the fit's clock, and
   * their places.
   */
  void pass(int count, double when, long first, long last) {
    if (rows == 0) firstPlace = first;
    lastPlace = last;
    rows += count;
    clock = Math.max(clock, when);
  }

  /** All of them; a column with few values has some twice. */
  public List<Extreme> list() {
    List<Extreme> list = new ArrayList<>();
    for (int at = 0; at < entries.length; at += ENTRY) {
      if (entries[at + 1] == 0) continue;
      double value = at % COLUMN < SIDE ? -entries[at] : entries[at];
      list.add(
          new Extreme(
              at / COLUMN,
              value,
              (long) entries[at + 1],
              (long) entries[at + 2],
              clock - entries[at + 3]));
    }
    return list;
  }

  /** The line of the first row if so many rows stand on consecutive lines and are all; else 0. */
  public long firstLine(int count) {
    return rows == count && firstPlace > 0 && lastPlace - firstPlace + 1 == count ? firstPlace : 0;
  }

  long bytes() {
    return 48 + 8L * entries.length;
  }

  ExtremesRecord save() {
    return ExtremesRecord.newBuilder()
        .setEntries(Doubles.of(entries))
        .setClock(clock)
        .setRows(rows)
        .setFirstPlace(firstPlace)
        .setLastPlace(lastPlace)
        .build();
  }

  void restore(ExtremesRecord saved) {
    Doubles.read(saved.getEntries(), entries);
    clock = saved.getClock();
    rows = saved.getRows();
    firstPlace = saved.getFirstPlace();
    lastPlace = saved.getLastPlace();
  }
}
