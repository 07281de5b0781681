package io.fluxfit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Keys that nobody listens to are learned and finished on several cores. */
class LanesTest {
  private static final int KEYS = 600;
  private static final int ROWS = 150;
  private static final Fitter DECAY = Fitter.of("y = a*exp(-k*t) + c", "t").build();

  private static double rate(int key) {
    return 0.2 + key / 500.0;
  }

  /** Each key has a code for no reading, which its lane counts. */
  private static Batch fleet() {
    SplittableRandom random = new SplittableRandom(1);
    Batch batch = new Batch(2, KEYS * ROWS);
    for (int i = 0; i < KEYS * ROWS; i++) {
      double t = Math.floorDiv(i, KEYS) / 15.0;
      double y = 5 * Math.exp(-rate(i % KEYS) * t) + 1 + 0.01 * random.nextGaussian();
      batch.set(0, batch.addRow(), t);
      batch.set(1, i, i / KEYS == 100 ? -9999 : y);
      batch.setKey(i, "s" + i % KEYS);
    }
    return batch;
  }

  private static List<Result> fit() {
    Engine engine = DECAY.engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, fleet());
    List<Result> results = Table.only(Result.class, Table.finish(engine));
    assertThat(engine.totals().observations()).isEqualTo(KEYS * (ROWS - 1));
    assertThat(engine.totals().skipped()).isEqualTo(Map.of(Skip.NO_READING, (long) KEYS));
    return results;
  }

  @Test
  void theResultsAreThoseOfOneThreadInTheOrderOfTheKeys() {
    List<Result> shared = fit();
    assertThat(shared)
        .extracting(Result::key)
        .isEqualTo(IntStream.range(0, KEYS).mapToObj(key -> "s" + key).toList());
    for (int key = 0; key < KEYS; key++)
      assertThat(shared.get(key).parameters().get("k")).isCloseTo(rate(key), within(0.02));

    // On an event loop the lanes take turns.
    List<Result> alone =
        Mono.fromCallable(LanesTest::fit)
            .subscribeOn(Schedulers.parallel())
            .block(Duration.ofMinutes(1));
    assertThat(alone).isEqualTo(shared);
  }

  @Test
  void malformedRowsDoNotOvertakeTheRunsBeforeThem() {
    Batch batch = new Batch(2, 8_500);
    for (int i = 0; i < 8_500; i++) {
      batch.set(0, batch.addRow(), i % 17);
      batch.set(1, i, 2 * (i % 17) + Math.sin(i));
      batch.setKey(i, "broken");
      if (i >= 6_000) batch.skip(i, Skip.MALFORMED);
    }
    Engine engine =
        Fitter.of(Table.LINE, "x").halfLife(500).build().engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, batch);
    Result result = Table.only(Result.class, Table.finish(engine)).get(0);

    assertThat(result.usable()).isFalse();
    assertThat(result.reason()).contains("malformed");
  }

  @Test
  void aWarningNumbersAKeysRowsInTheirOrderDespiteGaps() {
    Batch batch = new Batch(2, 6_000);
    for (int i = 0; i < 6_000; i++) {
      batch.set(0, batch.addRow(), i >= 300 && i < 400 && i % 30 == 0 ? -200 : 1 + i % 47);
      batch.set(1, i, i % 50 == 7 ? Double.NaN : 2 * (1 + i % 47) + Math.sin(i));
      batch.setKey(i, "s" + i % 3);
    }
    Engine engine = Fitter.of(Table.LINE, "x").build().engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, batch);

    assertThat(engine.results("s0").get(0).warnings().toString()).contains("the fit's row 101");
  }

  @Test
  void aQuestionAndAStopAmidTheFinishLoseNoKey() {
    try (Session session = DECAY.session(Set.of(Event.Type.RESULT))) {
      Flux<Result> results = session.events(Flux.just(fleet())).cast(Result.class);
      List<Result> all =
          results
              .concatMap(
                  result -> {
                    if (!"s0".equals(result.key())) return Mono.just(result);
                    return session
                        .ask(engine -> engine.results("s599"))
                        .doOnNext(answer -> session.stop())
                        .thenReturn(result);
                  })
              .collectList()
              .block(Duration.ofMinutes(1));

      assertThat(all).hasSize(KEYS).allMatch(result -> result.history().observations() == ROWS - 1);
    }
  }
}
