package io.fluxfit.mqtt;

import static io.fluxfit.mqtt.LiveFit.LINE;
import static io.fluxfit.mqtt.LiveFit.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Anomaly;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Brokers that give less than is asked, or that are reached by WebSocket. */
@Timeout(180)
class BrokerTermsIT {
  private static final Anomaly EVENT = new Anomaly("fit", "k", "auto", 1, 0, 0, 0, null, 0);

  @TempDir Path folder;
  private final List<String> notices = new CopyOnWriteArrayList<>();

  private MqttSink sink(String url, String version) {
    MqttAccess access = new MqttAccess(Map.of()).version(version).notices(notices::add);
    return new MqttSink(MqttUrl.parse(url), access, "fit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void readsAndPublishesAtTheQosThatIsGranted(String version) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder, "max_qos 0");
        LiveFit fit = new LiveFit(broker.url("t"), version).start(LINE, null)) {
      assertThat(fit.notices).anyMatch(notice -> notice.contains("grants only QoS 0"));
      assertThat(fit.source.status().qos()).isZero();
      MqttSink sink = sink(broker.url("t"), version);
      try (sink) {
        for (int n = 0; n < 500; n++) sink.send(EVENT);
      }
      assertThat(fit.await(totals -> totals.rows() >= 500).rows()).isEqualTo(500);
      assertThat(sink.dropped()).isZero();
      assertThat(sink.status().qos()).isZero();
      assertThat(notices).anyMatch(notice -> notice.contains("only at QoS 0"));
    }
  }

  @Test
  void countsTheEventsThatCannotWait() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        MqttSink sink = sink(broker.url("t"), "5")) {
      broker.stop();
      Programs.await("the outage", PATIENCE, () -> !sink.status().connected());
      for (int n = 0; n < 10_007; n++) sink.send(EVENT);
      assertThat(sink.dropped()).isEqualTo(7);
      assertThat(notices).filteredOn(notice -> notice.contains("dropped")).hasSize(1);
      broker.start();
    }
  }

  @Test
  void waitsLongerEachTimeThatItIsThrownOut() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Gateway gateway = new Gateway(broker, null);
        LiveFit fit = new LiveFit(gateway.url("t"), "5").start(LINE, null)) {
      long began = System.nanoTime();
      for (int n = 1; n <= 3; n++) {
        gateway.hangUp();
        int connections = n;
        Programs.await(
            "a connection",
            PATIENCE,
            () ->
                fit.notices.stream().filter(s -> s.startsWith("connected")).count() == connections);
      }
      // Three quarters of 0.25, 0.5 and 1 s.
      assertThat(Duration.ofNanos(System.nanoTime() - began))
          .isGreaterThan(Duration.ofMillis(1_300));
    }
  }

  @Test
  void saysThatASessionIsKeptForLessThanAsked() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Gateway gateway = new Gateway(broker, null).limitSessionsTo(600);
        LiveFit fit = new LiveFit(gateway.url("t"), "5").start(LINE, null)) {
      assertThat(fit.notices).anyMatch(notice -> notice.contains("for 600 s, not the 3600 s"));
      assertThat(fit.source.status().expirySeconds()).isEqualTo(600);
      assertThat(fit.source.status().askedExpirySeconds()).isEqualTo(3_600);
    }
  }

  @Test
  void aBrokerThatFallsSilentHoldsOffExpiry() throws Exception {
    Fitter fitter = Fitter.of("y = a*x + b", "x").expireAfter(Duration.ofSeconds(1)).build();
    try (Mosquitto broker = new Mosquitto(folder);
        Gateway gateway = new Gateway(broker, null);
        LiveFit fit = new LiveFit(gateway.url("t"), "5").start(fitter, null)) {
      Programs.await("a live connection", PATIENCE, () -> !fit.behind);
      gateway.fallSilent();
      Programs.await("the silence", PATIENCE, () -> fit.behind);
      assertThat(fit.source.outage()).isEmpty();
      gateway.hangUp();
      fit.awaitNotice("connected");
      Programs.await("a live connection", PATIENCE, () -> !fit.behind);
    }
  }

  @Test
  void speaksOverWebSocketWithAndWithoutTls() throws Exception {
    Path certificate = MqttSourceIT.makeCertificate(folder);
    try (Mosquitto broker = new Mosquitto(folder);
        Gateway plain = new Gateway(broker, null);
        Gateway secure = new Gateway(broker, certificate)) {
      MqttAccess access = new MqttAccess(Map.of()).trust(certificate);
      try (LiveFit fit = new LiveFit(secure.url("t"), access, ReadOptions.defaults());
          MqttSink sink = sink(plain.url("t"), "3.1.1")) {
        fit.start(LINE, null);
        sink.send(EVENT);
        broker.publish("t", MqttSourceIT.rows(0, 1_000));
        assertThat(fit.await(totals -> totals.rows() == 1_001).observations()).isEqualTo(1_000);
      }
      MqttAccess astray = new MqttAccess(Map.of()).webSocketPath("/elsewhere");
      assertThatExceptionOfType(MqttException.class)
          .isThrownBy(() -> new MqttSink(MqttUrl.parse(plain.url("t")), astray, "fit"))
          .withMessageContaining("`mqtt-ws-path`");
    }
  }
}
