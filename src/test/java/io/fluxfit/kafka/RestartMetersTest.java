package io.fluxfit.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.metrics.FitMetrics;
import io.fluxfit.testing.MemoryStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.CountingMode;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

/** A step registry sends increments, which must add up to the same however often a fit restarts. */
@Timeout(120)
class RestartMetersTest {
  private static final List<String> COUNTERS =
      List.of("observations", "skipped", "anomalies", "changes", "steps");

  private final MemoryStore disk = new MemoryStore();
  private final Map<String, KeyValueStore<Bytes, byte[]>> changelogs = new HashMap<>();

  @ParameterizedTest
  @CsvSource({"0, 10", "3, 10", "3, 1"})
  void aStoreOnDisk(int keys, int keysWithMeters) {
    assertCountsOnce(keys, keysWithMeters, this::runSession);
  }

  @ParameterizedTest
  @CsvSource({"0, 10", "3, 10", "3, 1"})
  void aKafkaTask(int keys, int keysWithMeters) {
    assertCountsOnce(keys, keysWithMeters, this::runTask);
  }

  private void assertCountsOnce(
      int keys, int keysWithMeters, BiConsumer<Fitter, List<Batch>> resumed) {
    List<Batch> rows = rows(keys);
    Map<String, Double> unbroken =
        sent(
            keysWithMeters,
            rows,
            (fitter, all) -> {
              Engine engine = fitter.engine(Set.of());
              all.forEach(row -> learn(engine, row));
            });
    Map<String, Double> restarted = new HashMap<>();
    int[] cuts = {0, 700, 700, 1_500, rows.size()};
    for (int i = 1; i < cuts.length; i++) {
      sent(keysWithMeters, rows.subList(cuts[i - 1], cuts[i]), resumed)
          .forEach((name, count) -> restarted.merge(name, count, Double::sum));
    }

    assertThat(unbroken.values()).allMatch(count -> count > 0);
    assertThat(restarted).isEqualTo(unbroken);
  }

  /** What the registry of one process would send. */
  private static Map<String, Double> sent(
      int keysWithMeters, List<Batch> rows, BiConsumer<Fitter, List<Batch>> process) {
    SimpleConfig stepping = Map.of("simple.mode", CountingMode.STEP.name())::get;
    MockClock clock = new MockClock();
    SimpleMeterRegistry registry = new SimpleMeterRegistry(stepping, clock);
    FitMetrics metrics = new FitMetrics(registry, keysWithMeters, 1_000);
    process.accept(Fitter.of("y = a*x + b", "x").observedBy(metrics).build(), rows);
    clock.add(stepping.step());
    Map<String, Double> sums = new HashMap<>();
    for (String name : COUNTERS) {
      sums.put(
          name,
          registry.find("fluxfit." + name).counters().stream().mapToDouble(Counter::count).sum());
    }
    return sums;
  }

  /** Ends as a crash does, with rows in the journal. */
  private void runSession(Fitter fitter, List<Batch> rows) {
    Semaphore saved = new Semaphore(0);
    try (Session session = fitter.session(Set.of(), disk, Map.of())) {
      rows.forEach(row -> row.setReceipt((accepted, skipped) -> saved.release()));
      Disposable running =
          session.events(Flux.fromIterable(rows).concatWith(Flux.never())).subscribe();
      saved.acquireUninterruptibly(rows.size());
      session.ask(Engine::totals).block(Duration.ofSeconds(60));
      running.dispose();
    }
  }

  private void runTask(Fitter fitter, List<Batch> rows) {
    Engine engine = fitter.engine(Set.of());
    FitSpec assignment = new FitSpec("the-group", fitter, ReadOptions.defaults(), Set.of(), false);
    TaskState state =
        new TaskState(KeyedEngine.of(engine), new TaskStores(this::changelog, "test", assignment));
    for (Batch row : rows) {
      learn(engine, row);
      state.learned(row, 0);
    }
  }

  private KeyValueStore<Bytes, byte[]> changelog(String name) {
    return changelogs.computeIfAbsent(name, absent -> Stores.inMemoryKeyValueStore(name).get());
  }

  private static void learn(Engine engine, Batch row) {
    engine.accept(row);
    while (engine.poll() != null) {}
  }

  /** A line with malformed rows, a spike and a lasting change, all before the last restart. */
  private static List<Batch> rows(int keys) {
    Random random = new Random(1);
    List<Batch> rows = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      double x = 100 * random.nextDouble();
      double y = (i < 900 ? 0.5 : 0.9) * x + (i == 402 ? 90 : 0) + random.nextGaussian();
      Batch row = Batch.of(new double[] {x}, new double[] {y});
      if (keys > 0) row.setKey(0, "k" + i % keys);
      if (i % 50 == 49) row.skip(0, Skip.MALFORMED);
      row.setArrival(System.currentTimeMillis() + 10L * i);
      rows.add(row);
    }
    return rows;
  }
}
