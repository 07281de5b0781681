package io.fluxfit.inference;

import static io.fluxfit.testing.Noise.correlated;
import static io.fluxfit.testing.Noise.trend;
import static io.fluxfit.testing.Table.LINE;
import static io.fluxfit.testing.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class RobustErrorsTest {
  private final SplittableRandom random = new SplittableRandom(3);

  static Stream<Named<FitterBuilder>> memories() {
    return Stream.of(
        Named.of("everything", line()),
        Named.of("a half-life", line().halfLife(3_000)),
        Named.of("a half-life in time", line().halfLife(Duration.ofSeconds(700))),
        Named.of("a window", line().window(19_000)),
        Named.of("huber", line().loss(Loss.parse("huber"))),
        Named.of("huber past max-rows", line().loss(Loss.parse("huber")).maxRows(2_000)),
        Named.of("mae", line().loss(Loss.MAE)));
  }

  @ParameterizedTest
  @MethodSource("memories")
  void questionsAndRestartsChangeNothing(FitterBuilder fitter) {
    Table table = timed(trend(random, 21_000, 0.8));
    Engine undisturbed = engine(fitter);
    KeyedEngine disturbed = engine(fitter);
    for (int from = 0; from < table.size(); from += 3_000) {
      Table.feed(undisturbed, table.rows(from, from + 3_000).batch());
      Table.feed(disturbed, table.rows(from, from + 3_000).batch());
      if (from == 9_000) disturbed = restarted(disturbed, fitter);
      assertThat(disturbed.results(null).get(0).errors()).isEqualTo(Errors.ROBUST);
    }
    assertThat(Covariance.of(last(disturbed))).isEqualTo(Covariance.of(last(undisturbed)));
  }

  @ParameterizedTest
  @MethodSource("memories")
  void batchesMatterNoMoreThanToTheFitItself(FitterBuilder fitter) {
    Table table = timed(trend(random, 1_900, 0.8));
    Engine engine = engine(fitter);
    for (int from = 0, to; from < table.size(); from = to) {
      to = Math.min(table.size(), from + 1 + random.nextInt(40));
      Table.feed(engine, table.rows(from, to).batch());
    }
    assertThat(last(engine).intervals().get("a").low())
        .isCloseTo(table.fit(fitter).intervals().get("a").low(), withinPercentage(1e-7));
  }

  /** With a row to each block, the correction for leverage makes it MacKinnon and White's HC2. */
  @Test
  void fewRowsGiveTheSandwichOfTheTextbooks() {
    double[] y = {3, -1, 4, 1, -5, 9, 2, -6, 5, -3, 5, -8, 9, -7};
    Table table = new Table(column(y.length, i -> i - 6.5), y);
    double[] line = table.exactLine();
    double spread = 0;
    for (double x : table.x) spread += x * x;
    double variance = 0;
    for (int i = 0; i < y.length; i++) {
      double pull = table.x[i] * (y[i] - line[0] * table.x[i] - line[1]) / spread;
      variance += pull * pull / (1 - 1.0 / y.length - table.x[i] * table.x[i] / spread);
    }
    Result result = table.fit(line().errors(Errors.ROBUST));
    assertThat(error(result)).isCloseTo(Math.sqrt(variance), withinPercentage(0.5));
    assertThat(result.covariance()[0][0])
        .isCloseTo(error(result) * error(result), withinPercentage(1e-9));
  }

  @Test
  void neitherTheOriginNorTheUnitsMatter() {
    Table table = trend(random, 3_000, 0.8);
    Table epoch =
        new Table(
            column(3_000, i -> 1.8e9 + 1_500 * table.x[i]), column(3_000, i -> 1e6 + table.y[i]));
    epoch.weights = column(3_000, i -> 7);
    Result plain = table.fit(line());
    Result shifted = epoch.fit(line());
    assertThat(1_500 * error(shifted)).isCloseTo(error(plain), withinPercentage(1e-3));
    assertThat(shifted.calibration().predict(1.8e9 + 6_000).high() - 1e6)
        .isCloseTo(plain.calibration().predict(4).high(), withinPercentage(0.1));
  }

  @Test
  void aFirstOrderRuleEndsWithTheSameErrors() {
    Table table = trend(random, 1_000, 0.8);
    assertThat(error(table.fit(line().optimizer("adam"))))
        .isCloseTo(error(table.fit(line())), withinPercentage(1e-3));
  }

  @Test
  void rowsThatLeftTheWindowHaveNoSay() {
    Table table = trend(random, 1_500, 0.8);
    for (int i = 0; i < 700; i++) table.y[i] += 1e3;
    assertThat(error(table.fit(line().window(800))))
        .isCloseTo(error(table.rows(700, 1_500).fit(line().window(800))), withinPercentage(1e-6));
  }

  @Test
  void aParameterThatOneBlockDecidesIsStillWidened() {
    Table pulse = new Table(column(4_000, i -> i >= 3_900 ? 1 : 0), correlated(random, 4_000, 0.8));
    assertThat(error(pulse.fit(line())) / error(pulse.fit(line().errors(Errors.CLASSICAL))))
        .isBetween(2.0, 4.5);
  }

  @Test
  void aParameterAtABoundLeavesTheOthersTheirErrors() {
    Result result = trend(random, 2_000, 0.8).fit(line().bounds("b", 1.5, 9));
    assertThat(result.errors()).isEqualTo(Errors.ROBUST);
    assertThat(result.intervals().get("b").low()).isNaN();
    assertThat(error(result)).isBetween(0.03, 0.3);
  }

  @Test
  void moreParametersThanBlocksAllGetErrors() {
    for (int inputs : new int[] {30, 80}) {
      String[] names = IntStream.range(0, inputs).mapToObj(k -> "x" + k).toArray(String[]::new);
      double[][] columns = new double[inputs + 1][];
      for (int k = 0; k <= inputs; k++)
        columns[k] = correlated(random, 4_000, k < inputs ? 0 : 0.9);
      FitterBuilder fitter = Fitter.of("y ~ " + String.join(" + ", names), names);
      Result result = new Table(columns).fit(fitter);

      assertThat(result.errors()).isEqualTo(Errors.ROBUST);
      assertThat(result.standardErrors().values())
          .allMatch(error -> error > 0.3 / Math.sqrt(4_000));
      assertThat(result.standardErrors().get("intercept") / Math.sqrt(19.0 / 4_000))
          .isBetween(0.5, 1.6);
    }
  }

  @Test
  void readingsWithoutNoiseAreNotSearchedForPatterns() {
    Result result = Table.curve(1, 500, i -> i / 7.0, x -> 0.1 * x + 0.3, 0).fit(line());
    assertThat(result.errors()).isEqualTo(Errors.CLASSICAL);
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void aWanderThatOutlastsTheDataIsNamed() {
    assertThat(codes(trend(random, 300, 0.995).fit(line()))).contains(Warning.Code.SHORT_DATA);
    assertThat(codes(trend(random, 5_000, 0.7).fit(line()))).isEmpty();
  }

  @Test
  void classicalErrorsOnDependentRowsComeWithAWarning() {
    Result result = trend(random, 2_000, 0.8).fit(line().errors(Errors.CLASSICAL));
    assertThat(result.errors()).isEqualTo(Errors.CLASSICAL);
    assertThat(codes(result)).containsExactly(Warning.Code.DEPENDENT_ROWS);
  }

  /** Classical errors keep no blocks, just as earlier releases kept none. */
  @Test
  void aStateWithoutBlocksSaysSoUntilNewRowsTell() {
    Table table = trend(random, 12_000, 0.8);
    KeyedEngine before = engine(line().errors(Errors.CLASSICAL));
    Table.feed(before, table.rows(0, 10_000).batch());
    KeyedEngine after = restarted(before, line());
    assertThat(after.results(null).get(0).errors()).isEqualTo(Errors.CLASSICAL);
    assertThat(codes(after.results(null).get(0))).contains(Warning.Code.SHORT_DATA);

    Table.feed(after, table.rows(10_000, 12_000).batch());
    Result result = last(after);
    assertThat(result.warnings()).isEmpty();
    assertThat(result.errors()).isEqualTo(Errors.ROBUST);
    assertThat(width(result) / width(table.fit(line()))).isBetween(0.5, 2.0);
  }

  @Test
  void predictionsOfEachRowFollowTheErrors() {
    Table table = trend(random, 1_001, 0.9);
    table.x[1_000] = 20;
    table.y[1_000] = Double.NaN;
    List<Event> events = table.events(line(), Event.Type.PREDICTION, Event.Type.RESULT);
    List<Prediction> predictions = Table.only(Prediction.class, events);
    Prediction far = predictions.get(predictions.size() - 1);
    double margin =
        Table.only(Result.class, events).get(0).calibration().predict(20).high() - far.predicted();

    assertThat(margin).isGreaterThan(5);
    assertThat(far.high() - far.predicted()).isCloseTo(margin, withinPercentage(15));
  }

  @Test
  void aQuantileHasNoIntervalsWhereTheyCannotBeHad() {
    Table table = trend(random, 200, 0);
    assertThat(error(table.fit(line().loss(Loss.quantile(0.99))))).as("two rows beyond it").isNaN();
    Table coarse = new Table(table.x, column(200, i -> Math.rint(random.nextGaussian())));
    assertThat(error(coarse.fit(line().loss(Loss.MAE)))).as("readings in whole steps").isNaN();
    Engine live = line().loss(Loss.MAE).build().engine(Set.of(Event.Type.STEP));
    Table.feed(live, coarse.batch());
    assertThat(error(live.results(null).get(0))).as("the same on a stream").isNaN();

    Result median = table.fit(line().loss(Loss.MAE));
    assertThat(error(median)).isPositive();
    assertThat(median.calibration().predict(1).low()).as("for a single reading").isNaN();
  }

  private static FitterBuilder line() {
    return Fitter.of(LINE, "x");
  }

  private static Table timed(Table table) {
    table.times = column(table.size(), i -> i / 3.0);
    return table;
  }

  private static KeyedEngine engine(FitterBuilder fitter) {
    return KeyedEngine.of(fitter.build().engine(Set.of(Event.Type.RESULT)));
  }

  private static KeyedEngine restarted(KeyedEngine before, FitterBuilder fitter) {
    KeyedEngine after = engine(fitter);
    after.restore(null, before.save(null));
    return after;
  }

  private static Result last(Engine engine) {
    return Table.only(Result.class, Table.finish(engine)).get(0);
  }

  private static double error(Result result) {
    return result.standardErrors().get("a");
  }

  private static double width(Result result) {
    return result.intervals().get("a").high() - result.intervals().get("a").low();
  }

  private static List<Warning.Code> codes(Result result) {
    return result.codedWarnings().stream().map(Warning::code).toList();
  }
}
