package io.fluxfit.learn;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Table;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AutoHalfLifeTest {
  private static final String DECAY = "y = a*exp(-k*x) + c";
  private static final int UNSCORED = 300;

  private static FitterBuilder line() {
    return Fitter.of(LINE, "x").halfLife(Span.AUTO);
  }

  /** A line whose slope and level walk at this pace, or jump by it every thousand rows. */
  private static Table drifting(long seed, int rows, double pace, boolean jumps) {
    SplittableRandom random = new SplittableRandom(seed);
    Table table = Table.curve(~seed, rows, i -> random.nextDouble(2), x -> 0, 1);
    double a = 3;
    double b = 1;
    for (int i = 0; i < rows; i++) {
      if (!jumps || i % 1_000 == 999) {
        a += pace * random.nextGaussian();
        b += pace * random.nextGaussian();
      }
      table.y[i] += a * table.x[i] + b;
    }
    return table;
  }

  /** A decay whose rate swings slowly, by this share. */
  private static Table decay(int rows, double swing) {
    SplittableRandom random = new SplittableRandom(1);
    Table table = Table.curve(2, rows, i -> random.nextDouble(10), x -> 2, 0.1);
    for (int i = 0; i < rows; i++)
      table.y[i] += 10 * Math.exp(-0.5 * (1 + swing * Math.sin(i / 200.0)) * table.x[i]);
    return table;
  }

  /** That of a fixed half-life, by the normal equations. */
  private static double missOfLine(Table table, double halfLife) {
    double[] sums = new double[5];
    double squares = 0;
    for (int i = 0; i < table.size(); i++) {
      double x = table.x[i];
      double slope =
          (sums[0] * sums[4] - sums[1] * sums[2]) / (sums[0] * sums[3] - sums[1] * sums[1]);
      if (i >= UNSCORED)
        squares += Math.pow(table.y[i] - slope * x - (sums[2] - slope * sums[1]) / sums[0], 2);
      double[] terms = {1, x, table.y[i], x * x, x * table.y[i]};
      for (int k = 0; k < sums.length; k++)
        sums[k] = sums[k] * Math.pow(0.5, 1 / halfLife) + terms[k];
    }
    return Math.sqrt(squares / (table.size() - UNSCORED));
  }

  private static double miss(Table table, FitterBuilder fit) {
    return Math.sqrt(
        Table.only(
                Prediction.class, table.events(fit.errors(Errors.CLASSICAL), Event.Type.PREDICTION))
            .stream()
            .filter(row -> row.row() > UNSCORED)
            .mapToDouble(row -> Math.pow(row.predicted() - row.actual(), 2))
            .average()
            .orElseThrow());
  }

  @ParameterizedTest
  @CsvSource({
    "0, false",
    "0.003, false",
    "0.02, false",
    "0.1, false",
    "0.5, false",
    "10, false",
    "1, true",
    "8, true"
  })
  void predictsWithinFivePercentOfTheBestFixedHalfLife(double pace, boolean jumps) {
    Table table = drifting(1, 4_000, pace, jumps);
    double best =
        IntStream.range(-6, 50)
            .mapToDouble(k -> missOfLine(table, Math.pow(2, k / 3.0)))
            .min()
            .orElseThrow();
    assertThat(miss(table, line())).isLessThan(1.05 * best);
  }

  @Test
  void followsANonlinearParameter() {
    Table table = decay(1_000, 0.5);
    double best =
        IntStream.of(4, 8, 16)
            .mapToDouble(rows -> miss(table, Fitter.of(DECAY, "x").halfLife(rows)))
            .min()
            .orElseThrow();
    assertThat(miss(table, Fitter.of(DECAY, "x").halfLife(Span.AUTO))).isLessThan(1.05 * best);
  }

  record Case(Supplier<FitterBuilder> fit, Table table) {
    FitterBuilder auto() {
      return fit.get().halfLife(Span.AUTO);
    }
  }

  static Stream<Named<Case>> drifts() {
    Supplier<FitterBuilder> plain = () -> Fitter.of(LINE, "x");
    Table weighted = drifting(5, 1_500, 0.05, false);
    weighted.weights = Table.column(1_500, i -> 1 + i % 3);
    return Stream.of(
        Named.of("slow", new Case(plain, drifting(2, 1_500, 0.02, false))),
        Named.of("fast", new Case(plain, drifting(3, 1_500, 0.3, false))),
        Named.of("weighted", new Case(plain, weighted)),
        Named.of(
            "bounded",
            new Case(() -> plain.get().bounds("a", 0, 2), drifting(3, 1_500, 0.1, false))),
        Named.of(
            "penalised",
            new Case(() -> plain.get().l2(0.1).l1(0.1), drifting(3, 1_500, 0.1, false))),
        Named.of(
            "huber",
            new Case(() -> plain.get().loss(Loss.parse("huber")), drifting(4, 600, 0.1, false))),
        Named.of("decay", new Case(() -> Fitter.of(DECAY, "x"), decay(600, 0.3))));
  }

  private static void assertSameFit(Result got, Result want) {
    assertThat(got.halfLife()).isEqualTo(want.halfLife());
    assertThat(got.n()).isEqualTo(want.n());
    assertThat(got.effectiveN()).isCloseTo(want.effectiveN(), withinPercentage(1e-5));
    assertThat(got.rmse()).isCloseTo(want.rmse(), withinPercentage(1e-3));
    want.parameters()
        .forEach(
            (name, value) -> assertThat(got.parameters().get(name)).isCloseTo(value, within(1e-5)));
  }

  @ParameterizedTest
  @MethodSource("drifts")
  void isTheFitOfTheHalfLifeThatItNames(Case drift) {
    Result auto = drift.table.fit(drift.auto());
    assertSameFit(auto, drift.table.fit(drift.fit.get().halfLife(auto.halfLife())));
    assertThat(auto.codedWarnings()).extracting(Warning::code).doesNotContain(Warning.Code.DRIFT);
  }

  @ParameterizedTest
  @MethodSource("drifts")
  void dependsNeitherOnBatchesNorOnListenersNorOnRestarts(Case drift) {
    Fitter fitter = drift.auto().build();
    EnumSet<Event.Type> types = EnumSet.of(Event.Type.RESULT, Event.Type.STEP, Event.Type.ANOMALY);
    Engine engine = fitter.engine(types);
    SplittableRandom random = new SplittableRandom(1);
    for (int from = 0; from < drift.table.size(); ) {
      int to = Math.min(drift.table.size(), from + 1 + random.nextInt(60));
      Table.feed(engine, drift.table.rows(from, to).batch());
      byte[] saved = engine.save(null);
      engine = fitter.engine(types);
      engine.restore(null, saved);
      from = to;
    }
    Result broken = Table.only(Result.class, Table.finish(engine)).get(0);
    Result whole = drift.table.fit(drift.auto());
    assertSameFit(broken, whole);
    whole
        .standardErrors()
        .forEach(
            (name, error) ->
                assertThat(broken.standardErrors().get(name))
                    .isCloseTo(error, withinPercentage(0.1)));
  }

  @Test
  void forgetsNothingWhereNothingDrifts() {
    for (int seed = 0; seed < 20; seed++)
      assertThat(Table.line(seed, 2_000).fit(line()).halfLife()).isNaN();
    assertThat(Table.curve(1, 2_000, i -> 1.8e9 + i, x -> x / 3, 0).fit(line()).halfLife()).isNaN();
    assertThat(decay(1_000, 0).fit(Fitter.of(DECAY, "x").halfLife(Span.AUTO)).halfLife()).isNaN();
    Table spiked = Table.line(1, 1_000);
    for (int i = 2; i < 1_000; i += 25) spiked.y[i] += 1e4;
    assertThat(spiked.fit(line().loss(Loss.parse("huber"))).halfLife()).isNaN();
  }

  @Test
  void aPeakThatArrivesIsNoDrift() {
    Table table =
        Table.curve(1, 1_000, i -> i / 100.0, x -> 2 + 5 * Math.exp(-(x - 6) * (x - 6)), 0.1);
    Result result = table.fit(Fitter.of("y = a*exp(-(x - m)^2/w) + c", "x").halfLife(Span.AUTO));
    assertThat(result.halfLife()).isNaN();
    assertThat(result.parameters().get("m")).isCloseTo(6, within(0.02));
  }

  @Test
  void intervalsHoldThePresentSlope() {
    int held = 0;
    for (int seed = 0; seed < 60; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Table table = Table.curve(~seed, 1_000, i -> random.nextGaussian(), x -> 0, 1);
      double slope = 0;
      for (int i = 0; i < 1_000; i++) {
        slope += 0.04 * random.nextGaussian();
        table.y[i] += slope * table.x[i];
      }
      Range interval = table.fit(line()).intervals().get("a");
      if (interval.low() < slope && slope < interval.high()) held++;
    }
    assertThat(held).isGreaterThan(45);
  }

  @Test
  void aStepIsStillReportedOnce() {
    Table table = Table.line(3, 1_500);
    for (int i = 700; i < 1_500; i++) table.y[i] += 15;
    List<Change> changes = Table.only(Change.class, table.events(line(), Event.Type.CHANGE));
    assertThat(changes)
        .singleElement()
        .satisfies(change -> assertThat(change.row()).isBetween(701L, 720L));
  }

  @Test
  void refusesAWindowAndAFirstOrderRule() {
    assertThatThrownBy(() -> line().window(100).build()).hasMessageContaining("leave out `window`");
    assertThatThrownBy(() -> line().optimizer("adam").build()).hasMessageContaining("first-order");
  }
}
