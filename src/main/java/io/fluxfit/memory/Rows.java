package io.fluxfit.memory;

import io.fluxfit.linalg.Vectors;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.RowsRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Usable rows, by column: one column for each of the model's variables. */
public final class Rows {
  /** How many rows are worked on together: long loops, yet within the cache. */
  public static final int BLOCK = 512;

  public final double[][] values;

  /** Null while every weight is 1. */
  double @Nullable [] weights;

  /** Each row's time or ordinal, whichever forgetting goes by; null if nothing is forgotten. */
  double @Nullable [] clocks;

  int size;
  private int capacity;

  public Rows(int variables, int capacity) {
    this.capacity = capacity;
    values = Vectors.matrix(variables, capacity);
  }

  public double @Nullable [] weights() {
    return weights;
  }

  public int size() {
    return size;
  }

  public double weight(int row) {
    return weights == null ? 1 : weights[row];
  }

  public double clock(int row) {
    return clocks == null ? 0 : clocks[row];
  }

  public void setWeight(int row, double weight) {
    if (weights == null) {
      if (weight == 1) return;
      weights = new double[capacity];
      Arrays.fill(weights, 1);
    }
    weights[row] = weight;
  }

  public void setClock(int row, double clock) {
    if (clocks == null) clocks = new double[capacity];
    clocks[row] = clock;
  }

  /** Empties it. Weights go too, so that one fit's rows never affect how another's are summed. */
  public Rows clear() {
    size = 0;
    weights = null;
    return this;
  }

  int capacity() {
    return capacity;
  }

  /** About what it takes of the heap. */
  public long bytes() {
    int arrays = values.length + (weights == null ? 0 : 1) + (clocks == null ? 0 : 1);
    return 48 + arrays * (20 + 8L * capacity);
  }

  /** Gives back its room beyond so many rows. */
  void trim(int rows) {
    if (capacity > Math.max(size, rows)) resize(Math.max(size, rows));
  }

  public void ensure(int rows) {
    if (rows <= capacity) return;
    // Powers of two, so that restored rows come to take the room that they took before.
    int next = capacity < BLOCK ? 2 * Integer.highestOneBit(capacity) : capacity + capacity / 2;
    resize(Math.max(rows, next));
  }

  void resize(int room) {
    capacity = room;
    for (int v = 0; v < values.length; v++) values[v] = Arrays.copyOf(values[v], capacity);
    if (weights != null) weights = Arrays.copyOf(weights, capacity);
    if (clocks != null) clocks = Arrays.copyOf(clocks, capacity);
  }

  public Rows append(Rows source, int from, int to) {
    ensure(size + to - from);
    copy(source, from, size, to - from);
    size += to - from;
    return this;
  }

  void insert(int place, Rows source, int row) {
    ensure(size + 1);
    copy(this, place, place + 1, size - place);
    copy(source, row, place, 1);
    size++;
  }

  void removeFirst(int count) {
    size -= count;
    copy(this, count, 0, size);
  }

  public void copy(Rows source, int from, int to, int count) {
    if (count == 1) {
      for (int v = 0; v < values.length; v++) values[v][to] = source.values[v][from];
      setWeight(to, source.weight(from));
      if (source.clocks != null) setClock(to, source.clocks[from]);
      return;
    }
    for (int v = 0; v < values.length; v++)
      System.arraycopy(source.values[v], from, values[v], to, count);
    if (weights != null && source.weights != null) {
      System.arraycopy(source.weights, from, weights, to, count);
    } else if (weights != null || source.weights != null) {
      for (int i = 0; i < count; i++) setWeight(to + i, source.weight(from + i));
    }
    if (source.clocks != null) {
      if (clocks == null) clocks = new double[capacity];
      System.arraycopy(source.clocks, from, clocks, to, count);
    }
  }

  /** A copy of some of the rows. */
  public Rows slice(int from, int to) {
    return new Rows(values.length, to - from).append(this, from, to);
  }

  /** These very rows if that is all of them, else a {@link #slice}. */
  public Rows part(int from, int to) {
    return to - from == size ? this : slice(from, to);
  }

  /** Gives its rows clocks that rise by {@code step} up to {@code last}, and returns itself. */
  public Rows stamp(double last, double step) {
    for (int i = 0; i < size; i++) setClock(i, last - step * (size - 1 - i));
    return this;
  }

  /** Adds rows at its end, and lets the oldest go as it would grow past {@code most}. */
  public void slide(Rows source, int most, int slack) {
    int added = Math.min(source.size, most);
    if (size + added > most + slack) removeFirst(size + added - most);
    if (size + added > capacity) resize(Math.min(most + slack, 2 * (size + added)));
    append(source, source.size - added, source.size);
  }

  /** The variables of one row. */
  public double[] row(int row) {
    double[] variables = new double[values.length];
    for (int v = 0; v < variables.length; v++) variables[v] = values[v][row];
    return variables;
  }

  /** Sets how many of the rows that were written count. */
  public void setSize(int rows) {
    size = rows;
  }

  public RowsRecord save() {
    RowsRecord.Builder saved = RowsRecord.newBuilder().setSize(size);
    for (double[] column : values) saved.addColumns(Doubles.of(column, size));
    return saved.setWeights(Doubles.of(weights, size)).setClocks(Doubles.of(clocks, size)).build();
  }

  /** Takes the saved rows in place of its own, and returns itself. */
  public Rows restore(RowsRecord saved) {
    size = saved.getSize();
    if (size == 0) return this;
    capacity = size;
    for (int v = 0; v < values.length; v++) values[v] = Doubles.read(saved.getColumns(v), size);
    weights = saved.getWeights().isEmpty() ? null : Doubles.read(saved.getWeights(), size);
    clocks = saved.getClocks().isEmpty() ? null : Doubles.read(saved.getClocks(), size);
    return this;
  }
}
