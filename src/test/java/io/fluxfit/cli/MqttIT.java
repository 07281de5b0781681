package io.fluxfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The command line against a real broker. */
class MqttIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  @TempDir Path folder;

  static List<String> examples() throws IOException {
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(Path.of("docs/mqtt.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static List<String> arguments(String line) {
    return WORD.matcher(line)
        .results()
        .skip(1)
        .map(w -> w.group(w.group(1) != null ? 1 : 2))
        .toList();
  }

  private static Running subscribed(String... args) throws Exception {
    Running fit = Fluxfit.start(args);
    Programs.await(
        "the subscription",
        PATIENCE,
        () -> fit.err().contains("subscribed") || !fit.process().isAlive());
    assertThat(fit.err()).contains("subscribed");
    return fit;
  }

  private static Running listen(Mosquitto broker, String filter) throws Exception {
    String program = Programs.require("mosquitto_sub").toString();
    String port = Integer.toString(broker.port());
    Running listener =
        Fluxfit.start(
            new ProcessBuilder(
                program, "-h", "127.0.0.1", "-p", port, "-q", "1", "-v", "-t", filter));
    broker.awaitSubscriber(filter);
    return listener;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleOfTheManualLearnsItsRow(String example) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      List<String> lines = example.replace("mqtt://localhost/", broker.url("")).lines().toList();
      List<String> args = new ArrayList<>(arguments(lines.get(0)));
      args.addAll(List.of("-o", "json", "--emit", "step,result"));
      try (Running fit = subscribed(args.toArray(String[]::new))) {
        for (String line : lines.subList(1, lines.size()))
          broker.publish(arguments(line).get(1), arguments(line).get(3));
        Programs.await("a step", PATIENCE, () -> fit.out().contains("step"));
        JsonNode result = fit.terminate().result();
        assertThat(result.path("n").asInt()).isOne();
        assertThat(result.path("key").isTextual()).isEqualTo(args.contains("--key"));
        assertThat(result.at("/skipped/missing").asInt())
            .isEqualTo(example.contains("nan") ? 1 : 0);
      }
    }
  }

  @Test
  void historyFromAFileCarriesOnUnderATopicLevelAndThroughARestart() throws Exception {
    Path history =
        Files.writeString(
            folder.resolve("history.csv"),
            "at,unit,x,y\n2026-03-14,s1,1,3\n2026-03-15,s1,2,5\n2026-03-16,s1,3,7\n");
    List<String> fit =
        List.of(
            "fit", "y ~ x", "--half-life=36500d", "-ojson", "--state=" + folder.resolve("state"));
    Fluxfit.run(with(fit, history.toString(), "--key=unit", "--time=at"));
    try (Mosquitto broker = new Mosquitto(folder.resolve("broker"))) {
      String[] live =
          with(
              fit, broker.url("lab/+/+"), "--key=topic:2", "--join=1h", "--emit=prediction,result");
      try (Running first = subscribed(live)) {
        broker.publish("lab/s1/x", "4");
        Programs.await("a prediction", PATIENCE, () -> first.out().contains("prediction"));
        assertThat(first.terminate().events("prediction").get(0).path("predicted").asDouble())
            .isBetween(8.99, 9.01);
      }
      try (Running second = subscribed(live)) {
        broker.publish("lab/s1/y", "9");
        Programs.await("a prediction", PATIENCE, () -> second.out().contains("prediction"));
        JsonNode result = second.terminate().result();
        assertThat(result.path("key").asText()).isEqualTo("s1");
        assertThat(result.path("observations").asInt()).isEqualTo(4);
      }
    }
  }

  @Test
  void textOnATopicOfItsOwnBeginsAndEndsTheRunsOfAJoin() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Running fit =
            subscribed(
                "fit",
                "y ~ x",
                broker.url("kiln/+"),
                "--join=1h",
                "--runs=mode == 'cool'",
                "--emit=result",
                "-ojson")) {
      for (int run = 1; run <= 2; run++) {
        broker.publish("kiln/mode", "cool");
        for (int x = 0; x < 3; x++) {
          broker.publish("kiln/x", Integer.toString(x));
          broker.publish("kiln/y", Integer.toString(run * x));
        }
        broker.publish("kiln/mode", "heat");
      }
      Programs.await("two results", PATIENCE, () -> fit.out().lines().count() == 2);
      assertThat(fit.terminate().events("result"))
          .extracting(result -> Math.round(result.at("/params/x").asDouble()))
          .containsExactly(1L, 2L);
    }
  }

  private static String[] with(List<String> words, String... more) {
    return Stream.concat(words.stream(), Stream.of(more)).toArray(String[]::new);
  }

  @Test
  void publishesLiveResultsUnderEscapedKeysAndIgnoresThemItself() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Running listener = listen(broker, "plant/fits/#");
        Running fit =
            subscribed(
                "fit",
                "y ~ x",
                broker.url("plant/#"),
                "--key",
                "id",
                "-o",
                "json",
                "--publish",
                broker.url("plant/fits/{key}/{type}"))) {
      for (int n = 1; n <= 2; n++) {
        broker.publish("plant/in", "{\"id\":\"a/#\",\"x\":" + n + ",\"y\":1}");
        String count = "\"n\":" + n;
        Programs.await("a result", PATIENCE, () -> listener.out().contains(count));
      }
      Outcome outcome = fit.terminate();
      assertThat(listener.out()).startsWith("plant/fits/a%2F%23/result {\"type\":\"result\"");
      assertThat(outcome.result().path("n").asInt()).isEqualTo(2);
      assertThat(outcome.err()).doesNotContain("missing");
    }
  }

  @Test
  void publishesEveryEventOfAPipeBeforeItEnds() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Running listener = listen(broker, "fits")) {
      Outcome outcome =
          Fluxfit.pipe(
              "x,y\n" + "1,2\n2,4\n3,7\n".repeat(1_000),
              "fit",
              "y ~ x",
              "--emit",
              "step",
              "-o",
              "json",
              "--mqtt-version",
              "3.1.1",
              "--mqtt-client-id",
              "pipe-7",
              "--publish",
              broker.url("fits"));
      List<String> printed = outcome.out().lines().map(line -> "fits " + line).toList();
      assertThat(broker.log()).contains(" as pipe-7 ");
      assertThat(printed).hasSizeGreaterThanOrEqualTo(3_000);
      Programs.await("the steps", PATIENCE, () -> listener.out().lines().toList().equals(printed));
    }
  }

  @Test
  void losesAndRepeatsNothingThroughKills() throws Exception {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int n = 0; n < 18_000; n++) {
      double x = 100 * random.nextDouble();
      String row = "{\"x\":%s,\"y\":%s}".formatted(x, x / 2 + 2 + random.nextGaussian());
      // For long stretches the sensor is steady, and its messages are all alike.
      rows.add(n % 3_000 < 1_000 ? row : rows.get(n - 1));
    }
    JsonNode expected =
        Fluxfit.pipe(String.join("\n", rows), "fit", "y ~ x", "-o", "json").result();
    try (Mosquitto broker = new Mosquitto(folder.resolve("broker"))) {
      String[] args = {
        "fit",
        "y ~ x",
        broker.url("t"),
        "-o",
        "json",
        "--emit",
        "step,result",
        "--state",
        folder.resolve("state").toString()
      };
      try (Running first = subscribed(args)) {
        broker.publish(List.of("-t", "t"), rows.subList(0, 10));
        Programs.await("a step", PATIENCE, () -> first.out().contains("\"n\":10,"));
        first.terminate();
      }
      for (int from = 10; from < rows.size(); from += 6_000) {
        broker.publish(List.of("-t", "t"), rows.subList(from, Math.min(rows.size(), from + 6_000)));
        String midway = "\"n\":" + (from + 1 + random.nextInt(4_000)) + ",";
        try (Running fit = Fluxfit.start(args)) {
          Programs.await("the middle of the backlog", PATIENCE, () -> fit.out().contains(midway));
          fit.kill();
        }
      }
      broker.stop();
      broker.start();
      broker.publish("t", "{\"x\":1}");
      args[6] = "prediction,result";
      try (Running last = Fluxfit.start(args)) {
        Programs.await("the last row", PATIENCE, () -> last.out().contains("\"actual\":null"));
        JsonNode result = last.terminate().result();
        assertThat(result.path("n").asInt()).isEqualTo(rows.size());
        for (String parameter : List.of("/params/x", "/params/intercept")) {
          assertThat(result.at(parameter).asDouble())
              .isCloseTo(expected.at(parameter).asDouble(), within(1e-10));
        }
      }
    }
  }

  @Test
  void anOutageAndItsLossesShowInHealthAndMeters() throws Exception {
    Client client = new Client(Programs.freePort());
    try (Mosquitto broker = new Mosquitto(folder);
        Running fit =
            subscribed(
                "fit",
                "y ~ x",
                broker.url("t"),
                "--name",
                "f",
                "--sequence",
                "n",
                "--serve",
                "" + client.port(),
                "--publish",
                broker.url("fits"),
                "--mqtt-publish-client-id",
                "teller")) {
      assertThat(broker.log()).contains(" as teller ");
      assertThat(client.isHealthy()).isTrue();
      broker.stop();
      awaitMeter(client, "fluxfit_source_up{fit=\"f\"} 0.0");
      awaitMeter(client, "fluxfit_broker_connected{fit=\"f\",role=\"publish\"} 0.0");
      assertThat(client.get("/healthz").status()).isEqualTo(503);
      assertThat(client.get("/api/fits").body()).contains("no connection to the MQTT broker");

      Files.delete(folder.resolve("mosquitto.db"));
      broker.start();
      broker.awaitSubscriber("t");
      assertThat(client.isHealthy()).isTrue();
      assertThat(fit.err()).contains("trying again", "has lost the session");
      awaitMeter(client, "fluxfit_broker_sessions_lost_total{fit=\"f\"} 1.0");
      awaitMeter(client, "fluxfit_events_dropped_total{fit=\"f\"} 0.0");
      broker.publish(
          "t",
          IntStream.range(0, 140)
              .filter(n -> n < 50 || n >= 90)
              .mapToObj(n -> "{\"n\":%d,\"x\":%d,\"y\":1}".formatted(n, n))
              .toArray(String[]::new));
      awaitMeter(client, "fluxfit_sequence_missed{fit=\"f\"} 40.0");
    }
  }

  private static void awaitMeter(Client client, String line) throws InterruptedException {
    Programs.await(line, PATIENCE, () -> client.get("/metrics").body().contains(line));
  }

  @Test
  void refusesWithTheReason() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      broker.stop();
      assertRefused("cannot connect to the MQTT broker", "y ~ x", broker.url("t"));
      assertRefused("cannot connect to the MQTT broker", "y ~ x", "--publish", broker.url("t"));
      assertRefused("--params a,b", "y = a*x + b", broker.url("t"));
      assertRefused("--mqtt-topic needs an mqtt:// source", "y ~ x", "--mqtt-topic", "t");
      assertRefused("needs a ws://", "y ~ x", broker.url("t"), "--mqtt-ws-path", "/ws");
      assertRefused("5 or 3.1.1", "y ~ x", broker.url("t"), "--mqtt-version", "4");
      assertRefused("no such file", "y ~ x", broker.url("t"), "--mqtt-ca", "absent.pem");
    }
  }

  private static void assertRefused(String reason, String... args) {
    List<String> words = new ArrayList<>(List.of("fit"));
    words.addAll(List.of(args));
    Outcome outcome = Fluxfit.run(words.toArray(String[]::new));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(reason).hasLineCount(1);
  }
}
