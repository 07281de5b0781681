package io.fluxfit.cli.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LivePredictionIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;

  @Test
  void bareReadingsGoBackToTheBrokerCorrectedAndOnlyOnce() throws Exception {
    String bench = "s,x,y\nA,1,2\nA,2,4\nA,3,6\nB,1,3\nB,2,6\nB,3,9\n";
    String fit = Fluxfit.pipe(bench, "fit", "y = a*x", "--key", "s", "-o", "json").out();
    String saved = Files.writeString(folder.resolve("fit.json"), fit).toString();
    try (Mosquitto broker = new Mosquitto(folder.resolve("broker"));
        Running listener =
            Fluxfit.start(
                new ProcessBuilder(
                    Programs.require("mosquitto_sub").toString(),
                    "-h",
                    "127.0.0.1",
                    "-p",
                    "" + broker.port(),
                    "-t",
                    "probe/+/true"));
        Running predict =
            Fluxfit.start(
                "predict",
                saved,
                broker.url("probe/+/+"),
                "--key",
                "topic:2",
                "--publish",
                broker.url("probe/{key}/true"))) {
      broker.awaitSubscriber("probe/+/true");
      broker.awaitSubscriber("probe/+/+");
      broker.publish("probe/A/x", "2.5");
      broker.publish("probe/C/x", "1");
      broker.publish("probe/B/x", "{\"x\": 10}");
      Programs.await("the answers", PATIENCE, () -> listener.out().lines().count() == 2);
      Outcome outcome = predict.terminate();

      List<JsonNode> answers = listener.out().lines().map(Client::parse).toList();
      assertThat(answers)
          .extracting(answer -> answer.get("key").asText())
          .containsExactly("A", "B");
      assertThat(answers.get(0).get("predicted").asDouble()).isCloseTo(5, within(1e-9));
      assertThat(answers.get(1).get("extrapolated").asBoolean()).isTrue();
      assertThat(outcome.out().lines())
          .hasSize(4)
          .first()
          .asString()
          .startsWith("time,key,x,predicted");
      assertThat(outcome.err()).contains("2 rows predicted", "no fit for the key C");
      assertThat(outcome.status()).isZero();
    }
  }

  @Test
  void aReadingIsAcknowledgedOnlyOnceItsAnswerIsPublished() throws Exception {
    String fit = Fluxfit.pipe("x,y\n1,2\n2,4\n3,6\n", "fit", "y = a*x", "-o", "json").out();
    String saved = Files.writeString(folder.resolve("fit.json"), fit).toString();
    try (Mosquitto from = new Mosquitto(folder.resolve("from"));
        Mosquitto to = new Mosquitto(folder.resolve("to"))) {
      String[] call = {
        "predict", saved, from.url("x"), "--mqtt-client-id=probe", "--publish", to.url("true")
      };
      try (Running first = Fluxfit.start(call)) {
        from.awaitSubscriber("x");
        to.stop();
        from.publish("x", "2.5");
        Programs.await("the answer", PATIENCE, () -> first.out().contains(",2.5,"));
        // Time for an acknowledgement that came too early to reach the broker.
        Thread.sleep(300);
      }
      to.start();
      try (Running second = Fluxfit.start(call)) {
        Programs.await("the reading again", PATIENCE, () -> second.out().contains(",2.5,"));
        assertThat(second.terminate().status()).isZero();
      }
    }
  }

  @Test
  void aFollowedLogMayComeBackWithOtherColumns() throws Exception {
    String fit = Fluxfit.pipe("x,y\n1,2\n2,4\n3,6\n", "fit", "y = a*x", "-o", "json").out();
    String saved = Files.writeString(folder.resolve("fit.json"), fit).toString();
    Path log = Files.writeString(folder.resolve("log.csv"), "note,x\nfirst,1\n");
    try (Running predict = Fluxfit.start("predict", saved, log.toString(), "--follow")) {
      Programs.await("the first row", PATIENCE, () -> predict.out().contains("first"));
      Files.move(log, folder.resolve("log.1"));
      Files.writeString(log, "x,note\n2,second\n");
      Programs.await("the second row", PATIENCE, () -> predict.out().contains("second"));
      assertThat(predict.terminate().out()).contains("\nsecond,2,");
    }
  }
}
