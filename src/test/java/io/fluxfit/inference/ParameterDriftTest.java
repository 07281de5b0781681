package io.fluxfit.inference;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Noise;
import io.fluxfit.testing.Table;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterDriftTest {
  private static final int ROWS = 2_000;
  private static final int FITS = 30;

  private static long warned(
      double correlation, IntToDoubleFunction slope, IntToDoubleFunction level) {
    return IntStream.range(0, FITS)
        .filter(
            seed -> {
              SplittableRandom random = new SplittableRandom(seed);
              Table table =
                  Noise.line(
                      Noise.correlated(random, ROWS, 0.5),
                      Noise.correlated(random, ROWS, correlation));
              for (int i = 0; i < ROWS; i++)
                table.y[i] += slope.applyAsDouble(i) * table.x[i] + level.applyAsDouble(i);
              return table.fit(Fitter.of(LINE, "x")).codedWarnings().stream()
                  .anyMatch(warning -> warning.code() == Warning.Code.DRIFT);
            })
        .count();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.5, 0.9, 0.98})
  void correlatedNoiseIsNoDrift(double correlation) {
    assertThat(warned(correlation, i -> 0, i -> 0)).isLessThanOrEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 30, 1_000})
  void findsATrendAndAStepOfAnySize(double size) {
    assertThat(warned(0, i -> size * i / ROWS, i -> 0)).isGreaterThan(FITS - 3);
    assertThat(warned(0, i -> 0, i -> i > ROWS / 2 ? size : 0)).isGreaterThan(FITS - 3);
  }

  @Test
  void findsASeasonUnderCorrelatedNoise() {
    assertThat(warned(0.8, i -> 0, i -> Math.cos(2 * Math.PI * i / ROWS)))
        .isGreaterThan(FITS * 3 / 4);
  }

  @Test
  void namesTheRemedyAndLeavesAWrongShapeToItsOwnWarning() {
    Table table = Table.line(1, ROWS);
    for (int i = 0; i < ROWS; i++) table.y[i] += i / 200.0;
    assertThat(table.fit(Fitter.of(LINE, "x")).warnings().toString())
        .contains("`half-life auto` follows");
    assertThat(
            Table.curve(1, ROWS, i -> i / 100.0, x -> x * x, 1)
                .fit(Fitter.of(LINE, "x"))
                .codedWarnings())
        .extracting(Warning::code)
        .contains(Warning.Code.SHAPE)
        .doesNotContain(Warning.Code.DRIFT);
  }
}
