package io.fluxfit.inference;

import static io.fluxfit.testing.Noise.correlated;
import static io.fluxfit.testing.Noise.line;
import static io.fluxfit.testing.Noise.trend;
import static io.fluxfit.testing.Table.LINE;
import static io.fluxfit.testing.Table.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.linalg.OrderStatistics;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** 95% means 95%. In every case the true value of {@code a} is 2. */
@Timeout(120)
class CoverageTest {
  private static final int REPEATS = 250;

  private final SplittableRandom seeded = new SplittableRandom(1);

  static Stream<Arguments> cases() {
    return Stream.of(
        of("correlation 0.5", fitter(), random -> trend(random, 500, 0.5)),
        of("correlation 0.9", fitter(), random -> trend(random, 2_000, 0.9)),
        of("correlation 0.9 in few rows", fitter(), random -> trend(random, 200, 0.9)),
        of("a slow wander under noise", fitter(), CoverageTest::wandering),
        of("noise that grows with x", fitter(), CoverageTest::uneven),
        of("a shuffled input", fitter(), random -> drifting(random, 0)),
        of("asked for on independent rows", fitter().errors(Errors.ROBUST), r -> trend(r, 100, 0)),
        of("a half-life", fitter().halfLife(200), random -> drifting(random, 0.9)),
        of("a window", fitter().window(700), random -> drifting(random, 0.9)),
        of(
            "a window past max-rows",
            fitter().window(Duration.ofSeconds(700)).maxRows(64),
            r -> drifting(r, 0.9)),
        of("huber", fitter().loss(Loss.parse("huber")), random -> drifting(random, 0.9)),
        of(
            "huber past max-rows",
            fitter().loss(Loss.parse("huber")).maxRows(128),
            r -> trend(r, 1_000, 0.8)),
        of("mae", fitter().loss(Loss.MAE), random -> trend(random, 500, 0.7)),
        of("a quantile", fitter().loss(Loss.quantile(0.9)), random -> trend(random, 300, 0)),
        of(
            "a decay",
            Fitter.of("y = b*exp(-a*x) + c", "x").start("a", 1).starts(1),
            CoverageTest::decay));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void intervalsHoldAndAreNotMuchWiderThanNeeded(
      String name, FitterBuilder fitter, Function<SplittableRandom, Table> data) {
    int held = 0;
    double squares = 0;
    double[] widths = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      Result result = data.apply(seeded).fit(fitter);
      Range interval = result.intervals().get("a");
      if (interval.contains(2)) held++;
      squares += Math.pow(result.parameters().get("a") - 2, 2);
      widths[i] = interval.high() - interval.low();
    }
    assertThat((double) held / REPEATS).isGreaterThanOrEqualTo(0.9);
    assertThat(OrderStatistics.median(widths) / (3.92 * Math.sqrt(squares / REPEATS)))
        .isBetween(0.85, 1.45);
  }

  @Test
  void independentRowsKeepTheirClassicalErrors() {
    int switched = 0;
    for (int i = 0; i < 1_000; i++) {
      int rows = 12 << (i % 8);
      Table table = i % 3 == 0 ? trend(seeded, rows, 0) : Table.line(i, rows);
      FitterBuilder fitter = i % 5 == 0 ? fitter().halfLife(rows / 4.0) : fitter();
      if (table.fit(fitter).errors() == Errors.ROBUST) switched++;
    }
    assertThat(switched).isLessThan(20);
  }

  @Test
  void aNewReadingFallsInItsInterval() {
    int held = 0;
    double[] widths = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      Calibration.Estimate far = trend(seeded, 400, 0.9).fit(fitter()).calibration().predict(6);
      if (new Range(far.low(), far.high()).contains(13 + seeded.nextGaussian())) held++;
      Calibration.Estimate near = trend(seeded, 2_000, 0.5).fit(fitter()).calibration().predict(1);
      widths[i] = near.high() - near.low();
    }
    assertThat((double) held / REPEATS).isGreaterThanOrEqualTo(0.9);
    assertThat(OrderStatistics.median(widths))
        .as("not by the blocks' few degrees")
        .isBetween(3.8, 4.05);
  }

  private static Arguments of(
      String name, FitterBuilder fitter, Function<SplittableRandom, Table> data) {
    return Arguments.of(name, fitter, data);
  }

  private static FitterBuilder fitter() {
    return Fitter.of(LINE, "x");
  }

  private static Table wandering(SplittableRandom random) {
    Table table = trend(random, 4_000, 0);
    double[] wander = correlated(random, table.size(), 0.98);
    for (int i = 0; i < table.size(); i++) table.y[i] += 0.3 * wander[i];
    return table;
  }

  private static Table uneven(SplittableRandom random) {
    double[] x = correlated(random, 500, 0);
    return line(x, column(x.length, i -> x[i] * random.nextGaussian()));
  }

  private static Table drifting(SplittableRandom random, double ofInput) {
    Table table = line(correlated(random, 1_000, ofInput), correlated(random, 1_000, 0.8));
    table.times = column(table.size(), i -> i);
    return table;
  }

  private static Table decay(SplittableRandom random) {
    double[] noise = correlated(random, 600, 0.7);
    double[] x = column(noise.length, i -> i / 200.0);
    return new Table(x, column(x.length, i -> 5 * Math.exp(-2 * x[i]) + 1 + 0.05 * noise[i]));
  }
}
