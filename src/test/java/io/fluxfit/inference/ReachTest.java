package io.fluxfit.inference;

import static io.fluxfit.testing.Table.LINE;
import static io.fluxfit.testing.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Noise;
import io.fluxfit.testing.Table;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ReachTest {
  private static final double START = 1.8e9;
  private static final int HOUR = 3_600;

  private static Reach reach(
      String formula, double value, DoubleUnaryOperator truth, double noise) {
    return Table.curve(1, 101, i -> i / 10.0, truth, noise)
        .fit(Fitter.of(formula, "x").reach(value))
        .reach();
  }

  /** Hourly readings of a curve of the hours since the first. */
  private static Table hourly(int rows, DoubleUnaryOperator truth, double noise) {
    Table table = new Table(Table.curve(1, rows, i -> i, truth, noise).y);
    table.times = column(rows, i -> START + HOUR * i);
    return table;
  }

  @ParameterizedTest
  @ValueSource(doubles = {40, 15})
  void aLinesIntervalIsFiellers(double value) {
    Result result =
        Table.curve(1, 30, i -> i, x -> 10 + 0.3 * x, 2)
            .fit(Fitter.of(LINE, "x").reach(value).errors(Errors.CLASSICAL));
    double slope = result.parameters().get("a");
    double rise = value - result.parameters().get("b");
    double[][] covariance = result.covariance();
    double t2 = Math.pow(new TDistribution(28).inverseCumulativeProbability(0.975), 2);
    double a = slope * slope - t2 * covariance[0][0];
    double b = slope * rise + t2 * covariance[0][1];
    double root = Math.sqrt(b * b - a * (rise * rise - t2 * covariance[1][1]));
    assertThat(result.reach().at()).isCloseTo(rise / slope, within(1e-9));
    assertThat(result.reach().low()).isCloseTo((b - root) / a, within(1e-5));
    assertThat(result.reach().high()).isCloseTo((b + root) / a, within(1e-5));
    assertThat(result.reach().time()).isNull();
  }

  @Test
  void theNextCrossingComesBeforeAPastOneAndNoneBeforeTheDataCounts() {
    DoubleUnaryOperator arch = x -> 100 - (x - 8) * (x - 8);
    assertThat(reach("y ~ x + x^2", 75, arch, 0.01).at()).isCloseTo(13, within(0.01));
    assertThat(reach("y ~ x + x^2", 99, arch, 0.01).at()).isCloseTo(9, within(0.01));
    assertThat(reach("y ~ x + x^2", 101, arch, 0.01).at()).isNaN();
    assertThat(reach(LINE, -1, x -> x, 0.01).at()).isNaN();
  }

  @Test
  void anAsymptoteLeavesTheLateEndOpenOrIsNeverReached() {
    String formula = "y = c + a*exp(-k*x)";
    DoubleUnaryOperator cooling = x -> 20 + 60 * Math.exp(-0.2 * x);
    double floor =
        Table.curve(1, 101, i -> i / 10.0, cooling, 1)
            .fit(Fitter.of(formula, "x"))
            .parameters()
            .get("c");
    Reach barely = reach(formula, floor + 0.5, cooling, 1);
    assertThat(barely.low()).isBetween(10.0, barely.at());
    assertThat(barely.high()).isInfinite();
    Reach perhaps = reach(formula, floor - 0.5, cooling, 1);
    assertThat(perhaps.at()).isNaN();
    assertThat(perhaps.low()).isGreaterThan(barely.low());
    assertThat(reach(formula, 10, cooling, 1).low()).isNaN();
    assertThat(reach("y = a*exp(-k*x)", 0, cooling, 1).at()).isNaN();
  }

  @Test
  void theValueIsInTheTargetsUnitsOrElseInThoseOfTheLeftSide() {
    Reach growth = reach("log(y) = a*x + b", Math.exp(7), x -> Math.exp(1 + 0.5 * x), 1e-3);
    assertThat(growth.at()).isCloseTo(12, within(1e-2));
    assertThat(growth.above()).isFalse();
    assertThat(reach("1/y = a*x + b", 0.5, x -> 1 / (1 + x), 1e-5).above()).isFalse();
    assertThat(reach("1/y = a*x + b", 0.01, x -> 1 / (1 + x), 1e-5).above()).isTrue();
    Table pressures =
        new Table(column(20, i -> i), column(20, i -> 100 + 3 * i), column(20, i -> 100 + i));
    Reach drop = pressures.fit(Fitter.of("up - down = a*x + b", "x").reach(60)).reach();
    assertThat(new double[] {drop.low(), drop.at(), drop.high()})
        .containsExactly(new double[] {30, 30, 30}, within(1e-9));
  }

  @Test
  void elapsedAndTheRowsOwnTimeGiveDatesAndRowDoesNot() {
    Table table = hourly(100, hours -> 100 + hours, 0);
    Instant due = Instant.ofEpochSecond((long) START + 150 * HOUR);
    Reach elapsed = table.fit(Fitter.of("y ~ elapsed").reach(250)).reach();
    assertThat(elapsed.time()).isEqualTo(due);
    assertThat(elapsed.remaining(elapsed.at())).isCloseTo(51 * HOUR, within(1e-3));
    for (double perSecond : new double[] {1, 1e3}) {
      Table stamped = new Table(column(100, i -> perSecond * table.times[i]), table.y);
      stamped.times = table.times;
      Reach reach = stamped.fit(Fitter.of("y ~ t", "t").reach(250)).reach();
      assertThat(reach.time()).isEqualTo(due);
      assertThat(reach.remaining(reach.at())).isCloseTo(51 * HOUR, within(1e-3));
    }
    Reach row = table.fit(Fitter.of("y ~ row").reach(250)).reach();
    assertThat(row.time()).isNull();
    assertThat(row.remaining(row.at())).isCloseTo(51, within(1e-9));
  }

  @Test
  void forgottenRowsNeitherSetThePaceNorHoldACrossing() {
    Table quickening = hourly(1_000, hours -> 100 + Math.max(0, hours - 700) / 10, 0.01);
    Table easing = hourly(1_000, hours -> 100 - Math.max(0, hours - 700) / 10, 0.01);
    for (FitterBuilder fitter :
        new FitterBuilder[] {
          Fitter.of("y ~ elapsed").window(50), Fitter.of("y ~ elapsed").halfLife(15)
        }) {
      assertThat(quickening.fit(fitter.reach(150)).reach().at() / HOUR)
          .isCloseTo(1_200, within(1.0));
      assertThat(easing.fit(fitter).reach().at()).isNaN();
    }
  }

  @Test
  void aFitWithoutErrorsHasNoIntervalAndAnUnusableOneNoAnswer() {
    Reach penalised = Table.line(1, 100).fit(Fitter.of(LINE, "x").l2(1e-6).reach(102)).reach();
    assertThat(penalised.at()).isCloseTo(200, within(10.0));
    assertThat(penalised.low()).isNaN();
    assertThat(Table.line(1, 1).fit(Fitter.of(LINE, "x").reach(102)).reach().at()).isNaN();
  }

  @Test
  void itNeedsOneInputAndANumber() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fitter.of("y ~ x + elapsed", "x").reach(1).build())
        .withMessageContaining("one input");
    assertThatIllegalArgumentException().isThrownBy(() -> Fitter.of(LINE, "x").reach(Double.NaN));
  }

  static Stream<Arguments> curves() {
    return Stream.of(
        curve(Fitter.of(LINE, "x"), x -> x, 0),
        curve(Fitter.of(LINE, "x"), x -> x, 0.8),
        curve(Fitter.of(LINE, "x").halfLife(60), x -> x, 0.5),
        curve(Fitter.of("y ~ x + x^2", "x"), x -> x * x, 0),
        curve(Fitter.of("y = a*exp(k*x)", "x").start("k", 1).starts(1), Math::exp, 0.5));
  }

  private static Arguments curve(
      FitterBuilder fitter, DoubleUnaryOperator truth, double correlation) {
    return Arguments.of(fitter, truth, correlation);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("curves")
  void intervalsHold(FitterBuilder fitter, DoubleUnaryOperator truth, double correlation) {
    SplittableRandom random = new SplittableRandom(1);
    double[] x = column(300, i -> i / 300.0);
    fitter.reach(truth.applyAsDouble(1.5));
    int held = 0;
    for (int i = 0; i < 250; i++) {
      double[] noise = Noise.correlated(random, x.length, correlation);
      double[] y = column(x.length, row -> truth.applyAsDouble(x[row]) + 0.3 * noise[row]);
      Reach reach = new Table(x, y).fit(fitter).reach();
      if (reach.low() <= 1.5 && 1.5 <= reach.high()) held++;
    }
    assertThat(held / 250.0).isBetween(0.9, 0.99);
  }

  @ParameterizedTest
  @ValueSource(strings = {"log(80 - y)", "1/y", "log((80 - y)/y)", "log(y/(80 - y))", "sqrt(y)"})
  void aboveIsOfTheTargetWhateverTheLeftSide(String left) {
    for (double value : new double[] {-5, 0, 10, 70, 80, 90}) {
      assertThat(reach(left + " ~ x", value, x -> 30 + x, 0.01).above())
          .as("%s", value)
          .isEqualTo(value < 40);
    }
  }

  @Test
  void aFitThatKeepsNoRangeIsRefused() {
    FitterBuilder fitter = Fitter.of(LINE, "x").reach(1).minibatch(10).optimizer("adam");
    assertThatIllegalArgumentException().isThrownBy(fitter::build).withMessageContaining("`reach`");
  }
}
