package io.fluxfit.bench;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.metrics.FitMetrics;
import io.fluxfit.mqtt.MqttAccess;
import io.fluxfit.mqtt.MqttSource;
import io.fluxfit.mqtt.MqttUrl;
import io.fluxfit.store.DiskStore;
import io.fluxfit.testing.Mosquitto;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.schedulers.Schedulers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.utils.Utils;

/**
 * A line for each of 100 keys beside a subscriber that only counts, with the same client and
 * window. Each drains a backlog of QoS 1 messages from Mosquitto, so no publisher sets the pace.
 *
 * <p>Arguments: messages, rounds. The median round is reported, after one to warm up.
 */
public final class MqttRate {
  private static final String TOPIC = "readings";
  private static final String CLIENT = "bench";

  /** One run of mosquitto_pub has only so many packet ids. */
  private static final int PUBLISHED_AT_ONCE = 50_000;

  private enum Work {
    COUNT,
    FIT,
    FIT_WITH_METRICS,
    FIT_WITH_STATE
  }

  private MqttRate() {}

  public static void main(String[] args) throws Exception {
    int count = args.length > 0 ? Integer.parseInt(args[0]) : 150_000;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 1;
    Random random = new Random(1);
    List<String> messages = new ArrayList<>();
    for (int i = 0; i < count; i++) messages.add(Readings.json("s" + i % 100, random));
    double[][] rates = new double[Work.values().length][rounds];
    for (int round = -1; round < rounds; round++) {
      for (Work work : Work.values())
        rates[work.ordinal()][Math.max(0, round)] = rate(work, messages);
    }
    System.out.println("work             messages/s  of counting");
    for (Work work : Work.values()) {
      Arrays.sort(rates[work.ordinal()]);
      double rate = rates[work.ordinal()][rounds / 2];
      System.out.printf(
          "%-16s %,10.0f %11.0f%%%n",
          work.name().toLowerCase(Locale.ROOT), rate, 100 * rate / rates[0][rounds / 2]);
    }
  }

  private static double rate(Work work, List<String> messages) throws Exception {
    Path folder = Files.createTempDirectory("fluxfit-bench");
    try (Mosquitto broker = new Mosquitto(folder, "persistence false")) {
      Mqtt5BlockingClient client =
          Mqtt5Client.builder()
              .identifier(CLIENT)
              .serverHost("127.0.0.1")
              .serverPort(broker.port())
              .executorConfig()
              .applicationScheduler(Schedulers.from(Runnable::run))
              .applyExecutorConfig()
              .buildBlocking();
      connect(client);
      client.subscribeWith().topicFilter(TOPIC).qos(MqttQos.AT_LEAST_ONCE).send();
      client.disconnect();
      for (int from = 0; from < messages.size(); from += PUBLISHED_AT_ONCE)
        broker.publish(
            List.of("-t", TOPIC),
            messages.subList(from, Math.min(messages.size(), from + PUBLISHED_AT_ONCE)));
      CountDownLatch left = new CountDownLatch(messages.size());
      return messages.size()
          / (work == Work.COUNT ? count(client, left) : fit(work, broker, folder, left));
    } finally {
      Utils.delete(folder.toFile());
    }
  }

  private static void connect(Mqtt5BlockingClient client) {
    client
        .connectWith()
        .cleanStart(false)
        .noSessionExpiry()
        .restrictions()
        .receiveMaximum(10_000)
        .applyRestrictions()
        .send();
  }

  private static double count(Mqtt5BlockingClient client, CountDownLatch left)
      throws InterruptedException {
    long began = System.nanoTime();
    var counting =
        client.toRx().publishes(MqttGlobalPublishFilter.ALL).subscribe(message -> left.countDown());
    connect(client);
    double seconds = secondsUntil(left, began);
    client.disconnect();
    counting.dispose();
    return seconds;
  }

  private static double fit(Work work, Mosquitto broker, Path folder, CountDownLatch left)
      throws InterruptedException {
    FitterBuilder line = Fitter.of("y = a*x + b", "x");
    if (work == Work.FIT_WITH_METRICS) line.observedBy(new FitMetrics(new SimpleMeterRegistry()));
    Fitter fitter = line.build();
    Set<Event.Type> types = Set.of(Event.Type.RESULT);
    ReadOptions options = ReadOptions.builder().key("sensor").build();
    try (MqttSource source =
            new MqttSource(MqttUrl.parse(broker.url(TOPIC)), new MqttAccess(Map.of()), options);
        Session session =
            work == Work.FIT_WITH_STATE
                ? fitter.session(types, DiskStore.open(folder.resolve("state")), Map.of())
                : fitter.session(types)) {
      long began = System.nanoTime();
      var batches = source.clientId(CLIENT).batches(fitter.settings());
      var fitting =
          session.events(batches.doOnNext(batch -> countLearned(batch, left))).subscribe();
      double seconds = secondsUntil(left, began);
      fitting.dispose();
      return seconds;
    }
  }

  private static void countLearned(Batch batch, CountDownLatch left) {
    Batch.Receipt receipt = batch.receipt();
    batch.setReceipt(
        (accepted, skipped) -> {
          receipt.acknowledge(accepted, skipped);
          for (int row = 0; row < accepted; row++) left.countDown();
        });
  }

  private static double secondsUntil(CountDownLatch left, long began) throws InterruptedException {
    left.await();
    return (System.nanoTime() - began) / 1e9;
  }
}
