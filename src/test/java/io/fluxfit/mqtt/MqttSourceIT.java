package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Mosquitto;
import io.fluxfit.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** The library's source against a real broker. */
@Timeout(180)
class MqttSourceIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Fitter LINE = Fitter.of("y = a*x + b", "x").build();
  private static final ReadOptions SEQUENCED = ReadOptions.builder().sequence("n").build();

  @TempDir Path folder;
  private final List<String> notices = new CopyOnWriteArrayList<>();

  private MqttSource source(String url, MqttAccess access) {
    return new MqttSource(MqttUrl.parse(url), access.notices(notices::add), SEQUENCED);
  }

  private static MqttAccess anonymous(String version) {
    return new MqttAccess(Map.of()).version(version);
  }

  static String[] rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "{\"n\":%d,\"x\":%d,\"y\":%d}".formatted(n, n, 3 * n + 2))
        .toArray(String[]::new);
  }

  private static Session fit(MqttSource source) {
    Session session = LINE.session(Set.of(Event.Type.RESULT));
    session.events(source.batches(LINE.settings())).subscribe();
    return session;
  }

  private static Totals awaitLearned(Session session, int rows) throws InterruptedException {
    Programs.await(
        rows + " rows", PATIENCE, () -> session.ask(Engine::totals).block().observations() >= rows);
    return session.ask(Engine::totals).block();
  }

  private void assertRefused(String url, MqttAccess access, String... words) {
    try (MqttSource source = source(url, access)) {
      assertThatExceptionOfType(MqttException.class)
          .isThrownBy(() -> source.batches(LINE.settings()).blockLast(PATIENCE))
          .withMessageContainingAll(words)
          .satisfies(e -> assertThat(e + "" + e.getCause() + notices).doesNotContain("hunter"));
    }
  }

  private static void run(Path folder, String line) throws Exception {
    String[] words = line.split(" ", -1);
    words[0] = Programs.require(words[0]).toString();
    Process process =
        new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true).start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.waitFor()).as(new String(output, UTF_8)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void fitsThroughBrokerRestartsAndCountsWhatItDoesNotLearn(String version) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      broker.publish(List.of("-t", "line/old", "-r"), List.of("{\"x\":1,\"y\":999}"));
      try (MqttSource source = source(broker.url("line/+"), anonymous(version));
          Session session = fit(source)) {
        broker.awaitSubscriber("line/+");
        broker.publish("line/a", rows(0, 100));
        broker.publish("line/a", "{\"x\":");
        broker.publish("line/a", rows(90, 101));
        assertThat(awaitLearned(session, 101).skipped())
            .isEqualTo(Map.of(Skip.RETAINED, 1L, Skip.MALFORMED, 1L, Skip.REPEATED, 10L));

        broker.stop();
        broker.start();
        broker.publish("line/a", rows(101, 200));
        awaitLearned(session, 200);

        broker.stop();
        Files.delete(folder.resolve("mosquitto.db"));
        broker.start();
        broker.awaitSubscriber("line/+");
        broker.publish("line/a", rows(200, 300));
        awaitLearned(session, 300);

        Result result = session.ask(engine -> engine.results(null).get(0)).block();
        assertThat(result.n()).isEqualTo(300);
        assertThat(result.parameters().get("a")).isCloseTo(3, within(1e-9));
        assertThat(notices).anyMatch(notice -> notice.contains("trying again"));
        assertThat(notices).anyMatch(notice -> notice.startsWith("connected"));
        assertThat(notices).filteredOn(notice -> notice.contains("lost the session")).hasSize(1);
        assertThat(source.status().sessionsLost()).isOne();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void acknowledgesOnlyOnTheReceipt(String version) throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      for (int run = 0; run < 3; run++) {
        try (MqttSource source = source(broker.url("t"), anonymous(version)).clientId("keeper")) {
          var first =
              source.batches(LINE.settings()).filter(batch -> batch.size() > 0).next().toFuture();
          broker.awaitSubscriber("t");
          if (run != 1) broker.publish("t", rows(run, run + 1));
          Batch batch = first.get();
          assertThat(batch.get(0, 0)).isEqualTo(run == 2 ? 2 : 0);
          if (run == 1) batch.receipt().acknowledge(1, 0);
        }
      }
    }
  }

  @Test
  void aStalledFitLosesNoMessageOfQos0() throws Exception {
    int count = 100_000;
    CountDownLatch stall = new CountDownLatch(1);
    AtomicInteger rows = new AtomicInteger();
    try (Mosquitto broker = new Mosquitto(folder);
        MqttSource source = source(broker.url("t"), anonymous("5"))) {
      source
          .batches(LINE.settings())
          .filter(batch -> batch.size() > 0)
          .subscribe(
              batch -> {
                Mono.fromCallable(() -> stall.await(1, TimeUnit.MINUTES)).block();
                rows.addAndGet(batch.size());
              });
      broker.awaitSubscriber("t");
      broker.publish(List.of("-t", "t", "-q", "0"), List.of(rows(0, count)));
      stall.countDown();
      Programs.await("every row", PATIENCE, () -> rows.get() == count);
    }
  }

  @Test
  void takesUpABacklogLargerThanItsWindow() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      try (MqttSource source = source(broker.url("t"), anonymous("5")).clientId("keeper")) {
        source.batches(LINE.settings()).subscribe();
        broker.awaitSubscriber("t");
      }
      broker.publish("t", rows(0, 15_000));
      try (MqttSource source = source(broker.url("t"), anonymous("5")).clientId("keeper");
          Session session = fit(source)) {
        assertThat(awaitLearned(session, 15_000).skipped()).isEmpty();
      }
    }
  }

  @Test
  void namesAnAbsentBrokerOrWaitsForIt() throws Exception {
    try (Mosquitto broker = new Mosquitto(folder)) {
      broker.stop();
      assertRefused(broker.url("t"), anonymous("5"), broker.port() + ": Connection refused");
      try (MqttSource source = source(broker.url("t"), anonymous("5").waitForBroker());
          Session session = fit(source)) {
        Programs.await("a notice", PATIENCE, () -> !notices.isEmpty());
        broker.start();
        broker.awaitSubscriber("t");
        broker.publish("t", rows(0, 1));
        assertThat(awaitLearned(session, 1).rows()).isOne();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void logsInFromTheEnvironment(String version) throws Exception {
    run(folder, "mosquitto_passwd -c -b passwords ann hunter2");
    String passwords = "password_file " + folder.resolve("passwords");
    try (Mosquitto broker = new Mosquitto(folder, "allow_anonymous false", passwords)) {
      assertRefused(broker.url("t"), anonymous(version), "not authorized", "set FLUXFIT_MQTT_USER");
      assertRefused(broker.url("t"), ann("hunter3").version(version), "check FLUXFIT_MQTT_USER");
      try (MqttSource source = source(broker.url("t"), ann("hunter2").version(version));
          Session session = fit(source)) {
        broker.awaitSubscriber("t");
        broker.publish(List.of("-t", "t", "-u", "ann", "-P", "hunter2"), List.of(rows(0, 1)));
        assertThat(awaitLearned(session, 1).rows()).isOne();
      }
    }
  }

  private static MqttAccess ann(String password) {
    return new MqttAccess(Map.of(MqttAccess.USERNAME, "ann", MqttAccess.PASSWORD, password));
  }

  /** Makes cert.pem for 127.0.0.1, and key.pem. */
  static Path makeCertificate(Path folder) throws Exception {
    run(
        folder,
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test"
            + " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem");
    return folder.resolve("cert.pem");
  }

  @Test
  void checksTheBrokersCertificateAndShowsItsOwn() throws Exception {
    Path certificate = makeCertificate(folder);
    run(
        folder,
        "openssl pkcs12 -export -in cert.pem -inkey key.pem -out client.p12 -passout pass:hunter2");
    int port = Programs.freePort();
    String url = "mqtts://127.0.0.1:" + port + "/t";
    try (Mosquitto broker =
        new Mosquitto(
            folder,
            "listener " + port + " 127.0.0.1",
            "cafile " + certificate,
            "certfile " + certificate,
            "keyfile " + folder.resolve("key.pem"),
            "require_certificate true")) {
      MqttAccess access = new MqttAccess(Map.of(MqttAccess.KEYSTORE_PASSWORD, "hunter2"));
      assertRefused(url, access, "not trusted", "`mqtt-ca`");
      assertRefused(url, access.trust(certificate), "cannot connect");
      access.identify(folder.resolve("client.p12"));
      assertRefused(url.replace("127.0.0.1", "localhost"), access, "not trusted", "localhost");
      try (MqttSource source = source(url, access);
          Session session = fit(source)) {
        broker.awaitSubscriber("t");
        broker.publish("t", rows(0, 3));
        assertThat(awaitLearned(session, 3).rows()).isEqualTo(3);
      }
    }
  }
}
