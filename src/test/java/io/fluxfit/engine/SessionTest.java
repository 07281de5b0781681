package io.fluxfit.engine;

import static io.fluxfit.testing.Client.PATIENCE;
import static io.fluxfit.testing.Feeder.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.format.Input;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import io.fluxfit.testing.Programs;
import io.fluxfit.testing.Table;
import io.fluxfit.write.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@Timeout(120)
class SessionTest {
  private static final Set<Event.Type> RESULTS = Set.of(Event.Type.RESULT);

  private final MemoryStore store = new MemoryStore();

  private static FitterBuilder line() {
    return Fitter.of(Line.FORMULA, "x");
  }

  static Stream<Named<FitterBuilder>> fits() {
    return Stream.of(
        Named.of("plain", line()),
        Named.of("window", line().window(150)),
        Named.of("half-life", line().halfLife(80)),
        Named.of("race", line().optimizer("adam").optimizer("nesterov").batch(7)),
        Named.of("minibatch", line().optimizer("rmsprop").minibatch(16)),
        Named.of("detector", line().resetOnChange(true)),
        Named.of("robust", line().loss(Loss.parse("huber"))),
        Named.of("curve", Fitter.of("y = a*(x + 1)^p + b", "x")));
  }

  private static List<String> withoutClock(List<Event> results) {
    return results.stream()
        .map(event -> EventJson.text(event).replaceAll("\"(first_)?time\":[^,]*", ""))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("fits")
  void aFitThatCrashesAgainAndAgainEndsAsAnUnbrokenOne(FitterBuilder builder) throws Exception {
    for (int keys : new int[] {0, 3}) {
      MemoryStore kept = new MemoryStore();
      try (Feeder unbroken = new Feeder(builder.build(), null)) {
        for (int run = 0; run < 6; run++) {
          try (Feeder feeder = new Feeder(builder.build(), kept)) {
            for (int row = 150 * run; row < 150 * (run + 1); row += 30) {
              feeder.feed(rows(row, row + 30, keys));
              unbroken.feed(rows(row, row + 30, keys));
            }
          }
        }
        try (Feeder resumed = new Feeder(builder.build(), kept)) {
          assertSame(resumed.finish(), unbroken.finish());
        }
      }
    }
  }

  private static void assertSame(List<Event> resumed, List<Event> unbroken) {
    assertThat(resumed).hasSameSizeAs(unbroken);
    for (int i = 0; i < resumed.size(); i++) {
      Result got = (Result) resumed.get(i);
      Result want = (Result) unbroken.get(i);
      if (got.key() == null) assertThat(withoutClock(resumed)).isEqualTo(withoutClock(unbroken));
      // A snapshot folds the rows that wait for their key's next block, which moves the rounding.
      assertThat(got.key()).isEqualTo(want.key());
      assertThat(got.n()).isEqualTo(want.n());
      assertThat(got.loss()).isCloseTo(want.loss(), withinPercentage(1e-4));
    }
  }

  @Test
  void receiptsWaitForTheDiskAndShareCommits() throws Exception {
    try (Feeder feeder = new Feeder(line().build(), store)) {
      store.disk.acquire();
      List<CompletableFuture<Integer>> receipts = new ArrayList<>();
      for (int row = 0; row < 5_000; row++) receipts.add(feeder.send(rows(row, row + 1, 0)));
      Programs.await("a commit", PATIENCE, store.disk::hasQueuedThreads);
      assertThat(receipts).noneMatch(CompletableFuture::isDone);
      store.disk.release();
      receipts.get(receipts.size() - 1).get();
      assertThat(receipts).allMatch(CompletableFuture::isDone);
      assertThat(store.commits.get()).isLessThan(1_000);
    }
    try (Feeder resumed = new Feeder(line().build(), store)) {
      assertThat(resumed.result(null).n()).isEqualTo(5_000);
    }
  }

  @Test
  void commitsOfALargeFitCostInProportionToTheirRows() throws Exception {
    for (int keys : new int[] {0, 200}) {
      MemoryStore kept = new MemoryStore();
      try (Feeder feeder = new Feeder(line().window(100_000).build(), kept)) {
        for (int row = 0; row < 50_000; row += 50) feeder.feed(rows(row, row + 50, keys));
      }
      assertThat(kept.commits.get()).isGreaterThanOrEqualTo(1_000);
      assertThat(kept.bytes.get()).isLessThan(20 * 50_000 * 16);
    }
  }

  @Test
  void aFullDiskHoldsReceiptsBackUntilThereIsRoom() throws Exception {
    try (Feeder feeder = new Feeder(line().build(), store)) {
      feeder.feed(rows(0, 10, 0));
      store.full = true;
      CompletableFuture<Integer> held = feeder.send(rows(10, 20, 0));
      Programs.await("the failure", PATIENCE, () -> feeder.session.saveFailure().isPresent());
      CompletableFuture<Integer> next = feeder.send(rows(20, 30, 0));
      assertThat(feeder.result(null).n()).isEqualTo(20);
      assertThat(held).isNotDone();
      store.full = false;
      next.get();
      assertThat(held).isDone();
      assertThat(feeder.session.saveFailure()).isEmpty();
    }
    try (Feeder resumed = new Feeder(line().build(), store)) {
      assertThat(resumed.result(null).n()).isEqualTo(30);
    }
  }

  @Test
  void aSourceThatEndsUnsavedIsAnError() {
    try (Feeder feeder = new Feeder(line().build(), store)) {
      store.full = true;
      CompletableFuture<Integer> receipt = feeder.send(rows(0, 10, 0));
      feeder.session.stop();
      assertThatThrownBy(feeder::finish).hasCauseInstanceOf(Store.Failure.class);
      assertThat(receipt).isNotDone();
    }
  }

  @Test
  void rowsAcknowledgedAfterARetryAreSaved() {
    AtomicInteger attempts = new AtomicInteger();
    AtomicInteger acknowledged = new AtomicInteger();
    Flux<Batch> source =
        Flux.defer(
            () -> {
              int attempt = attempts.getAndIncrement();
              Batch batch = rows(10 * attempt, 10 * attempt + 10, 0);
              batch.setReceipt((accepted, skipped) -> acknowledged.addAndGet(accepted));
              return Flux.just(batch)
                  .concatWith(attempt < 2 ? Flux.error(new IOException("lost")) : Flux.empty());
            });
    try (Session session = line().build().session(RESULTS, store, Map.of())) {
      assertThat(((Result) session.events(source).retry().blockLast(PATIENCE)).n()).isEqualTo(30);
    }
    assertThat(acknowledged).hasValue(30);
    try (Feeder resumed = new Feeder(line().build(), store)) {
      assertThat(resumed.result(null).n()).isEqualTo(30);
    }
  }

  @Test
  void aSecondSubscriptionThatCouldNotSaveIsRefused() {
    try (Session session = line().build().session(RESULTS, store, Map.of())) {
      Disposable first = session.events(Flux.never()).subscribe();
      assertRefused(session, "has a subscriber already");
      first.dispose();
      assertRefused(session, "were cancelled");
    }
    try (Session session = line().build().session(RESULTS, store, Map.of())) {
      session.events(Flux.just(rows(0, 10, 0))).blockLast(PATIENCE);
      assertRefused(session, "have ended");
    }
    try (Session session = line().build().session(RESULTS, store, Map.of())) {
      Batch last = rows(0, 1, 0);
      last.setProvisional();
      Flux<Batch> source = Flux.just(last).concatWith(Flux.error(new IOException("lost")));
      session.events(source).onErrorComplete().blockLast(PATIENCE);
      assertRefused(session, "lost");
    }
  }

  private static void assertRefused(Session session, String reason) {
    assertThatThrownBy(() -> session.events(Flux.just(rows(0, 10, 0))).blockLast(PATIENCE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void onErrorContinueReachesTheSourceAndKeepsItsError() {
    Flux<Batch> source =
        Flux.just(1, 0, 1)
            .map(divisor -> rows(0, 2 / divisor, 0))
            .concatWith(Flux.error(new IOException("lost")));
    try (Session session = line().build().session(Set.of(Event.Type.STEP))) {
      StepVerifier.create(session.events(source).onErrorContinue((error, item) -> {}))
          .expectNextCount(4)
          .expectError(IOException.class)
          .verify(PATIENCE);
    }
  }

  @Test
  void aHandMadeBatchArrivesWhenItComesUnlessItSaysOtherwise() {
    Batch notLive = Table.line(1, 7).batch();
    notLive.setArrival(0);
    try (Session session = line().halfLife(Duration.ofHours(1)).build().session(RESULTS)) {
      Flux<Batch> source = Flux.just(Table.line(1, 20).batch(), notLive);
      assertThat(((Result) session.events(source).blockLast(PATIENCE)).n()).isEqualTo(20);
    }
  }

  @Test
  void aHandMadeBatchTurnsStaleAndExpires() {
    Fitter fitter =
        line().staleAfter(Duration.ofSeconds(10)).expireAfter(Duration.ofMinutes(1)).build();
    Batch batch = Table.line(1, 5).batch();
    for (int row = 0; row < 5; row++) batch.setKey(row, "k");
    StepVerifier.withVirtualTime(
            () ->
                Flux.using(
                    () -> fitter.session(Set.of(Event.Type.STEP, Event.Type.RESULT)),
                    session -> session.events(Flux.just(batch).concatWith(Flux.never()))))
        .expectNextCount(5)
        .thenAwait(Duration.ofSeconds(12))
        .assertNext(event -> assertThat(((Step) event).status()).isEqualTo(Status.STALE))
        .thenAwait(Duration.ofMinutes(1))
        .assertNext(event -> assertThat(((Result) event).n()).isEqualTo(5))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void theBatchesOfAFileAreNotLive(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("line.csv"), Line.csv(0, 100));
    try (Input input = Input.open(file, Formula.parse(Line.FORMULA), ReadOptions.defaults());
        Session session =
            Fitter.of(input.model()).staleAfter(Duration.ofHours(1)).build().session(RESULTS)) {
      Result result = (Result) session.events(input.batches(false)).blockLast(PATIENCE);
      assertThat(result.history().lastArrival()).isNaN();
    }
  }

  @Test
  void aBatchWithAnIdIsLearnedOnceAcrossCrashes() throws Exception {
    for (int run = 0; run < 3; run++) {
      try (Feeder feeder = new Feeder(line().build(), store)) {
        for (int retry = 0; retry < 2; retry++) {
          Batch batch = rows(0, 10, 0);
          batch.setId("first");
          assertThat(feeder.feed(batch)).isEqualTo(10);
        }
        assertThat(feeder.result(null).n()).isEqualTo(10);
      }
    }
  }

  @Test
  void resetsSurviveACrashAlsoAfterTheSourceHasEnded() throws Exception {
    try (Feeder feeder = new Feeder(line().build(), store)) {
      feeder.feed(rows(0, 30, 3));
      assertThat(feeder.session.reset("k0").block()).isOne();
      assertThat(feeder.session.reset("nobody").block()).isZero();
      feeder.feed(rows(30, 36, 3));
    }
    try (Feeder feeder = new Feeder(line().build(), store)) {
      feeder.finish();
      feeder.session.reset("k1").block();
    }
    try (Feeder feeder = new Feeder(line().build(), store)) {
      assertThat(Stream.of("k0", "k1", "k2").map(key -> feeder.result(key).n()))
          .containsExactly(2L, 0L, 12L);
    }
  }

  @Test
  void anExpiredKeyStaysGone() throws Exception {
    try (Feeder feeder = new Feeder(line().expireAfter(Duration.ofMillis(1)).build(), store)) {
      feeder.feed(rows(0, 30, 3));
      Programs.await("expiry", PATIENCE, () -> feeder.session.ask(Engine::keys).block().isEmpty());
      feeder.feed(rows(0, 0, 0));
    }
    try (Feeder feeder = new Feeder(line().build(), store)) {
      assertThat(feeder.session.ask(Engine::keys).block()).isEmpty();
      assertThat(feeder.session.ask(Engine::totals).block().observations()).isEqualTo(30);
    }
  }

  @Test
  void questionsAreAnsweredInTheMiddleOfALongDescent() throws Exception {
    Fitter slow = line().optimizer("gd").rate(1e-12).batch(10).steps(1_000_000_000).build();
    try (Feeder feeder = new Feeder(slow, null)) {
      CompletableFuture<Integer> receipt = feeder.send(rows(0, 10, 0));
      Programs.await("steps", PATIENCE, () -> feeder.result(null).steps() > 0);
      long before = feeder.result(null).steps();
      Programs.await("more steps", PATIENCE, () -> feeder.result(null).steps() > before);
      assertThat(receipt).isNotDone();
    }
  }

  @Test
  void questionsAreAnsweredBesideASourceThatNeverPauses() throws Exception {
    try (Session session = line().build().session(Set.of(Event.Type.STEP))) {
      Flux<Batch> endless = Flux.generate(sink -> sink.next(rows(0, 1_000, 0)));
      Disposable running = session.events(endless).subscribe();
      Programs.await(
          "rows", PATIENCE, () -> session.ask(Engine::totals).block().observations() > 5_000);
      assertThat(running.isDisposed()).isFalse();
      running.dispose();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSourceMayRefillARingOfBatches(boolean asynchronous) {
    Batch[] ring = Stream.generate(() -> new Batch(2, 100)).limit(4).toArray(Batch[]::new);
    Flux<Batch> source =
        Flux.range(0, 400)
            .map(
                number -> {
                  Batch batch = ring[number % ring.length];
                  batch.clear();
                  for (int x = 0; x < 100; x++) {
                    batch.set(0, batch.addRow(), x);
                    batch.set(1, x, 2 * x + number);
                  }
                  return batch;
                });
    if (asynchronous) source = source.subscribeOn(Schedulers.parallel());
    try (Session session = line().build().session(Set.of(Event.Type.STEP))) {
      Step last = (Step) session.events(source).blockLast(PATIENCE);
      assertThat(last.n()).isEqualTo(40_000);
      assertThat(last.parameters().get("b")).isCloseTo(199.5, withinPercentage(1e-6));
    }
  }

  /** A thousand rows with a batch of the wrong width among them. A retry goes on where it was. */
  private static Flux<Batch> withAWrongBatch() {
    Queue<Batch> queue = new ConcurrentLinkedQueue<>();
    for (int row = 0; row < 1_000; row++) {
      if (row == 500) queue.add(Batch.of(new double[] {1}));
      queue.add(rows(row, row + 1, 0));
    }
    return Flux.generate(
        sink -> {
          if (queue.isEmpty()) sink.complete();
          else sink.next(queue.remove());
        });
  }

  @Test
  void aRetryAfterARefusedBatchLosesNoOther() {
    try (Session session = line().build().session(RESULTS)) {
      Event result = session.events(withAWrongBatch()).retry(1).blockLast(PATIENCE);
      assertThat(((Result) result).n()).isEqualTo(1_000);
    }
  }

  @Test
  void onErrorContinueSkipsARefusedBatch() {
    List<Throwable> errors = new ArrayList<>();
    try (Session session = line().build().session(RESULTS)) {
      Flux<Event> events =
          session.events(withAWrongBatch()).onErrorContinue((error, batch) -> errors.add(error));
      assertThat(((Result) events.blockLast(PATIENCE)).n()).isEqualTo(1_000);
    }
    assertThat(errors).singleElement().isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aFailureThatDropsBatchesCannotBeRetried() {
    Batch first = rows(0, 10, 0);
    first.setReceipt(
        (accepted, skipped) -> {
          throw new IllegalStateException("no receipt");
        });
    try (Session session = line().build().session(RESULTS)) {
      session.events(Flux.just(first, rows(10, 20, 0))).onErrorComplete().blockLast(PATIENCE);
      assertRefused(session, "no receipt");
    }
    try (Session session = line().build().session(RESULTS, store, Map.of())) {
      store.full = true;
      Flux<Batch> endless =
          Flux.generate(
              sink -> {
                Batch batch = rows(0, 10, 0);
                batch.setId(UUID.randomUUID().toString());
                batch.setArrival(0);
                sink.next(batch);
              });
      StepVerifier.create(session.events(endless))
          .expectError(Store.Failure.class)
          .verify(PATIENCE);
      store.full = false;
      assertRefused(session, "the session failed");
    }
  }

  @Test
  void stoppingLeavesOnlyAFewBatchesOfASynchronousSourceToLearn() {
    try (Session session = line().build().session(Set.of(Event.Type.STEP))) {
      Flux<Event> steps =
          session
              .events(Flux.range(0, 1_000_000).map(row -> rows(row, row + 1, 0)))
              .doOnNext(
                  step -> {
                    if (((Step) step).n() != 10) return;
                    LockSupport.parkNanos(300_000_000);
                    session.stop();
                  });
      assertThat(steps.count().block(PATIENCE)).isBetween(10L, 13L);
    }
  }

  @Test
  void closingDuringTheLastDescentIsAnError() {
    Session session = line().optimizer("gd").batch(1_000).build().session(Set.of(Event.Type.STEP));
    StepVerifier.create(session.events(Flux.just(rows(0, 10, 0))).doOnNext(step -> session.close()))
        .expectNextCount(1)
        .expectErrorMessage("the session is closed")
        .verify(PATIENCE);
  }

  @Test
  void aBareEngineGivesABatchItsArrivalWhereTheFitNeedsTime() {
    Engine engine = line().halfLife(Duration.ofHours(1)).build().engine(RESULTS);
    engine.accept(Table.line(1, 20).batch());
    assertThat(engine.poll()).isNull();
    assertThat(engine.results(null).get(0).n()).isEqualTo(20);
  }
}
