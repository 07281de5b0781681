package io.fluxfit.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.state.BatchCodec;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** Joins and averages in the library, against plain loops over the same readings. */
class AlignerTest {
  private static final double NONE = Double.NaN;

  /** A reading with an empty key serves every key. */
  private record Sample(String key, double time, double x, double y) {}

  private static FitterBuilder line() {
    return Fitter.of("y = a*x + b", "x");
  }

  private static Batch batch(List<Sample> samples) {
    Batch batch = new Batch(2, samples.size());
    for (Sample sample : samples) {
      int row = batch.addRow();
      batch.set(0, row, sample.x);
      batch.set(1, row, sample.y);
      batch.setKey(row, sample.key);
      batch.setTime(row, sample.time);
    }
    batch.setArrival(0);
    return batch;
  }

  /** Two sensors that fall silent at times, and a reference for each or for both. */
  private static List<Sample> samples(Random random, boolean shared) {
    List<Sample> samples = new ArrayList<>();
    for (double time = 0;
        samples.size() < 4000;
        time += 1 + random.nextInt(random.nextInt(50) == 0 ? 300 : 20)) {
      String key = random.nextBoolean() || samples.size() / 1000 == 1 ? "s1" : "s2";
      double value = 5 + random.nextGaussian();
      samples.add(
          random.nextInt(3) > 0
              ? new Sample(key, time, value, NONE)
              : new Sample(shared ? "" : key, time, NONE, value));
    }
    return samples;
  }

  /** Feeds them in pieces, each to a new engine that takes up the state of the one before. */
  private static KeyedEngine throughRestarts(Fitter fitter, List<Sample> samples, Random random) {
    KeyedEngine engine = KeyedEngine.of(fitter.engine(Set.of(Event.Type.RESULT)));
    BatchCodec journal = new BatchCodec(fitter.settings().model());
    for (int from = 0, to; from < samples.size(); from = to) {
      to = Math.min(samples.size(), from + 1 + random.nextInt(400));
      KeyedEngine next = KeyedEngine.of(fitter.engine(Set.of(Event.Type.RESULT)));
      next.restoreTotals(engine.saveTotals());
      for (String key : engine.keys()) next.restore(key, engine.save(key));
      next.replay(journal.read(journal.write(batch(samples.subList(from, to)))));
      engine = next;
    }
    Table.finish(engine);
    return engine;
  }

  private static void assertFits(Engine engine, String key, List<double[]> pairs) {
    Result result = engine.results(key).get(0);
    double[] exact =
        new Table(
                Table.column(pairs.size(), i -> pairs.get(i)[0]),
                Table.column(pairs.size(), i -> pairs.get(i)[1]))
            .exactLine();
    assertThat(result.n()).isEqualTo(pairs.size());
    assertThat(result.parameters().get("a")).isCloseTo(exact[0], within(1e-9));
    assertThat(result.parameters().get("b")).isCloseTo(exact[1], within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJoinPairsEachTargetWithTheLatestFreshInput(boolean shared) {
    Random random = new Random(1);
    List<Sample> samples = samples(random, shared);
    KeyedEngine engine =
        throughRestarts(line().join(Duration.ofSeconds(40)).build(), samples, random);
    Set<Sample> untaken = new HashSet<>(samples);
    untaken.removeIf(sample -> Double.isNaN(sample.x));
    for (String key : List.of("s1", "s2")) {
      List<double[]> pairs = new ArrayList<>();
      Sample input = null;
      for (Sample sample : samples) {
        if (!sample.key.isEmpty() && !sample.key.equals(key)) continue;
        if (Double.isNaN(sample.y)) {
          input = sample;
        } else if (input != null && sample.time - input.time <= 40) {
          pairs.add(new double[] {input.x, sample.y});
          untaken.remove(input);
        }
      }
      assertFits(engine, key, pairs);
    }
    Totals totals = engine.totals();
    assertThat(totals.skipped().get(Skip.NO_TARGET)).isEqualTo(untaken.size());
    long targets = samples.stream().filter(sample -> Double.isNaN(sample.x)).count();
    if (!shared)
      assertThat(totals.observations() + totals.skipped().get(Skip.UNPAIRED)).isEqualTo(targets);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAverageMakesARowOfEachSpanThatHasEveryColumn(boolean shared) {
    Random random = new Random(2);
    List<Sample> samples = samples(random, shared);
    KeyedEngine engine =
        throughRestarts(line().average(Duration.ofSeconds(30)).build(), samples, random);
    for (String key : List.of("s1", "s2")) {
      Map<Long, double[]> spans = new TreeMap<>();
      for (Sample sample : samples) {
        if (!sample.key.isEmpty() && !sample.key.equals(key)) continue;
        double[] sums = spans.computeIfAbsent((long) sample.time / 30, span -> new double[4]);
        int column = Double.isNaN(sample.y) ? 0 : 1;
        sums[column] += column == 0 ? sample.x : sample.y;
        sums[2 + column]++;
      }
      assertFits(
          engine,
          key,
          spans.values().stream()
              .filter(sums -> sums[2] * sums[3] > 0)
              .map(sums -> new double[] {sums[0] / sums[2], sums[1] / sums[3]})
              .toList());
    }
  }

  @Test
  void aMeanThatIsPublishedAfterItsSpanStillMeetsIt() {
    List<Sample> samples = new ArrayList<>();
    for (int minute = 0; minute < 600; minute++) {
      int hour = minute / 60;
      samples.add(new Sample("s", 60.0 * minute, minute == 100 ? -9999 : hour, NONE));
      if (minute % 60 == 20 && hour > 1)
        samples.add(new Sample("s", 3600.0 * (hour - 2), NONE, 2 * (hour - 2) + 1));
    }
    samples.add(new Sample("s", 3600 * 7, 50, NONE));
    Engine engine = line().average(Duration.ofHours(1)).build().engine(Set.of());
    Table.feed(engine, batch(samples));
    assertThat(engine.results("s").get(0).parameters().get("a")).isCloseTo(2, within(1e-9));
    assertThat(engine.totals().observations()).isEqualTo(8);
    assertThat(engine.totals().skipped()).isEqualTo(Map.of(Skip.LATE, 1L, Skip.NO_READING, 1L));
  }

  @Test
  void readingsWithoutAReferenceArePredictedAndChangeNoResult() {
    List<Observation> readings = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Instant time = Instant.ofEpochSecond(i);
      readings.add(Observation.of(Math.sin(i), NONE).at(time));
      if (i % 10 == 9) readings.add(Observation.of(NONE, i + Math.cos(i)).at(time));
    }
    Fitter fitter =
        Fitter.of("y = a*x + b*elapsed + c*row^2", "x").join(Duration.ofSeconds(5)).build();
    Result plain = fitter.results(Flux.fromIterable(readings)).blockLast();
    List<Event> events =
        fitter
            .events(Flux.fromIterable(readings), Set.of(Event.Type.PREDICTION, Event.Type.RESULT))
            .collectList()
            .block();
    Result predicting = Table.only(Result.class, events).get(0);
    assertThat(plain.n()).isEqualTo(6);
    for (String name : plain.parameters().keySet())
      assertThat(predicting.parameters().get(name))
          .isCloseTo(plain.parameters().get(name), within(1e-9));
    assertThat(Table.only(Prediction.class, events))
        .filteredOn(event -> Double.isNaN(event.actual()))
        .hasSizeGreaterThanOrEqualTo(50);
  }

  @ParameterizedTest
  @CsvSource({"PAIRS, 2.0 5.0", "INPUTS, 1.0 NaN; 2.0 NaN", "TARGETS, 2.0 5.0; NaN 6.0"})
  void aReaderWithoutAnEngineGetsTheRowsThatItWants(Wanted wanted, String expected) {
    Batch parts =
        batch(
            List.of(
                new Sample("s", 0, 1, NONE),
                new Sample("s", 1, 2, NONE),
                new Sample("s", 2, NONE, 5),
                new Sample("s", 99, NONE, 6)));
    List<String> rows = new ArrayList<>();
    parts.setReceipt((accepted, skipped) -> rows.add("receipt"));
    Settings settings = line().join(Duration.ofSeconds(5)).build().settings();
    for (Batch batch : Aligner.rows(Flux.just(parts), settings, wanted).toIterable()) {
      for (int row = 0; row < batch.size(); row++)
        if (batch.skipped(row) == null) rows.add(batch.get(0, row) + " " + batch.get(1, row));
      if (batch.receipt() != null) batch.receipt().acknowledge(0, 0);
    }
    assertThat(String.join("; ", rows)).isEqualTo(expected + "; receipt");
  }
}
