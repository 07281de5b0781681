package io.fluxfit.loss;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LossTest {
  private static Table withErrorCodes(Table table, int every) {
    for (int i = 0; i < table.size(); i += every) table.y[i] = 85;
    return table;
  }

  @ParameterizedTest
  @ValueSource(strings = {"huber", "cauchy", "mae", "huber:0.03", "cauchy:0.05"})
  void errorCodesDoNotBendARobustFit(String name) {
    Loss loss = Loss.parse(name);
    Result line =
        withErrorCodes(Table.curve(1, 200, i -> i, x -> 20 + 0.1 * x, 0.02), 10)
            .fit(Fitter.of(LINE, "x").loss(loss));
    assertThat(line.status()).isEqualTo(Status.CONVERGED);
    Expect.close(line.parameters(), 3e-3, 0.1, 20);
    Table peak =
        withErrorCodes(
            Table.curve(1, 300, i -> i, x -> 5 * Math.exp(-(x - 190) * (x - 190) / 800) + 20, 0.02),
            20);
    Result curve = peak.fit(Fitter.of("y = h*exp(-(x-c)^2/v) + b", "x").loss(loss));
    assertThat(curve.status()).isEqualTo(Status.CONVERGED);
    Expect.close(curve.parameters(), 1e-2, 5, 190, 800, 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"huber", "cauchy", "mae"})
  void aRobustFitOfExactDataIsExact(String name) {
    for (int every : new int[] {7, 1000}) {
      Table table = Table.curve(1, 40, i -> i, x -> 2 * x + 1, 0);
      for (int i = 3; i < 40 && every < 40; i += every) table.y[i] = 500;
      Result result = table.fit(Fitter.of(LINE, "x").loss(Loss.parse(name)));
      assertThat(result.status()).isEqualTo(Status.CONVERGED);
      Expect.close(result.parameters(), 1e-6, 2, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"huber", "cauchy", "mae", "quantile:0.8"})
  void aRobustStreamStaysWithTheBatchFit(String name) {
    Table table = withErrorCodes(Table.line(3, 5000), 25);
    List<Step> steps = table.lastSteps(Fitter.of(LINE, "x").loss(Loss.parse(name)));
    for (int n = 300; n < 5000; n += 577) {
      Result batch = table.rows(0, n).fit(Fitter.of(LINE, "x").loss(Loss.parse(name)));
      // About a third of a standard error.
      assertThat(steps.get(n - 1).parameters().get("a"))
          .as("n = %d", n)
          .isCloseTo(batch.parameters().get("a"), within(0.05 / Math.sqrt(n)));
      assertThat(steps.get(n - 1).loss()).isCloseTo(batch.loss(), withinPercentage(5));
    }
  }

  @Test
  void robustErrorsMatchTheSpreadOfTheEstimates() {
    for (Loss loss : List.of(Loss.HUBER, Loss.CAUCHY)) {
      List<Result> results =
          IntStream.range(0, 300)
              .mapToObj(seed -> Table.line(seed, 100).fit(Fitter.of(LINE, "x").loss(loss)))
              .toList();
      double spread =
          Math.sqrt(
              results.stream()
                  .mapToDouble(r -> Math.pow(r.parameters().get("a") - 0.5, 2))
                  .average()
                  .orElseThrow());
      assertThat(
              results.stream()
                  .mapToDouble(r -> r.standardErrors().get("a"))
                  .average()
                  .orElseThrow())
          .isCloseTo(spread, withinPercentage(12));
    }
  }

  /** The best line passes through two of the points, so trying every pair finds it. */
  @Property(tries = 40, seed = "1")
  void quantilesReachTheCornerOfTheLinearProgramme(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 19) int twentieths) {
    Table table = Table.line(seed, 30);
    double q = twentieths / 20.0;
    double best = Double.POSITIVE_INFINITY;
    for (int i = 0; i < 30; i++) {
      for (int j = 0; j < i; j++) {
        double a = (table.y[i] - table.y[j]) / (table.x[i] - table.x[j]);
        double b = table.y[i] - a * table.x[i];
        best =
            Math.min(
                best,
                IntStream.range(0, 30)
                    .mapToDouble(k -> table.y[k] - a * table.x[k] - b)
                    .map(r -> r * (r < 0 ? q - 1 : q))
                    .average()
                    .orElseThrow());
      }
    }
    Result result = table.fit(Fitter.of(LINE, "x").loss(Loss.quantile(q)));
    assertThat(result.status()).isEqualTo(Status.CONVERGED);
    assertThat(result.loss()).isCloseTo(best, withinPercentage(1e-5));
  }

  @Test
  void aParameterAtABoundHasNoError() {
    Result result =
        new Table(new double[] {1, 2, 3}, new double[] {1, 3, 5})
            .fit(Fitter.of(LINE, "x").bounds("b", 0, Double.POSITIVE_INFINITY));
    Expect.close(result.parameters(), 1e-12, 11.0 / 7, 0);
    assertThat(result.standardErrors().get("b")).isNaN();
    assertThat(result.standardErrors().get("a")).isPositive();
    assertThat(result.gradientNorm()).isLessThan(1e-12);

    Table decay = Table.curve(1, 50, i -> i, x -> 5 * Math.exp(-0.1 * x) + 1, 0.01);
    Result bounded = decay.fit(Fitter.of("y = a*exp(-k*x) + c", "x").bounds("k", 0.15, 2));
    Result fixed = decay.fit(Fitter.of("y = a*exp(-0.15*x) + c", "x"));
    assertThat(bounded.status()).isEqualTo(Status.CONVERGED);
    Expect.close(
        bounded.parameters(), 1e-8, fixed.parameters().get("a"), 0.15, fixed.parameters().get("c"));
  }

  @Test
  void penaltiesShrinkAllButTheIntercept() {
    Table table = new Table(new double[] {1, 2, 3}, new double[] {2, 4, 6});
    Expect.close(table.fit(Fitter.of("y = a*x", "x").l2(1)).parameters(), 1e-12, 28.0 / 17);
    Expect.close(table.fit(Fitter.of("y = a*x", "x").l1(4)).parameters(), 1e-12, 11.0 / 7);
    Expect.close(table.fit(Fitter.of("y ~ x").l1(100)).parameters(), 1e-12, 0, 4);
    Result curved = table.fit(Fitter.of("y = a^3*x", "x").l2(1));
    double a = curved.parameters().get("a");
    assertThat(28 * a * a * (a * a * a - 2) + 2 * a).isCloseTo(0, within(1e-6));
    assertThat(curved.rmse()).isCloseTo(Math.sqrt(14.0 / 3) * (2 - a * a * a), within(1e-7));
  }

  /** For a convex loss it is enough that no single parameter can do better. */
  @Property(tries = 100, seed = "1")
  void boundsAndPenaltiesTogetherReachTheMinimum(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] common = Table.column(40, i -> random.nextGaussian());
    double[][] columns = new double[7][];
    Arrays.setAll(
        columns,
        c ->
            Table.column(
                40, i -> (c % 2 == 0 ? 1 : -1) * common[i] + 0.4 * random.nextGaussian() + 1));
    double l1 = random.nextDouble(0.3);
    double l2 = random.nextDouble(0.1);
    FitterBuilder fitter =
        Fitter.of("y ~ a + b + c + d + e + f")
            .l1(l1)
            .l2(l2)
            .bounds("a", -0.1, 0.1)
            .bounds("b", -0.1, 0.1)
            .bounds("c", -0.1, 0.1);
    List<Step> steps = new Table(columns).steps(fitter);
    double[] p = Expect.values(steps.get(39).parameters());
    Supplier<Double> loss =
        () ->
            IntStream.range(0, 40)
                        .mapToDouble(
                            i ->
                                Math.pow(
                                    columns[6][i]
                                        - p[6]
                                        - IntStream.range(0, 6)
                                            .mapToDouble(c -> p[c] * columns[c][i])
                                            .sum(),
                                    2))
                        .sum()
                    / 40
                + IntStream.range(0, 6)
                    .mapToDouble(c -> l1 * Math.abs(p[c]) + l2 * p[c] * p[c])
                    .sum();
    double lowest = loss.get();
    assertThat(steps.get(39).loss()).isCloseTo(lowest, within(1e-10));
    for (int j = 0; j < 7; j++) {
      double value = p[j];
      for (double nudge : new double[] {-1e-5, 1e-5}) {
        p[j] = j < 3 ? Math.max(-0.1, Math.min(0.1, value + nudge)) : value + nudge;
        assertThat(loss.get()).isGreaterThanOrEqualTo(lowest);
      }
      p[j] = value;
    }
  }
}
