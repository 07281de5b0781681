package io.fluxfit.engine;

import static io.fluxfit.testing.Client.PATIENCE;
import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.LiveFit;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Step;
import io.fluxfit.metrics.FitMetrics;
import io.fluxfit.store.DiskStore;
import io.fluxfit.testing.Programs;
import io.fluxfit.testing.Table;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.blockhound.BlockHound;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Which thread does the work, under BlockHound, and that cancelling ends it. */
@Timeout(120)
class EventLoopTest {
  private static final String WAVE = "y = c + a*exp(-k*x)*cos(w*x)";
  private static final List<Throwable> FAULTS = new CopyOnWriteArrayList<>();
  private static volatile boolean watching;

  /** BlockHound cannot be removed, so it only takes notes, and only during these tests. */
  @BeforeAll
  static void installBlockHound() {
    BlockHound.install(
        builder ->
            builder.blockingMethodCallback(
                method -> {
                  AssertionError fault = new AssertionError("blocked in " + method);
                  if (watching && isOurs(fault)) FAULTS.add(fault);
                }));
  }

  /** A scheduler's thread that was idle before BlockHound came is caught waiting for its tasks. */
  private static boolean isOurs(Throwable fault) {
    return Arrays.stream(fault.getStackTrace())
        .skip(1)
        .anyMatch(frame -> frame.getClassName().startsWith("io.fluxfit."));
  }

  @BeforeEach
  void watch() {
    FAULTS.clear();
    Hooks.onErrorDropped(FAULTS::add);
    watching = true;
  }

  @AfterEach
  void nothingBlockedAndNoErrorWasDropped() {
    watching = false;
    Hooks.resetOnErrorDropped();
    assertThat(FAULTS).isEmpty();
  }

  private static Table wave(int rows) {
    return Table.curve(
        1, rows, i -> 10.0 * i / rows, x -> 1 + 5 * Math.exp(-0.3 * x) * Math.cos(2 * x), 0.3);
  }

  private static Flux<Observation> onEventLoop(Table table) {
    return table.observations().subscribeOn(Schedulers.parallel());
  }

  private static List<Boolean> onNonBlockingThread(Flux<?> events) {
    return events
        .map(event -> Schedulers.isInNonBlockingThread())
        .distinct()
        .collectList()
        .block(PATIENCE);
  }

  @Test
  void blockHoundIsAwake() {
    Mono.fromRunnable(() -> LockSupport.parkNanos(1))
        .subscribeOn(Schedulers.parallel())
        .block(PATIENCE);
    assertThat(FAULTS).isNotEmpty();
    FAULTS.clear();
  }

  @Test
  void aLiveFitIsFedAndAskedFromAnEventLoop(@TempDir Path folder) {
    try (LiveFit fit = Fitter.of(LINE, "x").build().start(DiskStore.open(folder))) {
      fit.steps().subscribeOn(Schedulers.parallel()).subscribe();
      onEventLoop(wave(200)).flatMap(fit::add).blockLast(PATIENCE);
      fit.addAll(onEventLoop(wave(200))).block(PATIENCE);
      Mono<Long> rows = Mono.fromSupplier(() -> fit.latest().orElseThrow().n());
      assertThat(rows.subscribeOn(Schedulers.parallel()).block(PATIENCE)).isEqualTo(400);
    }
  }

  static Stream<Named<FitterBuilder>> longFits() {
    return Stream.of(
        Named.of("curve", Fitter.of(WAVE, "x")),
        Named.of("robust", Fitter.of(LINE, "x").loss(Loss.HUBER)),
        Named.of("long descents", Fitter.of(LINE, "x").optimizer("gd").batch(100).steps(2_000)));
  }

  @ParameterizedTest
  @MethodSource("longFits")
  void longWorkLeavesAnEventLoopAndStaysOnAnOrdinaryThread(FitterBuilder builder) {
    Fitter fitter = builder.build();
    Table table = wave(300);
    assertThat(onNonBlockingThread(fitter.steps(onEventLoop(table)))).containsExactly(false);
    assertThat(onNonBlockingThread(fitter.results(onEventLoop(table)))).containsExactly(false);

    List<Step> steps = new ArrayList<>();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    fitter
        .steps(table.observations())
        .doOnEach(signal -> threads.add(Thread.currentThread()))
        .subscribe(steps::add);
    assertThat(threads).containsExactly(Thread.currentThread());
    assertThat(fitter.steps(onEventLoop(table)).collectList().block(PATIENCE)).isEqualTo(steps);
  }

  @Test
  void aWideFitLeavesAnEventLoop() {
    String[] inputs = IntStream.range(0, 40).mapToObj(j -> "x" + j).toArray(String[]::new);
    Fitter fitter = Fitter.of("y ~ " + String.join(" + ", inputs), inputs).build();
    Flux<Observation> rows =
        Flux.range(0, 50)
            .map(i -> Observation.of(Table.column(41, j -> Math.sin(i * (j + 1.0)))))
            .subscribeOn(Schedulers.parallel());
    assertThat(onNonBlockingThread(fitter.steps(rows))).containsExactly(false);
  }

  @Test
  void aLineStaysOnAnEventLoopExceptForALastDescent() {
    Flux<Observation> rows = onEventLoop(Table.line(1, 100));
    Fitter metered =
        Fitter.of(LINE, "x").observedBy(new FitMetrics(new SimpleMeterRegistry())).build();
    assertThat(onNonBlockingThread(Fitter.of(LINE, "x").build().steps(rows))).containsExactly(true);
    assertThat(onNonBlockingThread(metered.events(rows))).containsExactly(true);
    assertThat(onNonBlockingThread(Fitter.of(LINE, "x").optimizer("gd").build().events(rows)))
        .containsExactly(true, false);
  }

  @Test
  void aCurveExpiresOffTheClocksThread() {
    Fitter fitter = Fitter.of(WAVE, "x").expireAfter(Duration.ofMillis(1)).build();
    Flux<Observation> rows =
        wave(100).observations().map(row -> row.withKey("k")).concatWith(Flux.never());
    assertThat(onNonBlockingThread(fitter.results(rows).take(1))).containsExactly(false);
  }

  @Test
  void aSessionSavesOnAThreadThatMayBlock(@TempDir Path folder) {
    Fitter fitter = Fitter.of(WAVE, "x").build();
    try (Session session =
        fitter.session(Set.of(Event.Type.RESULT), DiskStore.open(folder), Map.of())) {
      Flux<Event> events =
          session.events(Flux.just(wave(300).batch()).subscribeOn(Schedulers.parallel()));
      assertThat(onNonBlockingThread(events)).containsExactly(false);
    }
  }

  private static boolean isIn(String className) {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals(className));
  }

  /** Work that would outlast the test: a search from countless starts, or a descent of no end. */
  static Stream<Named<Fitter>> endlessFits() {
    return Stream.of(
        Named.of("search", Fitter.of(WAVE, "x").batch(2_000).starts(100_000).build()),
        Named.of("descent", endlessDescent()));
  }

  private static Fitter endlessDescent() {
    return Fitter.of(LINE, "x")
        .optimizer("gd")
        .rate(1e-12)
        .batch(10)
        .steps(Integer.MAX_VALUE)
        .build();
  }

  private static void disposeAtWork(Disposable running) throws InterruptedException {
    Programs.await("work", PATIENCE, () -> isIn(KeyedEngine.class.getName()));
    Thread.sleep(200);
    assertThat(running.isDisposed()).isFalse();
    running.dispose();
    Programs.await("the end of the work", PATIENCE, () -> !isIn(KeyedEngine.class.getName()));
  }

  @ParameterizedTest
  @MethodSource("endlessFits")
  void disposingOfAViewEndsItsWork(Fitter fitter) throws Exception {
    disposeAtWork(fitter.results(onEventLoop(wave(2_000))).subscribe());
  }

  @ParameterizedTest
  @MethodSource("endlessFits")
  void disposingOfASessionsEventsEndsItsWork(Fitter fitter) throws Exception {
    try (Session session = fitter.session(Set.of(Event.Type.RESULT))) {
      disposeAtWork(session.events(Flux.just(wave(2_000).batch())).subscribe());
      assertThatThrownBy(() -> session.resetAll().block(PATIENCE))
          .isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void aSessionCancelledBetweenStepsStillAnswers() {
    try (Session session = Fitter.of(WAVE, "x").build().session(Set.of(Event.Type.STEP))) {
      session.events(Flux.just(wave(300).batch())).take(100).blockLast(PATIENCE);
      Result result = session.ask(engine -> engine.results(null).get(0)).block(PATIENCE);
      assertThat(result.n()).isPositive();
    }
  }
}
