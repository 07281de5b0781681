package io.fluxfit.inference;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Noise;
import io.fluxfit.testing.Table;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class DerivedTest {
  private static FitterBuilder line() {
    return Fitter.of(LINE, "x");
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSICAL", "ROBUST"})
  void oneParametersIntervalCarriesOver(Errors errors) {
    Result result = Table.line(1, 100).fit(line().errors(errors).derive("run", "1/a"));
    double a = result.parameters().get("a");
    Range interval = result.intervals().get("a");
    Derived run = result.derived().get("run");
    assertThat(new double[] {run.value(), run.stderr(), run.low(), run.high()})
        .containsExactly(
            new double[] {
              1 / a,
              result.standardErrors().get("a") / (a * a),
              1 / interval.high(),
              1 / interval.low()
            },
            within(1e-12));
  }

  @Test
  void correlatedParametersKeepTheirDigits() {
    Table table = Table.curve(1, 100, i -> 1.8e9 + i, t -> t - 1.8e9, 1);
    Result result = table.fit(Fitter.of("y ~ t", "t").derive("now", "intercept + t*1800000099"));
    Estimate curve = result.calibration().withWeight(Double.POSITIVE_INFINITY).predict(1.8e9 + 99);
    assertThat(result.derived().get("now").low()).isCloseTo(curve.low(), withinPercentage(1e-4));
    assertThat(result.derived().get("now").high()).isCloseTo(curve.high(), withinPercentage(1e-4));
  }

  @Test
  void aPoleWithinTheIntervalOpensIt() {
    Table flat = Table.curve(1, 50, i -> i, x -> 0, 1);
    Result result = flat.fit(line().derive("run", "1/abs(a)").derive("signed", "1/a"));
    assertThat(result.intervals().get("a").contains(0)).isTrue();
    assertThat(result.derived().get("run").high()).isInfinite();
    Derived signed = result.derived().get("signed");
    assertThat(signed.low()).isInfinite();
    assertThat(signed.high()).isInfinite();
    assertThat(result.derived().get("run").low()).isPositive();
  }

  @Test
  void aParameterAtABoundTakesTheErrorOnlyFromWhatReadsIt() {
    Result result =
        Table.line(1, 100)
            .fit(line().bounds("b", 5, 9).derive("sum", "a + b").derive("twice", "2*a"));
    assertThat(result.derived().keySet()).containsExactly("sum", "twice");
    assertThat(result.derived().get("sum").stderr()).isNaN();
    assertThat(result.derived().get("twice").stderr())
        .isCloseTo(2 * result.standardErrors().get("a"), within(1e-12));
  }

  @Test
  void aRatiosIntervalHoldsOnDependentRows() {
    SplittableRandom random = new SplittableRandom(1);
    FitterBuilder fitter = line().derive("zero", "-b/a");
    int held = 0;
    for (int i = 0; i < 300; i++) {
      Derived zero = Noise.trend(random, 400, 0.7).fit(fitter).derived().get("zero");
      if (zero.low() <= -0.5 && -0.5 <= zero.high()) held++;
    }
    assertThat(held / 300.0).isBetween(0.91, 0.99);
  }

  @Test
  void mistakesAreRefusedBeforeAnyRow() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> line().derive("r", "a*x").build())
        .withMessageContaining("a, b");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> line().derive("a", "2*b").build())
        .withMessageContaining("parameter");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> line().derive("r", "a").derive("r", "b"))
        .withMessageContaining("twice");
    assertThatIllegalArgumentException().isThrownBy(() -> line().derive(" ", "a").build());
  }
}
