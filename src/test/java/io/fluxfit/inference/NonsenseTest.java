package io.fluxfit.inference;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NonsenseTest {
  private static FitterBuilder line() {
    return Fitter.of(LINE, "x");
  }

  private static Result fit(FitterBuilder fitter, Batch batch) {
    Engine engine = fitter.build().engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, batch);
    return Table.only(Result.class, Table.finish(engine)).get(0);
  }

  /** As a file with a header gives it. */
  private static Batch lines(Table table) {
    Batch batch = table.batch();
    batch.setFirstLine(2);
    return batch;
  }

  private static Batch keyed(Table table) {
    Batch batch = table.batch();
    for (int row = 0; row < table.size(); row++) batch.setKey(row, "s1");
    return batch;
  }

  private static List<Warning.Code> codes(Result result) {
    return result.codedWarnings().stream().map(Warning::code).toList();
  }

  private static Table without(Table table, int... rows) {
    return table.pick(
        IntStream.range(0, table.size())
            .filter(i -> IntStream.of(rows).noneMatch(row -> row == i))
            .toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "-9999, 1, 9",
    "-999, 1, 0",
    "-999.9, 0, 1",
    "9.9e37, 1, 0",
    "-9.9e37, 0, 5",
    "9999, 1, 2",
    "-32768, 1, 29"
  })
  void aCodeForNoReadingIsSkippedAndNamed(double code, int column, int row) {
    Table table = Table.line(1, 30);
    table.columns[column][row] = code;
    table.columns[column][20] = code;
    for (Batch batch : List.of(table.batch(), keyed(table))) {
      Result result = fit(line(), batch);
      Expect.close(result.parameters(), 1e-9, without(table, row, 20).exactLine());
      assertThat(result.history().skipped()).isEqualTo(Map.of(Skip.NO_READING, 2L));
      assertThat(codes(result)).containsExactly(Warning.Code.NO_READING);
    }
  }

  @Test
  void aCodeAmongItsLikeIsAReadingEvenAsTheFirst() {
    Table table = Table.curve(1, 2_100, i -> i - 999, x -> 10 * x - 9, 0);
    for (FitterBuilder fitter : List.of(line(), line().window(5_000))) {
      Result result = table.fit(fitter);
      assertThat(result.n()).isEqualTo(2_100);
      assertThat(result.history().skipped()).isEmpty();
      assertThat(result.warnings()).isEmpty();
    }
  }

  @Property(tries = 40, seed = "1")
  void screeningDoesNotDependOnBatchesOrRestarts(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double scale = Math.pow(10, random.nextInt(4));
    Table table = Table.curve(seed, 200, i -> random.nextDouble(-1, 1), x -> scale * x, scale);
    for (int code = 0; code < 10; code++)
      table.y[random.nextInt(1 + 20 * code)] = random.nextBoolean() ? -999 : 9999;
    Fitter fitter = line().build();
    Engine engine = fitter.engine(Set.of(Event.Type.RESULT));
    for (int row = 0; row < table.size(); row++) {
      Table.feed(engine, table.rows(row, row + 1).batch());
      byte[] saved = engine.save(null);
      engine = fitter.engine(Set.of(Event.Type.RESULT));
      engine.restore(null, saved);
    }
    Result whole = table.fit(line());
    assertThat(engine.results(null).get(0).history().skipped())
        .isEqualTo(whole.history().skipped());
    assertThat(engine.results(null).get(0).parameters().get("a"))
        .isCloseTo(whole.parameters().get("a"), within(1e-9 * scale));
  }

  @ParameterizedTest
  @ValueSource(ints = {81, 50_000})
  void aRowThatDecidesTheFitIsNamedWithTheFitWithoutIt(int rows) {
    Table table = Table.line(1, rows);
    table.y[40] = 4_821_300;
    Result result = fit(line(), lines(table));

    assertThat(result.codedWarnings().get(0).code()).isEqualTo(Warning.Code.DECISIVE_ROWS);
    String text = result.warnings().get(0);
    assertThat(text).contains("y = 4821300 (line 42)", "`missing 4821300`");
    double slope = Double.parseDouble(text.replaceAll(".* a = ([-.\\d]+),.*", "$1"));
    assertThat(slope)
        .isCloseTo(without(table, 40).exactLine()[0], within(rows < 100 ? 1e-5 : 0.02));
    assertThat(codes(fit(line(), keyed(table)))).contains(Warning.Code.DECISIVE_ROWS);
    assertThat(codes(table.fit(line().loss(Loss.HUBER))))
        .doesNotContain(Warning.Code.DECISIVE_ROWS);
  }

  @Test
  void theCommandLineNamesAFlagThatWorks() {
    String rows = Line.csv(0, 40) + "50,-2000\n";
    assertThat(Fluxfit.pipe(rows, "fit", LINE).out()).contains("(line 42)", "add --missing -2000");
    Line.assertFits(
        Fluxfit.pipe(rows, "fit", LINE, "--missing", "-2000", "-o", "json").events().get(0), 0, 40);
  }

  @Test
  void aRepeatedValueIsNamedWithItsCountUntilItLeavesTheWindow() {
    Table table = Table.line(1, 3_000);
    for (int row = 10; row < 2_000; row += 5) table.y[row] = -300;

    assertThat(fit(line(), lines(table)).warnings().get(0))
        .contains("y = -300 (398 rows, from line 12)");
    assertThat(table.fit(line().window(900)).warnings()).isEmpty();
  }

  @Test
  void aWrongRowWithinTheRangeOfTheOthersIsNamed() {
    Table table = Table.curve(1, 30, i -> i, x -> 3 * x + 1, 0.01);
    table.y[25] = 17.5;
    assertThat(fit(line(), lines(table)).warnings().get(0)).contains("y = 17.5 (line 27)");
  }

  @Test
  void rowsThatPullTheCurveToThemselvesAreStillFound() {
    Table last = Table.curve(1, 40, i -> i, x -> 20 + 2 * x, 0.1);
    last.y[39] = 30;
    assertThat(fit(line(), lines(last)).warnings().get(0)).contains("y = 30 (line 41)");
    Table stuck = Table.curve(1, 40, i -> i, x -> 20 + 2 * x, 0.1);
    Arrays.fill(stuck.y, 32, 40, 0);
    assertThat(fit(line(), lines(stuck)).warnings().get(0))
        .contains("y = 0 (8 rows, from line 34)");
    Table levels = Table.curve(1, 21, i -> 100 * (i % 2), x -> 2 * x, 0.1);
    levels.x[20] = 6553.5;
    assertThat(fit(line(), lines(levels)).warnings().get(0)).contains("x = 6553.5 (line 22)");
  }

  @Test
  void theSpanOfACalibrationIsNoCode() {
    Result two = new Table(new double[] {0, 9999}, new double[] {4, 20}).fit(line());
    assertThat(two.usable()).isTrue();
    assertThat(Table.curve(1, 40, i -> i < 20 ? 0 : 999.9, x -> x / 50, 0.1).fit(line()).n())
        .isEqualTo(40);
    assertThat(Table.curve(1, 60, i -> i < 30 ? 999.9 : 1000.9, x -> x / 50, 0.1).fit(line()).n())
        .isEqualTo(60);
    Table exact = new Table(new double[] {1, 3, 10, 9999}, new double[] {2, 6, 20, 19998});
    assertThat(exact.fit(line().with(Setting.KEEP_CODES, true)).n()).isEqualTo(4);
  }

  @Test
  void soundRowsHardlyEverDrawAWarningOfShapeOrOfDecisiveRows() {
    List<Warning.Code> drawn = new ArrayList<>();
    for (int seed = 0; seed < 300; seed++) {
      Table table = Table.line(seed, new int[] {6, 8, 14, 40, 300, 3_000}[seed % 6]);
      drawn.addAll(codes(table.fit(line())));
      drawn.addAll(codes(fit(line(), keyed(table))));
    }
    assertThat(drawn)
        .filteredOn(code -> code == Warning.Code.SHAPE || code == Warning.Code.DECISIVE_ROWS)
        .hasSizeLessThan(3);
  }

  @Test
  void aLineThroughEightPointsOfAParabolaMissesItsShape() {
    assertThat(codes(Table.curve(1, 8, i -> i + 1, x -> x * x, 0.05).fit(line())))
        .contains(Warning.Code.SHAPE);
  }

  @ParameterizedTest
  @CsvSource({"300, true", "300, false", "5000, true", "5000, false"})
  void aKeyGetsTheWarningOfShapeThatItWouldAlone(int rows, boolean sorted) {
    for (int seed = 0; seed < 10; seed++) {
      SplittableRandom random = new SplittableRandom(~seed);
      // The bend is about a quarter of the residuals' variance.
      Table table =
          Table.curve(
              seed,
              rows,
              i -> sorted ? 2.0 * i / rows - 1 : random.nextDouble(-1, 1),
              x -> x + 2 * x * x,
              1);
      assertThat(codes(table.fit(line()))).contains(Warning.Code.SHAPE);
      assertThat(codes(fit(line(), keyed(table)))).contains(Warning.Code.SHAPE);
      assertThat(codes(fit(line().loss(Loss.HUBER), keyed(table)))).contains(Warning.Code.SHAPE);
    }
  }

  @Test
  void observersGetTheWarningsToo() {
    List<Result> states = new ArrayList<>();
    FitObserver observer =
        new FitObserver() {
          @Override
          public boolean watches(String fit, String key) {
            return true;
          }

          @Override
          public void onState(Result state) {
            states.add(state);
          }
        };
    Engine engine = line().observedBy(observer).build().engine(Set.of());
    Table.feed(engine, Table.curve(1, 100, i -> i, x -> x * x, 1).batch());
    assertThat(codes(states.get(states.size() - 1))).contains(Warning.Code.SHAPE);
  }

  @Test
  void aColumnThatTakesAParametersPlaceGivesNoUsableFit() {
    Table line = Table.curve(1, 30, i -> i, x -> 0.05 * x + 2, 0.1);
    Result result =
        new Table(line.x, Table.column(30, i -> i * 97 % 256), line.y)
            .fit(Fitter.of(LINE, "x", "b"));
    assertThat(result.usable()).isFalse();
    assertThat(result.reason()).contains("`params a,b`");

    Table level = Table.curve(1, 30, i -> i, x -> 50, 0.1);
    assertThat(level.fit(Fitter.of("y = a*x", "x")).usable()).isTrue();
  }

  @Test
  void aTargetCannotBeItsOwnInput() {
    assertThatThrownBy(() -> Fitter.of("log(y) ~ x + y").build())
        .hasMessageContaining("y is also an input");
    assertThat(
            Fitter.of("x^2 + y^2 = a*x + b*y + c", "x", "y")
                .build()
                .settings()
                .model()
                .parameters())
        .hasSize(3);
  }

  @Test
  void aFitOfTheFewRowsThatWereNotMalformedIsNotUsable() {
    Batch most = Table.line(1, 100).batch();
    Batch some = Table.line(1, 100).batch();
    for (int row = 0; row < 100; row++) (row % 10 == 0 ? some : most).skip(row, Skip.MALFORMED);

    assertThat(fit(line(), most).usable()).isFalse();
    assertThat(fit(line(), most).reason()).contains("90% of the rows were malformed");
    assertThat(fit(line(), some).usable()).isTrue();
    for (int row = 0; row < 100; row++) most.setKey(row, row % 10 == 0 ? "s1" : null);
    assertThat(fit(line(), most).usable()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "y = a*x + b|2|mse|auto",
        "y = a*x + b|2|huber|auto",
        "y = a*x + b|2|mse|adam",
        "y = a*x^2 + b*x + c|3|mse|auto",
        "y = a*exp(-k*x) + c|3|mse|auto"
      })
  void asManyRowsAsParametersCalibrateOnceTheSourceHasEnded(
      String formula, int rows, String loss, String optimizer) {
    Table table = Table.curve(1, rows, i -> i, x -> 5 * Math.exp(-0.7 * x) + 1, 0);
    Engine engine =
        Fitter.of(formula, "x")
            .loss(Loss.parse(loss))
            .optimizer(optimizer)
            .build()
            .engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, table.batch());
    assertThat(engine.results(null).get(0).status()).isEqualTo(Status.WARMING_UP);

    Result result = Table.only(Result.class, Table.finish(engine)).get(0);
    assertThat(result.usable()).isTrue();
    assertThat(result.reason()).contains("as many rows as parameters");
    assertThat(result.standardErrors().values()).allMatch(error -> error.isNaN());
    assertThat(engine.predict(null, 1).get(0).predicted()).isCloseTo(table.y[1], within(1e-6));
  }

  @Test
  void aKeyThatExpiresWithTwoRowsIsStillWarmingUp() {
    Engine engine =
        line().expireAfter(Duration.ofSeconds(1)).build().engine(Set.of(Event.Type.RESULT));
    Batch batch = keyed(Table.line(1, 2));
    batch.setArrival(1_000);
    Table.feed(engine, batch);
    engine.tick(9_000);
    assertThat(Table.only(Result.class, Table.drain(engine)).get(0).usable()).isFalse();
  }

  @Test
  void aMinimumAtTheEdgeOfTheDomainNamesBoundsThatFindIt() {
    Table table =
        Table.curve(
            1, 60, i -> 0.45 + 0.03 * i, h -> 3 * Math.pow(Math.max(0, h - 0.55), 1.6), 0.05);
    String formula = "q = c*(h - h0)^b";
    Result free = table.fit(Fitter.of(formula, "h"));
    assertThat(free.reason() + free.warnings()).contains("`bounds h0=..0.45`");

    Result bounded =
        table.fit(Fitter.of(formula, "h").bounds("h0", Double.NEGATIVE_INFINITY, 0.45));
    assertThat(bounded.status()).isEqualTo(Status.CONVERGED);
    assertThat(bounded.loss()).isLessThanOrEqualTo(free.loss());
  }

  @ParameterizedTest
  @ValueSource(doubles = {-3, -1.5, 0.2, 2, 3.1})
  void ofEqualSinesThePlainestIsReported(double phase) {
    Table table = Table.curve(1, 120, i -> i / 10.0, x -> 2 * Math.sin(1.3 * x + phase) + 1, 0.02);
    FitterBuilder sine = Fitter.of("y = a*sin(w*x + p) + c", "x");
    Result streamed =
        Table.only(Result.class, table.events(sine, Event.Type.STEP, Event.Type.RESULT)).get(0);
    for (Result result : List.of(streamed, table.fit(sine))) {
      assertThat(result.parameters().get("a")).isCloseTo(2, within(0.02));
      assertThat(result.parameters().get("w")).isCloseTo(1.3, within(0.02));
      assertThat(result.parameters().get("p")).isCloseTo(phase, within(0.02));
    }
    assertThat(table.fit(Fitter.of("y = a*sin(1.3*x + p) + c", "x")).parameters().get("a"))
        .isPositive();
  }
}
