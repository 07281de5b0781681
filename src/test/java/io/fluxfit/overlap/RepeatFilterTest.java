package io.fluxfit.overlap;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.InputException;
import io.fluxfit.state.Checkpointer;
import io.fluxfit.state.IdempotencyLog;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class RepeatFilterTest {
  private static final Settings LINE = Fitter.of(Line.FORMULA, "x").build().settings();
  private static final int SEEDS = 2;
  private static final long REFUSED = -1;

  private record Row(double time, @Nullable String key, double x, double y) {
    Row withY(double other) {
      return new Row(time, key, x, other);
    }
  }

  private enum Readings {
    FINE,
    TWO_DECIMALS,
    DICE,
    SWEEP,
    CYCLE,
    DRIFTING;

    List<Row> take(Random random, int count, boolean timed) {
      List<Row> rows = new ArrayList<>();
      double level = 20;
      for (int i = 0; i < count; i++) {
        double noise = random.nextGaussian();
        level += 0.2 * noise - 0.002 * (level - 20);
        double x =
            switch (this) {
              case FINE, TWO_DECIMALS -> random.nextInt(10_000) / 1e3;
              case DICE -> random.nextInt(6);
              case SWEEP -> i;
              case CYCLE -> i % 10;
              case DRIFTING -> Math.rint(level + 0.1 * random.nextGaussian());
            };
        double y =
            switch (this) {
              case FINE -> Math.rint(1e4 * (2 * x + noise)) / 1e4;
              case TWO_DECIMALS -> Math.rint(100 * (2 * x + 0.1 * noise)) / 100;
              case DICE -> random.nextInt(6);
              case SWEEP, CYCLE -> Math.rint(2 * x + 0.4 * noise);
              case DRIFTING -> Math.rint(2 * level);
            };
        rows.add(new Row(timed ? 1.8e9 + 60 * i : Double.NaN, null, x, y));
      }
      return rows;
    }
  }

  @TempDir Path folder;
  private MemoryStore store = new MemoryStore();
  private final List<String> faults = new ArrayList<>();

  private static Flux<Batch> batches(List<Row> rows) {
    return Flux.fromIterable(rows)
        .buffer(700)
        .map(
            some -> {
              Batch batch = new Batch(2, some.size());
              for (Row row : some) {
                int place = batch.addRow();
                batch.set(0, place, row.x);
                batch.set(1, place, row.y);
                batch.setSerial(place, row.time);
                if (row.key != null) batch.setKey(place, row.key);
              }
              return batch;
            });
  }

  /** Returns how many of a file's rows are learned. */
  private long add(List<Row> rows) {
    RepeatFilter.Source file =
        new RepeatFilter.Source() {
          @Override
          public Flux<Batch> reread(Map<String, String> marks) {
            return batches(rows);
          }

          @Override
          public boolean isFollowed() {
            return false;
          }

          @Override
          public boolean seemsCut() {
            return false;
          }
        };
    RepeatFilter filter;
    try {
      filter = new RepeatFilter(store, folder, LINE.model(), file);
    } catch (InputException refusal) {
      return REFUSED;
    }
    KeyedEngine engine = new KeyedEngine(LINE, Set.of(), List.of());
    Checkpointer checkpointer = new Checkpointer(engine, store, new IdempotencyLog(), Map.of());
    long before = engine.totals().observations();
    for (Batch batch : filter.apply(batches(rows)).toIterable()) {
      engine.accept(batch);
      assertThat(engine.poll()).isNull();
      checkpointer.learned(batch, 0);
    }
    checkpointer.flush();
    return engine.totals().observations() - before;
  }

  private void expect(String what, List<Row> first, List<Row> second, long added) {
    store = new MemoryStore();
    add(first);
    expect(what, second, added);
  }

  private void expect(String what, List<Row> rows, long added) {
    long got = add(rows);
    if (got != added) faults.add(what + ": " + got + ", not " + added);
  }

  private static List<Row> reversed(List<Row> rows) {
    List<Row> copy = new ArrayList<>(rows);
    Collections.reverse(copy);
    return copy;
  }

  private static List<Row> shuffled(List<Row> rows) {
    List<Row> copy = new ArrayList<>(rows);
    Collections.shuffle(copy, new Random(1));
    return copy;
  }

  private static List<Row> join(List<Row> first, List<Row> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Row> only(List<Row> rows, IntPredicate kept) {
    return IntStream.range(0, rows.size()).filter(kept).mapToObj(rows::get).toList();
  }

  private static List<Row> corrected(List<Row> rows, IntPredicate which) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> which.test(i) ? rows.get(i).withY(rows.get(i).y + 100) : rows.get(i))
        .toList();
  }

  static Stream<Arguments> kinds() {
    return Stream.of(Readings.values())
        .flatMap(kind -> Stream.of(Arguments.of(kind, true), Arguments.of(kind, false)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void copiesAddEachRowOnce(Readings kind, boolean timed) {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Row> all = kind.take(new Random(seed), 2000, timed);
      List<Row> first = all.subList(0, 1000);
      List<Row> next = all.subList(500, 1500);
      expect("saved again", first, first, 0);
      expect("newest first", reversed(first), 0);
      expect("older", all.subList(0, 400), 0);
      expect("partial", all.subList(300, 700), 0);
      expect("a row deleted", only(first, i -> i != 500), 0);
      expect("overlapping", next, 500);
      expect("concatenated", join(first, next), 0);
      expect("the other way round", join(next, first), 0);
      expect("cumulative", all, 500);
      expect("both newest first", reversed(first), reversed(next), 500);
      expect("and then in order", all, 500);
      expect("around it", next, all, 1000);
      expect("a short overlap", first, all.subList(850, 2000), 1000);
      expect("shuffled", first, shuffled(first), 0);
      if (!timed && kind != Readings.FINE) continue;
      expect("every third", only(first, i -> i % 3 == 0), 0);
      expect("one row over", all.subList(999, 1200), 200);
      expect("joined at that row", join(first, all.subList(999, 1200)), 0);
      expect("shuffled overlap", shuffled(next), 300);
      expect("gaps filled", only(first, i -> i % 3 > 0), only(first, i -> i % 3 < 2), 334);
    }
    assertThat(faults).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void changedRowsAreRefused(Readings kind, boolean timed) {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Row> all = kind.take(new Random(seed), 1500, timed);
      List<Row> first = all.subList(0, 1000);
      expect("the first", first, corrected(first, i -> i == 0), REFUSED);
      expect("the last", corrected(first, i -> i == 999), REFUSED);
      expect("three", corrected(first, i -> i % 300 == 200), REFUSED);
      expect("a stretch", corrected(first, i -> i >= 700), REFUSED);
      expect("newest first", reversed(corrected(first, i -> i == 400)), REFUSED);
      expect("in an overlap", corrected(all, i -> i == 900).subList(400, 1500), REFUSED);
      List<Row> moved = new ArrayList<>(first);
      moved.set(0, new Row(first.get(0).time, null, -1, first.get(0).y));
      expect("an input", moved, REFUSED);
      if (timed) expect("shuffled", shuffled(corrected(first, i -> i == 400)), REFUSED);
      if (kind != Readings.FINE) continue;
      expect("every fourth", corrected(first, i -> i % 4 == 0), REFUSED);
      expect("of few", all.subList(0, 5), corrected(all.subList(0, 5), i -> i == 2), REFUSED);
    }
    assertThat(faults).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void rowsThatAgreeByChanceAreNew(Readings kind, boolean timed) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<Row> all = kind.take(random, 2000, timed);
      expect("the next rows", all.subList(0, 1000), all.subList(1000, 1900), 900);
      for (int from = 1900; from < 2000; from += 20)
        expect("a few more", all.subList(from, from + 20), 20);
      for (int run = 2; run <= 4; run++) expect("run " + run, kind.take(random, 1000, timed), 1000);
      expect("a run back", reversed(kind.take(random, 2000, timed)), 2000);
      expect("at half the rate", only(kind.take(random, 1000, timed), i -> i % 2 == 0), 500);
      List<Row> twoRuns = join(all, kind.take(random, 2000, timed));
      expect("after a copy of the first run", all, twoRuns, 2000);
    }
    assertThat(faults).isEmpty();
  }

  private static List<Row> stuck(int from, int to, double secondsApart) {
    return IntStream.range(from, to)
        .mapToObj(i -> new Row(Math.floor(i * secondsApart), null, 1, 20))
        .toList();
  }

  @Test
  void stuckReadingsAreToldByTheirTimes() {
    expect("later", stuck(0, 500, 1), stuck(500, 1000, 1), 500);
    expect("overlapping", stuck(700, 1200, 1), 200);
    expect("several a second", stuck(0, 502, 0.25), stuck(400, 1000, 0.25), 498);
    expect("no times", stuck(0, 500, Double.NaN), stuck(0, 500, Double.NaN), 500);
    assertThat(faults).isEmpty();
  }

  @Test
  void aRowWithAWrongClockIsNotTakenForAnEarlierVersionOfALaterOne() {
    List<Row> all = Readings.FINE.take(new Random(1), 300, true);
    List<Row> first = new ArrayList<>(all.subList(0, 200));
    first.set(50, new Row(all.get(250).time, null, 1, 2));
    expect("overlapping", first, all.subList(150, 300), 100);
    assertThat(faults).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 200})
  void coarseRowsThatShareATimeWithTheLastFileAreNew(int perTime) {
    for (int seed = 0; seed < 10; seed++) {
      Random random = new Random(seed);
      List<Row> rows = new ArrayList<>();
      for (int i = 0; i < 1000; i++)
        rows.add(new Row(Math.floorDiv(i, perTime), null, random.nextInt(3), random.nextInt(3)));
      expect(seed + " next", rows.subList(0, 305), rows.subList(305, 317), 12);
      expect(seed + " short", rows.subList(317, 319), 2);
      expect(seed + " long", rows.subList(319, 605), 286);
      expect(seed + " from the last time on", rows.subList(600, 850), 245);
      expect(seed + " overlapping", rows.subList(820, 1000), 150);
    }
    assertThat(faults).isEmpty();
  }

  @Test
  void numbersMayBeSavedAgainWithFifteenDigits() {
    Random random = new Random(1);
    DoubleUnaryOperator saved =
        value -> new BigDecimal(value).round(new MathContext(15)).doubleValue();
    List<Row> full = new ArrayList<>();
    List<Row> shorter = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      double x = random.nextGaussian() * Math.pow(10, i % 12 - 3);
      double y = random.nextGaussian();
      full.add(new Row(i, null, x, y));
      shorter.add(new Row(i, null, saved.applyAsDouble(x), saved.applyAsDouble(y)));
    }
    expect("saved again", full, shorter, 0);
    assertThat(faults).isEmpty();
  }

  @Test
  void anHourThatTheClockRepeatsChangesNoRow() {
    List<Row> all = new ArrayList<>();
    for (Row row : Readings.FINE.take(new Random(1), 300, true))
      all.add(new Row(row.time - (all.size() < 150 ? 0 : 3600), null, row.x, row.y));
    expect("overlapping", all.subList(0, 160), all.subList(120, 300), 140);
    assertThat(faults).isEmpty();
  }

  @Test
  void aTimeColumnMayComeAndGo() {
    List<Row> timed = Readings.FINE.take(new Random(1), 900, true);
    List<Row> untimed = Readings.FINE.take(new Random(1), 900, false);
    expect("dropped", timed.subList(0, 400), untimed.subList(200, 600), 200);
    expect("added", timed, 300);
    assertThat(faults).isEmpty();
  }

  @Test
  void aValueThatWasMissingIsNew() {
    for (Readings kind : Readings.values()) {
      List<Row> rows = kind.take(new Random(1), 1000, false);
      List<Row> gaps = new ArrayList<>(rows);
      for (int i = 0; i < 1000; i += 10) gaps.set(i, rows.get(i).withY(Double.NaN));
      expect(kind + " filled", gaps, rows, 100);
      expect(kind + " emptied", rows, gaps, 0);
    }
    assertThat(faults).isEmpty();
  }

  @Test
  void keysMayBeRegroupedAndExchanged() {
    List<Row> rows = new ArrayList<>();
    for (Row row : Readings.DRIFTING.take(new Random(1), 400, true))
      for (String key : List.of("a", "b", "c")) rows.add(new Row(row.time, key, row.x, row.y));
    List<Row> grouped = new ArrayList<>(only(rows, i -> i % 3 != 1));
    grouped.sort(Comparator.comparing(Row::key));
    expect("c for b", only(rows, i -> i % 3 != 2), grouped, 400);
    expect("all", rows, 0);
    assertThat(faults).isEmpty();
  }

  @Test
  void aFileLargerThanTheHeapBlocksLeavesNoFilesBehind() {
    List<Row> all = Readings.FINE.take(new Random(1), 200_000, false);
    expect("large", all.subList(0, 150_000), reversed(all.subList(20_000, 200_000)), 50_000);
    assertThat(faults).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }
}
