package io.fluxfit.kafka;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.kafka.client.ClusterAdmin;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;

/**
 * A topic's rows, read by a plain consumer on the subscriber's thread. An offset is committed only
 * after its batch's receipt, so a crash repeats rows and loses none.
 */
final class TopicRows {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LONGEST_COMMIT = Duration.ofSeconds(10);

  private final KafkaUrl url;
  private final Map<String, String> client;
  private final Settings settings;
  private final RecordDecoder decoder;
  private final Map<TopicPartition, OffsetAndMetadata> done = new ConcurrentHashMap<>();

  TopicRows(
      KafkaUrl url,
      Map<String, String> client,
      Settings settings,
      ReadOptions options,
      Consumer<String> notices) {
    this.url = url;
    this.client = client;
    this.settings = settings;
    decoder = new RecordDecoder(settings, options, new TaskReporter(event -> {}, notices)::once);
  }

  Flux<Batch> batches(BooleanSupplier stopped) {
    // A generator cleans up on its own thread, also when another cancels, as a consumer demands.
    return Flux.<Batch, KafkaConsumer<byte[], byte[]>>generate(
            this::subscribe,
            (consumer, sink) -> {
              next(consumer, stopped, sink);
              return consumer;
            },
            this::close)
        .onErrorMap(KafkaException.class, failure -> ClusterAdmin.failure(url, failure));
  }

  private KafkaConsumer<byte[], byte[]> subscribe() {
    try (ClusterAdmin cluster = new ClusterAdmin(url, client)) {
      cluster.requireTopic(url.topic());
    }
    Map<String, Object> config = new HashMap<>();
    config.put(
        ConsumerConfig.GROUP_ID_CONFIG, "fluxfit.predict-" + settings.name() + "-" + url.topic());
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.putAll(client);
    config.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, url.bootstrap());
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(Set.of(url.topic()));
    return consumer;
  }

  private void next(
      KafkaConsumer<byte[], byte[]> consumer,
      BooleanSupplier stopped,
      SynchronousSink<Batch> sink) {
    commit(consumer);
    if (stopped.getAsBoolean()) {
      sink.complete();
      return;
    }
    Batch batch = new Batch(settings.model().columns().size(), 1);
    Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
      batch.append(decoder.decode(record.key(), record.value(), record.timestamp()));
      reached.put(
          new TopicPartition(record.topic(), record.partition()),
          new OffsetAndMetadata(record.offset() + 1));
    }
    batch.setArrival(System.currentTimeMillis());
    batch.setReceipt((accepted, skipped) -> done.putAll(reached));
    sink.next(batch);
  }

  private void close(KafkaConsumer<byte[], byte[]> consumer) {
    try (consumer) {
      commit(consumer);
    }
  }

  private void commit(KafkaConsumer<byte[], byte[]> consumer) {
    done.keySet().retainAll(consumer.assignment());
    Map<TopicPartition, OffsetAndMetadata> offsets = Map.copyOf(done);
    if (offsets.isEmpty()) return;
    try {
      consumer.commitSync(offsets, LONGEST_COMMIT);
      offsets.forEach(done::remove);
    } catch (RetriableException | RebalanceInProgressException | CommitFailedException later) {
      // The next commit tries again, for the partitions that this process still has.
    }
  }
}
