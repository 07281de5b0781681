package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.mqtt.Incoming.Transition;
import io.fluxfit.mqtt.Message.Envelope;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.MapShelves;
import io.fluxfit.rows.Wanted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** From topics and payloads to rows, with and without the join. */
class BatcherTest {
  private final ReadOptions.Builder options = ReadOptions.builder();
  private final Map<String, String> marks = new HashMap<>();
  private Batcher batcher;
  private ColumnOrder order;

  /** Null without a join. */
  private Aligner aligner;

  private final Set<String> notices = new HashSet<>();
  private int subscription;
  private int columns;
  private long now = 1_000_000;

  private void subscribe(String formula, int joinSeconds, String... filters) {
    Model model = Formula.parse(formula).bindWithoutHeader(List.of("a", "b"));
    subscribe(Fitter.of(model).build().settings(), joinSeconds, filters);
  }

  private void subscribe(Settings plain, int joinSeconds, String... filters) {
    Settings settings =
        joinSeconds == 0 ? plain : plain.with(Setting.JOIN, Duration.ofSeconds(joinSeconds));
    order = new ColumnOrder(settings.model());
    aligner =
        joinSeconds == 0
            ? null
            : new Aligner(settings, Wanted.PAIRS, new MapShelves(3), notices::add);
    columns = settings.model().columns().size();
    Topics topics = new Topics(options.build().key());
    for (String filter : filters) topics.add(filter);
    topics.check();
    batcher = new Batcher(settings, options.build(), topics, marks, message -> false, topic -> {});
    Batch opening = batcher.batch(List.of());
    assertThat(opening.isBacklog()).isTrue();
    assertThat(rowsOf(opening)).isEmpty();
    assertThat(batcher.batch(List.of(Transition.STARTED)).isBacklog()).isFalse();
  }

  /** The rows that a message makes, each as its key and then its values or why it is skipped. */
  private List<String> send(String topic, String payload) {
    Envelope envelope = new Envelope(0, false, false, subscription);
    return rowsOf(
        batcher.batch(
            List.of(new Message(topic, payload.getBytes(UTF_8), envelope, now, () -> {}))));
  }

  private List<String> rowsOf(Batch batch) {
    marks.putAll(batch.marks());
    marks.values().removeIf(String::isEmpty);
    if (aligner != null && batch.size() > 0) {
      aligner.accept(order.toReading(batch));
      batch = order.toDeclared(aligner.next());
    }
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      List<Double> values = new ArrayList<>();
      for (int column = 0; column < columns; column++) values.add(batch.get(column, row));
      rows.add(
          (batch.isKeyed() ? batch.key(row) + " " : "")
              + (batch.skipped(row) != null ? batch.skipped(row).label() : values));
    }
    return rows;
  }

  @Test
  void takesTheKeyFromALevelTheWholeTopicOrAField() {
    options.key("topic:2");
    subscribe("y = a*x + b", 0, "plant/#");
    assertThat(send("plant/p1/data", "{\"x\":1,\"y\":2}")).containsExactly("p1 [1.0, 2.0]");
    assertThat(send("plant", "{\"x\":1,\"y\":2}")).containsExactly(" [1.0, 2.0]");
    options.key("topic");
    subscribe("y = a*x + b", 0, "plant/#");
    assertThat(send("plant/p1", "m x=1,y=2")).containsExactly("plant/p1 [1.0, 2.0]");
    options.key("unit");
    subscribe("y = a*x + b", 0, "$share/fitters/plant/#");
    assertThat(send("plant/p1", "m,unit=u x=1,y=2\nm,unit=v x=3,y=4"))
        .containsExactly("u [1.0, 2.0]", "v [3.0, 4.0]");
  }

  @Test
  void rowsHaveTheDeclaredOrderAndNeedOnlyWhatTheFormulaReads() {
    Settings settings = Fitter.of("y = a*u + b*v", "y", "v", "spare", "u").build().settings();
    subscribe(settings, 0, "lab");
    assertThat(send("lab", "{\"u\":1,\"v\":2,\"y\":3,\"spare\":\"text\"}"))
        .containsExactly("[3.0, 2.0, NaN, 1.0]");
    assertThat(send("lab", "3")).containsExactly("[3.0, NaN, NaN, NaN]");
    subscribe(settings, 60, "lab/+");
    assertThat(send("lab/u", "1")).isEmpty();
    assertThat(send("lab/v", "2")).isEmpty();
    assertThat(send("lab/y", "3")).containsExactly("[3.0, 2.0, NaN, 1.0]");
  }

  @Test
  void passesOverTopicsThatOnlyAnEarlierRunSubscribedTo() {
    subscribe("y = a*x + b", 0, "new");
    assertThat(send("old", "{\"x\":1,\"y\":2}")).isEmpty();
  }

  @Test
  void aBareNumberIsTheTargetOnlyWhereItCannotBeAnotherSensors() {
    subscribe("heat = a*row + b", 0, "kiln/sensor/probe/state");
    assertThat(send("kiln/sensor/probe/state", "843.5")).containsExactly("[843.5]");
    subscribe("probe = a*row + b", 0, "kiln/sensor/+/state");
    assertThat(send("kiln/sensor/probe/state", "843.5")).containsExactly("[843.5]");
    assertThat(send("kiln/sensor/uptime/state", "60")).containsExactly("[NaN]");
    options.key("topic:3");
    subscribe("heat = a*row + b", 0, "kiln/sensor/+/state");
    assertThat(send("kiln/sensor/top/state", "7")).containsExactly("top [7.0]");
  }

  @Test
  void countsAnOversizedMessage() {
    subscribe("y = a*row + b", 0, "t");
    assertThat(send("t", " ".repeat(Batcher.LARGEST_MESSAGE) + "1")).containsExactly("malformed");
  }

  @Test
  void joinsTheLatestFreshInputToEachTarget() {
    subscribe("reference = a*probe + b", 30, "kiln/sensor/+/state");
    assertThat(send("kiln/sensor/reference/state", "9")).containsExactly("unpaired");
    assertThat(send("kiln/sensor/probe/state", "1")).isEmpty();
    assertThat(send("kiln/sensor/probe/state", "2")).containsExactly("no_target");
    now += 30_000;
    assertThat(send("kiln/sensor/reference/state", "9")).containsExactly("[2.0, 9.0]");
    now += 1;
    assertThat(send("kiln/sensor/reference/state", "9")).containsExactly("unpaired");
    send("kiln/sensor/probe/state", "nan");
    assertThat(send("kiln/sensor/reference/state", "9")).containsExactly("[NaN, 9.0]");
    assertThat(send("kiln/sensor/uptime/state", "9")).containsExactly("missing");
    assertThat(send("kiln/sensor/probe/state", "{\"cut")).containsExactly("malformed");
  }

  @Test
  void tellsEqualFieldsApartByTheirTopics() {
    options.where("cheap.battery > 10");
    subscribe("good.temperature = a*cheap.temperature + b", 30, "zigbee2mqtt/+");
    send("zigbee2mqtt/cheap", "{\"temperature\":21.5,\"battery\":80}");
    send("zigbee2mqtt/other", "{\"temperature\":5}");
    assertThat(send("zigbee2mqtt/good", "{\"temperature\":20}")).containsExactly("[21.5, 20.0]");
    now += 31_000;
    assertThat(send("zigbee2mqtt/cheap", "{\"temperature\":21.5,\"battery\":5}"))
        .containsExactly("filtered");
    assertThat(send("zigbee2mqtt/good", "{\"temperature\":20}")).containsExactly("unpaired");
  }

  @Test
  void aFilterReadsOtherTopicsToo() {
    options.where("mode == 'run' and y > x");
    subscribe("y = a*x + b", 30, "+");
    send("x", "1");
    send("mode", "run");
    assertThat(send("y", "2")).containsExactly("[1.0, 2.0]");
    assertThat(send("y", "0")).containsExactly("filtered");
    send("mode", "rinse");
    assertThat(send("y", "2")).containsExactly("filtered");
  }

  @Test
  void measuresAgeByTheMessagesOwnTimes() {
    options.time("t");
    subscribe("y = a*x + b", 30, "in", "out");
    send("in", "{\"x\":1,\"t\":\"2026-03-04T09:15:00\"}");
    assertThat(send("out", "{\"y\":2,\"t\":\"2026-03-04T09:15:20\"}"))
        .containsExactly("[1.0, 2.0]");
    assertThat(send("out", "{\"y\":2,\"t\":\"2026-03-04T09:16:00\"}")).containsExactly("unpaired");
  }

  @Test
  void joinsWithinEachKeyAndHoldsOnlySoManyKeys() {
    options.key("topic:1");
    subscribe("ref = a*raw + b", 30, "+/raw", "+/ref");
    for (int unit = 1; unit <= 5; unit++) send("u" + unit + "/raw", "" + unit);
    assertThat(send("u3/ref", "9")).containsExactly("u3 [3.0, 9.0]");
    assertThat(send("u4/ref", "9")).containsExactly("u4 key_limit");
  }

  @Test
  void oneReferenceServesAFleet() {
    options.key("topic:3");
    subscribe("reference = a*raw + b", 30, "lab/sensors/+", "lab/reference");
    send("lab/sensors/s1", "{\"raw\":1}");
    now += 20_000;
    send("lab/sensors/s2", "{\"raw\":2}");
    assertThat(send("lab/reference", "9")).containsExactly("s1 [1.0, 9.0]", "s2 [2.0, 9.0]");
    now += 20_000;
    assertThat(send("lab/reference", "8")).containsExactly("s1 unpaired", "s2 [2.0, 8.0]");
    assertThat(send("lab/reference", "7")).containsExactly("s2 [2.0, 7.0]");
  }

  @Test
  void takesUpTheInputsThatAStoreHoldsAsMarks() {
    options.key("topic:1");
    marks.put("mqtt-join:s1", "1 raw+value 1.5 990.0");
    marks.put("mqtt-join:s2", "2 raw+value 2.5 1.0 WHILE_FRESH");
    marks.put("mqtt-join:s3", "2 raw+value 3.5 990.0 SPENT");
    subscribe("y = a*`raw value` + b", 30, "+/+");
    assertThat(marks.keySet()).noneMatch(source -> source.startsWith("mqtt-join"));
    assertThat(send("s1/y", "2")).containsExactly("s1 [1.5, 2.0]");
    assertThat(send("s2/y", "2")).containsExactly("s2 unpaired");
    assertThat(send("s3/y", "2")).containsExactly("s3 unpaired");
  }

  private void enterBacklog() {
    assertThat(batcher.batch(List.of(Transition.RESUMED)).isBacklog()).isTrue();
  }

  @Test
  void anInputFromABacklogServesOneTarget() {
    subscribe("y = a*x + b", 30, "+");
    enterBacklog();
    send("x", "1");
    now += 60_000;
    assertThat(send("y", "2")).containsExactly("[1.0, 2.0]");
    assertThat(send("y", "3")).containsExactly("unpaired");
    assertThat(notices).singleElement().asString().contains("`time` recovers them");
    send("x", "4");
    assertThat(send("y", "8")).containsExactly("[4.0, 8.0]");
  }

  @Test
  void aSharedInputFromABacklogServesEachKeyOnce() {
    options.key("topic:2");
    subscribe("y = a*x + b", 30, "x", "y/+");
    enterBacklog();
    send("x", "{\"x\":1}");
    assertThat(send("y/s1", "{\"y\":2}")).containsExactly("s1 [1.0, 2.0]");
    assertThat(send("y/s2", "{\"y\":3}")).containsExactly("s2 [1.0, 3.0]");
    assertThat(send("y/s1", "{\"y\":4}")).containsExactly("s1 unpaired");
  }

  @Test
  void timesInTheMessagesRecoverABacklog() {
    options.time("t");
    subscribe("y = a*x + b", 30, "+");
    enterBacklog();
    send("in", "{\"x\":1,\"t\":1700000000}");
    assertThat(send("out", "{\"y\":2,\"t\":1700000010}")).containsExactly("[1.0, 2.0]");
    assertThat(send("out", "{\"y\":3,\"t\":1700000020}")).containsExactly("[1.0, 3.0]");
    assertThat(send("out", "{\"y\":4,\"t\":1700000040}")).containsExactly("unpaired");
    assertThat(notices).isEmpty();
  }

  /** How many rows one reading makes when it comes by these subscriptions in turn. */
  private long rowsFromCopies(int... subscriptions) {
    subscribe("y = a*row + b", 0, "t");
    List<String> rows = new ArrayList<>();
    for (int each : subscriptions) {
      subscription = each;
      rows.addAll(send("t", "5"));
    }
    return rows.stream().filter(row -> !row.equals("repeated")).count();
  }

  @Test
  void aMessageCountsOnceHoweverManySubscriptionsBringIt() {
    assertThat(rowsFromCopies(1, 2, 1, 2, 1, 2)).isEqualTo(3);
    assertThat(rowsFromCopies(1, 2, 3, 1, 2, 3)).isEqualTo(2);
    assertThat(rowsFromCopies(1, 1, 1, 2, 2)).isEqualTo(5);
    assertThat(rowsFromCopies(0, 0, 0)).isEqualTo(3);
  }

  @Test
  void refusesTopicsThatCannotWork() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> subscribe("y = a*x + b", 0, "a/+", "+/b/#"))
        .withMessageContaining("overlap");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> subscribe("y = a*x + b", 0, "a/#/b"))
        .withMessageContaining("not a topic filter");
    options.key("topic:3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> subscribe("y = a*x + b", 0, "a/+"))
        .withMessageContaining("level 3");
    options.key("topic:0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> subscribe("y = a*x + b", 0, "a/+"))
        .withMessageContaining("count from 1");
  }
}
