package io.fluxfit.kafka;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** The settings of Kafka Streams: ours, then the user's, then those that cannot be otherwise. */
final class StreamsSettings {
  private static final Duration USUAL_POLL_INTERVAL = Duration.ofMinutes(5);

  private StreamsSettings() {}

  static Properties of(KafkaUrl source, String fit, Map<String, String> client, Path folder) {
    String guarantee =
        client.getOrDefault(
            StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    if (!guarantee.equals(StreamsConfig.EXACTLY_ONCE_V2)) {
      throw new IllegalArgumentException(
          "processing.guarantee must be exactly_once_v2: under another, a crash can tear the state"
              + " and count rows twice");
    }
    Properties settings = new Properties();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "fluxfit-" + fit + "-" + source.topic());
    settings.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
    settings.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG, Runtime.getRuntime().availableProcessors());
    // The defaults leave a dead process's keys alone for 45 seconds, and a new one idle for
    // minutes.
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 15_000);
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // No task reads two partitions, so there is nothing to wait for, and asking takes time.
    settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    // The default holds only a few pages of the journal, and each batch is a request.
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
    // Before Kafka 4.2, only this makes a process that stops hand its partitions over at once.
    settings.put(StreamsConfig.mainConsumerPrefix("internal.leave.group.on.close"), true);
    settings.putAll(client);
    settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, source.bootstrap());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, guarantee);
    if (!settings.getProperty(StreamsConfig.APPLICATION_ID_CONFIG).matches("[\\w.-]{1,220}")) {
      throw new IllegalArgumentException(
          "the name becomes part of Kafka topics' names, so it may have only letters, digits, '.', '_' and '-', and with the topic's about 200 of them");
    }
    return settings;
  }

  static Duration transactionTimeout(Properties settings) {
    return millis(
        new StreamsConfig(settings)
            .getProducerConfigs("")
            .get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG));
  }

  /** Gives transactions this long, and the group as long to wait for a thread that is busy. */
  static void setTransactionTimeout(Properties settings, Duration timeout) {
    int millis = (int) timeout.toMillis();
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), millis);
    String poll = ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG;
    Object wait = new StreamsConfig(settings).getMainConsumerConfigs("", "", 0).get(poll);
    if (timeout.compareTo(wait == null ? USUAL_POLL_INTERVAL : millis(wait)) > 0)
      settings.put(StreamsConfig.mainConsumerPrefix(poll), millis);
  }

  private static Duration millis(@Nullable Object setting) {
    return Duration.ofMillis(Long.parseLong(String.valueOf(setting).strip()));
  }
}
