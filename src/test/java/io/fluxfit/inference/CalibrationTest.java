package io.fluxfit.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Calibration.Solution;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Table;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class CalibrationTest {
  private static Callable<Long> mistakes(Calibration calibration, double x) {
    Estimate alone = calibration.predict(x);
    return () ->
        IntStream.range(0, 1_000_000).filter(i -> !calibration.predict(x).equals(alone)).count();
  }

  @Test
  void threadsCanShareOneAndItsSiblings() throws Exception {
    Result result = Table.line(1, 100).fit(Fitter.of(Table.LINE, "x"));
    FittedCurve shared = (FittedCurve) result.calibration();
    Calibration sibling =
        shared.sibling(Map.of("a", -1.0, "b", 0.0), Covariance.of(result), Map.of());
    List<Callable<Long>> work =
        List.of(mistakes(shared, 1), mistakes(shared, 1_000), mistakes(sibling, 7));
    ExecutorService threads = Executors.newFixedThreadPool(work.size());
    try {
      for (Future<Long> count : threads.invokeAll(work)) assertThat(count.get()).isZero();
    } finally {
      threads.shutdownNow();
    }
  }

  private static Calibration line() {
    return Table.line(1, 100).fit(Fitter.of(Table.LINE, "x")).calibration();
  }

  private static Table saturating(long seed) {
    double[] standards = {0.02, 0.06, 0.11, 0.22, 0.56, 1.1};
    return Table.curve(seed, 18, i -> standards[i % 6], x -> 200 * x / (0.06 + x), 3);
  }

  private static Calibration saturation(long seed) {
    return saturating(seed)
        .fit(Fitter.of("y = v*x/(k + x)", "x").start("k", 0.1).starts(1))
        .calibration();
  }

  @Test
  void itPredictsByNameAndSaysWhenItExtrapolates() {
    assertThat(line().predict(Map.of("x", 50, "other", 1))).isEqualTo(line().predict(50));
    assertThat(line().predict(50).extrapolated()).isFalse();
    assertThat(line().predict(101).extrapolated()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> line().predict(Map.of("X1", 50)))
        .withMessage("there is no value for x");
  }

  @Test
  void aReadingsOwnSigmaSetsItsInterval() {
    Table table = Table.line(1, 100);
    table.weights = Table.column(100, i -> i % 2 == 0 ? 1 / 9.0 : 1 / 16.0);
    Calibration known = table.fit(Fitter.of(Table.LINE, "x").absoluteWeights(true)).calibration();
    Estimate curve = known.withWeight(Double.POSITIVE_INFINITY).predict(50);
    Estimate reading = known.withWeight(1 / 100.0).predict(50);
    assertThat(reading.high() - reading.predicted())
        .isCloseTo(Math.hypot(19.59964, curve.high() - curve.predicted()), within(1e-4));
    assertThatIllegalArgumentException().isThrownBy(() -> known.withWeight(0));
  }

  @Test
  void aSolutionsIntervalEndsWhereTheBandCrossesTheReading() {
    Calibration curve = saturation(1);
    Solution solution = curve.solve("x", Map.of("y", 170));
    assertThat(curve.predict(solution.solved()).predicted()).isCloseTo(170, within(1e-9));
    assertThat(curve.predict(solution.low()).high()).isCloseTo(170, within(1e-9));
    assertThat(curve.predict(solution.high()).low()).isCloseTo(170, within(1e-9));
    assertThat(solution.extrapolated()).isFalse();
    assertThat(solution.problem()).isNull();
  }

  @Test
  void solutionsAreCovered() {
    SplittableRandom random = new SplittableRandom(2);
    int held = 0;
    for (int i = 0; i < 400; i++) {
      double x = random.nextDouble(0.02, 0.5);
      Solution solution =
          saturation(i).solve("x", 0, 200 * x / (0.06 + x) + 3 * random.nextGaussian());
      if (solution.low() <= x && x <= solution.high()) held++;
    }
    assertThat(held / 400.0).isBetween(0.92, 0.98);
  }

  @Test
  void nearAnAsymptoteTheIntervalIsOpenAndPastItThereIsNoSolution() {
    Solution near = saturation(1).solve("x", Map.of("y", 196));
    assertThat(near.extrapolated()).isTrue();
    assertThat(near.solved()).isGreaterThan(1.1);
    assertThat(near.high()).isInfinite();
    Solution past = saturation(1).solve("x", Map.of("y", 250));
    assertThat(past.solved()).isNaN();
    assertThat(past.problem()).contains("no solution");
  }

  @Test
  void severalSolutionsAreListedAndNoneIsChosen() {
    Table table = Table.curve(1, 101, i -> i / 10.0, x -> (x - 3) * (x - 3), 0.01);
    Calibration parabola = table.fit(Fitter.of("y ~ x + x^2", "x")).calibration();
    Solution both = parabola.solve("x", Map.of("y", 4));
    assertThat(both.solved()).isNaN();
    assertThat(both.inRange()).map(Math::round).containsExactly(1L, 5L);
    assertThat(both.problem()).contains("more than one");
    assertThat(parabola.solve("x", Map.of("y", 25)).solved()).isCloseTo(8, within(0.01));
  }

  @Test
  void otherInputsAndATransformedTargetAreGivenAsTheyAreRead() {
    double[] x = Table.column(60, i -> i % 10);
    double[] t = Table.column(60, i -> 20 + i % 6);
    double[] y = Table.column(60, i -> Math.exp(0.3 * x[i] - 0.1 * t[i] + 1e-6 * Math.sin(i)));
    Calibration curve =
        new Table(t, x, y)
            .fit(Fitter.of("log(y) = a*x + b*t", "t", "x").errors(Errors.CLASSICAL))
            .calibration();
    double reading = Math.exp(0.3 * 4 - 0.1 * 22);
    Solution solution = curve.solve("x", Map.of("t", 22, "y", reading));
    assertThat(solution.solved()).isCloseTo(4, within(1e-4));
    assertThat(curve.solve("x", 22, Double.NaN, reading)).isEqualTo(solution);
    assertThat(curve.solve("x", Map.of("t", 30, "y", reading)).extrapolated()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> curve.solve("y", Map.of()))
        .withMessage("cannot solve for 'y': the inputs are x, t");
  }

  @Test
  void aReadingThatTheCurveJumpsOverHasNoSolution() {
    Calibration step =
        Table.curve(1, 101, i -> i / 10.0, x -> x < 5 ? x : x + 10, 0.1)
            .fit(Fitter.of("y = a*x + if(x < 5, 0, b)", "x"))
            .calibration();
    assertThat(step.solve("x", Map.of("y", 9)).problem()).contains("no solution");
    assertThat(step.solve("x", Map.of("y", 17)).solved()).isCloseTo(7, within(0.05));
    assertThat(step.solve("x", Map.of("y", 5.1)).solved()).isCloseTo(5, within(1e-9));
  }

  @Test
  void aLogarithmIsSolvedOverManyDecades() {
    Calibration electrode =
        Table.curve(1, 29, i -> Math.pow(10, -i / 2.0), Math::log10, 0.01)
            .fit(Fitter.of("y ~ log10(x)", "x"))
            .calibration();
    for (double reading : new double[] {-3, -13.5, -17}) {
      Solution solution = electrode.solve("x", Map.of("y", reading));
      assertThat(Math.log10(solution.low())).isBetween(reading - 0.05, reading);
      assertThat(Math.log10(solution.high())).isBetween(reading, reading + 0.05);
    }
  }
}
