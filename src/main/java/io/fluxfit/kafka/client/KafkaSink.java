package io.fluxfit.kafka.client;

import io.fluxfit.fit.Event;
import io.fluxfit.kafka.KafkaUrl;
import io.fluxfit.write.EventJson;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes the events of a fit whose source is not Kafka to a topic, as JSON under their keys. Those
 * that the producer gives up on are counted in a notice.
 */
public final class KafkaSink implements AutoCloseable {
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(20);

  private final KafkaUrl url;
  private final Consumer<String> notices;
  private final Producer<String, byte[]> producer;
  private final AtomicLong lost = new AtomicLong();

  /**
   * Connects with these client settings, and creates the topic if it is missing.
   *
   * @throws IllegalStateException if Kafka cannot be reached or refuses
   */
  public KafkaSink(KafkaUrl url, Map<String, String> client, Consumer<String> notices) {
    this.url = url;
    this.notices = notices;
    Map<String, Object> config = new HashMap<>(client);
    config.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, url.bootstrap());
    try (ClusterAdmin cluster = new ClusterAdmin(url, client)) {
      cluster.provideTopic(url.topic());
      producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
    } catch (KafkaException e) {
      throw ClusterAdmin.failure(url, e);
    }
  }

  /** Queues an event. It blocks while the producer's buffer is full. */
  public void send(Event event) {
    send(event, EventJson.bytes(event));
  }

  /** Queues this JSON in the event's place. */
  public void send(Event event, byte[] json) {
    var unused =
        producer.send(
            new ProducerRecord<>(url.topic(), event.key(), json),
            (written, failure) -> {
              if (failure != null && lost.getAndIncrement() == 0)
                notices.accept(
                    "cannot publish events on " + url + ": " + ClusterAdmin.reason(failure));
            });
  }

  /** Waits until what is queued has been written or given up on, and so is always true. */
  public boolean drain() {
    producer.flush();
    return true;
  }

  /** How many events could not be published. */
  public long dropped() {
    return lost.get();
  }

  /** Waits some seconds for the rest to be written. */
  @Override
  public void close() {
    producer.close(LONGEST_CLOSE);
    if (lost.get() > 0) notices.accept(lost + " events were not published on " + url);
  }
}
