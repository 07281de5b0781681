package io.fluxfit.engine;

import static io.fluxfit.testing.Client.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.LiveFit;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Step;
import io.fluxfit.fit.Totals;
import io.fluxfit.store.DiskStore;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import io.fluxfit.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@Timeout(60)
class LiveFitTest {
  /** With a clock that stands still, rows that wait together share a batch. */
  private static final InstantSource STILL = InstantSource.fixed(Instant.ofEpochSecond(1_000));

  private final MemoryStore store = new MemoryStore();

  private static FitterBuilder line() {
    return Fitter.of(Line.FORMULA, "x");
  }

  private static Observation row(int i) {
    return Observation.of(Line.x(i), Line.y(i));
  }

  private static Flux<Observation> rows(int from, int to) {
    return Flux.range(from, to - from).map(LiveFitTest::row);
  }

  private static long n(LiveFit fit) {
    return fit.latest().map(Result::n).orElse(0L);
  }

  /** Keeps the fit's thread until the semaphore is released. */
  private static Semaphore hold(LiveFit fit) {
    Semaphore gate = new Semaphore(0);
    fit.ask(
            engine -> {
              gate.acquireUninterruptibly();
              return true;
            })
        .subscribe();
    return gate;
  }

  private static void assertSameFit(Result got, Result want) {
    assertThat(got.n()).isEqualTo(want.n());
    want.parameters()
        .forEach(
            (name, value) -> assertThat(got.parameters().get(name)).isCloseTo(value, within(1e-7)));
  }

  @Test
  void aCompletedAddIsInTheLatestResult() {
    for (FitterBuilder builder :
        List.of(line(), line().window(50), Fitter.of("y = a*x^p + b", "x"))) {
      try (LiveFit fit = builder.build().start()) {
        assertThat(fit.latest()).isEmpty();
        for (int i = 1; i <= 20; i++)
          assertThat(fit.add(row(i)).then(Mono.fromSupplier(() -> n(fit))).block()).isEqualTo(i);
        assertThat(fit.latest("other")).isEmpty();
      }
    }
  }

  @Test
  void manyThreadsGiveTheBatchFitOfEachKeyAndItOutlivesThem(@TempDir Path folder) {
    Fitter fitter = line().build();
    Result expected = fitter.results(rows(0, 2_000)).blockLast();
    try (LiveFit fit = fitter.start(DiskStore.open(folder))) {
      Flux.range(0, 8)
          .flatMap(
              thread ->
                  rows(500 * (thread % 4), 500 * (thread % 4 + 1))
                      .flatMap(row -> fit.add(row.withKey("k" + thread / 4)))
                      .subscribeOn(Schedulers.boundedElastic()))
          .blockLast();
      assertSameFit(fit.latest("k0").orElseThrow(), expected);
    }
    try (LiveFit fit = fitter.start(DiskStore.open(folder))) {
      assertSameFit(fit.latest("k1").orElseThrow(), expected);
      assertThat(fit.ask(Engine::keys).block()).containsExactlyInAnyOrder("k0", "k1");
      assertThat(fit.reset("k1").block()).isOne();
      assertThat(fit.latest("k1").orElseThrow().n()).isZero();
    }
  }

  @Test
  void rowsThatWaitShareABatchAndKeepTheirOwnKeysTimesAndWeights() {
    AtomicInteger batches = new AtomicInteger();
    FitObserver counter =
        new FitObserver() {
          @Override
          public void onLearned(long arrivalMillis) {
            batches.incrementAndGet();
          }
        };
    List<Observation> mixed = new ArrayList<>();
    for (int i = 0; i < 90; i++) {
      Observation row = row(i).withWeight(1 + i % 3);
      mixed.add(
          i < 30 ? row : i < 60 ? row.at(Instant.ofEpochSecond(1_000 + i)) : row.withKey("k"));
    }
    FitterBuilder builder = line().halfLife(Duration.ofMinutes(1)).clock(STILL);
    List<Result> expected = builder.build().results(Flux.fromIterable(mixed)).collectList().block();
    try (LiveFit fit = builder.observedBy(counter).build().start()) {
      Semaphore gate = hold(fit);
      CompletableFuture<Void> all = Flux.fromIterable(mixed).flatMap(fit::add).then().toFuture();
      gate.release();
      all.join();
      assertThat(batches).hasValue(3);
      for (Result result : expected) assertSameFit(fit.latest(result.key()).orElseThrow(), result);
    }
  }

  @Test
  void aLargeFleetKeepsFewResultsAndAnswersForEveryKey() {
    int keys = 1_200;
    Fitter fitter = line().build();
    LiveFit fit = fitter.start();
    fit.addAll(Flux.range(0, 5 * keys).map(i -> row(i / keys).withKey("k" + i % keys))).block();
    Semaphore gate = hold(fit);
    assertThat(fit.latest("k0").orElseThrow().n()).isEqualTo(5);
    Mono<Result> unkept = Mono.fromSupplier(() -> fit.latest("k1100").orElseThrow());
    CompletableFuture<Result> waiting = unkept.subscribeOn(Schedulers.single()).toFuture();
    assertThat(waiting).isNotDone();
    gate.release();
    assertSameFit(waiting.join(), fitter.results(rows(0, 5)).blockLast());

    List<String> keptAndEvicted = List.of("k1100", "k0");
    for (String key : keptAndEvicted) fit.add(row(5).withKey(key)).block();
    gate = hold(fit);
    assertThat(fit.latest("k1100").orElseThrow().n()).isEqualTo(6);
    gate.release();
    assertThat(fit.ask(engine -> fit.latest("k0").orElseThrow().n()).block()).isEqualTo(6);
    assertThat(fit.latest("other")).isEmpty();
    fit.close();
    for (int key = 0; key < keys; key++) {
      assertThat(fit.latest("k" + key).orElseThrow().n())
          .isEqualTo(keptAndEvicted.contains("k" + key) ? 6 : 5);
    }
  }

  @Test
  void anUnknownKeyOfASmallFleetDoesNotWait() {
    try (LiveFit fit = line().build().start()) {
      Semaphore gate = hold(fit);
      assertThat(fit.latest()).isEmpty();
      gate.release();
      fit.add(row(0)).then(fit.add(row(0).withKey("k"))).block();
      gate = hold(fit);
      assertThat(fit.latest("other")).isEmpty();
      gate.release();
    }
  }

  @Test
  void resettingAllTakesRowsWithAndWithoutAKey() {
    try (LiveFit fit = line().build().start()) {
      fit.addAll(Flux.just(row(0), row(1).withKey("k"))).block();
      assertThat(fit.resetAll().block()).isEqualTo(2);
      assertThat(fit.latest("k").orElseThrow().n()).isZero();
    }
  }

  @Test
  void aResetEndsThoughTheFitFailsBeforeItsTurn() {
    AtomicReference<Runnable> inBatch = new AtomicReference<>();
    FitObserver faulty =
        new FitObserver() {
          @Override
          public void onLearned(long arrivalMillis) {
            inBatch.get().run();
            throw new ArithmeticException("fault");
          }
        };
    CompletableFuture<Integer> reset = new CompletableFuture<>();
    try (LiveFit fit = line().observedBy(faulty).build().start()) {
      inBatch.set(() -> fit.resetAll().subscribe(reset::complete, reset::completeExceptionally));
      fit.add(row(0)).onErrorComplete().block();
      assertThatThrownBy(reset::get).hasCauseInstanceOf(RejectedExecutionException.class);
    }
  }

  @Test
  void aReceiptThatThrowsLeavesNoAddWaiting() {
    Batch batch = Batch.of(new double[] {1}, new double[] {2});
    batch.setReceipt(
        (accepted, skipped) -> {
          throw new ArithmeticException("fault");
        });
    try (LiveFit fit = line().build().start(store)) {
      assertThatThrownBy(fit.add(batch)::block).hasRootCauseMessage("fault");
    }
  }

  @Test
  void aSubscriberGetsEveryStepFromThenOnThoughTheClockStandsStill() {
    CompletableFuture<List<Long>> steps;
    try (LiveFit fit = line().clock(STILL).build().start()) {
      rows(0, 40).concatMap(fit::add).blockLast();
      steps = fit.steps().map(Step::n).collectList().toFuture();
      rows(40, 43).concatMap(fit::add).blockLast();
    }
    assertThat(steps.join()).containsSubsequence(41L, 42L, 43L);
  }

  @Test
  void aSpanThatIsStillBeingAveragedOutlastsARestart() {
    Fitter fitter = line().average(Duration.ofSeconds(10)).build();
    Flux<Observation> timed =
        Flux.range(0, 95).map(i -> row(i).at(Instant.ofEpochSecond(1_000 + i)));
    LiveFit last = null;
    for (Flux<Observation> part : List.of(timed.take(45), timed.skip(45))) {
      last = fitter.start(store);
      last.addAll(part).block();
      last.close();
    }
    assertSameFit(last.latest().orElseThrow(), fitter.results(timed).blockLast());
  }

  @Test
  void anAddIsLazyWaitsForTheDiskAndOutlastsItsCancellation() throws Exception {
    try (LiveFit fit = line().build().start(store)) {
      var unused = fit.add(row(0));
      store.disk.acquire();
      fit.add(row(1)).subscribe().dispose();
      CompletableFuture<Void> saved = fit.add(row(2)).toFuture();
      Programs.await("a commit", PATIENCE, store.disk::hasQueuedThreads);
      assertThat(saved).isNotDone();
      store.disk.release();
      saved.get();
      assertThat(n(fit)).isEqualTo(2);
    }
  }

  @Test
  void aWrongRowFailsAloneAndABadOneIsCounted() {
    try (LiveFit fit = line().build().start()) {
      StepVerifier.create(fit.add(Observation.of(1, 2, 3)))
          .verifyError(IllegalArgumentException.class);
      StepVerifier.create(fit.add(Batch.of(new double[1])))
          .verifyError(IllegalArgumentException.class);
      StepVerifier.create(fit.addAll(rows(0, 5).concatWithValues(Observation.of(1), row(5))))
          .verifyError(IllegalArgumentException.class);
      assertThat(n(fit)).isEqualTo(5);
      fit.add(Observation.of(Double.NaN, 1)).block();
      assertThat(fit.ask(Engine::totals).map(Totals::skipped).block()).containsValue(1L);
    }
  }

  @Test
  void aBatchWithAnIdIsLearnedOnce() {
    Batch batch = Batch.of(new double[] {1, 2, 3}, new double[] {2, 4, 7});
    batch.setId("first");
    try (LiveFit fit = line().build().start(store)) {
      Mono.when(fit.add(batch), fit.add(batch)).block();
      assertThat(n(fit)).isEqualTo(3);
    }
  }

  @Test
  void pastItsBudgetItRefusesAddsAndSlowsAStream() {
    int rows = 1 << 16;
    Batch megabyte = Batch.of(new double[rows], new double[rows]);
    AtomicLong read = new AtomicLong();
    try (LiveFit fit = line().build().start()) {
      Semaphore gate = hold(fit);
      CompletableFuture<Void> stream =
          fit.addAll(rows(0, 100_000).doOnNext(row -> read.incrementAndGet())).toFuture();
      assertThat(read.get()).isBetween(1_000L, 50_000L);
      List<CompletableFuture<Void>> adds = new ArrayList<>();
      for (int i = 0; i < 32; i++) adds.add(fit.add(megabyte).toFuture());
      assertThat(adds.subList(0, 27)).noneMatch(CompletableFuture::isDone);
      StepVerifier.create(fit.add(row(0)))
          .verifyErrorMessage("the fit is behind: 32 MiB of rows are waiting");
      gate.release();
      stream.join();
      adds.removeIf(CompletableFuture::isCompletedExceptionally);
      assertThat(n(fit)).isEqualTo(100_000 + (long) rows * adds.size());
    }
  }

  @Test
  void aFullDiskTellsWhatWasTakenFromWhatWasNot() throws Exception {
    try (LiveFit fit = line().build().start(store)) {
      store.full = true;
      StepVerifier.create(fit.add(row(0))).verifyError(Store.Failure.class);
      StepVerifier.create(fit.add(row(1))).verifyError(RejectedExecutionException.class);
      assertThat(fit.saveFailure()).contains("cannot save: the disk is full");
      store.full = false;
      Programs.await("recovery", PATIENCE, () -> fit.saveFailure().isEmpty());
      fit.add(row(1)).block();
    }
    LiveFit resumed = line().build().start(store);
    assertThat(n(resumed)).isEqualTo(2);
    store.full = true;
    resumed.add(row(2)).onErrorComplete().subscribe();
    assertThatThrownBy(resumed::close).isInstanceOf(Store.Failure.class);
    resumed.close();
  }

  @Test
  void closingLearnsWhatWaitsAndEndsTheEventsWithTheResults() {
    LiveFit fit = line().build().start(store);
    CompletableFuture<List<Event>> events =
        fit.events(Set.of(Event.Type.RESULT)).collectList().toFuture();
    CompletableFuture<Void> added = rows(0, 200).flatMap(fit::add).then().toFuture();
    fit.close();
    added.join();
    assertThat(events.join()).singleElement().matches(event -> ((Result) event).n() == 200);
    assertThat(n(fit)).isEqualTo(200);
    StepVerifier.create(fit.add(row(0))).verifyError(RejectedExecutionException.class);
    StepVerifier.create(fit.steps()).verifyComplete();
    try (LiveFit resumed = line().build().start(store)) {
      assertThat(n(resumed)).isEqualTo(200);
    }
  }

  @Test
  void itCanBeClosedFromItsOwnCallbacks() {
    LiveFit first = line().build().start();
    first.add(row(0)).doOnSuccess(nothing -> first.close()).block();
    LiveFit second = line().scheduler(Schedulers.immediate()).build().start();
    CompletableFuture<Step> last = second.steps().ignoreElements().toFuture();
    second.add(row(0)).doOnSuccess(nothing -> second.close()).block();
    last.join();
    assertThat(List.of(n(first), n(second))).containsOnly(1L);
  }

  @Test
  void aCallbackThatBlocksHoldsUpNeitherTheFitNorTheAddsOfItsBatch() {
    Semaphore stuck = new Semaphore(0);
    try (LiveFit fit = line().clock(STILL).build().start()) {
      fit.steps().subscribe(step -> stuck.acquireUninterruptibly());
      Semaphore gate = hold(fit);
      fit.add(row(0)).doOnSuccess(nothing -> stuck.acquireUninterruptibly()).subscribe();
      CompletableFuture<Void> neighbour = fit.add(row(1)).toFuture();
      gate.release();
      neighbour.join();
      fit.addAll(rows(2, 100)).block();
      assertThat(n(fit)).isEqualTo(100);
    } finally {
      stuck.release(1_000);
    }
  }

  @Test
  void aSubscriberWithoutDemandIsToldWhatItMissed() {
    int rows = 30_000;
    AtomicLong missed = new AtomicLong();
    List<Event> got = new ArrayList<>();
    LiveFit fit = line().build().start();
    StepVerifier.create(
            fit.events(Set.of(Event.Type.STEP), missed::addAndGet).doOnNext(got::add), 0)
        .then(() -> fit.addAll(rows(0, rows)).block())
        .then(fit::close)
        .thenRequest(Long.MAX_VALUE)
        .thenConsumeWhile(event -> true)
        .verifyComplete();
    assertThat(got.size()).isBetween(16_000, 17_000);
    assertThat(got.size() + missed.get()).isCloseTo(rows, within(3L));
    assertThat(((Step) got.get(got.size() - 1)).n()).isGreaterThan(rows - 1_000);
  }

  @Test
  void aFitThatFailsTellsEveryoneAndLetsGoOfItsStore(@TempDir Path folder) {
    FitObserver faulty =
        new FitObserver() {
          @Override
          public void onLearned(long arrivalMillis) {
            throw new ArithmeticException("fault");
          }
        };
    try (LiveFit fit = line().observedBy(faulty).build().start(DiskStore.open(folder))) {
      CompletableFuture<Step> steps = fit.steps().ignoreElements().toFuture();
      assertThatThrownBy(fit.add(row(0))::block)
          .isInstanceOf(RejectedExecutionException.class)
          .hasRootCauseMessage("fault");
      assertThatThrownBy(steps::join).hasRootCauseMessage("fault");
    }
    DiskStore.open(folder).close();
  }

  @Test
  void itGoesByTheGivenClockAndCallsBackOnTheGivenScheduler() throws Exception {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    Scheduler own = Schedulers.newBoundedElastic(2, 100, "own");
    List<String> threads = new CopyOnWriteArrayList<>();
    Fitter fitter =
        Fitter.of("y = a*elapsed + b")
            .clock(now::get)
            .scheduler(own)
            .expireAfter(Duration.ofHours(1))
            .build();
    try (LiveFit fit = fitter.start()) {
      fit.steps().subscribe(step -> threads.add(Thread.currentThread().getName()));
      Semaphore gate = hold(fit);
      for (int second = 0; second < 4; second++) {
        now.set(Instant.ofEpochSecond(second));
        fit.add(Observation.of(3.0 * second).withKey("k"))
            .subscribe(null, null, () -> threads.add(Thread.currentThread().getName()));
      }
      gate.release();
      Programs.await("the rows", PATIENCE, () -> fit.latest("k").orElseThrow().n() == 4);
      assertThat(fit.latest("k").orElseThrow().parameters().get("a")).isCloseTo(3, within(1e-9));
      now.set(Instant.ofEpochSecond(7_200));
      Programs.await("expiry", PATIENCE, () -> fit.latest("k").isEmpty());
      assertThat(threads).hasSizeGreaterThan(4).allMatch(name -> name.startsWith("own"));
    } finally {
      own.dispose();
    }
  }
}
