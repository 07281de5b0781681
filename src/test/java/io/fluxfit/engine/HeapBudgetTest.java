package io.fluxfit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.history.HistoryObserver;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Table;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final long HEAP = 8 << 20;
  private static final int KEYS = 40;

  private static FitterBuilder robust() {
    return Fitter.of(Line.FORMULA, "x").loss(Loss.parse("huber"));
  }

  private static KeyedEngine engine(FitterBuilder fit, HeapPool pool) {
    return new KeyedEngine(fit.build().settings(), Set.of(Event.Type.RESULT), List.of(), pool);
  }

  private static void feed(KeyedEngine engine, int from, int to, int keys) {
    for (int row = from; row < to; row += 10_000) {
      engine.accept(Feeder.rows(row, Math.min(to, row + 10_000), keys));
      assertThat(engine.poll()).isNull();
    }
  }

  private static long stateBytes(KeyedEngine engine) {
    return engine.keys().stream().mapToLong(key -> engine.save(key).length).sum();
  }

  @Test
  void keptRowsFoldAndTheAnswerHolds() {
    KeyedEngine tight = engine(robust(), new HeapPool(HEAP));
    KeyedEngine roomy = engine(robust(), new HeapPool(100 * HEAP));
    feed(tight, 0, 400_000, KEYS);
    feed(roomy, 0, 400_000, KEYS);

    assertThat(stateBytes(roomy)).isGreaterThan(HEAP / 2);
    assertThat(stateBytes(tight)).isLessThan(HEAP / 3);
    assertThat(tight.totals().skipped()).isEmpty();
    Result folded = tight.results("k7").get(0);
    Result whole = roomy.results("k7").get(0);
    assertThat(folded.n()).isEqualTo(10_000);
    assertThat(folded.parameters().get("a"))
        .isCloseTo(whole.parameters().get("a"), within(whole.standardErrors().get("a") / 4));
    assertThat(folded.warnings().toString()).contains("count through a summary");
    assertThat(whole.warnings().toString()).doesNotContain("summary");
  }

  @Test
  void historiesThinBeforeAnyRowIsFolded() {
    Settings settings = Fitter.of(Line.FORMULA, "x").window(300).build().settings();
    KeyedEngine engine =
        new KeyedEngine(settings, Set.of(), List.of(new HistoryObserver() {}), new HeapPool(HEAP));
    feed(engine, 0, 300 * 200, 200);

    assertThat(engine.history("k7").moments()).hasSizeBetween(6, 40);
    assertThat(engine.results("k7").get(0).warnings().toString()).doesNotContain("summary");
    assertThat(engine.totals().skipped()).isEmpty();
  }

  @Test
  void aWindowFoldsIntoFewPieces() {
    KeyedEngine engine = engine(Fitter.of(Line.FORMULA, "x").window(16_000), new HeapPool(HEAP));
    feed(engine, 0, 1_000_000, KEYS);

    assertThat(stateBytes(engine)).isLessThan(HEAP / 3);
    assertThat(engine.results("k7").get(0).n()).isBetween(16_000L, 16_000L + 16_000 / 32);
  }

  @Test
  void stateFromALargerHeapFoldsAsItIsRestored() {
    KeyedEngine roomy = engine(robust(), new HeapPool(100 * HEAP));
    feed(roomy, 0, 400_000, KEYS);
    KeyedEngine tight = engine(robust(), new HeapPool(HEAP));
    for (String key : roomy.keys()) tight.restore(key, roomy.save(key));

    assertThat(stateBytes(tight)).isLessThan(HEAP / 3);
    assertThat(tight.results("k0").get(0).n()).isEqualTo(10_000);
  }

  @Test
  void keysBeyondTheHeapAreRefusedAndCountedUntilOthersGo() {
    KeyedEngine engine = engine(Fitter.of(Line.FORMULA, "x"), new HeapPool(HEAP));
    feed(engine, 0, 10_000, 10_000);
    Totals full = engine.totals();

    assertThat(full.keys()).isBetween(1_000, 5_000);
    assertThat(full.skipped()).containsOnlyKeys(Skip.MEMORY);
    assertThat(full.observations() + full.skipped().get(Skip.MEMORY)).isEqualTo(10_000);

    engine.keys().forEach(engine::remove);
    feed(engine, 9_500, 10_000, 10_000);
    assertThat(engine.totals().keys()).isEqualTo(500);
  }

  @Test
  void keysThatTakeTurnsStopGrowingWhenTheHeapIsFull() {
    KeyedEngine inTurns = engine(Fitter.of(Line.FORMULA, "x"), new HeapPool(HEAP));
    feed(inTurns, 0, 600_000, 10_000);

    Result first = inTurns.results("k0").get(0);
    assertThat(first.n()).isLessThan(16);
    assertThat(first.history().skipped()).containsEntry(Skip.MEMORY, 60 - first.n());
  }

  @Test
  void windowsThatAreTooShortToFoldStopGrowing() {
    KeyedEngine engine = engine(Fitter.of(Line.FORMULA, "x").window(400), new HeapPool(HEAP));
    for (int row = 0; row < 400_000; row += 1_000) {
      Table.feed(engine, Feeder.rows(row, row + 1_000, 1_000));
      // A question hands over the rows that wait for each key.
      engine.results("k0");
    }

    assertThat(engine.totals().skipped()).containsOnlyKeys(Skip.MEMORY);
    assertThat(stateBytes(engine)).isLessThan(HEAP / 2);
  }

  @Test
  void windowsInTurnsDoNotAllTakeTheirNextBlock() {
    assertOnlyTheFirstKeysGoOn(Fitter.of(Line.FORMULA, "x").window(1_200), 220, 512);
  }

  @Test
  void robustFitsInTurnsDoNotAllBeginToFold() {
    assertOnlyTheFirstKeysGoOn(robust(), 600, 128);
  }

  @Test
  void aSteadyWindowGoesOnWhenNewKeysFillTheHeap() {
    KeyedEngine engine = engine(Fitter.of(Line.FORMULA, "x").window(1_200), new HeapPool(HEAP));
    feed(engine, 0, 2_500, 1);
    feed(engine, 0, 220 * 530, 220);
    long refused = engine.totals().skipped().get(Skip.MEMORY);
    feed(engine, 0, 2_500, 1);

    assertThat(refused).isPositive();
    assertThat(engine.totals().skipped()).containsEntry(Skip.MEMORY, refused);
  }

  @Test
  void windowsThatStepAfterEachRowSaveRoomAndKeepTheirAnswer() {
    Settings settings = Fitter.of(Line.FORMULA, "x").window(300).build().settings();
    Set<Event.Type> steps = Set.of(Event.Type.STEP);
    KeyedEngine tight = new KeyedEngine(settings, steps, List.of(), new HeapPool(HEAP));
    KeyedEngine roomy = new KeyedEngine(settings, steps, List.of(), new HeapPool(100 * HEAP));
    Table.feed(tight, Feeder.rows(0, 100 * 800, 100));
    Table.feed(roomy, Feeder.rows(0, 100 * 800, 100));

    assertThat(tight.totals().skipped()).isEmpty();
    assertThat(tight.results("k99").get(0).parameters().get("a"))
        .isCloseTo(roomy.results("k99").get(0).parameters().get("a"), within(1e-12));
  }

  /** The fleet has room for so many rows a key, and every key's next row takes much more. */
  private static void assertOnlyTheFirstKeysGoOn(FitterBuilder fit, int keys, int rows) {
    KeyedEngine engine = engine(fit, new HeapPool(HEAP));
    feed(engine, 0, keys * (rows + 8), keys);

    assertThat(engine.results("k0").get(0).n()).isEqualTo(rows + 8);
    Result last = engine.results("k" + (keys - 1)).get(0);
    assertThat(last.n()).isEqualTo(rows);
    assertThat(last.history().skipped()).containsEntry(Skip.MEMORY, 8L);
  }

  @Test
  void aJournalIsReplayedWholeWhateverTheRoom() {
    KeyedEngine engine = engine(Fitter.of(Line.FORMULA, "x"), new HeapPool(HEAP));
    engine.replay(Feeder.rows(0, 6_000, 6_000));

    assertThat(engine.totals().keys()).isEqualTo(6_000);
  }

  @Test
  void rowsThatWereRefusedStayRefusedInAReplay() {
    KeyedEngine full = engine(robust(), new HeapPool(HEAP));
    KeyedEngine replayed = engine(robust(), new HeapPool(100 * HEAP));
    full.takeChangedKeys();
    for (int row = 0; row < 400_000; row += 10_000) {
      Batch batch = Feeder.rows(row, row + 10_000, 5_000);
      Table.feed(full, batch);
      replayed.replay(batch);
    }

    assertThat(full.results("k0").get(0).history().skipped()).containsOnlyKeys(Skip.MEMORY);
    assertThat(replayed.totals().skipped()).isEqualTo(full.totals().skipped());
    assertThat(replayed.totals().keys()).isEqualTo(full.totals().keys());
  }

  @Test
  void enginesShareThePool() {
    HeapPool pool = new HeapPool(HEAP);
    KeyedEngine first = engine(robust(), pool);
    KeyedEngine second = engine(robust(), pool);
    feed(first, 0, 200_000, KEYS);
    feed(second, 0, 200_000, KEYS);
    first.tick(System.currentTimeMillis());

    assertThat(stateBytes(first) + stateBytes(second)).isLessThan(HEAP / 3);
    assertThat(stateBytes(second)).isGreaterThan(HEAP / 20);
  }
}
