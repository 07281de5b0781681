package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Plane;
import io.fluxfit.testing.Table;
import io.fluxfit.write.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;

/** A task may move after any record, and the next owner must go on as if it had not. */
class TaskStateTest {
  private static final Fitter LINE = Fitter.of("y = a*x + b", "x").build();

  private final KeyValueStore<Bytes, byte[]> store = Stores.inMemoryKeyValueStore("test").get();
  private final KeyValueStore<Bytes, byte[]> openPage = Stores.inMemoryKeyValueStore("page").get();
  private final Random random = new Random(1);
  private Fitter fitter;
  private KeyedEngine unbroken;
  private KeyedEngine engine;
  private TaskState state;

  private KeyedEngine newEngine() {
    return KeyedEngine.of(fitter.engine(Set.of(Event.Type.ANOMALY)));
  }

  private void begin(Fitter chosen) {
    fitter = chosen;
    unbroken = newEngine();
    move();
  }

  private void move() {
    engine = newEngine();
    FitSpec assignment = new FitSpec("the-group", fitter, ReadOptions.defaults(), Set.of(), false);
    state =
        new TaskState(
            engine,
            new TaskStores(name -> name.equals("test") ? store : openPage, "test", assignment));
  }

  private void learn(String key) {
    double x = 100 * random.nextDouble();
    Batch row = Batch.of(new double[] {x}, new double[] {x / 2 + random.nextGaussian()});
    if (key != null) row.setKey(0, key);
    if (random.nextInt(50) == 0) row.skip(0, Skip.MALFORMED);
    for (Engine each : List.of(unbroken, engine)) {
      each.accept(row);
      while (each.poll() != null) {
        // Only the state matters.
      }
    }
    state.learned(row, random.nextInt(5_000) == 0 ? 2_000_000_000 : 0);
  }

  private void assertSameAfterMoving() {
    move();
    assertThat(engine.keys()).containsExactlyInAnyOrderElementsOf(unbroken.keys());
    assertThat(engine.saveTotals()).isEqualTo(unbroken.saveTotals());
    List<String> keys = new ArrayList<>(unbroken.keys());
    keys.add(null);
    for (String key : keys) assertThat(engine.save(key)).as(key).isEqualTo(unbroken.save(key));
  }

  private List<Integer> sizes() {
    List<Integer> sizes = new ArrayList<>();
    try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
      all.forEachRemaining(entry -> sizes.add(entry.value.length));
    }
    return sizes;
  }

  @Test
  void manyKeysMoveWholeWhileTheStoreStaysSmall() {
    begin(LINE);
    for (int rows : new int[] {0, 1, 30, 70_000, 7, 60_000, 1, 70_000}) {
      for (int row = 0; row < rows; row++) {
        String key = "sensor " + (int) Math.abs(100 * random.nextGaussian());
        learn(random.nextInt(100) == 0 ? "" : key);
        if (random.nextInt(500) > 0) continue;
        unbroken.remove(key);
        engine.remove(key);
        state.expired(key);
      }
      assertSameAfterMoving();
    }
    assertThat(sizes().stream().mapToInt(size -> size).sum()).isLessThan(3_500_000);
  }

  @Test
  void keysThatComeAndExpireLeaveNothingBehind() {
    begin(LINE);
    for (int key = 0; key < 60_000; key++) {
      learn("sensor " + key);
      if (key % 1_000 == 0) learn("steady");
      if (key < 50) continue;
      String idle = "sensor " + (key - 50);
      unbroken.remove(idle);
      engine.remove(idle);
      state.expired(idle);
    }
    assertThat(sizes().stream().mapToInt(size -> size).sum()).isLessThan(2_500_000);
    assertSameAfterMoving();
  }

  @Test
  void aKeyThatWasSlowToLearnGetsASnapshotWhichGoesWhenItExpires() {
    begin(LINE);
    Batch row = Batch.of(new double[] {1}, new double[] {2});
    row.setKey(0, "slow");
    Table.feed(engine, row);
    state.learned(row, 5_000_000_000L);
    Bytes snapshot = TaskStores.key(TaskStores.SNAPSHOTS, 0, "slow");
    assertThat(store.get(snapshot)).isNotNull();
    engine.remove("slow");
    state.expired("slow");
    assertThat(store.get(snapshot)).isNull();
    move();
    assertThat(engine.keys()).isEmpty();
    assertThat(engine.totals().observations()).isOne();
  }

  @Test
  void aKeyThatWasRefusedIsNotAdmittedByAReplay() {
    begin(Fitter.of("y = a*x + b", "x").maxKeys(1).build());
    for (int row = 0; row < 10; row++) learn(row < 5 ? "first" : "second");
    begin(LINE);
    assertThat(engine.keys()).containsExactly("first");
    assertThat(engine.totals().skipped()).containsKey(Skip.KEY_LIMIT);
  }

  @Test
  void aFitThatKeepsRowsOutgrowsNoRecord() {
    begin(Fitter.of("y = a*x + b", "x").window(100_000).build());
    for (int row = 0; row < 150_000; row++) learn(null);
    assertThat(engine.save(null).length).isGreaterThan(1 << 20);
    assertThat(sizes()).allMatch(size -> size <= 256 << 10).contains(256 << 10);
    move();
    assertThat(EventJson.text(engine.results(null).get(0)))
        .isEqualTo(EventJson.text(unbroken.results(null).get(0)));
  }

  /** Release 0.1.0 wrote the first 20 rows for the inputs (v, u), and gave these parameters. */
  @Test
  void releasedStateOpensUnderAnyDeclaration() throws IOException {
    Base64.Decoder base64 = Base64.getDecoder();
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/state/format-1-declared/kafka.txt"))) {
      String[] entry = line.split(" ", -1);
      (entry[0].equals("test") ? store : openPage)
          .put(Bytes.wrap(base64.decode(entry[1])), base64.decode(entry[2]));
    }
    begin(Fitter.of(Plane.FORMULA, "v", "u").build());
    Expect.close(
        engine.results(null).get(0).parameters(), 1e-12, 1.964797566720887, 0.28593751004210405);
    Batch more = Plane.numbered(List.of("v", "u", "y"), 0, 30);
    Table.feed(engine, more);
    state.learned(more, 0);
    Result expected = engine.results(null).get(0);
    assertThat(expected.history().skipped()).isEqualTo(Map.of(Skip.REPEATED, 20L));

    begin(Fitter.of(Plane.FORMULA, "u", "spare", "v").build());
    assertThat(engine.results(null).get(0).parameters()).isEqualTo(expected.parameters());
  }

  /** A transaction holds whole records, so the stores as they are after any record must open. */
  @Test
  void releasedChangelogsBecomeFormatTwoWithTheirFirstWrite() throws IOException {
    for (RecordedTopics.Entry entry : RecordedTopics.read(1)) {
      if (entry.topic().equals("direct-changelog")) store.put(entry.key(), entry.value().get());
      if (entry.topic().equals("direct-page-changelog"))
        openPage.put(entry.key(), entry.value().get());
    }
    Bytes format = TaskStores.key((byte) 'i', 0, "format");
    begin(LINE);
    assertThat(store.get(format)).asString(UTF_8).isEqualTo("1");
    assertThat(engine.keys()).containsExactlyInAnyOrder("early", "bulk", "late");
    assertThat(engine.results("early").get(0).n()).isEqualTo(80);
    assertThat(engine.totals().observations()).isEqualTo(80 + 120_030 + 10 + 30);
    assertThat(engine.totals().skipped()).isEqualTo(Map.of(Skip.MALFORMED, 1L));
    unbroken = engine;
    // Within the released open page, past its end, and past all the released pages.
    for (int rows : new int[] {1, 400, 10_000, 60_000}) {
      move();
      for (int row = 0; row < rows; row++) learn(row % 2 == 0 ? "late" : "new");
      assertThat(store.get(format)).asString(UTF_8).isEqualTo("2");
      assertSameAfterMoving();
    }
  }

  @Test
  void rowsThatAReleaseLeftInTheRepartitionTopicKeepTheirMeaning() {
    // u = 1, v = 2 and y = 3, as release 0.1.0 sent them.
    byte[] sent =
        HexFormat.of().parseHex("010100000000000000f03f000000000000004000000000000008400000000000");
    Serde<Batch> serde =
        FitTopology.batches(Fitter.of(Plane.FORMULA, "v", "u").build().settings().model());
    Batch batch = serde.deserializer().deserialize("rows", sent);
    assertThat(Table.column(3, column -> batch.get(column, 0))).containsExactly(2, 1, 3);
    Batch again =
        serde.deserializer().deserialize("rows", serde.serializer().serialize("rows", batch));
    assertThat(Table.column(3, column -> again.get(column, 0))).containsExactly(2, 1, 3);
  }

  @Test
  void refusesTheStateOfAnotherFitOrFormat() {
    begin(LINE);
    learn("s1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> begin(Fitter.of("y = a*x", "x").build()))
        .withMessageContainingAll("the-group", "y=a*x+b", "`name`");
    store.put(TaskStores.key((byte) 'i', 0, "format"), "3".getBytes(UTF_8));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> begin(LINE))
        .withMessageContaining("format 3");
  }
}
