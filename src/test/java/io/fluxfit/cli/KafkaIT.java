package io.fluxfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.kafka.KafkaFit;
import io.fluxfit.kafka.KafkaUrl;
import io.fluxfit.metrics.FitMetrics;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Kafka;
import io.fluxfit.testing.Programs;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Fits over a real broker. */
@Timeout(400)
class KafkaIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int KEYS = 1_000;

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

  /** What has been committed to a topic of events. */
  private static final class Published implements AutoCloseable {
    final Map<String, JsonNode> results = new HashMap<>();
    final List<JsonNode> others = new ArrayList<>();
    private final KafkaConsumer<String, String> reader;

    Published(String topic) {
      reader = kafka.reader(topic);
    }

    long rows() {
      return results.values().stream().mapToLong(result -> result.path("n").asLong()).sum();
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException {
      Programs.await(
          what,
          PATIENCE,
          () -> {
            for (int i = 0; i < 100; i++) {
              var records = reader.poll(Duration.ofMillis(20));
              if (records.isEmpty()) break;
              for (ConsumerRecord<String, String> record : records) {
                JsonNode event = JSON.readTree(record.value());
                if (event.path("type").asText().equals("result")) results.put(record.key(), event);
                else others.add(event);
              }
            }
            return condition.getAsBoolean();
          });
    }

    @Override
    public void close() {
      reader.close();
    }
  }

  /** An instance in this process, as a library user runs it. */
  private static final class Instance implements AutoCloseable {
    final MeterRegistry registry = new SimpleMeterRegistry();
    final List<String> notices = new CopyOnWriteArrayList<>();
    private final KafkaFit fit;
    private final FutureTask<Void> running;

    Instance(String topic) {
      Map<String, String> client =
          Map.of("num.stream.threads", "1", "heartbeat.interval.ms", "300");
      fit = new KafkaFit(KafkaUrl.parse(kafka.url(topic)), ReadOptions.defaults(), client);
      fit.notices(notices::add).publishTo(KafkaUrl.parse(kafka.url(topic + "-fits")));
      Fitter fitter = Fitter.of("y = a*elapsed + b").observedBy(new FitMetrics(registry)).build();
      running =
          new FutureTask<>(
              () -> {
                fit.run(fitter, Set.of(Event.Type.RESULT), event -> {});
                return null;
              });
      new Thread(running).start();
    }

    Set<String> meteredKeys() {
      return registry.find("fluxfit.loss").meters().stream()
          .map(meter -> meter.getId().getTag("key"))
          .collect(Collectors.toSet());
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
      fit.stop();
      running.get();
    }
  }

  private static String config(String... lines) throws IOException {
    return Files.write(Files.createTempFile(folder, "kafka", ".properties"), List.of(lines))
        .toString();
  }

  private static void send(String topic, List<String> values) {
    try (KafkaProducer<String, String> producer = kafka.producer()) {
      for (int i = 0; i < values.size(); i++) {
        // Each sensor's rows are spread over the partitions, so they must be brought together.
        var unused = producer.send(new ProducerRecord<>(topic, "gateway " + i % 13, values.get(i)));
      }
    }
  }

  @Test
  void predictPublishesEachRecordAndGoesOnWhereItStopped() throws Exception {
    String fit = Fluxfit.pipe("x,y\n1,2\n2,4\n3,6\n", "fit", "y = a*x", "-o", "json").out();
    String saved = Files.writeString(folder.resolve("doubling.json"), fit).toString();
    kafka.createTopic("raw", 1);
    kafka.createTopic("corrected", 1);
    try (Published published = new Published("corrected")) {
      for (String reading : List.of("1", "{\"x\": 2}")) {
        send("raw", List.of(reading));
        int before = published.others.size();
        try (Running predict =
            Fluxfit.start(
                "predict", saved, kafka.url("raw"), "--publish", kafka.url("corrected"))) {
          published.await("the answer", () -> published.others.size() > before);
          assertThat(predict.terminate().out().lines()).hasSize(2);
        }
      }
      assertThat(published.others)
          .extracting(answer -> Math.round(answer.path("predicted").asDouble()))
          .containsExactly(2L, 4L);
    }
  }

  @Test
  void everyKeyEndsAsTheBatchFitThroughAKillAndANewProcess() throws Exception {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < 60 * KEYS; row++) {
      int sensor = random.nextInt(KEYS);
      double x = 100 * random.nextDouble();
      rows.add(
          "{\"sensor\":\"s%d\",\"x\":%s,\"y\":%s}"
              .formatted(sensor, x, sensor * x / KEYS + random.nextGaussian()));
    }
    Outcome batch =
        Fluxfit.pipe(String.join("\n", rows), "fit", "y ~ x", "--key", "sensor", "-o", "json");
    kafka.createTopic("readings", 4);
    kafka.createTopic("fits", 2);
    String[] args = {
      "fit",
      "y ~ x",
      kafka.url("readings"),
      "--key",
      "sensor",
      "--name",
      "calibration",
      "-o",
      "json",
      "--publish",
      kafka.url("fits"),
      "--kafka-config",
      config("num.stream.threads=1", "session.timeout.ms=6000", "heartbeat.interval.ms=500")
    };
    try (Published published = new Published("fits");
        Running doomed = Fluxfit.start(args);
        Running survivor = Fluxfit.start(args)) {
      Programs.await(
          "both",
          PATIENCE,
          () -> doomed.err().contains("fitting") && survivor.err().contains("fitting"));
      send("readings", rows.subList(0, 10 * KEYS));
      published.await("the first rows", () -> published.rows() == 10 * KEYS);
      Thread feeder = new Thread(() -> send("readings", rows.subList(10 * KEYS, 50 * KEYS)));
      feeder.start();
      published.await("the stream to flow", () -> published.rows() > 10 * KEYS);
      doomed.kill();
      try (Running added = Fluxfit.start(args)) {
        feeder.join();
        send("readings", rows.subList(50 * KEYS, rows.size()));
        published.await("every row", () -> published.rows() >= rows.size());
        assertThat(published.results).hasSize(KEYS);
        for (JsonNode expected : batch.events("result"))
          assertSameFit(published.results.get(expected.path("key").asText()), expected);
        added.terminate();
      }
      Outcome last = survivor.terminate();
      assertThat(last.status()).as(last.err()).isZero();
      for (JsonNode result : last.events("result"))
        assertSameFit(result, published.results.get(result.path("key").asText()));
    }
    assertRefused(
        "was made for formula y~x", "y ~ z", kafka.url("readings"), "--name", "calibration");
  }

  private static void assertSameFit(JsonNode result, JsonNode expected) {
    assertThat(result.path("n")).isEqualTo(expected.path("n"));
    for (String parameter : List.of("/params/x", "/params/intercept")) {
      assertThat(result.at(parameter).asDouble())
          .isCloseTo(expected.at(parameter).asDouble(), within(1e-9));
    }
  }

  @Test
  void fitsByRecordKeyAndTimeSkipsBadRecordsAndMovesMetersWithPartitions() throws Exception {
    kafka.createTopic("plain", 4);
    kafka.createTopic("plain-fits", 1);
    try (KafkaProducer<String, String> producer = kafka.producer()) {
      List<ProducerRecord<String, String>> records = new ArrayList<>();
      long start = System.currentTimeMillis() - 10_000;
      for (long second = 0; second < 4; second++) {
        long time = start + 1_000 * second;
        for (int key = 0; key < 20; key++)
          records.add(new ProducerRecord<>("plain", null, time, "k" + key, "" + 3 * second));
        records.add(new ProducerRecord<>("plain", (int) second, time, null, "m y=" + 5 * second));
      }
      records.add(new ProducerRecord<>("plain", "k0", "{\"y\":"));
      records.add(new ProducerRecord<>("plain", "k0", null));
      records.add(new ProducerRecord<>("plain", "k".repeat(5_000), "1"));
      records.add(new ProducerRecord<>("plain", "many", "m y=1\n".repeat(100_000)));
      for (ProducerRecord<String, String> record : records) producer.send(record).get();
    }
    try (Published published = new Published("plain-fits");
        Instance first = new Instance("plain")) {
      published.await(
          "every row", () -> published.rows() == 100_084 && first.meteredKeys().size() == 22);
      assertThat(published.results.get("k7").at("/params/a").asDouble()).isCloseTo(3, within(1e-5));
      assertThat(published.results.get(null).at("/params/a").asDouble()).isCloseTo(5, within(1e-5));
      published.await(
          "the skips",
          () ->
              published
                  .results
                  .get("k0")
                  .path("skipped")
                  .toString()
                  .equals("{\"missing\":1,\"malformed\":1}"));
      assertThat(first.notices)
          .anyMatch(notice -> notice.matches("partition \\d, offset \\d+: malformed.*"));
      try (Instance second = new Instance("plain")) {
        Programs.await(
            "the meters to be shared out",
            PATIENCE,
            () ->
                !second.meteredKeys().isEmpty()
                    && Collections.disjoint(first.meteredKeys(), second.meteredKeys())
                    && first.meteredKeys().size() + second.meteredKeys().size() == 22);
      }
    }
  }

  @Test
  void publishesFromAnotherSourceWithCredentials() throws Exception {
    String csv = "id,x,y\np,1,2\np,2,4\np,3,7\n";
    Outcome outcome =
        Fluxfit.pipe(
            csv,
            "fit",
            "y ~ x",
            "--key",
            "id",
            "--emit",
            "step,result",
            "--publish",
            kafka.guardedUrl("created"),
            "--kafka-config",
            login("\"hunter2\""));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    try (Published published = new Published("created")) {
      published.await("the result", () -> published.rows() == 3);
      assertThat(published.results).containsOnlyKeys("p");
      assertThat(published.others).hasSize(3);
    }
  }

  private static String login(String password) throws IOException {
    return config(
        "security.protocol=SASL_PLAINTEXT",
        "sasl.mechanism=PLAIN",
        "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=\"ann\" password="
            + password
            + ";");
  }

  @Test
  void refusesWithTheReason() throws Exception {
    String url = kafka.url("absent");
    assertRefused("has no topic 'absent'", "y ~ x", url);
    assertRefused(
        "keeps the state itself", "y ~ x", url, "--state", folder.resolve("s").toString());
    assertRefused("--follow is for files", "y ~ x", url, "--follow");
    assertRefused("every key in one process", "y ~ x", url, "--report", folder + "/r.html");
    assertRefused("its own events", "y ~ x", url, "--publish", url);
    assertRefused("source's cluster", "y ~ x", url, "--publish", kafka.guardedUrl("other"));
    assertRefused("only letters", "y ~ x", url, "--name", "two words");
    assertRefused("--params a,b", "y = a*x + b", url);
    assertRefused("no such file", "y ~ x", url, "--kafka-config", "absent.properties");
    assertRefused(
        "exactly_once_v2",
        "y ~ x",
        url,
        "--kafka-config",
        config("processing.guarantee=at_least_once"));
    String guarded = kafka.guardedUrl("absent");
    assertRefused(
        "Authentication failed", "y ~ x", guarded, "--kafka-config", login("\"hunter3\""));
    assertRefused("malformed", "y ~ x", guarded, "--kafka-config", login("my hunter3"));
    assertRefused(
        "no broker answers", "y ~ x", guarded, "--kafka-config", config("request.timeout.ms=1000"));
  }

  private static void assertRefused(String reason, String... args) {
    List<String> words = new ArrayList<>(List.of("fit"));
    words.addAll(List.of(args));
    Outcome outcome = Fluxfit.run(words.toArray(String[]::new));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(reason).doesNotContain("hunter", "Exception");
  }
}
