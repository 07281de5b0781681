package io.fluxfit.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

class FitMetricsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final MockClock clock = new MockClock();
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
  private final Random random = new Random(1);

  @Test
  void showsTheResult() {
    Flux<Observation> rows = readings(200).concatWithValues(Observation.of(Double.NaN, 1));
    Result result = line(new FitMetrics(registry)).build().results(rows).blockLast(PATIENCE);

    assertThat(sum("parameter", "fit", "fit", "key", "", "optimizer", "auto", "parameter", "a"))
        .isEqualTo(result.parameters().get("a"));
    assertThat(sum("parameter.stderr", "parameter", "b"))
        .isEqualTo(result.standardErrors().get("b"));
    assertThat(sum("parameter", "parameter", "b") + sum("parameter.margin", "parameter", "b"))
        .isCloseTo(result.intervals().get("b").high(), within(1e-12));
    assertThat(sum("loss")).isEqualTo(result.loss());
    assertThat(sum("loss.excess")).isZero();
    assertThat(sum("gradient.norm")).isEqualTo(result.gradientNorm());
    assertThat(sum("rmse")).isEqualTo(result.rmse());
    assertThat(sum("rows")).isEqualTo(200);
    assertThat(sum("steps")).isEqualTo((double) result.steps());
    assertThat(sum("status")).isEqualTo(sum("status", "status", "converged")).isOne();
    assertThat(sum("observations")).isEqualTo(200);
    assertThat(sum("skipped")).isEqualTo(sum("skipped", "reason", "missing")).isOne();
    assertThat(sum("last.observation.timestamp.seconds"))
        .isCloseTo(System.currentTimeMillis() / 1e3, within(600.0));
  }

  @Test
  void showsAWarningByItsCodeOnlyWhileItHolds() {
    Fitter fitter = line(new FitMetrics(registry)).bounds("a", 0, 10).window(20).build();
    Flux<Observation> steep = Flux.range(0, 20).map(x -> Observation.of(x, 50 * x + x % 3));

    Result held = fitter.results(steep).blockLast(PATIENCE);
    assertThat(held.codedWarnings().get(0).text()).isEqualTo(held.warnings().get(0));
    assertThat(sum("warning", "code", "at_bound", "optimizer", "auto")).isOne();

    fitter.steps(steep.concatWith(readings(40))).blockLast(PATIENCE);
    assertThat(meters("warning")).isEmpty();
  }

  @Test
  void countsARowOnceForSeveralOptimizers() {
    line(new FitMetrics(registry))
        .optimizer("gd")
        .optimizer("adam")
        .steps(1)
        .build()
        .results(readings(50))
        .blockLast(PATIENCE);

    assertThat(sum("observations")).isEqualTo(50);
    assertThat(meters("loss")).hasSize(2);
  }

  @Test
  void holdsASpikeForEveryScraperAndThenLetsItGo() {
    Flux<Observation> rows =
        readings(30).concatWithValues(Observation.of(50, 1e6)).concatWith(readings(30));
    line(new FitMetrics(registry)).window(10).build().steps(rows).blockLast(PATIENCE);

    assertThat(sum("loss")).isLessThan(100);
    assertThat(sum("loss.max")).isGreaterThan(1e9);
    clock.add(Duration.ofSeconds(59));
    assertThat(sum("loss.max")).isGreaterThan(1e9);
    clock.add(Duration.ofSeconds(60));
    assertThat(sum("loss.max")).isEqualTo(sum("loss"));
  }

  @Test
  void aNewSubscriptionTakesOverTheMeters() {
    Fitter fitter = line(new FitMetrics(registry)).build();
    fitter.results(readings(10).map(row -> row.withKey("old"))).blockLast(PATIENCE);
    assertThat(sum("rows", "key", "old")).isEqualTo(10);

    Flux<Observation> failing = readings(20).concatWith(Flux.error(new IllegalStateException()));
    fitter.steps(failing).retry(2).onErrorComplete().blockLast(PATIENCE);

    assertThat(meters("rows")).hasSize(1);
    assertThat(sum("rows")).isEqualTo(20);
    assertThat(sum("keys")).isOne();
    assertThat(sum("observations")).isEqualTo(60);
  }

  @Test
  void aSecondInstanceOnOneRegistryShowsItsOwnFit() {
    line(new FitMetrics(registry)).build().results(readings(10)).blockLast(PATIENCE);
    line(new FitMetrics(registry)).build().results(readings(25)).blockLast(PATIENCE);

    assertThat(sum("rows")).isEqualTo(25);
  }

  @Test
  void enginesOnSeveralThreadsAddUp() {
    Fitter fitter = line(new FitMetrics(registry, 5, 1_000)).build();
    List<Engine> engines = IntStream.range(0, 4).mapToObj(i -> fitter.engine(Set.of())).toList();
    Flux.range(0, 4)
        .parallel()
        .runOn(Schedulers.boundedElastic())
        .doOnNext(
            task -> {
              for (int i = 0; i < 500; i++) feed(engines.get(task), task + "-" + i % 3, null);
            })
        .then()
        .block(PATIENCE);

    assertThat(sum("observations")).isEqualTo(2_000);
    assertThat(sum("skipped")).isEqualTo(2_000);
    assertThat(sum("keys")).isEqualTo(12);
    assertThat(sum("keys.left.out")).isEqualTo(7);
  }

  @Test
  void metersGoWithTheirKeyAndMakeRoom() {
    Engine engine = line(new FitMetrics(registry, 1, 1_000)).build().engine(Set.of());
    feed(engine, "first");
    feed(engine, "second", "second", "third");
    assertThat(sum("keys.left.out")).isEqualTo(2);

    engine.remove("first");
    feed(engine, "second");
    feed(engine, "second");

    assertThat(registry.getMeters())
        .noneMatch(meter -> "first".equals(meter.getId().getTag("key")));
    assertThat(sum("rows", "key", "second")).isEqualTo(4);
    assertThat(sum("observations")).as("the rows of second and third").isEqualTo(5);
    assertThat(sum("keys")).isEqualTo(2);
    assertThat(sum("keys.left.out")).isOne();
  }

  @Test
  void anExpiredKeyLeavesNoMeters() {
    Engine engine =
        line(new FitMetrics(registry))
            .expireAfter(Duration.ofSeconds(5))
            .build()
            .engine(Set.of(Event.Type.RESULT));
    feed(engine, "k", "k");
    engine.tick(clock.wallTime() + 10_000);
    drain(engine);

    assertThat(registry.getMeters()).noneMatch(meter -> "k".equals(meter.getId().getTag("key")));
    assertThat(sum("keys")).isZero();
  }

  @Test
  void aTaskThatMovesCountsNoRowTwice() {
    Fitter fitter = line(new FitMetrics(registry, 1, 1_000)).build();
    KeyedEngine before = KeyedEngine.of(fitter.engine(Set.of()));
    feed(before, "k");
    feed(before, "k", null, "other");
    byte[] totals = before.saveTotals();
    byte[] shown = before.save("k");
    byte[] leftOut = before.save("other");
    before.keys().forEach(before::remove);
    before.close();

    KeyedEngine after = KeyedEngine.of(fitter.engine(Set.of()));
    after.restoreTotals(totals);
    after.restore("k", shown);
    after.restore("other", leftOut);
    after.catchUp();
    feed(after, "k", "other");

    assertThat(sum("observations", "key", "k")).as("the row since it came").isOne();
    assertThat(sum("observations", "key", "")).as("the rows of other").isEqualTo(2);
    assertThat(sum("skipped")).isOne();
    assertThat(sum("keys")).isEqualTo(2);
  }

  @Test
  void countsAnomaliesAndChangesOnceWithOrWithoutMeters() {
    Flux<Observation> rows =
        Flux.range(0, 2_000)
            .map(
                i -> {
                  double x = 100 * random.nextDouble();
                  double spike = i / 2 == 200 ? 90 : 0;
                  return Observation.of(
                          x, (i < 1_500 ? 0.5 : 0.9) * x + spike + random.nextGaussian())
                      .withKey("k" + i % 2);
                });
    List<Result> results =
        line(new FitMetrics(registry, 1, 1_000))
            .build()
            .results(rows)
            .collectList()
            .block(PATIENCE);

    for (Result result : results) {
      String key = result.key().equals("k0") ? "k0" : "";
      assertThat(sum("anomalies", "key", key))
          .isPositive()
          .isEqualTo((double) result.history().anomalies());
      assertThat(sum("changes", "key", key))
          .isPositive()
          .isEqualTo((double) result.history().changes());
    }
  }

  @Test
  void aFitWithTooManyParametersShowsTheFirst() {
    int roomForFifty =
        KeyMeters.SERIES + OptimizerMeters.SERIES + 50 * OptimizerMeters.SERIES_PER_PARAMETER;
    Engine engine = wide(200, new FitMetrics(registry, 10, roomForFifty));
    feed(engine, "a", "b");
    engine.finish();
    drain(engine);

    assertThat(meters("parameter")).hasSize(50);
    assertThat(sum("parameters.left.out")).isEqualTo(151);
    assertThat(sum("keys.left.out")).isOne();
  }

  @Property(tries = 40, seed = "7")
  void sumsAreExactUnderAnyCaps(
      @ForAll @IntRange(max = 8) int maxKeys,
      @ForAll @IntRange(max = 400) int maxSeries,
      @ForAll boolean statesComeLate) {
    registry.clear();
    Engine engine = wide(statesComeLate ? 40 : 1, new FitMetrics(registry, maxKeys, maxSeries));
    for (int batch = 0; batch < 10; batch++) {
      feed(
          engine,
          random.ints(8, 0, 9).mapToObj(k -> k == 0 ? null : "k" + k).toArray(String[]::new));
      feed(engine, Skip.MALFORMED, "k" + random.nextInt(12));
    }
    engine.finish();
    drain(engine);

    assertThat(sum("observations")).isEqualTo((double) engine.totals().observations());
    assertThat(sum("skipped", "reason", "malformed")).isEqualTo(10);
    assertThat(sum("observations") + sum("skipped")).isEqualTo(90);
    assertThat(meters("loss")).hasSizeLessThanOrEqualTo(maxKeys);
    assertThat(meters("loss").size() + sum("keys.left.out")).isEqualTo(engine.totals().keys());
    assertThat(registry.getMeters())
        .filteredOn(meter -> String.valueOf(meter.getId().getTag("key")).startsWith("k"))
        .hasSizeLessThanOrEqualTo(maxSeries);
  }

  @Test
  void showsLagAndCheckpoints() {
    FitMetrics metrics = new FitMetrics(registry);
    Engine engine = line(metrics).build().engine(Set.of());
    feed(engine, "k");
    assertThat(meters("last.checkpoint.timestamp.seconds")).isEmpty();

    clock.add(Duration.ofSeconds(1));
    Batch waiting = batch(engine, "k");
    clock.add(Duration.ofSeconds(3));
    engine.accept(waiting);
    drain(engine);
    metrics.forEngine(engine.settings()).onSaved();

    assertThat(sum("lag.seconds")).isCloseTo(3, within(1e-6));
    assertThat(sum("last.checkpoint.timestamp.seconds")).isEqualTo(clock.wallTime() / 1e3);
    assertThat(registry.get("fluxfit.batch").timer().count()).isEqualTo(2);
  }

  @Test
  void refusesANegativeCap() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new FitMetrics(registry, -1, 10))
        .withMessageContaining("-1 keys");
  }

  private static FitterBuilder line(FitMetrics metrics) {
    return Fitter.of("y = a*x + b", "x").observedBy(metrics);
  }

  private static Engine wide(int inputs, FitMetrics metrics) {
    List<String> terms = IntStream.range(0, inputs).mapToObj(i -> "x" + i).toList();
    return Fitter.of("y ~ " + String.join(" + ", terms))
        .observedBy(metrics)
        .build()
        .engine(Set.of());
  }

  private Flux<Observation> readings(int count) {
    return Flux.range(0, count)
        .map(i -> 100 * random.nextDouble())
        .map(x -> Observation.of(x, 0.5 * x + 2 + random.nextGaussian()));
  }

  /** One random row for each key. */
  private Batch batch(Engine engine, String... keys) {
    int columns = engine.settings().model().columns().size();
    Batch batch = new Batch(columns, keys.length);
    for (String key : keys) {
      int row = batch.addRow();
      for (int column = 0; column < columns; column++) batch.set(column, row, random.nextDouble());
      batch.setKey(row, key);
    }
    batch.setArrival(clock.wallTime());
    return batch;
  }

  private void feed(Engine engine, String... keys) {
    engine.accept(batch(engine, keys));
    drain(engine);
  }

  private void feed(Engine engine, Skip reason, String key) {
    Batch batch = batch(engine, key);
    batch.skip(0, reason);
    engine.accept(batch);
    drain(engine);
  }

  private static void drain(Engine engine) {
    while (engine.poll() != null) {}
  }

  private List<Meter> meters(String name, String... tags) {
    return List.copyOf(registry.find("fluxfit." + name).tags(tags).meters());
  }

  private double sum(String name, String... tags) {
    List<Meter> found = meters(name, tags);
    assertThat(found).as(name).isNotEmpty();
    return found.stream().mapToDouble(meter -> meter.measure().iterator().next().getValue()).sum();
  }
}
