package io.fluxfit.ingest;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockGuardTest {
  private static final double START = 1.8e9;
  private static final double TEN_YEARS = 3e8;

  private static FitterBuilder window(int seconds) {
    return Fitter.of(LINE, "x").window(Duration.ofSeconds(seconds));
  }

  private static FitterBuilder halfLife(int seconds) {
    return Fitter.of(LINE, "x").halfLife(Duration.ofSeconds(seconds));
  }

  private static Table timed(int rows, IntToDoubleFunction seconds) {
    Table table = Table.line(rows, rows);
    table.times = Table.column(rows, i -> START + seconds.applyAsDouble(i));
    return table;
  }

  private static Table only(Table table, IntPredicate rows) {
    return table.pick(IntStream.range(0, table.size()).filter(rows).toArray());
  }

  private static double[] faded(Table table, double halfLife) {
    double now = Arrays.stream(table.times).max().orElseThrow();
    Table weighted = table.rows(0, table.size());
    weighted.weights =
        Table.column(table.size(), i -> Math.pow(2, (table.times[i] - now) / halfLife));
    return weighted.exactLine();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 200})
  void rowsStampedYearsAheadCostOnlyThemselves(int wrong) {
    IntPredicate right = i -> i < 500 || i >= 500 + wrong;
    Table table = timed(800, i -> right.test(i) ? i : TEN_YEARS + i);

    Result windowed = table.fit(window(600));
    Expect.close(windowed.parameters(), 1e-9, only(table, right.and(i -> i >= 200)).exactLine());
    assertThat(windowed.history().skipped()).isEqualTo(Map.of(Skip.FUTURE, (long) wrong));
    Result fading = table.fit(halfLife(100));
    Expect.close(fading.parameters(), 1e-9, faded(only(table, right), 100));
    assertThat(fading.history().observations()).isEqualTo(800 - wrong);
  }

  @Test
  void theFitReturnsEvenAfterALongStayOnTheWrongClock() {
    Table table = timed(1_000, i -> i < 300 || i >= 900 ? i : TEN_YEARS + i);
    Expect.close(table.fit(window(50)).parameters(), 1e-9, table.rows(950, 1_000).exactLine());
  }

  @Test
  void theFirstRowsMayBeTheWrongOnes() {
    Table table = timed(100, i -> i < 7 ? TEN_YEARS + i : i);
    Result result = table.fit(window(600));
    Expect.close(result.parameters(), 1e-9, table.rows(7, 100).exactLine());
    assertThat(result.history().skipped()).isEqualTo(Map.of(Skip.FUTURE, 7L));
    assertThat(result.history().firstTime()).isEqualTo(START + 7);
  }

  @Test
  void theFitsOwnClockSaysWhichRowsAreOfTheFuture() {
    double longAgo = -2 * TEN_YEARS;
    Table table = timed(140, i -> longAgo + (i < 100 ? TEN_YEARS + i : i));
    Instant then = Instant.ofEpochSecond((long) (START + longAgo));
    Result result = table.fit(window(600).clock(() -> then));
    Expect.close(result.parameters(), 1e-9, table.rows(100, 140).exactLine());
    assertThat(table.fit(window(600)).history().skipped()).isEqualTo(Map.of(Skip.LATE, 40L));
  }

  @Test
  void aLogWhoseClockIsSetBackAnHourIsFollowed() {
    Table table = timed(1_000, i -> i < 500 ? i : i - 3_600);
    Result result = table.fit(window(120));
    Expect.close(result.parameters(), 1e-9, table.rows(880, 1_000).exactLine());
    assertThat(result.history().skipped()).isEmpty();
    Expect.close(table.fit(halfLife(20)).parameters(), 1e-9, faded(table.rows(500, 1_000), 20));
  }

  @Test
  void rowsNeedNotBeInOrderToShowAClockSetBack() {
    Table table = timed(1_000, i -> i < 500 ? i : (i ^ 1) - 3_600);
    Expect.close(table.fit(window(120)).parameters(), 1e-9, table.rows(880, 1_000).exactLine());
  }

  @Test
  void rowsThatOutlastAWrongMonthAreFollowed() {
    Table table = timed(1_000, i -> i < 300 || i >= 500 ? i : i + 40 * 86_400);
    Expect.close(table.fit(window(100)).parameters(), 1e-9, table.rows(900, 1_000).exactLine());
  }

  @Test
  void oldDataAtTheEndIsStillLate() {
    Table table = timed(1_000, i -> i < 500 ? i : i - 10 * 86_400);
    Result result = table.fit(window(120));
    Expect.close(result.parameters(), 1e-9, table.rows(380, 500).exactLine());
    assertThat(result.history().skipped()).isEqualTo(Map.of(Skip.LATE, 500L));
  }

  @Test
  void aBacklogThatFollowsTheFirstLiveRowsAfterAnOutageLosesNothing() {
    Table table = timed(1_000, i -> i < 200 || i >= 990 ? i : i < 210 ? i + 780 : i - 10);
    Result result = table.fit(window(60));
    Expect.close(
        result.parameters(), 1e-9, only(table, i -> table.times[i] > START + 939).exactLine());
    assertThat(result.history().skipped()).isEmpty();
    Expect.close(table.fit(halfLife(15)).parameters(), 1e-9, faded(table, 15));
  }

  @Test
  void aFileSortedBySomethingElseIsFittedByItsTimes() {
    Table table = timed(900, i -> i % 300);
    Expect.close(
        table.fit(window(40)).parameters(), 1e-9, only(table, i -> i % 300 >= 260).exactLine());
    Expect.close(table.fit(halfLife(10)).parameters(), 1e-9, faded(table, 10));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theMachinesClockSteppingBackFreezesNothing(boolean stamped) {
    Table table = Table.line(1, 400);
    Engine engine = window(120).build().engine(EnumSet.of(Event.Type.RESULT));
    for (int i = 0; i < table.size(); i++) {
      double now = START + (i < 390 ? i : i - 3_600);
      Batch batch = table.rows(i, i + 1).batch();
      batch.setArrival((long) (1e3 * now));
      if (stamped) batch.setTime(0, now);
      Table.feed(engine, batch);
    }
    Result result = engine.results(null).get(0);
    Expect.close(result.parameters(), 1e-9, table.rows(stamped ? 390 : 279, 400).exactLine());
    assertThat(result.history().skipped()).isEmpty();
    assertThat(result.history().lastArrival()).isCloseTo(START + 399 - 3_600, within(1e-3));
  }

  @Property(tries = 60, seed = "1")
  void anyClockEndsInTheWindowOfItsLastRowsWithEveryRowCountedThroughRestarts(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] offsets = new double[600];
    double[] faults = {0, 0, 10 * TEN_YEARS, 20 * TEN_YEARS, -TEN_YEARS, 3_600, -3_600};
    for (int from = 20, to; from < 400; from = to) {
      to = Math.min(400, from + random.nextInt(1, 80));
      Arrays.fill(offsets, from, to, faults[random.nextInt(faults.length)]);
    }
    Table table = timed(offsets.length, i -> i + offsets[i]);
    Fitter fitter = window(30).build();
    Engine engine = fitter.engine(EnumSet.of(Event.Type.STEP));
    for (int from = 0; from < table.size(); from += 10) {
      Table.feed(engine, table.rows(from, from + 10).batch());
      byte[] saved = engine.save(null);
      engine = fitter.engine(EnumSet.of(Event.Type.STEP));
      engine.restore(null, saved);
    }
    Result result = engine.results(null).get(0);
    Expect.close(result.parameters(), 1e-9, table.rows(570, 600).exactLine());
    Result.History history = result.history();
    assertThat(history.observations() + history.skipped().values().stream().mapToLong(n -> n).sum())
        .isEqualTo(table.size());
    assertThat(table.fit(window(30)).history()).isEqualTo(history);
  }
}
