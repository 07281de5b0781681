package io.fluxfit.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.solve.Workspace;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DrawnSampleTest {
  private static final int ROWS = 20_000;

  private final Random random = new Random(4);

  private static FitterBuilder line() {
    return Fitter.of("y = a*x + b", "x");
  }

  private static List<DrawnRow> drawn(
      FitterBuilder fit,
      IntToDoubleFunction x,
      IntToDoubleFunction y,
      IntToDoubleFunction anomaly) {
    Problem problem = new Workspace(fit.build().settings()).problem;
    DrawnSample sample = new DrawnSample(problem, DrawnSample.MOST_ROWS);
    Rows row = new Rows(2, 1);
    for (int i = 1; i <= ROWS; i++) {
      row.values[0][0] = x.applyAsDouble(i);
      row.values[1][0] = y.applyAsDouble(i);
      row.setClock(0, i);
      sample.forget(problem.forgetting, i);
      sample.offer(row, 0, i, Double.NaN, anomaly.applyAsDouble(i));
    }
    List<DrawnRow> rows = sample.remembered(problem.forgetting, ROWS);
    assertThat(rows).hasSizeLessThanOrEqualTo(DrawnSample.MOST_ROWS);
    return rows;
  }

  private static List<Long> numbers(List<DrawnRow> rows) {
    return rows.stream().map(row -> row.number).toList();
  }

  @Test
  void ordinaryRowsAreSampledEvenlyWithNoMoreTailsThanTheyHave() {
    List<DrawnRow> rows = drawn(line(), i -> i, i -> random.nextGaussian(), i -> 0);
    for (int tenth : IntStream.range(0, 10).toArray())
      assertThat(rows).filteredOn(row -> (row.number - 1) / 2_000 == tenth).hasSizeBetween(70, 135);
    assertThat(rows)
        .filteredOn(row -> Math.abs(row.values[1]) > 1.96)
        .hasSizeLessThan(rows.size() / 12);
  }

  @Test
  void spikesStayThoughNoDetectorSawThem() {
    List<DrawnRow> rows =
        drawn(
            line(),
            i -> i == 9_999 ? 1e9 : i,
            i -> random.nextGaussian() + (i % 1_333 == 3 ? 30 : 0),
            i -> 0);
    assertThat(numbers(rows))
        .containsAll(LongStream.range(0, 15).map(i -> 1_333 * i + 3).boxed().toList())
        .contains(9_999L);
  }

  @Test
  void aNarrowPeakKeepsItsShape() {
    List<DrawnRow> rows =
        drawn(
            line(),
            i -> i,
            i -> random.nextGaussian() + 80 * Math.exp(-Math.pow((i - 12_240) / 8.0, 2)),
            i -> 0);
    assertThat(numbers(rows)).containsAll(LongStream.range(12_230, 12_251).boxed().toList());
  }

  @Test
  void ofTooManyAnomaliesTheWorstStay() {
    List<DrawnRow> rows = drawn(line(), i -> i, i -> i, i -> i == 777 ? 50 : i % 3 == 0 ? 5 : 0);
    assertThat(numbers(rows)).contains(777L);
    assertThat(rows).filteredOn(row -> row.anomaly == 0).hasSizeGreaterThan(400);
  }

  @Test
  void ofTooManyExtremesTheFurthestStayUntilTheyAreForgotten() {
    IntToDoubleFunction y =
        i -> random.nextGaussian() + (i < 9_000 && i % 10 == 0 ? 100 + i : i == 19_001 ? 30 : 0);

    assertThat(numbers(drawn(line(), i -> i, y, i -> 0))).contains(8_500L, 8_990L);
    assertThat(numbers(drawn(line().window(8_000), i -> i, y, i -> 0))).contains(19_001L);
  }

  @Test
  void aWindowIsShownWholeAndWithNothingOlder() {
    List<DrawnRow> rows = drawn(line().window(500), i -> i, i -> i, i -> i == 777 ? 50 : 0);
    assertThat(numbers(rows)).isEqualTo(LongStream.rangeClosed(ROWS - 499, ROWS).boxed().toList());
  }
}
