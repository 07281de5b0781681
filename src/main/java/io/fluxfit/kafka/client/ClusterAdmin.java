package io.fluxfit.kafka.client;

import io.fluxfit.kafka.KafkaUrl;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a cluster what the clients would otherwise wait for in silence, and words its failures. */
public final class ClusterAdmin implements AutoCloseable {
  private static final String PATIENCE_MILLIS = "15000";

  private final KafkaUrl url;
  private final Admin admin;

  public ClusterAdmin(KafkaUrl url, Map<String, String> client) {
    this.url = url;
    Map<String, Object> config = new HashMap<>(client);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, url.bootstrap());
    config.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
    config.putIfAbsent(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
        config.get(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG));
    try {
      admin = Admin.create(config);
    } catch (KafkaException e) {
      throw failure(url, e);
    }
  }

  public void requireTopic(String topic) {
    if (!has(topic)) {
      throw new IllegalArgumentException(
          "Kafka at %s has no topic '%s'; create it first".formatted(url.bootstrap(), topic));
    }
  }

  /** Creates it with the broker's defaults if it is not there. */
  public void provideTopic(String topic) {
    if (has(topic)) return;
    NewTopic plain = new NewTopic(topic, Optional.empty(), Optional.empty());
    try {
      await(admin.createTopics(List.of(plain)).all());
    } catch (KafkaException refusal) {
      if (refusal instanceof TopicExistsException) return;
      throw new IllegalArgumentException(
          "Kafka at %s has no topic '%s', and it cannot be created: %s"
              .formatted(url.bootstrap(), topic, reason(refusal)));
    }
  }

  private boolean has(String topic) {
    try {
      describe(topic);
      return true;
    } catch (UnknownTopicOrPartitionException missing) {
      return false;
    }
  }

  /** Zero where the broker gives topics no ids. */
  public Uuid topicId(String topic) {
    return Objects.requireNonNullElse(describe(topic).topicId(), Uuid.ZERO_UUID);
  }

  /** The offset after the last record of each partition; none if there is no such topic. */
  public Map<TopicPartition, Long> ends(String topic) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    offsets(topic, OffsetSpec.latest())
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  public long end(TopicPartition partition) {
    return ends(partition.topic()).getOrDefault(partition, 0L);
  }

  /** The first offset that the broker still has. */
  public long start(TopicPartition partition) {
    ListOffsetsResultInfo first = offsets(partition.topic(), OffsetSpec.earliest()).get(partition);
    return first == null ? 0 : first.offset();
  }

  /** Negative if the topic is empty or missing. */
  public long latestTimestamp(String topic) {
    return offsets(topic, OffsetSpec.maxTimestamp()).values().stream()
        .mapToLong(ListOffsetsResultInfo::timestamp)
        .max()
        .orElse(-1);
  }

  /** The first offset of each partition that is empty or begins after this time. */
  public Map<TopicPartition, Long> startsLaterThan(String topic, long millis) {
    Map<TopicPartition, Long> starts = new HashMap<>();
    Map<TopicPartition, Long> ends = ends(topic);
    Map<TopicPartition, ListOffsetsResultInfo> later =
        offsets(topic, OffsetSpec.forTimestamp(millis + 1));
    offsets(topic, OffsetSpec.earliest())
        .forEach(
            (partition, first) -> {
              ListOffsetsResultInfo firstLater = later.get(partition);
              if (first.offset() == ends.getOrDefault(partition, -1L)
                  || (firstLater != null && first.offset() == firstLater.offset()))
                starts.put(partition, first.offset());
            });
    return starts;
  }

  /** Sets offsets, unless the group has members. */
  public void commitIfEmpty(String group, Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> wanted = new HashMap<>();
    offsets.forEach((partition, offset) -> wanted.put(partition, new OffsetAndMetadata(offset)));
    try {
      await(admin.alterConsumerGroupOffsets(group, wanted).all());
    } catch (UnknownMemberIdException hasMembers) {
      // The first of them has set what was to be set.
    }
  }

  private Map<TopicPartition, ListOffsetsResultInfo> offsets(String topic, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    try {
      for (TopicPartitionInfo partition : describe(topic).partitions())
        asked.put(new TopicPartition(topic, partition.partition()), which);
      return await(admin.listOffsets(asked).all());
    } catch (UnknownTopicOrPartitionException missing) {
      return Map.of();
    }
  }

  /** The group's offsets. */
  public Map<TopicPartition, Long> committed(String group) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) -> {
              if (committed != null) offsets.put(partition, committed.offset());
            });
    return offsets;
  }

  private TopicDescription describe(String topic) {
    return await(admin.describeTopics(List.of(topic)).allTopicNames()).values().iterator().next();
  }

  /** Throws the client's own exception, by which Streams tells an outage from a refusal. */
  private static <T> T await(KafkaFuture<T> request) {
    try {
      return request.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    }
  }

  /** The cause stays out, since the client's exceptions can quote its settings. */
  public static IllegalStateException failure(KafkaUrl url, Throwable cause) {
    return new IllegalStateException("Kafka at " + url.bootstrap() + ": " + reason(cause));
  }

  public static String reason(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof AuthenticationException)
        return cause.getMessage() + "; check the security settings of `kafka-config`";
      for (StackTraceElement frame : cause.getStackTrace()) {
        // Its parser quotes the words around a mistake, and those may be the password.
        if (frame.getClassName().endsWith(".JaasConfig")) return "sasl.jaas.config is malformed";
      }
    }
    if (root instanceof TimeoutException) {
      return "no broker answers; check the address, the one that the broker advertises, and"
          + " security.protocol in `kafka-config`";
    }
    if (root instanceof NoSuchFileException) return root.getMessage() + ": there is no such file";
    return Objects.requireNonNullElse(root.getMessage(), root.toString());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
