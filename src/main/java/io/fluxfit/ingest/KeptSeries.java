package io.fluxfit.ingest;

import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.SeriesRecord;
import java.util.Arrays;
import java.util.List;

/** What one key keeps of one quantity, to lag or unwrap it. NaN stands for no value. */
sealed interface KeptSeries {
  /**
   * A series that has seen nothing.
   *
   * @param amount the farthest lag that will be asked for, or the period
   */
  static KeptSeries of(Op op, double amount) {
    if (op == Op.UNWRAP) return new Unwrapped(amount);
    return op == Op.ROW_LAG ? new ByRow((int) amount) : new ByTime(amount);
  }

  /** The lag or unwrap for a row that has not been noted yet. */
  double read(double amount, double value, double time);

  void note(double value, double time);

  long bytes();

  SeriesRecord save();

  void restore(SeriesRecord saved);

  /** Takes each step as the shorter way round. */
  final class Unwrapped implements KeptSeries {
    private final double period;
    private double latest = Double.NaN;
    private double turns;
    private double first = Double.NaN;

    /** The latest unwrapped value of a fit that it carries on from. */
    private double carried = Double.NaN;

    Unwrapped(double period) {
      this.period = period;
    }

    private double turnsAt(double value) {
      if (!Double.isNaN(latest)) return turns - Math.rint((value - latest) / period);
      // Rows that begin as the fit's did are those rows again.
      return Double.isNaN(carried) || value == first ? 0 : Math.rint((carried - value) / period);
    }

    /** Its first and its latest unwrapped value. */
    List<Double> ends() {
      return List.of(first, latest + period * turns);
    }

    void carryOn(List<Double> ends) {
      first = ends.get(0);
      carried = ends.get(1);
    }

    @Override
    public double read(double amount, double value, double time) {
      return value + period * turnsAt(value);
    }

    @Override
    public void note(double value, double time) {
      if (Double.isNaN(value)) return;
      turns = turnsAt(value);
      if (Double.isNaN(latest)) first = value;
      latest = value;
    }

    @Override
    public long bytes() {
      return 56;
    }

    @Override
    public SeriesRecord save() {
      return SeriesRecord.newBuilder()
          .setValues(Doubles.of(new double[] {latest, turns, first}))
          .build();
    }

    @Override
    public void restore(SeriesRecord saved) {
      double[] values =
          Doubles.read(saved.getValues(), saved.getValues().size() > 2 * Double.BYTES ? 3 : 2);
      if (values.length > 2) first = values[2];
      latest = values[0];
      turns = values[1];
    }
  }

  /** The latest rows in their order of arrival. One without a value keeps its place. */
  final class ByRow implements KeptSeries {
    private final int reach;
    private final Tail values = new Tail();

    ByRow(int reach) {
      this.reach = reach;
    }

    @Override
    public double read(double amount, double value, double time) {
      return amount > values.size ? Double.NaN : values.get(values.size - (int) amount);
    }

    @Override
    public void note(double value, double time) {
      if (values.size == reach) values.dropFirst(1);
      values.insert(values.size, value);
    }

    @Override
    public long bytes() {
      return 24 + values.bytes();
    }

    @Override
    public SeriesRecord save() {
      return SeriesRecord.newBuilder().setValues(Doubles.of(values.toArray())).build();
    }

    @Override
    public void restore(SeriesRecord saved) {
      values.set(Doubles.read(saved.getValues(), saved.getValues().size() / Double.BYTES));
    }
  }

  /**
   * The latest values in order of time. It keeps twice the farthest lag, so that a row may be late
   * by as much as that lag and still find its value.
   */
  final class ByTime implements KeptSeries {
    /** So many rows in succession before all that is kept show that the clock was set back. */
    private static final int SET_BACK = 3;

    private final double reach;
    private final Tail times = new Tail();
    private final Tail values = new Tail();
    private int behind;

    ByTime(double reach) {
      this.reach = reach;
    }

    @Override
    public double read(double amount, double value, double time) {
      // Times with fractions of a second are rounded, and a lag must not miss its row by that.
      double slack = Math.min(2 * Math.ulp(Math.max(Math.abs(time), amount)), amount / 2);
      int count = times.countUpTo(time - amount + slack);
      return count == 0 ? Double.NaN : values.get(count - 1);
    }

    @Override
    public void note(double value, double time) {
      if (Double.isNaN(value) || Double.isNaN(time)) return;
      if (times.size > 0 && time < times.get(0)) {
        // Values between this row and the first kept one may have been dropped.
        if (++behind < SET_BACK) return;
        // Should the stream come back, what it had from here on must read as unknown.
        times.set(new double[] {times.get(0)});
        values.set(new double[] {Double.NaN});
      }
      behind = 0;
      int place = times.countUpTo(time);
      times.insert(place, time);
      values.insert(place, value);
      int stale = Math.max(0, times.size - Lookback.MOST_ROWS - 1);
      while (stale + 1 < times.size && times.get(stale + 1) <= time - 2 * reach) stale++;
      times.dropFirst(stale);
      values.dropFirst(stale);
    }

    @Override
    public long bytes() {
      return 32 + times.bytes() + values.bytes();
    }

    @Override
    public SeriesRecord save() {
      return SeriesRecord.newBuilder()
          .setValues(Doubles.of(values.toArray()))
          .setTimes(Doubles.of(times.toArray()))
          .setBehind(behind)
          .build();
    }

    @Override
    public void restore(SeriesRecord saved) {
      values.set(Doubles.read(saved.getValues(), saved.getValues().size() / Double.BYTES));
      times.set(Doubles.read(saved.getTimes(), values.size));
      behind = saved.getBehind();
    }
  }

  /** Numbers that are added near the end and dropped from the front. */
  final class Tail {
    private double[] array = {};
    private int start;
    private int size;

    double get(int index) {
      return array[start + index];
    }

    void insert(int index, double value) {
      if (start + size == array.length) {
        double[] roomy =
            start > size / 2 && start <= 2 * size + 4 ? array : new double[2 * size + 4];
        System.arraycopy(array, start, roomy, 0, size);
        array = roomy;
        start = 0;
      }
      if (index < size)
        System.arraycopy(array, start + index, array, start + index + 1, size - index);
      array[start + index] = value;
      size++;
    }

    void dropFirst(int count) {
      start += count;
      size -= count;
    }

    /** How many are at most this, if they are in rising order. */
    int countUpTo(double limit) {
      if (size == 0 || get(size - 1) <= limit) return size;
      int low = 0;
      int high = size - 1;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (get(middle) <= limit) low = middle + 1;
        else high = middle;
      }
      return low;
    }

    double[] toArray() {
      return Arrays.copyOfRange(array, start, start + size);
    }

    void set(double[] numbers) {
      array = numbers;
      start = 0;
      size = numbers.length;
    }

    long bytes() {
      return 40 + 8L * array.length;
    }
  }
}
