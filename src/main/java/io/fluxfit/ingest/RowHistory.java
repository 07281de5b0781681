package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.state.schema.SeriesRecord;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes a formula's lags and unwraps for one key, from the rows that it is shown in turn. */
public final class RowHistory {
  private final List<Lookback> lookbacks;
  private final KeptSeries[] series;

  /** The present row's value of each series. */
  private final double[] present;

  private RowHistory(List<Lookback> lookbacks) {
    this.lookbacks = lookbacks;
    int count = 0;
    for (Lookback lookback : lookbacks) count = Math.max(count, lookback.series() + 1);
    double[] farthest = new double[count];
    for (Lookback lookback : lookbacks)
      farthest[lookback.series()] = Math.max(farthest[lookback.series()], lookback.amount());
    series = new KeptSeries[count];
    for (Lookback lookback : lookbacks)
      series[lookback.series()] = KeptSeries.of(lookback.op(), farthest[lookback.series()]);
    present = new double[count];
  }

  /** One that has seen no rows; null if the formula has no lag and no unwrap. */
  public static @Nullable RowHistory of(Model model) {
    return model.lookbacks().isEmpty() ? null : new RowHistory(model.lookbacks());
  }

  /**
   * Fills in a row's lags and unwraps, with NaN for those that have no value, and remembers the
   * row.
   *
   * @param variables the model's, of which the columns, {@code row} and {@code elapsed} are given
   * @param time in seconds; only a lag by time reads it
   */
  public void advance(double[] variables, double time) {
    peek(variables, time);
    for (int s = 0; s < series.length; s++) series[s].note(present[s], time);
  }

  /** Fills them in as if the row came next, and does not remember it. */
  public void peek(double[] variables, double time) {
    int computed = 0;
    for (int i = 0; i < lookbacks.size(); i++) {
      Lookback lookback = lookbacks.get(i);
      int s = lookback.series();
      if (s == computed) {
        double value = lookback.argument().applyAsDouble(variables);
        present[computed++] = DomainCheck.isUsable(value) ? value : Double.NaN;
      }
      variables[lookback.place()] = series[s].read(lookback.amount(), present[s], time);
    }
  }

  /** Whether a join has made no row of this reading, but hands it on for lags and unwraps. */
  public static boolean isLent(Batch batch, int row) {
    Skip mark = batch.skipped(row);
    return (mark == Skip.NO_TARGET || mark == Skip.UNPAIRED) && !Double.isNaN(batch.stamp(row));
  }

  /** Remembers a reading that is no row, and so has no place in a lag by rows. */
  public void lend(double[] variables, double time) {
    peek(variables, time);
    for (int s = 0; s < series.length; s++)
      if (!(series[s] instanceof KeptSeries.ByRow)) series[s].note(present[s], time);
  }

  /** Passes a row that could not be read, which a lag by rows still counts. */
  public void skipRow() {
    for (KeptSeries one : series) one.note(Double.NaN, Double.NaN);
  }

  /** The first and the latest value of each unwrap. */
  List<List<Double>> unwraps() {
    return unwrapped().stream().map(KeptSeries.Unwrapped::ends).toList();
  }

  /** Before its first row: has each unwrap carry on from the {@link #unwraps} of a fit, if any. */
  void carryOn(List<List<Double>> ends) {
    List<KeptSeries.Unwrapped> own = unwrapped();
    for (int i = 0; i < Math.min(own.size(), ends.size()); i++) own.get(i).carryOn(ends.get(i));
  }

  private List<KeptSeries.Unwrapped> unwrapped() {
    return Arrays.stream(series)
        .filter(KeptSeries.Unwrapped.class::isInstance)
        .map(KeptSeries.Unwrapped.class::cast)
        .toList();
  }

  /** About what it takes of the heap. */
  long bytes() {
    long bytes = 56;
    for (KeptSeries one : series) bytes += 12 + one.bytes();
    return bytes;
  }

  List<SeriesRecord> save() {
    return Arrays.stream(series).map(KeptSeries::save).toList();
  }

  void restore(List<SeriesRecord> saved) {
    if (saved.size() != series.length)
      throw new IllegalArgumentException("the saved state is damaged: it lacks earlier rows");
    for (int s = 0; s < series.length; s++) series[s].restore(saved.get(s));
  }
}
