package io.fluxfit.inference;

import static io.fluxfit.testing.Table.LINE;
import static io.fluxfit.testing.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Noise;
import io.fluxfit.testing.Table;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KnownSigmasTest {
  private final FitterBuilder fitter = Fitter.of(LINE, "x").absoluteWeights(true);
  private final Table three = new Table(new double[] {0, 1, 2}, new double[] {1, 3.1, 5});

  @Test
  void errorsAreAbsolute() {
    Result result = withSigma(three, 0.5).fit(fitter);
    double error = 0.5 / Math.sqrt(2);

    assertThat(result.errors()).isEqualTo(Errors.KNOWN);
    assertThat(result.standardErrors().get("a")).isCloseTo(error, within(1e-12));
    assertThat(result.intervals().get("a").high()).isCloseTo(2 + 1.959964 * error, within(1e-6));
    assertThat(result.chi2()).isCloseTo(0.08 / 3, within(1e-12));
    assertThat(result.dof()).isEqualTo(1);
    assertThat(result.calibration().predict(1).high())
        .isCloseTo(9.1 / 3 + 1.959964 * 0.5 * Math.sqrt(4.0 / 3), within(1e-6));
  }

  @Test
  void twoRowsAreEnoughForThem() {
    Result result = withSigma(three.rows(0, 2), 0.5).fit(fitter);
    assertThat(result.standardErrors().get("a")).isCloseTo(Math.sqrt(0.5), within(1e-12));
    assertThat(result.dof()).isZero();
  }

  @Test
  void classicalErrorsCanStillBeAskedFor() {
    Result result = withSigma(three, 0.5).fit(fitter.errors(Errors.CLASSICAL));
    Result relative = three.fit(Fitter.of(LINE, "x"));

    assertThat(result.standardErrors()).isEqualTo(relative.standardErrors());
    assertThat(result.chi2()).isCloseTo(0.08 / 3, within(1e-12));
    assertThat(relative.chi2()).isNaN();
  }

  @Test
  void sigmasThatAreTooSmallAreNamed() {
    assertThat(withSigma(Table.line(1, 200), 3).fit(fitter).warnings()).isEmpty();
    assertThat(withSigma(Table.line(1, 200), 1).fit(fitter).codedWarnings())
        .extracting(Warning::code)
        .containsExactly(Warning.Code.SIGMA_MISMATCH);
  }

  @Test
  void trueSigmasDoNotMakeRowsIndependent() {
    Table dependent = Noise.trend(new SplittableRandom(1), 2_000, 0.9);
    assertThat(withSigma(dependent, 1).fit(fitter).errors()).isEqualTo(Errors.ROBUST);
  }

  @Test
  void aDriftUnderTheStatedNoiseWidensTheErrors() {
    SplittableRandom random = new SplittableRandom(2);
    int covered = 0;
    for (int trial = 0; trial < 60; trial++) {
      double[] drift = Noise.correlated(random, 4_000, 0.99);
      double[] noise = column(drift.length, i -> 0.98 * random.nextGaussian() + 0.2 * drift[i]);
      Table table = Noise.line(column(noise.length, i -> i / 2_000.0), noise);
      Range slope = withSigma(table, 1).fit(fitter).intervals().get("a");
      if (slope.low() < 2 && 2 < slope.high()) covered++;
    }
    assertThat(covered).isGreaterThanOrEqualTo(51);
  }

  @Test
  void aSmallPatternInTheResidualsDoesNotNarrowThem() {
    Table table = Noise.line(column(300, i -> i), column(300, i -> 0.1 * Math.sin(i / 2.0)));
    Result result = withSigma(table, 1).fit(fitter);

    assertThat(result.errors()).isEqualTo(Errors.KNOWN);
    assertThat(result.standardErrors().get("a")).isCloseTo(1 / Math.sqrt(2_249_975), within(1e-12));
    assertThat(result.codedWarnings())
        .extracting(Warning::code)
        .doesNotContain(Warning.Code.DEPENDENT_ROWS);
    assertThat(table.fit(fitter.errors(Errors.ROBUST)).errors()).isEqualTo(Errors.ROBUST);
  }

  private static Table withSigma(Table table, double sigma) {
    table.weights = column(table.size(), i -> 1 / (sigma * sigma));
    return table;
  }
}
