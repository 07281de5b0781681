package io.fluxfit.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.testing.Table;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchBudgetTest {
  private static final String PEAKS =
      "y = a1*exp(-((x-m1)/s1)^2) + a2*exp(-((x-m2)/s2)^2) + a3*exp(-((x-m3)/s3)^2) + c";

  private final Engine engine =
      Fitter.of(PEAKS, "x")
          .observedBy(new FitObserver() {})
          .build()
          .engine(Set.of(Event.Type.RESULT));

  private static Table rows(int count, DoubleUnaryOperator truth) {
    SplittableRandom random = new SplittableRandom(-count);
    return Table.curve(count, count, i -> random.nextDouble(100), truth, 1);
  }

  private static double peak(double x, double height, double centre, double width) {
    return height * Math.exp(-Math.pow((x - centre) / width, 2));
  }

  @Test
  void noiseGetsFewAttemptsAndIsNeverCalledConverged() {
    Table noise = rows(4_000, x -> 50);
    for (int from = 0; from < noise.size(); from += 100) {
      Table.feed(engine, noise.rows(from, from + 100).batch());
      Result result = engine.results(null).get(0);
      assertThat(result.starts()).isLessThan(16);
      assertThat(result.status()).isNotEqualTo(Status.CONVERGED);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {7.3, 11.5, 15.1})
  void aWindowFindsANewFrequencyThatAtFirstLooksLikeNoise(double frequency) {
    SplittableRandom random = new SplittableRandom(2);
    double[] x = Table.column(3_000, i -> i / 20.0);
    double[] y =
        Table.column(
            x.length,
            i -> 3 * Math.sin((i < 1_500 ? 2.2 : frequency) * x[i]) + random.nextGaussian());
    Engine windowed =
        Fitter.of("y = a*sin(w*x + p) + c", "x")
            .batch(50)
            .window(500)
            .build()
            .engine(Set.of(Event.Type.STEP));
    Table.feed(windowed, new Table(x, y).batch());

    assertThat(windowed.results(null).get(0).rmse()).isCloseTo(1, within(0.15));
  }

  @Test
  void aSignalAfterNoiseIsStillFound() {
    Table.feed(engine, rows(1_000, x -> 0).batch());
    Table.feed(
        engine,
        rows(3_000, x -> peak(x, 9, 20, 3) + peak(x, 6, 50, 5) + peak(x, 12, 75, 2)).batch());

    Result streamed = engine.results(null).get(0);
    Result batch = Table.only(Result.class, Table.finish(engine)).get(0);
    assertThat(batch.r2()).isGreaterThan(0.5);
    assertThat(streamed.loss()).isCloseTo(batch.loss(), within(batch.loss() / 500));
  }
}
