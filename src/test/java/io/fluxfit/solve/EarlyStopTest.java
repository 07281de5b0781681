package io.fluxfit.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The search ends after three attempts that agree only where minima are broad. */
class EarlyStopTest {
  @Test
  void threeAttemptsSettleADecay() {
    Table decay = Table.curve(1, 50, i -> i / 5.0, x -> 5 * Math.exp(-0.7 * x) + 1, 0.01);
    Result result = decay.fit(Fitter.of("y = a*exp(-k*x) + c", "x"));

    assertThat(result.starts()).isEqualTo(3);
    assertThat(result.parameters().get("k")).isCloseTo(0.7, within(0.02));
  }

  @Test
  void aStepIsFoundThatThreeAttemptsMiss() {
    double[] x = {
      0.574, 1.500, 1.805, 2.641, 3.320, 3.969, 4.186, 4.324, 7.123, 8.012, 8.398, 8.488
    };
    double[] y = {
      -0.601, 0.147, 1.081, 2.469, 2.878, 3.304, 3.426, 3.469, 5.106, 3.189, 5.920, 5.962
    };
    Result result = new Table(x, y).fit(Fitter.of("y = a*tanh(3*(x-p)) + b*x + c", "x"));

    assertThat(result.parameters().get("p")).isCloseTo(7.067, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({
    "a*exp(-k*x) + c, true",
    "a*(1 - exp(-x/tau))/2 + b*x, true",
    "a*x^b, true",
    "a*x + b, false",
    "a*x/(p+x), false",
    "a*(x-p)^3, false",
    "a/(x-p), false",
    "a*exp(-(x-p)^2), false",
    "a/(1 + 1000*exp(-k*x)), false",
    "a*exp(-k*x) + b*exp(-2*k*x), false",
    "a*exp(-k*x) + b*exp(-m*x), false"
  })
  void onlyARateCounts(String curve, boolean rate) {
    assertThat(Fitter.of("y = " + curve, "x").build().settings().model().hasOneRate())
        .isEqualTo(rate);
  }
}
