package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Step;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Kafka;
import io.fluxfit.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What can happen to a group, a topic or a transaction, on a real broker. */
@Timeout(400)
class KafkaFitIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir static Path folder;
  private static Kafka kafka;

  @BeforeAll
  static void startBroker() throws IOException {
    kafka = new Kafka(folder);
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  /** A fit of the topic of this name. */
  private static final class Run implements AutoCloseable {
    final Map<String, Long> counts = new ConcurrentHashMap<>();
    final List<Result> results = new CopyOnWriteArrayList<>();
    final List<String> notices = new CopyOnWriteArrayList<>();
    final KafkaFit fit;
    private final FutureTask<Void> running;

    Run(String topic) {
      this(kafka.url(topic), line(), Map.of(), step -> {});
    }

    Run(String url, FitterBuilder builder, Map<String, String> settings, Consumer<Step> onStep) {
      Map<String, String> client = new HashMap<>(settings);
      client.putAll(Map.of("num.stream.threads", "1", "heartbeat.interval.ms", "100"));
      // Loading state, rebalancing and closing each wait for a fetch to end.
      client.put("fetch.max.wait.ms", "20");
      fit = new KafkaFit(KafkaUrl.parse(url), ReadOptions.defaults(), client).notices(notices::add);
      Consumer<Event> listener =
          event -> {
            if (event instanceof Result result) results.add(result);
            if (!(event instanceof Step step)) return;
            onStep.accept(step);
            counts.put(String.valueOf(step.key()), step.n());
          };
      running =
          new FutureTask<>(
              () -> {
                fit.run(builder.build(), Set.of(Event.Type.STEP, Event.Type.RESULT), listener);
                return null;
              });
      new Thread(running).start();
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
      assertThatCode(
              () -> Programs.await(what, PATIENCE, () -> running.isDone() || condition.call()))
          .as("with the notices %s", notices)
          .doesNotThrowAnyException();
      if (running.isDone()) running.get();
    }

    void awaitRows(String key, long rows) throws Exception {
      await(rows + " rows of " + key, () -> counts.getOrDefault(key, 0L) >= rows);
    }

    /** Stops it, and gives the number of rows in each key's fit. */
    Map<String, Long> finish() throws ExecutionException, InterruptedException {
      close();
      Map<String, Long> rows = new HashMap<>();
      for (Result result : results) rows.put(String.valueOf(result.key()), result.n());
      return rows;
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
      fit.stop();
      running.get();
    }
  }

  private static FitterBuilder line() {
    return Fitter.of(RecordedTopics.FORMULA, "x");
  }

  private static void send(String topic, String key, int records) {
    try (KafkaProducer<String, String> producer = kafka.producer()) {
      for (int row = 0; row < records; row++) {
        var unused = producer.send(RecordedTopics.rows(topic, key, row, row + 1));
      }
    }
  }

  private static void sendAt(String topic, long millis, String key, String value) {
    try (KafkaProducer<String, String> producer = kafka.producer()) {
      var unused = producer.send(new ProducerRecord<>(topic, null, millis, key, value));
    }
  }

  @Test
  void aJoinGoesByTheRecordsTimesAndOutlastsARestart() throws Exception {
    kafka.createTopic("parts", 1);
    long now = System.currentTimeMillis();
    FitterBuilder joining = line().join(Duration.ofSeconds(30));
    sendAt("parts", now - 99_000, "x", "1");
    sendAt("parts", now - 50_000, "y", "7");
    sendAt("parts", now - 9_000, "s1", "{\"x\":2}");
    sendAt("parts", now - 8_000, "x", "3");
    sendAt("parts", now - 7_000, "y", "7");
    try (Run first = new Run(kafka.url("parts"), joining, Map.of(), step -> {})) {
      first.awaitRows("null", 1);
    }
    sendAt("parts", now, "s1", "{\"y\":5}");
    try (Run second = new Run(kafka.url("parts"), joining, Map.of(), step -> {})) {
      second.awaitRows("s1", 1);
      assertThat(second.finish()).isEqualTo(Map.of("null", 1L, "s1", 1L));
    }
  }

  private static KafkaProducer<byte[], byte[]> bytesProducer() {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", kafka.address()),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  private static long committed(String topic) throws Exception {
    try (Admin admin = kafka.admin()) {
      return admin
          .listConsumerGroupOffsets("fluxfit-fit-" + topic)
          .partitionsToOffsetAndMetadata()
          .get()
          .get(new TopicPartition(topic, 0))
          .offset();
    }
  }

  /** As the broker does once the group has been empty for a week. */
  private static void expireOffsets(String topic) throws InterruptedException {
    try (Admin admin = kafka.admin()) {
      Programs.await(
          "the group to be empty",
          PATIENCE,
          () -> admin.deleteConsumerGroups(List.of("fluxfit-fit-" + topic)).all().get() == null);
    }
  }

  @Test
  void eachRecordCountsOnceAfterOffsetsExpireAndAfterTheTopicIsMadeAgain() throws Exception {
    kafka.createTopic("once", 1);
    // Rows without a key go through the repartition topic, whose offsets expire too.
    send("once", null, 20);
    send("once", "a", 30);
    try (Run run = new Run("once")) {
      run.awaitRows("a", 30);
      run.awaitRows("null", 20);
    }
    expireOffsets("once");
    send("once", null, 1);
    send("once", "a", 2);
    try (Run run = new Run("once")) {
      run.await("the new rows", () -> committed("once") == 53 && run.counts.size() == 2);
      assertThat(run.finish()).isEqualTo(Map.of("a", 32L, "null", 21L));
      assertThat(run.notices).anyMatch(notice -> notice.contains("have expired"));
    }
    deleteTopic("once");
    kafka.createTopic("once", 1);
    send("once", "a", 60);
    // A commit that the deletion overtakes waits for so long.
    Map<String, String> impatient = Map.of("max.block.ms", "4000");
    try (Run run = new Run(kafka.url("once"), line(), impatient, step -> {})) {
      run.await("the new topic", () -> committed("once") == 60);
      deleteTopic("once");
      run.await("its absence", () -> run.fit.outage().orElse("").contains("was deleted"));
      kafka.createTopic("once", 1);
      send("once", "a", 7);
      run.await("the third topic", () -> committed("once") == 7);
      assertThat(run.finish()).isEqualTo(Map.of("a", 99L, "null", 21L));
    }
  }

  private static void deleteTopic(String topic) throws Exception {
    try (Admin admin = kafka.admin()) {
      admin.deleteTopics(List.of(topic)).all().get();
    }
  }

  @Test
  void releasedStateWithoutOffsetsIsRefusedUntilTheyAreSet() throws Exception {
    kafka.createTopic("released", 1);
    send("released", "early", 80);
    String prefix = "fluxfit-fit-released-";
    for (String topic : RecordedTopics.TOPICS) kafka.createTopic(prefix + topic, 1);
    try (KafkaProducer<byte[], byte[]> producer = bytesProducer()) {
      for (RecordedTopics.Entry entry : RecordedTopics.read(1)) {
        if (entry.topic().equals(RecordedTopics.REPARTITION)) continue;
        String topic = prefix + entry.topic();
        var unused =
            producer.send(new ProducerRecord<>(topic, entry.key().get(), entry.value().get()));
      }
    }
    Run refused =
        new Run(kafka.url("released"), line(), Map.of("session.timeout.ms", "2000"), step -> {});
    assertThatThrownBy(() -> refused.awaitRows("early", 81))
        .hasMessageContainingAll("does not say which records", "was saved, 2");
    try (Admin admin = kafka.admin()) {
      var offsets = Map.of(new TopicPartition("released", 0), new OffsetAndMetadata(80));
      Programs.await(
          "the group to be empty",
          PATIENCE,
          () ->
              admin.alterConsumerGroupOffsets("fluxfit-fit-released", offsets).all().get() == null);
    }
    send("released", "early", 5);
    try (Run run = new Run("released")) {
      run.awaitRows("early", 85);
      assertThat(run.finish()).containsEntry("early", 85L);
    }
  }

  @Test
  void aRecordThatOutlastsItsTransactionShowsAndIsThenLearnedOnce() throws Exception {
    kafka.createTopic("slow", 1);
    send("slow", "slow", 1);
    send("slow", "next", 3);
    CountDownLatch noticed = new CountDownLatch(1);
    Consumer<Step> dawdle =
        step -> {
          if (!"slow".equals(step.key())) return;
          try {
            noticed.await();
            Thread.sleep(1_200);
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        };
    try (Run run =
        new Run(kafka.url("slow"), line(), Map.of("transaction.timeout.ms", "1000"), dawdle)) {
      run.await("the standstill", () -> run.fit.outage().isPresent());
      assertThat(run.fit.outage().orElseThrow()).contains("offset 0 in partition 0 of 'slow'");
      noticed.countDown();
      run.await("the records", () -> committed("slow") == 4 && run.fit.outage().isEmpty());
      run.await(
          "the new start",
          () ->
              String.join("\n", run.notices)
                  .matches("(?s).*going on with transaction.timeout.ms=.*its share.*"));
      assertThat(run.finish()).isEqualTo(Map.of("slow", 1L, "next", 3L));
    }
  }

  @Test
  void keysExpireOnlyOnceTheirBacklogIsReadAndWhatWasDeletedOfItIsNamed() throws Exception {
    kafka.createTopic("idle", 1);
    send("idle", "gone", 4);
    send("idle", "back", 5);
    try (Run run = new Run("idle")) {
      run.awaitRows("back", 5);
    }
    send("idle", "deleted", 3);
    send("idle", "busy", 20);
    send("idle", "back", 1);
    try (Admin admin = kafka.admin()) {
      admin
          .deleteRecords(Map.of(new TopicPartition("idle", 0), RecordsToDelete.beforeOffset(12)))
          .all()
          .get();
    }
    FitterBuilder expiring = line().with(Setting.EXPIRE_AFTER, Duration.ofSeconds(1));
    Consumer<Step> slowly = step -> LockSupport.parkNanos(100_000_000);
    try (Run run = new Run(kafka.url("idle"), expiring, Map.of("max.poll.records", "1"), slowly)) {
      run.await("all to expire", () -> run.results.size() >= 3);
      assertThat(run.results.stream().map(result -> result.key() + " " + result.n()))
          .containsExactlyInAnyOrder("gone 4", "back 6", "busy 20");
      assertThat(run.notices).anyMatch(notice -> notice.matches("offsets 9 to 11 .* deleted .*"));
    }
  }

  @Test
  void integerKeysAndFramedJsonAreReadAndAvroIsNamed() throws Exception {
    kafka.createTopic("encoded", 1);
    HexFormat hex = HexFormat.of();
    String json = hex.formatHex("{\"x\":1,\"y\":2}".getBytes(UTF_8));
    try (KafkaProducer<byte[], byte[]> producer = bytesProducer()) {
      // But for their control bytes, the first two would be the numbers 42 and 5.
      for (String value : List.of("000000000a023432", "00000035", json, "0000000001" + json))
        producer
            .send(new ProducerRecord<>("encoded", hex.parseHex("000000c8"), hex.parseHex(value)))
            .get();
    }
    try (Run run = new Run("encoded")) {
      run.awaitRows("200", 2);
      assertThat(run.notices)
          .anyMatch(notice -> notice.matches(".*offset 0: malformed.*Avro.*write JSON"))
          .anyMatch(notice -> notice.matches(".*offset 1: malformed.*binary number.*"));
    }
  }

  @Test
  void aBrokerThatIsAwayIsAnOutage() throws Exception {
    Kafka doomed = new Kafka(folder.resolve("doomed"));
    doomed.createTopic("away", 1);
    try (Run run =
        new Run(doomed.url("away"), line(), Map.of("request.timeout.ms", "2000"), step -> {})) {
      run.await("the start", () -> !run.notices.isEmpty());
      doomed.close();
      run.await("the outage", () -> run.fit.outage().orElse("").contains("does not answer"));
      assertThat(run.notices).anyMatch(notice -> notice.contains("does not answer"));
    }
  }

  /** These are the versions that Spring Boot 3.5 and 4.0 give to a program. */
  @Test
  void fitsAndStopsWithOlderClients() throws Exception {
    kafka.createTopic("clients", 1);
    send("clients", "a", 3);
    try (Fluxfit.Running first = startWith("3.9.1");
        Fluxfit.Running second = startWith("4.1.1")) {
      assertFitsAndLeaves(first, "3.9.1");
      assertFitsAndLeaves(second, "4.1.1");
    }
  }

  private static Fluxfit.Running startWith(String version) throws IOException {
    Path jars = Path.of("target/kafka-" + version);
    if (!Files.isDirectory(jars)) Programs.absent(jars + " is missing; mvn verify fetches it");
    ProcessBuilder command =
        Fluxfit.command(List.of(), "fit", "y ~ x", kafka.url("clients"), "--name=" + version);
    List<String> words = command.command();
    words.addAll(List.of("--emit=step,result", "--output=json"));
    int path = words.indexOf("-cp") + 1;
    words.set(path, jars + "/*" + File.pathSeparator + words.get(path));
    return Fluxfit.start(command);
  }

  private static void assertFitsAndLeaves(Fluxfit.Running fit, String name) throws Exception {
    Programs.await(
        "the rows", PATIENCE, () -> !fit.process().isAlive() || fit.out().contains("\"n\":3"));
    Fluxfit.Outcome outcome = fit.terminate();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.result().path("n").asInt()).isEqualTo(3);
    String group = "fluxfit-" + name + "-clients";
    try (Admin admin = kafka.admin()) {
      assertThat(admin.describeConsumerGroups(List.of(group)).all().get().get(group).members())
          .isEmpty();
    }
  }
}
