package io.fluxfit.engine;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import io.fluxfit.fit.Step;
import io.fluxfit.state.BatchCodec;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
  private static Batch keyed(Table table, int keys) {
    Batch batch = table.batch();
    for (int i = 0; i < table.size(); i++) batch.setKey(i, "s" + i % keys);
    return batch;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachKeyGetsTheFitOfItsOwnRows(boolean listening) {
    Table table = Table.line(1, 30_000);
    table.weights = Table.column(30_000, i -> i < 9000 ? 1 : 1 + i % 7);
    table.y[20_000] = Double.NaN;
    Engine engine =
        Fitter.of(LINE, "x")
            .build()
            .engine(
                listening
                    ? EnumSet.of(Event.Type.STEP, Event.Type.RESULT)
                    : EnumSet.of(Event.Type.RESULT));
    Table.feed(engine, keyed(table, 1000));
    List<Result> results = Table.only(Result.class, Table.finish(engine));
    assertThat(results).hasSize(1000);
    for (int key = 0; key < 1000; key += 37) {
      int own = key;
      assertThat(results.get(key).key()).isEqualTo("s" + key);
      Expect.close(
          results.get(key).parameters(),
          1e-8,
          table
              .pick(
                  IntStream.range(0, 30_000).filter(i -> i % 1000 == own && i != 20_000).toArray())
              .exactLine());
    }
    assertThat(results.get(0).history().skipped()).isEqualTo(Map.of(Skip.MISSING, 1L));
    assertThat(engine.totals().problems()).containsExactly("row 20001: missing, no value for y");
  }

  @ParameterizedTest
  @ValueSource(strings = {LINE, "y = a*x^p + b"})
  void stepsAreTheSameWithoutTheStatisticsOfResults(String formula) {
    Table table = Table.line(3, 400);
    assertThat(table.steps(Fitter.of(formula, "x")))
        .isEqualTo(
            Table.only(
                Step.class,
                table.events(Fitter.of(formula, "x"), Event.Type.STEP, Event.Type.RESULT)));
  }

  @Test
  void regroupedRowsSurviveJumpsOfTheClock() {
    Table table = Table.line(1, 600);
    table.times = Table.column(600, i -> 86_400.0 * Math.floorDiv(i, 30) + i % 30);
    Engine engine =
        Fitter.of(LINE, "x")
            .halfLife(Duration.ofHours(1))
            .build()
            .engine(EnumSet.of(Event.Type.RESULT));
    Table.feed(engine, keyed(table, 3));
    assertThat(Table.only(Result.class, Table.finish(engine)))
        .extracting(Result::n)
        .containsExactly(200L, 200L, 200L);
  }

  @Test
  void keyedDataWithNoUsableRowStillEndsInAResult() {
    Engine engine = Fitter.of(LINE, "x").build().engine(EnumSet.of(Event.Type.RESULT));
    Batch batch = keyed(Table.line(1, 1), 1);
    batch.skip(0, Skip.FILTERED);
    Table.feed(engine, batch);
    assertThat(Table.only(Result.class, Table.finish(engine)))
        .extracting(Result::usable)
        .containsExactly(false);
  }

  @Test
  void keysPastTheLimitAreRefusedAndCounted() {
    Engine engine = Fitter.of(LINE, "x").maxKeys(3).build().engine(EnumSet.of(Event.Type.RESULT));
    Batch batch = keyed(Table.line(1, 50), 5);
    batch.setKey(49, "");
    Table.feed(engine, batch);
    assertThat(engine.keys()).containsExactly("s0", "s1", "s2");
    assertThat(engine.totals().skipped()).isEqualTo(Map.of(Skip.KEY_LIMIT, 19L, Skip.MISSING, 1L));
    assertThat(engine.totals().observations()).isEqualTo(30);
    assertThat(engine.results("s4").get(0).n()).isZero();
  }

  @Test
  void aResetForgetsTheRowsAndKeepsTheCounters() {
    Table table = Table.line(1, 100);
    Engine engine = Fitter.of(LINE, "x").build().engine(EnumSet.of(Event.Type.RESULT));
    Table.feed(engine, table.rows(0, 60).batch());
    engine.reset(null);
    Table.feed(engine, table.rows(60, 100).batch());
    Result result = engine.results(null).get(0);
    Expect.close(result.parameters(), 1e-10, table.rows(60, 100).exactLine());
    assertThat(result.history().observations()).isEqualTo(100);
  }

  @Test
  void anObserverSeesTheLatestStateAndThinnedSteps() {
    List<Result> states = new ArrayList<>();
    List<Event> events = new ArrayList<>();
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

          @Override
          public void onEvent(Event event) {
            events.add(event);
          }
        };
    Table table = Table.line(1, 50_000);
    assertThat(
            Table.feed(
                Fitter.of(LINE, "x")
                    .observedBy(observer)
                    .build()
                    .engine(EnumSet.of(Event.Type.RESULT)),
                table.batch()))
        .isEmpty();
    Expect.close(states.get(states.size() - 1).parameters(), 1e-9, table.exactLine());
    assertThat(Table.only(Step.class, events))
        .hasSizeBetween(100, 1000)
        .extracting(Step::step)
        .isSorted()
        .doesNotHaveDuplicates()
        .startsWith(1L, 2L);
  }

  static Stream<Named<FitterBuilder>> fitters() {
    String decay = "y = a*exp(-k*x) + c";
    return Stream.of(
        Named.of("a line", Fitter.of(LINE, "x")),
        Named.of("built-in variables", Fitter.of("y = a*x + b*row + c*elapsed^2", "x")),
        Named.of("a time window", Fitter.of(LINE, "x").window(Duration.ofSeconds(90))),
        Named.of("a half-life and resets", Fitter.of(LINE, "x").halfLife(300).resetOnChange(true)),
        Named.of(
            "several rules",
            Fitter.of(LINE, "x")
                .optimizer("adam")
                .optimizer("nesterov")
                .optimizer("auto")
                .batch(7)
                .steps(3)),
        Named.of("a given rate", Fitter.of(LINE, "x").optimizer("adadelta").rate(1).steps(1)),
        Named.of("mini-batches", Fitter.of(LINE, "x").optimizer("rmsprop").minibatch(16)),
        Named.of("a robust loss past max-rows", Fitter.of(LINE, "x").loss(Loss.HUBER).maxRows(200)),
        Named.of("a curve", Fitter.of(decay, "x")),
        Named.of("a curve by momentum", Fitter.of(decay, "x").optimizer("momentum").steps(1)));
  }

  @ParameterizedTest
  @MethodSource("fitters")
  void aRestoredFitGoesOnAsIfUnbroken(FitterBuilder builder) {
    SplittableRandom random = new SplittableRandom(1);
    Table table = Table.curve(1, 900, i -> random.nextDouble(10), x -> 5 * Math.exp(-0.2 * x), 0.3);
    table.times = Table.column(900, i -> i == 295 ? 1e9 : i);
    for (int i = 500; i < 900; i++) table.y[i] += 3;
    Fitter fitter = builder.build();
    Engine unbroken = fitter.engine(EnumSet.allOf(Event.Type.class));
    BatchCodec codec = new BatchCodec(fitter.settings().model());
    KeyedEngine resumed = KeyedEngine.of(fitter.engine(EnumSet.allOf(Event.Type.class)));
    for (int from = 0; from < 900; from += 100) {
      Batch batch = table.rows(from, from + 100).batch();
      List<Event> expected = Table.feed(unbroken, batch);
      List<Event> actual = Table.feed(resumed, codec.read(codec.write(batch)));
      // A window's summary is rebuilt from its rows, in another order of rounding.
      if (fitter.settings().find(Setting.WINDOW) == null) assertThat(actual).isEqualTo(expected);
      else assertThat(actual).hasSameSizeAs(expected);
      KeyedEngine next = KeyedEngine.of(fitter.engine(EnumSet.allOf(Event.Type.class)));
      next.restore(null, resumed.save(null));
      next.restoreTotals(resumed.saveTotals());
      resumed = next;
    }
    Result expected = unbroken.results(null).get(0);
    Result actual = resumed.results(null).get(0);
    Expect.close(actual.parameters(), 1e-12, Expect.values(expected.parameters()));
    assertThat(actual.history()).isEqualTo(expected.history());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void aBatchOfAnotherWidthIsRefusedAndNothingIsLost(int columns) {
    Table table = Table.line(1, 100);
    Engine engine = Fitter.of(LINE, "x").build().engine(EnumSet.of(Event.Type.STEP));
    Table.feed(engine, table.rows(0, 50).batch());
    Batch wrong = new Batch(columns, 10);
    wrong.addRows(10);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> engine.accept(wrong))
        .withMessageContainingAll("has " + columns + " column", "[x, y]");
    assertThatIllegalArgumentException().isThrownBy(() -> KeyedEngine.of(engine).replay(wrong));
    assertThat(Table.feed(engine, table.rows(50, 100).batch())).hasSize(50);
    assertThat(engine.totals().rows()).isEqualTo(100);
    Expect.close(engine.results(null).get(0).parameters(), 1e-10, table.exactLine());
  }

  @Test
  void theEmptyKeyIsTheFitWithoutAKey() {
    Table table = Table.line(1, 100);
    Fitter fitter = Fitter.of(LINE, "x").build();
    Engine first = fitter.engine(EnumSet.of(Event.Type.RESULT));
    Table.feed(first, table.rows(0, 60).batch());
    Engine engine = fitter.engine(EnumSet.of(Event.Type.RESULT));
    engine.restore("", first.save(""));
    Table.feed(engine, table.rows(60, 100).batch());
    Expect.close(engine.results(null).get(0).parameters(), 1e-10, table.exactLine());
    assertThat(engine.results("").get(0).key()).isNull();
  }

  @Test
  void rowsAfterRemovingTheEmptyKeyStartANewFit() {
    Table table = Table.line(1, 100);
    Engine engine = Fitter.of(LINE, "x").build().engine(EnumSet.of(Event.Type.RESULT));
    Table.feed(engine, table.rows(0, 60).batch());
    engine.remove("");
    assertThat(engine.results("").get(0).key()).isNull();
    assertThat(engine.predict("", 1).get(0).key()).isNull();
    Table.feed(engine, table.rows(60, 100).batch());
    assertThat(engine.results(null).get(0).n()).isEqualTo(40);
  }

  @Test
  void damagedStateIsRefused() {
    Engine engine = Fitter.of(LINE, "x").build().engine(EnumSet.of(Event.Type.RESULT));
    Table.feed(engine, Table.line(1, 10).batch());
    byte[] saved = engine.save(null);
    assertThatThrownBy(() -> engine.restore(null, Arrays.copyOf(saved, saved.length / 2)))
        .hasMessageContaining("damaged");
    saved[0] = 9;
    assertThatThrownBy(() -> engine.restore(null, saved)).hasMessageContaining("format 9");
  }
}
