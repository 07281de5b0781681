package io.fluxfit.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowHistoryTest {
  private static final double NONE = Double.NaN;

  private static Model model(String lookback) {
    return Formula.parse("y = a*" + lookback).bind(List.of("x", "y"), List.of(), List.of());
  }

  /** The last variable for each row. The history is saved and restored after every third. */
  private static double[] run(String lookback, double[] times, double... xs) {
    Model model = model(lookback);
    RowHistory history = RowHistory.of(model);
    double[] found = new double[xs.length];
    for (int i = 0; i < xs.length; i++) {
      double[] variables = new double[model.variables().size()];
      variables[0] = xs[i];
      history.peek(variables.clone(), -1);
      history.advance(variables, times[i]);
      found[i] = variables[variables.length - 1];
      if (i % 3 < 2) continue;
      RowHistory restored = RowHistory.of(model);
      restored.restore(history.save());
      history = restored;
    }
    return found;
  }

  private static double[] times(double... seconds) {
    return seconds;
  }

  @Test
  void aLagByRowsCountsRowsWithoutAValue() {
    assertThat(run("lag(x, 2)", new double[6], 1, 2, NONE, 4, 5, 6))
        .containsExactly(NONE, NONE, 1, 2, NONE, 4);
    assertThat(run("lag(x - lag(x, 1), 1)", new double[4], 1, 3, 7, 9))
        .containsExactly(NONE, NONE, 2, 4);
  }

  @Test
  void anUnwrapTakesTheShorterWayRound() {
    assertThat(run("unwrap(x, 360)", new double[7], 350, 10, NONE, 170, 340, 5, 355))
        .containsExactly(350, 370, NONE, 530, 700, 725, 715);
  }

  @Test
  void aLagByTimeIsNotMissedByRounding() {
    double[] tenths =
        IntStream.range(0, 1_000).mapToDouble(i -> (17_672_256_000L + i) / 10.0).toArray();
    double[] lagged =
        run("lag(x, 300ms)", tenths, IntStream.range(0, 1_000).asDoubleStream().toArray());
    for (int i = 3; i < lagged.length; i++) assertThat(lagged[i]).isEqualTo(i - 3);
  }

  @Property(tries = 200, seed = "1")
  void aLagByTimeIsTheLatestValueEarlyEnough(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] times = new double[200];
    double[] xs = new double[times.length];
    for (int i = 1, clock = 10; i < xs.length; i++) {
      clock += random.nextInt(4);
      times[i] = clock - (random.nextInt(5) == 0 ? random.nextInt(11) : 0);
      xs[i] = random.nextInt(10) == 0 ? NONE : i;
    }
    double[] lagged = run("lag(x, 10s)", times, xs);
    for (int i = 0; i < xs.length; i++) {
      int best = -1;
      for (int j = 0; j < i; j++) {
        if (!Double.isNaN(xs[j])
            && times[j] <= times[i] - 10
            && (best < 0 || times[j] >= times[best])) best = j;
      }
      assertThat(Double.valueOf(lagged[i]))
          .as("row %d", i)
          .isEqualTo(Double.valueOf(best < 0 ? NONE : xs[best]));
    }
  }

  @Test
  void aWrongClockCostsRowsButLendsNoValue() {
    assertThat(run("lag(x, 1s)", times(100, 101, 5, 102, 103), 1, 2, 3, 4, 5))
        .containsExactly(NONE, 1, NONE, 2, 4);
    assertThat(run("lag(x, 1s)", times(100, 101, 1e9, 102, 103), 1, 2, 3, 4, 5))
        .containsExactly(NONE, 1, 2, 2, 4);
    assertThat(run("lag(x, 1s)", times(100, 101, 5, 6, 7, 8, 102, 103), 1, 2, 3, 4, 5, 6, 7, 8))
        .containsExactly(NONE, 1, NONE, NONE, NONE, 5, NONE, 7);
  }

  @Test
  void memoryFollowsTheFarthestLagAndNotTheStream() {
    for (String lags :
        List.of("lag(x, 100) + b*lag(x, 99) + c*lag(x, 98)", "lag(x, 25s) + b*lag(x, 24s)")) {
      Model model = model(lags);
      RowHistory history = RowHistory.of(model);
      for (int i = 0; i < 100_000; i++) history.advance(new double[model.variables().size()], i);
      assertThat(history.bytes()).isBetween(800L, 2_500L);
    }
  }
}
