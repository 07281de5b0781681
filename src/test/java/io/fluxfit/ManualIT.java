package io.fluxfit;

import static io.fluxfit.testing.Client.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Kafka;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.ManualExample;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java examples that need a server, each against a real one. */
class ManualIT {
  @TempDir Path folder;

  private Running start(String scheme, String address) throws Exception {
    List<ManualExample> examples = ManualExample.needing(scheme);
    assertThat(examples).hasSize(1);
    return Fluxfit.start(ManualExample.command(folder, List.of(examples.get(0).aimedAt(address))));
  }

  private static void awaitOutput(Running program, String text) throws Exception {
    Programs.await(
        text, PATIENCE, () -> program.out().contains(text) || !program.process().isAlive());
    assertThat(program.out()).as(program.err()).contains(text);
  }

  @Test
  void theMqttExamplePublishesItsSteps() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder.resolve("broker"));
        Running example = start("mqtt", "127.0.0.1:" + broker.port());
        Running listener =
            Fluxfit.start(
                new ProcessBuilder(
                    Programs.require("mosquitto_sub").toString(), "-L", broker.url("fits/s1")))) {
      broker.awaitSubscriber("sensors/+");
      broker.awaitSubscriber("fits/s1");
      broker.publish("sensors/s1", "{\"x\":1,\"y\":3}", "{\"x\":2,\"y\":5}", "{\"x\":3,\"y\":7}");
      awaitOutput(listener, "\"n\":3");
      assertThat(example.process().isAlive()).as(example.err()).isTrue();
    }
  }

  @Test
  void theKafkaExampleReportsAChange() throws Exception {
    try (Kafka kafka = new Kafka(folder.resolve("broker"))) {
      kafka.createTopic("readings", 1);
      try (Running example = start("kafka", kafka.address());
          KafkaProducer<String, String> producer = kafka.producer()) {
        for (int row = 0; row < 400; row++) {
          String reading =
              "{\"x\":" + Line.x(row) + ",\"y\":" + (Line.y(row) + row / 300 * 50) + "}";
          var unused = producer.send(new ProducerRecord<>("readings", "s1", reading));
        }
        producer.flush();
        awaitOutput(example, "Change[fit=calibration");
      }
    }
  }
}
