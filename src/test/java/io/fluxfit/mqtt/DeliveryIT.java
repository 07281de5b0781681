package io.fluxfit.mqtt;

import static io.fluxfit.mqtt.LiveFit.LINE;
import static io.fluxfit.mqtt.LiveFit.PATIENCE;
import static io.fluxfit.mqtt.MqttSourceIT.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.store.DiskStore;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each message counts once and at its own time, against a real broker. */
@Timeout(180)
class DeliveryIT {
  @TempDir Path folder;

  /** The same reading, so many times. */
  private static String[] steady(int count) {
    return Collections.nCopies(count, "{\"x\":1,\"y\":5}").toArray(String[]::new);
  }

  /** The totals once all that was published on this topic has been read. */
  private static Totals settle(LiveFit fit, Mosquitto broker, String topic) throws Exception {
    long before = fit.totals().skipped().getOrDefault(Skip.MALFORMED, 0L);
    broker.publish(topic, "{\"cut" + before);
    return fit.await(totals -> totals.skipped().getOrDefault(Skip.MALFORMED, 0L) > before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void aReconnectRepeatsNothingAndASteadySensorLosesNothing(String version) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        LiveFit fit = new LiveFit(broker.url("t"), version).start(LINE, null)) {
      fit.acknowledging = new CompletableFuture<>();
      broker.publish("t", steady(15));
      fit.await(totals -> totals.observations() == 15);
      broker.stop();
      fit.acknowledging.complete(null);
      broker.start();
      broker.publish("t", steady(15));
      Totals totals = settle(fit, broker, "t");
      assertThat(totals.observations()).isEqualTo(30);
      assertThat(totals.skipped()).containsEntry(Skip.REPEATED, 15L);
    }
  }

  @Test
  void aBrokerThatCrashesBackToItsLastSaveRepeatsNothing() throws Exception {
    Path state = folder.resolve("state");
    try (Mosquitto broker = new Mosquitto(folder)) {
      new LiveFit(broker.url("t"), "5").start(LINE, DiskStore.open(state)).close();
      broker.publish("t", rows(0, 300));
      broker.stop();
      broker.start();
      try (LiveFit fit = new LiveFit(broker.url("t"), "5").start(LINE, DiskStore.open(state))) {
        fit.await(totals -> totals.observations() == 300);
        broker.kill();
        broker.start();
        broker.publish("t", rows(300, 400));
        Totals totals = settle(fit, broker, "t");
        assertThat(totals.observations()).isEqualTo(400);
        assertThat(totals.skipped()).containsEntry(Skip.REPEATED, 300L);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void aChangedFilterReplacesTheOldOne(String version) throws Exception {
    Path state = folder.resolve("state");
    try (Mosquitto broker = new Mosquitto(folder, "allow_duplicate_messages true")) {
      try (LiveFit first = new LiveFit(broker.url("sensors/#"), version)) {
        first.start(LINE, DiskStore.open(state)).awaitSaved("sensors/#");
      }
      broker.publish("sensors/a", steady(30));
      try (LiveFit fit =
          new LiveFit(broker.url("sensors/+"), version).start(LINE, DiskStore.open(state))) {
        broker.publish("sensors/a", steady(30));
        Totals totals = settle(fit, broker, "sensors/a");
        assertThat(totals.observations()).isEqualTo(60);
        assertThat(totals.skipped()).doesNotContainKey(Skip.REPEATED);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"sensors/#,sensors/+", "sensors/+,sensors/#", "sensors/+,sensors/+"})
  void aSubscriptionThatWasNeverSavedDoublesNothing(String old, String filter) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      // As release 0.1.0 left its sessions.
      Mqtt5BlockingClient earlier =
          Mqtt5Client.builder()
              .identifier("kept")
              .serverHost("127.0.0.1")
              .serverPort(broker.port())
              .buildBlocking();
      earlier.connectWith().cleanStart(false).sessionExpiryInterval(600).send();
      earlier.subscribeWith().topicFilter(old).qos(MqttQos.AT_LEAST_ONCE).send();
      earlier.disconnect();
      broker.publish("sensors/a", steady(30));
      try (LiveFit fit = new LiveFit(broker.url(filter), "5")) {
        fit.source.clientId("kept");
        fit.start(LINE, null);
        broker.publish("sensors/a", steady(30));
        Totals first = settle(fit, broker, "sensors/a");
        assertThat(first.observations()).isEqualTo(60);

        // The old subscription is ended too, so that no more copies come.
        if (!old.equals(filter))
          Programs.await("its end", PATIENCE, () -> broker.log().contains("kept " + old + "\n"));
        Long copies = settle(fit, broker, "sensors/a").skipped().get(Skip.REPEATED);
        broker.publish("sensors/a", rows(0, 30));
        Totals second = settle(fit, broker, "sensors/a");
        assertThat(second.observations()).isEqualTo(90);
        assertThat(second.skipped().get(Skip.REPEATED)).isEqualTo(copies);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"5,3000", "3.1.1,200"})
  void inABacklogAnInputServesOnlyTheNextTarget(String version, int inputs) throws Exception {
    Path state = folder.resolve("state");
    List<String> backlog = new ArrayList<>();
    for (int x = 0; x < inputs; x++) {
      backlog.addAll(List.of("{\"x\":" + x + "}", "{\"y\":" + 2 * x + "}"));
      backlog.addAll(Collections.nCopies(6, "{\"y\":-1}"));
    }
    try (Mosquitto broker = new Mosquitto(folder)) {
      joining(broker, version, state).close();
      broker.publish(List.of("-t", "t"), backlog);
      try (LiveFit fit = joining(broker, version, state)) {
        Totals totals = fit.await(sofar -> sofar.rows() == 7L * inputs);
        assertThat(totals.skipped()).isEqualTo(Map.of(Skip.UNPAIRED, 6L * inputs));
        assertThat(fit.result().parameters().get("a")).isCloseTo(2, within(1e-9));
        assertThat(fit.totals().problems())
            .filteredOn(notice -> notice.contains("`time`"))
            .hasSize(1);

        Programs.await("the end of the backlog", PATIENCE, () -> !fit.behind);
        broker.publish("t", "{\"x\":1}", "{\"y\":2}", "{\"y\":2}");
        assertThat(settle(fit, broker, "t").observations()).isEqualTo(inputs + 2);
      }
    }
  }

  @Test
  void whatAStalledLinkHeldBackIsABacklog() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder);
        Gateway gateway = new Gateway(broker, null);
        LiveFit fit = new LiveFit(gateway.url("t"), "5")) {
      fit.start(joiningWithin(1), null);
      Programs.await("a live connection", PATIENCE, () -> !fit.behind);
      gateway.fallSilent();
      broker.publish("t", "{\"x\":1}", "{\"y\":2}");
      // Without a join, it would not even ask for 15 s.
      Programs.await("the stall", Duration.ofSeconds(14), () -> fit.behind);
      broker.publish("t", "{\"y\":9}");
      gateway.resume();
      assertThat(fit.await(totals -> totals.rows() == 2).skipped())
          .isEqualTo(Map.of(Skip.UNPAIRED, 1L));
    }
  }

  private static LiveFit joining(Mosquitto broker, String version, Path state) throws Exception {
    return new LiveFit(broker.url("t"), version).start(joiningWithin(30), DiskStore.open(state));
  }

  private static Fitter joiningWithin(int seconds) {
    return Fitter.of("y = a*x + b", "x").join(Duration.ofSeconds(seconds)).build();
  }

  @Test
  void keysExpireOnlyWhileTheBrokerIsThere() throws Exception {
    Fitter fleet = Fitter.of("y = a*x + b", "x").expireAfter(Duration.ofSeconds(1)).build();
    ReadOptions keyed = ReadOptions.builder().key("topic").build();
    try (Mosquitto broker = new Mosquitto(folder);
        LiveFit fit = new LiveFit(broker.url("+"), new MqttAccess(Map.of()), keyed)) {
      fit.start(fleet, null);
      broker.publish("a", steady(1));
      fit.await(totals -> totals.keys() == 1);
      broker.stop();
      Thread.sleep(2_200);
      assertThat(fit.totals().keys()).isOne();
      broker.start();
      fit.await(totals -> totals.keys() == 0);
    }
  }
}
