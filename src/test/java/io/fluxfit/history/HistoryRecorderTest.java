package io.fluxfit.history;

import static io.fluxfit.testing.Table.feed;
import static io.fluxfit.testing.Table.finish;
import static io.fluxfit.testing.Table.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Store;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.state.StateCodec;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.MemoryStore;
import io.fluxfit.testing.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HistoryRecorderTest {
  private static final double MONDAY = 1_772_409_600;
  private static final double DAY = 86_400;
  private static final Set<Event.Type> TYPES =
      Set.of(Event.Type.RESULT, Event.Type.ANOMALY, Event.Type.CHANGE);
  private static final HistoryObserver RECORDING = new HistoryObserver() {};

  private static FitterBuilder line() {
    return Fitter.of(Table.LINE, "x");
  }

  private static KeyedEngine engine(FitterBuilder fit, FitObserver... observers) {
    return new KeyedEngine(fit.build().settings(), TYPES, List.of(observers));
  }

  private static Batch keyed(Table table) {
    Batch batch = table.batch();
    for (int row = 0; row < batch.size(); row++) batch.setKey(row, "k");
    return batch;
  }

  /** A reading every five minutes, whose slope goes from 0.5 to 0.7 when day 4 begins. */
  private static Table week() {
    Table table = Table.line(1, 7 * 288);
    table.times = Table.column(table.size(), i -> MONDAY + 300.0 * i);
    for (int i = 3 * 288; i < table.size(); i++) table.y[i] += 0.2 * table.x[i];
    return table;
  }

  private static List<String> text(Chronicle history) {
    List<String> lines = new ArrayList<>(history.marks().stream().map(Mark::toString).toList());
    for (FitMoment each : history.moments()) {
      lines.add(
          "%d %s %d: %.6g %.6g, %d rows %.6g"
              .formatted(
                  each.row,
                  each.seconds,
                  each.restarts,
                  each.value(0),
                  each.margin(0),
                  each.stretch.rows(),
                  each.stretch.mean()));
    }
    return lines;
  }

  private static List<Mark> marks(Chronicle history, Mark.Cause cause) {
    return history.marks().stream().filter(mark -> mark.cause() == cause).toList();
  }

  @Test
  void everyMomentIsTheFitOfTheRowsUpToIt() {
    Table week = week();
    FitterBuilder fit = line().window(Duration.ofDays(1));
    KeyedEngine engine = engine(fit, RECORDING);
    feed(engine, keyed(week));
    Chronicle history = engine.history("k");

    assertThat(history.goesByTime()).isTrue();
    assertThat(history.moments()).hasSizeBetween(48, 49);
    assertThat(history.moments().stream().mapToLong(each -> each.stretch.rows()).sum())
        .isEqualTo(week.size());
    double before = MONDAY;
    for (FitMoment moment : history.moments()) {
      Result then = week.rows(0, (int) moment.row).fit(fit);
      Range interval = then.intervals().get("a");
      assertThat(moment.seconds).isEqualTo(week.times[(int) moment.row - 1]);
      assertThat(moment.seconds - before).isLessThan(DAY / 2);
      assertThat(moment.value(0)).isCloseTo(then.parameters().get("a"), within(1e-9));
      assertThat(moment.margin(0)).isCloseTo((interval.high() - interval.low()) / 2, within(1e-9));
      before = moment.seconds;
    }
  }

  @Test
  void aSlopeThatChangesOnDayFourIsAShiftSinceThen() {
    KeyedEngine engine = engine(line().window(Duration.ofDays(1)), RECORDING);
    List<Change> changes = only(Change.class, feed(engine, keyed(week())));
    Chronicle history = engine.history("k");
    ParameterShift shift = ParameterShift.in(history, 3);

    assertThat(shift.parameter()).isZero();
    assertThat(shift.from().value(0)).isCloseTo(0.5, within(0.03));
    assertThat(shift.to().value(0)).isCloseTo(0.7, within(0.03));
    assertThat(shift.since().seconds).isCloseTo(MONDAY + 3 * DAY, within(DAY / 4));
    assertThat(marks(history, Mark.Cause.CHANGE))
        .extracting(Mark::row)
        .containsExactly(changes.get(0).row());
    FitMoment after =
        history.moments().stream().filter(each -> each.row > 3 * 288 + 80).findFirst().get();
    assertThat(after.stretch.mean()).isGreaterThan(4);
    assertThat(shift.to().stretch.deviation()).isCloseTo(3, within(1.5));
  }

  @Test
  void steadySensorsHaveNoShift() {
    for (FitterBuilder fit : List.of(line(), line().halfLife(50), line().window(40))) {
      for (int seed = 0; seed < 18; seed++) {
        KeyedEngine engine = engine(fit, RECORDING);
        feed(engine, keyed(Table.curve(seed, 600, i -> i % 17, x -> x / 3, seed % 6)));
        assertThat(ParameterShift.in(engine.history("k"), 3)).as("seed %d", seed).isNull();
        ParameterShift slight = ParameterShift.in(engine.history("k"), 0.5);
        if (slight != null) assertThat(slight.since().row).isLessThan(slight.to().row);
      }
    }
  }

  static Stream<Named<FitterBuilder>> fits() {
    String decay = "y = c + a*exp(-k*x)";
    return Stream.of(
        Named.of("line", line()),
        Named.of("huber", line().loss(Loss.HUBER).maxRows(300)),
        Named.of("auto half-life", line().halfLife(Span.AUTO)),
        Named.of("resets", line().window(200).resetOnChange(true)),
        Named.of("race", line().optimizer("auto").optimizer("adam").batch(50).steps(5)),
        Named.of("minibatch", line().optimizer("adam").minibatch(20)),
        Named.of("curve", Fitter.of(decay, "x")),
        Named.of("curve in batches", Fitter.of(decay, "x").batch(100).halfLife(300)));
  }

  @ParameterizedTest
  @MethodSource("fits")
  void recordingChangesNoDigit(FitterBuilder fit) {
    SplittableRandom random = new SplittableRandom(2);
    Table table = Table.curve(3, 900, i -> random.nextDouble(5), x -> 1 + 4 * Math.exp(-x), 0.2);
    for (int i = 600; i < table.size(); i++) table.y[i] += 3;
    KeyedEngine recording = engine(fit, RECORDING);

    assertThat(digits(recording, table))
        .isEqualTo(digits(engine(fit, new FitObserver() {}), table));
    assertThat(recording.history(null).moments()).hasSizeGreaterThan(20);
  }

  private static List<String> digits(Engine engine, Table table) {
    List<Event> events = feed(engine, table.batch());
    events.addAll(finish(engine));
    return events.stream()
        .map(
            event ->
                event instanceof Result result
                    ? result.steps() + " " + result.parameters() + result.standardErrors()
                    : event.toString())
        .toList();
  }

  @Test
  void spikesAreBoundedAndCountedAndLeaveRoomForAChange() {
    Table table = Table.line(4, 20_000);
    for (int i = 2_000; i < table.size(); i++) table.y[i] += i % 150 == 0 ? 130 : 30;
    KeyedEngine engine = engine(line().window(1_000), RECORDING);
    List<Anomaly> anomalies = only(Anomaly.class, feed(engine, keyed(table)));
    Chronicle history = engine.history("k");

    assertThat(history.goesByTime()).isFalse();
    assertThat(history.marks()).hasSize(24);
    assertThat(marks(history, Mark.Cause.CHANGE).get(0).row()).isBetween(2_000L, 2_020L);
    assertThat(history.moments().stream().mapToInt(each -> each.stretch.anomalies()).sum())
        .isEqualTo(anomalies.size())
        .isGreaterThan(100);
    Anomaly last = anomalies.get(anomalies.size() - 1);
    assertThat(history.marks())
        .contains(
            new Mark(Mark.Cause.ANOMALY, last.row(), Double.NaN, last.actual() - last.predicted()));
  }

  @Test
  void aSlowWeekAfterABurstStillHasItsDays() {
    Table table = Table.line(5, 5_000 + 7 * 24);
    table.times = Table.column(table.size(), i -> MONDAY + (i < 5_000 ? i : 3_600 * (i - 4_998)));
    KeyedEngine engine = engine(line().halfLife(Duration.ofHours(12)), RECORDING);
    for (int i = 0; i < table.size(); i++) feed(engine, keyed(table.rows(i, i + 1)));

    assertThat(engine.history("k").moments())
        .filteredOn(each -> each.row > 5_000)
        .hasSizeGreaterThan(14);
  }

  @Test
  void itOutlivesAResetAndComparesNothingAcrossIt() {
    Table week = week();
    KeyedEngine engine = engine(line(), RECORDING);
    feed(engine, keyed(week.rows(0, 864)));
    double slope = engine.results("k").get(0).parameters().get("a");
    engine.reset("k");
    engine.reset("k");
    feed(engine, keyed(week.rows(864, week.size())));
    Chronicle history = engine.history("k");

    assertThat(marks(history, Mark.Cause.RESET)).extracting(Mark::row).containsExactly(864L);
    assertThat(history.moments()).anyMatch(each -> each.row == 864 && each.value(0) == slope);
    assertThat(ParameterShift.in(history, 3)).isNull();
  }

  @Test
  void eachRunIsMarkedAndKeepsItsResult() {
    Table table = Table.line(6, 12 * 200);
    table.times = Table.column(table.size(), i -> MONDAY + DAY * Math.floorDiv(i, 200) + i % 200);
    KeyedEngine engine = engine(line().runs(Duration.ofHours(1)), RECORDING);
    List<Result> results = only(Result.class, feed(engine, keyed(table)));
    Chronicle history = engine.history("k");

    assertThat(marks(history, Mark.Cause.RUN))
        .hasSize(12)
        .allMatch(mark -> mark.row() == 200 * mark.value() - 199);
    assertThat(history.moments().stream().map(each -> each.value(0)))
        .containsAll(results.stream().map(result -> result.parameters().get("a")).toList());
  }

  @Test
  void aCrashLosesNothingOfIt() throws Exception {
    Fitter fitter = line().window(Duration.ofDays(1)).observedBy(RECORDING).build();
    MemoryStore store = new MemoryStore();
    Table week = week();
    List<String> before;
    try (Feeder feeder = new Feeder(fitter, store)) {
      for (int from = 0; from < week.size(); from += 48) {
        Batch batch = keyed(week.rows(from, from + 48));
        batch.setArrival(1);
        feeder.feed(batch);
        if (from == week.size() - 96) feeder.session.reset("k").block();
      }
      before = text(history(feeder));
    }
    List<String> journal = new ArrayList<>();
    store.read(Store.Shelf.JOURNAL, (name, value) -> journal.add(name));
    assertThat(journal).anyMatch(name -> name.startsWith("reset")).hasSizeGreaterThan(1);
    try (Feeder feeder = new Feeder(fitter, store)) {
      assertThat(text(history(feeder))).isEqualTo(before);
    }
  }

  private static Chronicle history(Feeder feeder) {
    return feeder.session.ask(engine -> KeyedEngine.of(engine).history("k")).block();
  }

  @Test
  void aFitThatNobodyWatchesRecordsNothingAndCarriesWhatWasStored() throws IOException {
    Table table = Table.line(7, 3_000);
    KeyedEngine served = engine(line(), RECORDING);
    KeyedEngine plain = engine(line());
    feed(served, keyed(table.rows(0, 1_000)));
    feed(plain, keyed(table.rows(0, 1_000)));
    assertThat(plain.history("k")).isSameAs(Chronicle.EMPTY);
    assertThat(record(plain).getChronicle()).isEmpty();

    plain.restore("k", served.save("k"));
    feed(plain, keyed(table.rows(1_000, 2_000)));
    KeyedEngine again = engine(line(), RECORDING);
    again.restoreTotals(plain.saveTotals());
    again.restore("k", plain.save("k"));
    assertThat(text(again.history("k")))
        .filteredOn(text(served.history("k"))::contains)
        .hasSizeGreaterThan(44);
    feed(again, keyed(table.rows(2_000, 3_000)));

    Chronicle history = again.history("k");
    assertThat(marks(history, Mark.Cause.GAP)).extracting(Mark::row).containsExactly(1_000L);
    assertThat(history.moments()).noneMatch(each -> each.row > 1_000 && each.row <= 2_000);
  }

  private static FitRecord record(KeyedEngine engine) throws IOException {
    byte[] saved = engine.save("k");
    return FitRecord.parseFrom(Arrays.copyOfRange(saved, 1, saved.length));
  }

  @Test
  void aDamagedOneIsRefused() throws IOException {
    KeyedEngine engine = engine(line(), RECORDING);
    feed(engine, keyed(Table.line(8, 100)));
    ByteString cut = record(engine).getChronicle().substring(0, 101);
    byte[] damaged = StateCodec.write(record(engine).toBuilder().setChronicle(cut).build());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> engine.restore("k", damaged))
        .withMessageContaining("its history cannot be read");
  }
}
