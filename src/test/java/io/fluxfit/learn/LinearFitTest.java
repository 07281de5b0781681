package io.fluxfit.learn;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinearFitTest {
  private static FitterBuilder line() {
    return Fitter.of(LINE, "x");
  }

  @Property(tries = 60, seed = "1")
  void everyStepIsLeastSquaresInAnyUnits(
      @ForAll long seed, @ForAll @IntRange(min = -9, max = 9) int decades, @ForAll boolean epoch) {
    SplittableRandom random = new SplittableRandom(seed);
    double unit = Math.pow(10, decades);
    Table table =
        Table.curve(
            seed,
            80,
            i -> unit * ((epoch ? 1.8e9 : 0) + random.nextDouble(100)),
            x -> 0.5 * x / unit % 1e8 + 200,
            1);
    List<Step> steps = table.steps(line());
    for (int n : new int[] {10, 33, 80}) {
      assertThat(steps.get(n - 1).n()).isEqualTo(n);
      Expect.close(steps.get(n - 1).parameters(), 1e-9, table.rows(0, n).exactLine());
    }
    Expect.close(table.fit(line()).parameters(), 1e-9, table.exactLine());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 20, 90, 270})
  void blocksAgreeWithALibraryFactorisation(int inputs) {
    SplittableRandom random = new SplittableRandom(inputs);
    int rows = 1300;
    double[][] columns = new double[inputs + 1][];
    Arrays.setAll(columns, c -> Table.column(rows, i -> c + random.nextGaussian()));
    double[][] design = new double[rows][];
    Arrays.setAll(design, i -> Table.column(inputs + 1, c -> c < inputs ? columns[c][i] : 1));
    double[] expected =
        new QRDecomposition(MatrixUtils.createRealMatrix(design))
            .getSolver()
            .solve(new ArrayRealVector(columns[inputs]))
            .toArray();
    String[] names = IntStream.range(0, inputs).mapToObj(c -> "x" + c).toArray(String[]::new);
    Expect.close(new Table(columns).fit(Fitter.of("y ~ .", names)).parameters(), 1e-8, expected);
  }

  @Test
  void statisticsMatchTheTextbookFormulas() {
    Result result =
        new Table(new double[] {1, 2, 3, 4, 5}, new double[] {2, 4, 5, 4, 5}).fit(line());
    Expect.close(result.parameters(), 1e-12, 0.6, 2.2);
    Expect.close(result.standardErrors(), 1e-12, Math.sqrt(0.08), Math.sqrt(0.88));
    assertThat(result.covariance()[0][1]).isCloseTo(-0.24, within(1e-12));
    assertThat(result.loss()).isCloseTo(0.48, within(1e-12));
    assertThat(result.rmse()).isCloseTo(Math.sqrt(0.48), within(1e-12));
    assertThat(result.r2()).isCloseTo(0.6, within(1e-12));
    assertThat(result.ranges()).containsExactly(Map.entry("x", new Range(1, 5)));
    assertThat(result.usable()).isTrue();
  }

  @Test
  void aPolynomialOfDegreeTenKeepsItsDigits() {
    double[] truth = {-1467, -2772, -2316, -1127, -354, -75, -10.8, -1.06, -0.067, -0.0024, -4e-5};
    Table table =
        Table.curve(
            1,
            80,
            i -> -9 + i / 13.0,
            x -> IntStream.range(0, 11).mapToDouble(k -> truth[k] * Math.pow(x, k)).sum(),
            0);
    String formula =
        "y = b0"
            + String.join(
                "", IntStream.range(1, 11).mapToObj(k -> " + b" + k + "*x^" + k).toList());
    Result result = table.fit(Fitter.of(formula, "x"));
    assertThat(result.status()).isEqualTo(Status.CONVERGED);
    Expect.close(result.parameters(), 1e-5, truth);
  }

  @Test
  void termsWithoutAParameterAndTransformedTargetsCount() {
    Table table = Table.curve(1, 50, i -> 1 + i, x -> Math.exp(2 / x + 0.01 * x - 1.5), 0);
    Result result = table.fit(Fitter.of("log(y) = a/x + x/100 - b/2", "x"));
    Expect.close(result.parameters(), 1e-10, 2, 3);
    assertThat(result.r2()).isCloseTo(1, within(1e-12));
  }

  @Test
  void aFlatSignalHasNoSlopeAndNoR2() {
    Result result = Table.curve(1, 10, i -> 1800000000.939 + 30 * i, x -> 21.3, 0).fit(line());
    assertThat(result.parameters().get("a")).isZero();
    assertThat(result.r2()).isNaN();
  }

  @Test
  void saysWhenThereIsNoAnswerYet() {
    assertThat(Table.line(1, 0).fit(line()).parameters().get("a")).isNaN();
    Result early = Table.line(1, 1).fit(line());
    assertThat(early.status()).isEqualTo(Status.WARMING_UP);
    assertThat(early.usable()).isFalse();
    Result constant = Table.curve(1, 20, i -> 5.1, x -> 11, 1).fit(line());
    assertThat(constant.status()).isEqualTo(Status.UNDETERMINED);
    assertThat(constant.reason()).contains("a and b");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1.8e9})
  void namesOnlyTheCollinearInputs(double origin) {
    Table noise = Table.line(1, 5000);
    double[] seconds = Table.column(5000, i -> origin + 0.1 * i);
    double[] hours = Table.column(5000, i -> seconds[i] / 3600);
    Result result =
        new Table(hours, noise.x, seconds, noise.y).fit(Fitter.of("y ~ hours + x + seconds"));
    assertThat(result.status()).isEqualTo(Status.UNDETERMINED);
    assertThat(result.reason()).contains("hours and seconds");
    assertThat(result.standardErrors().get("hours")).isNaN();
    assertThat(result.standardErrors().get("x")).isPositive();
  }

  @Test
  void everyUnusableRowIsCountedByReason() {
    Table table =
        new Table(
            new double[] {1, 4, -1, 9, Double.NaN, 16, 25, 1e200, 36},
            new double[] {3, 6, 0, 9, 1, Double.NaN, 1, 1, 18});
    table.weights = new double[] {1, 2, 1, 1, 1, 1, -1, 1, 1};
    Result result = table.fit(Fitter.of("y = a*sqrt(x)", "x"));
    Expect.close(result.parameters(), 1e-12, 3);
    assertThat(result.n()).isEqualTo(4);
    assertThat(result.history().skipped())
        .isEqualTo(Map.of(Skip.MISSING, 2L, Skip.DOMAIN, 2L, Skip.WEIGHT, 1L));
  }

  @Property(tries = 30, seed = "1")
  void weightsAreExact(@ForAll long seed, @ForAll @IntRange(min = 4, max = 700) int rows) {
    Table table = Table.line(seed, rows);
    SplittableRandom random = new SplittableRandom(seed);
    table.weights = Table.column(rows, i -> Math.pow(10, random.nextDouble(-3, 3)));
    Expect.close(table.fit(line()).parameters(), 1e-8, table.exactLine());
  }

  @Test
  void rowAndElapsedCountFromTheFirstObservation() {
    Table table = new Table(new double[] {1, Double.NaN, 27, 40, 63});
    table.times = new double[] {1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 5};
    Expect.close(table.fit(Fitter.of("y = a*row + b*elapsed + c")).parameters(), 1e-10, 3, 10, 1);
  }

  @Test
  void warnsOfPatternsInTheResidualsAndOnlyThen() {
    SplittableRandom random = new SplittableRandom(1);
    assertThat(
            Table.curve(1, 5000, i -> random.nextDouble(10), x -> x * x, 1).fit(line()).warnings())
        .singleElement()
        .asString()
        .contains("pattern in x");
    Table wandering = Table.line(1, 50_000);
    double noise = 0;
    for (int i = 0; i < wandering.size(); i++) {
      noise = 0.9 * noise + random.nextGaussian();
      wandering.y[i] = wandering.x[i] + noise;
    }
    assertThat(wandering.fit(line().errors(Errors.CLASSICAL)).warnings())
        .singleElement()
        .asString()
        .contains("autocorrelation 0.");
    long warned =
        IntStream.range(0, 300)
            .filter(seed -> !Table.line(seed, 12 + seed).fit(line()).warnings().isEmpty())
            .count();
    assertThat(warned).isLessThanOrEqualTo(2);
  }
}
