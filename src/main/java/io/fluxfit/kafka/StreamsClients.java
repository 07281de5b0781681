package io.fluxfit.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Makes the usual clients for Streams, and can cut off producers that would never finish. */
final class StreamsClients implements KafkaClientSupplier {
  private final KafkaClientSupplier usual;

  /** By client id, since a thread replaces its producer after a failure. */
  private final Map<String, Producer<byte[], byte[]>> producers = new ConcurrentHashMap<>();

  StreamsClients(KafkaClientSupplier usual) {
    this.usual = usual;
  }

  /** A thread that waits for one is free again within {@code max.block.ms}. */
  void abandonTransactions() {
    producers.values().forEach(producer -> producer.close(Duration.ZERO));
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    Producer<byte[], byte[]> producer = usual.getProducer(config);
    producers.put(String.valueOf(config.get(ProducerConfig.CLIENT_ID_CONFIG)), producer);
    return producer;
  }

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return usual.getAdmin(config);
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return usual.getConsumer(config);
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
    return usual.getRestoreConsumer(config);
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
    return usual.getGlobalConsumer(config);
  }
}
