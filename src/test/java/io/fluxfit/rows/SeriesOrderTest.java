package io.fluxfit.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import org.junit.jupiter.api.Test;

class SeriesOrderTest {
  private final SeriesOrder order = new SeriesOrder();

  /** One reading at each time, of the series in turn. An arrival of 0 is not live. */
  private boolean flows(long arrival, String series, double... times) {
    Batch parts = new Batch(2, times.length);
    for (double time : times) {
      int row = parts.addRow();
      boolean isX = series.charAt(row % series.length()) == 'x';
      parts.set(0, row, isX ? 1 : Double.NaN);
      parts.set(1, row, isX ? Double.NaN : 1);
      parts.setTime(row, time);
    }
    parts.setArrival(arrival);
    return order.flows(parts);
  }

  @Test
  void anExportIsHeldThroughItsStalls() {
    assertThat(flows(0, "x", 1, 2, 3)).isFalse();
    assertThat(flows(1000, "x", 4, 5, 6)).isFalse();
    assertThat(flows(2000, "y", 1, 2)).isFalse();
    assertThat(flows(3000, "y", 3, 4, 5, 6)).isFalse();
    assertThat(flows(4000, "xy", 7, 7)).as("its live sequel").isTrue();
  }

  @Test
  void seriesThatAreMixedInOrderFlowAtOnce() {
    assertThat(flows(0, "xy", 1, 1, 2, 2)).isTrue();
  }

  @Test
  void aFirstReadingThatComesAloneFlows() {
    assertThat(flows(0, "x", 1)).isTrue();
  }

  @Test
  void aLiveSourceThatLacksASeriesIsNotHeldForEver() {
    assertThat(flows(0, "x", 1, 2)).isFalse();
    assertThat(flows(1000, "x", 3, 4)).isFalse();
    assertThat(flows(61_000, "x", 5, 6)).isTrue();
  }
}
