package io.fluxfit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Status;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  private static final long START = 1_800_000_000_000L;
  private static final long MINUTE = 60_000;

  private final Fitter fitter =
      Fitter.of(Line.FORMULA, "x")
          .expireAfter(Duration.ofMinutes(10))
          .staleAfter(Duration.ofMinutes(2))
          .build();
  private Engine engine = fitter.engine(Set.of(Event.Type.RESULT));

  private static Batch rows(int minute, int keys) {
    Batch batch = Feeder.rows(0, 10 * keys, keys);
    batch.setArrival(START + minute * MINUTE);
    return batch;
  }

  private void tick(int minute) {
    engine.tick(START + minute * MINUTE);
    Table.drain(engine);
  }

  @Test
  void theTimeThatAProcessWasDownIsNoSilence() {
    Table.feed(engine, rows(0, 2));
    tick(0);
    Table.feed(engine, rows(6, 1));
    Engine before = engine;
    engine = fitter.engine(Set.of(Event.Type.RESULT));
    for (String key : before.keys()) engine.restore(key, before.save(key));

    tick(1_000);
    assertThat(engine.keys()).containsExactly("k0", "k1");
    assertThat(engine.results("k0").get(0).status()).isEqualTo(Status.STALE);
    tick(1_005);
    assertThat(engine.keys()).containsExactly("k0");
    tick(1_011);
    assertThat(engine.keys()).isEmpty();
  }

  @Test
  void noKeyExpiresWhileTheSourceIsBehind() {
    Table.feed(engine, rows(0, 2));
    tick(0);
    Batch backlog = rows(1, 1);
    backlog.markBacklog();
    Table.feed(engine, backlog);
    tick(1);
    tick(31);
    assertThat(engine.keys()).containsExactly("k0", "k1");

    Table.feed(engine, new Batch(2, 0));
    tick(32);
    Table.feed(engine, rows(35, 1));
    tick(35);
    assertThat(engine.keys()).containsExactly("k0", "k1");
    tick(42);
    assertThat(engine.keys()).containsExactly("k0");
  }

  @Test
  void aPauseOfTheProcessIsNoSilence() {
    Table.feed(engine, rows(0, 1));
    tick(1);
    KeyedEngine.of(engine).notePause(START + MINUTE);
    tick(60);
    assertThat(engine.keys()).containsExactly("k0");
    tick(70);
    assertThat(engine.keys()).isEmpty();
  }

  @Test
  void aProbeThatSendsOnlyNullsTurnsStaleAndKeepsItsFit() {
    Table.feed(engine, rows(0, 1));
    for (int minute = 1; minute < 20; minute++) {
      Batch nulls = rows(minute, 1);
      for (int row = 0; row < nulls.size(); row++) nulls.set(1, row, Double.NaN);
      Table.feed(engine, nulls);
      tick(minute);
    }
    assertThat(engine.results("k0").get(0).status()).isEqualTo(Status.STALE);

    Table.feed(engine, rows(20, 1));
    assertThat(engine.results("k0").get(0).status()).isEqualTo(Status.CONVERGED);
    assertThat(engine.results("k0").get(0).n()).isEqualTo(20);
  }
}
