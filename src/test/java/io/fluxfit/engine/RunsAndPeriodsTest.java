package io.fluxfit.engine;

import static io.fluxfit.testing.Table.LINE;
import static io.fluxfit.testing.Table.drain;
import static io.fluxfit.testing.Table.feed;
import static io.fluxfit.testing.Table.finish;
import static io.fluxfit.testing.Table.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Step;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.publisher.Flux;

@Timeout(60)
class RunsAndPeriodsTest {
  private static final Instant START = Instant.parse("2026-03-27T00:00:00Z");
  private static final double EPOCH = (double) START.getEpochSecond();
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);

  private static FitterBuilder line() {
    return Fitter.of(LINE, "x");
  }

  private static Engine engine(FitterBuilder fitter) {
    return fitter.build().engine(Set.of(Event.Type.RESULT));
  }

  private static List<Result> results(Table table, FitterBuilder fitter) {
    return only(Result.class, table.events(fitter, Event.Type.RESULT));
  }

  private static Table hourly(int rows) {
    Table table = Table.line(1, rows);
    table.times = Table.column(rows, i -> EPOCH + 3_600.0 * i);
    return table;
  }

  /** Runs of 20 rows a minute apart, one each day. */
  private static Table dailyRuns(int runs) {
    Table table = Table.line(2, 20 * runs);
    table.times =
        Table.column(table.size(), i -> EPOCH + 86_400.0 * Math.floorDiv(i, 20) + 60 * (i % 20));
    return table;
  }

  private static Batch live(Table table, long arrival) {
    Batch batch = table.batch();
    batch.setArrival(arrival);
    return batch;
  }

  private static List<Result> tick(Engine engine, long now) {
    engine.tick(now);
    return only(Result.class, drain(engine));
  }

  @Test
  void eventsHaveTheTimeOfTheirRow() {
    Table table = hourly(300);
    table.y[199] += 500;
    List<Event> events = table.events(line(), Event.Type.RESULT, Event.Type.values());
    assertThat(events)
        .filteredOn(event -> START.plus(HOUR.multipliedBy(199)).equals(event.time()))
        .extracting(Event::type)
        .containsExactly(Event.Type.PREDICTION, Event.Type.ANOMALY, Event.Type.STEP);
    for (Step step : only(Step.class, events))
      assertThat(step.time()).isEqualTo(START.plus(HOUR.multipliedBy(step.row() - 1)));
    assertThat(table.fit(line()).time()).isEqualTo(START.plus(HOUR.multipliedBy(299)));
    assertThat(Table.line(1, 10).fit(line()).time()).isNull();
  }

  @Test
  void eachKeyOfAFleetHasTheTimeOfItsOwnLatestRow() {
    Batch batch = hourly(1_000).batch();
    for (int row = 0; row < batch.size(); row++) batch.setKey(row, "k" + row % 2);
    Engine engine = engine(line());
    feed(engine, batch);
    assertThat(finish(engine))
        .extracting(Event::time)
        .containsExactly(START.plus(HOUR.multipliedBy(998)), START.plus(HOUR.multipliedBy(999)));
  }

  @Test
  void aPeriodOfRowsEndsInTheFitSoFarAndTheLastIsNotGivenTwice() {
    Table table = Table.line(3, 3_000);
    List<Result> results = results(table, line().every(1_000));
    assertThat(results).extracting(Result::n).containsExactly(1_000L, 2_000L, 3_000L);
    for (Result result : results)
      Expect.close(result.parameters(), 1e-10, table.rows(0, (int) result.n()).exactLine());
  }

  @Test
  void aCurveIsConvergedAtTheEndOfEachPeriod() {
    Table table = Table.curve(4, 600, i -> i * 37 % 100 / 10.0, x -> 5 * Math.exp(-0.3 * x), 0.05);
    String decay = "y = a*exp(-k*x)";
    List<Result> results = results(table, Fitter.of(decay, "x").every(200));
    assertThat(results).hasSize(3).allMatch(Result::usable);
    for (Result result : results)
      Expect.near(
          result.parameters(), table.rows(0, (int) result.n()).fit(Fitter.of(decay, "x")), 1e-3);
  }

  @Test
  void daysAreThoseOfTheZone() {
    assertThat(results(hourly(96), line().every(DAY).zone(ZoneId.of("Europe/Berlin"))))
        .extracting(Result::n)
        .containsExactly(23L, 47L, 70L, 94L, 96L);
  }

  @Test
  void oneWildTimeDoesNotSilenceLaterDays() {
    Table table = hourly(120);
    table.times[30] += 1e9;
    assertThat(results(table, line().every(DAY)))
        .extracting(Result::n)
        .containsSubsequence(24L, 48L, 72L, 96L, 120L);
  }

  @Test
  void aLiveDayEndsWithoutAnotherRowByTheClockOfItsSource() {
    Engine engine = engine(line().every(DAY));
    assertThat(feed(engine, live(hourly(24), 5_000))).isEmpty();
    assertThat(tick(engine, 5_000 + 3_500_000)).isEmpty();
    assertThat(tick(engine, 5_000 + 3_602_000)).extracting(Result::n).containsExactly(24L);
    assertThat(tick(engine, 5_000 + 3_603_000)).isEmpty();
    assertThat(feed(engine, live(hourly(25).rows(24, 25), 5_000 + 3_604_000))).isEmpty();
  }

  @Test
  void eachRunIsFittedAloneWithItsOwnElapsedAndRow() {
    Table table = dailyRuns(4);
    for (String input : List.of("elapsed/60", "row")) {
      Table targets = new Table(table.y);
      targets.times = table.times;
      List<Result> results = results(targets, Fitter.of("y = a*" + input + " + b").runs(HOUR));
      assertThat(results).extracting(Result::run).containsExactly(1L, 2L, 3L, 4L);
      for (int run = 0; run < 4; run++) {
        Table alone = new Table(Table.column(20, i -> i), table.rows(20 * run, 20 * run + 20).y);
        Expect.close(results.get(run).parameters(), 1e-9, alone.exactLine());
      }
    }
  }

  @Test
  void aConditionHoldsUntilARowSaysOtherwise() {
    double[] heater = {1, 0, Double.NaN, 0, 1, Double.NaN, 0, 0, 0, Double.NaN, 1, 1};
    List<Result> results =
        Flux.range(0, heater.length)
            .map(i -> Observation.of(i, heater[i], i < 5 ? 2 * i : 3 * i))
            .transform(Fitter.of("y = a*x", "x", "heater").runs("heater == 0").build()::results)
            .collectList()
            .block();
    assertThat(results).extracting(Result::n).containsExactly(3L, 4L);
    Expect.close(results.get(0).parameters(), 1e-12, 2);
    Expect.close(results.get(1).parameters(), 1e-12, 3);
    assertThat(results.get(1).history().skipped()).isEqualTo(Map.of(Skip.BETWEEN_RUNS, 3L));
    assertThatIllegalArgumentException().isThrownBy(() -> line().runs("heater == 0"));
  }

  @Test
  void aSilenceGivesTheResultAndRowsThatWereHeldUpStillJoinTheRun() {
    Table table = dailyRuns(2);
    Engine engine = engine(line().runs(HOUR));
    feed(engine, live(table.rows(0, 10), 1_000));
    assertThat(tick(engine, 3_000_000)).isEmpty();
    assertThat(tick(engine, 4_000_000)).extracting(Result::n).containsExactly(10L);
    assertThat(feed(engine, live(table.rows(10, 20), 5_000_000))).isEmpty();
    assertThat(tick(engine, 9_000_000)).extracting(Result::n).containsExactly(20L);
    assertThat(feed(engine, live(table.rows(20, 40), 9_500_000))).isEmpty();
    assertThat(tick(engine, 20_000_000)).extracting(Result::run).containsExactly(2L);
    assertThat(finish(engine)).isEmpty();
  }

  @Test
  void aRepeatFromAnEarlierRunEndsNothing() {
    Table table = dailyRuns(2);
    int[] order = new int[41];
    for (int i = 0; i < order.length; i++) order[i] = i < 22 ? i : i == 22 ? 19 : i - 1;
    Batch batch = table.pick(order).batch();
    for (int i = 0; i < order.length; i++) batch.setSequence(i, order[i]);
    Engine engine = engine(line().runs(HOUR));
    List<Event> events = feed(engine, batch);
    events.addAll(finish(engine));
    assertThat(only(Result.class, events)).extracting(Result::n).containsExactly(20L, 20L);
    assertThat(engine.totals().skipped()).isEqualTo(Map.of(Skip.REPEATED, 1L));
  }

  @Test
  void restartsAndBatchesChangeNoResult() {
    Table table = dailyRuns(6);
    SplittableRandom random = new SplittableRandom(5);
    for (FitterBuilder fitter :
        List.of(
            line().runs(HOUR),
            line().runs("x < 80"),
            line().every(7),
            line().every(Duration.ofMinutes(10)).runs(HOUR).window(Duration.ofMinutes(8)))) {
      Engine engine = engine(fitter);
      List<Event> events = new ArrayList<>();
      for (int from = 0; from < table.size(); ) {
        int to = Math.min(table.size(), from + random.nextInt(1, 12));
        events.addAll(feed(engine, table.rows(from, to).batch()));
        byte[] saved = engine.save(null);
        engine = engine(fitter);
        engine.restore(null, saved);
        from = to;
      }
      events.addAll(finish(engine));
      assertThat(only(Result.class, events).stream().map(RunsAndPeriodsTest::outline).distinct())
          .hasSizeGreaterThan(5)
          .isEqualTo(results(table, fitter).stream().map(RunsAndPeriodsTest::outline).toList());
    }
  }

  private static String outline(Result result) {
    return "%d %s %d %.6g"
        .formatted(result.run(), result.time(), result.n(), result.parameters().get("a"));
  }

  @Test
  void aResetRestartsElapsed() {
    Table table =
        new Table(
            Table.column(
                400, i -> (i < 200 ? 10 + i : 900 - 2 * (i - 200)) + 0.1 * Math.sin(i * i)));
    table.times = Table.column(400, i -> EPOCH + i);
    String trend = "y = a*elapsed + b";
    Result afterChange = table.fit(Fitter.of(trend).resetOnChange(true));
    assertThat(afterChange.history().changes()).isEqualTo(1);
    assertThat(afterChange.ranges().get("elapsed").low()).isZero();
    assertThat(afterChange.parameters().get("b"))
        .isCloseTo(900 - 2 * (afterChange.history().firstTime() - EPOCH - 200), within(0.1));
    Engine engine = engine(Fitter.of(trend));
    feed(engine, table.rows(0, 200).batch());
    engine.reset(null);
    feed(engine, table.rows(200, 400).batch());
    Expect.close(engine.results(null).get(0).parameters(), 1e-3, -2, 900);
  }

  @Test
  void aPredictedRowIsNotSkipped() {
    Table table = Table.line(6, 20);
    table.y[15] = Double.NaN;
    Engine engine = line().build().engine(Set.of(Event.Type.PREDICTION));
    feed(engine, table.batch());
    assertThat(engine.totals().skipped()).isEmpty();
    assertThat(engine.totals().predicted()).isEqualTo(1);
  }
}
