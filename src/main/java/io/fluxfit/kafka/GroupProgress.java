package io.fluxfit.kafka;

import io.fluxfit.kafka.client.ClusterAdmin;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** How far the whole group, with all its processes, has read its topics. For one thread. */
final class GroupProgress implements AutoCloseable {
  private static final Duration PROBE = Duration.ofMillis(300);

  /**
   * Where the group stands in a partition.
   *
   * @param next no record before this offset is unread
   * @param waiting whether a record is known to wait there
   */
  private record Place(long committed, long next, boolean waiting) {}

  private final ClusterAdmin cluster;
  private final GroupTopics topics;
  private final Map<String, Object> probeSettings;
  private final boolean startsAtBeginning;
  private final Map<TopicPartition, Place> places = new HashMap<>();
  private @Nullable Consumer<byte[], byte[]> probe;

  /** The ends that the source had at {@link #askedAt}, and later those of the repartition topic. */
  private Map<TopicPartition, Long> goal = Map.of();

  private boolean sourceRead;
  private long askedAt;
  private long readUpTo;

  GroupProgress(ClusterAdmin cluster, GroupTopics topics, StreamsConfig settings) {
    this.cluster = cluster;
    this.topics = topics;
    probeSettings = new HashMap<>(settings.getRestoreConsumerConfigs(topics.group() + "-probe"));
    probeSettings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    probeSettings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 16 << 10);
    probeSettings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
    startsAtBeginning =
        "earliest"
            .equals(
                settings
                    .getMainConsumerConfigs(topics.group(), "", 0)
                    .get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG));
  }

  /** Null if there is no such topic. */
  @Nullable Uuid sourceId() {
    try {
      return cluster.topicId(topics.source());
    } catch (UnknownTopicOrPartitionException missing) {
      return null;
    }
  }

  /** Asks the cluster again. */
  void update(long nowMillis) {
    Map<TopicPartition, Long> source = cluster.ends(topics.source());
    Map<TopicPartition, Long> committed = cluster.committed(topics.group());
    // Asked after the offsets, so that it includes every row that they account for.
    Map<TopicPartition, Long> repartition = cluster.ends(topics.repartition());
    source.forEach((partition, end) -> note(partition, committed.get(partition), end));
    repartition.forEach((partition, end) -> note(partition, committed.get(partition), end));
    if (goal.isEmpty()) {
      goal = source;
      askedAt = nowMillis;
      sourceRead = false;
    }
    if (!sourceRead && isReached()) {
      goal = repartition;
      sourceRead = true;
    }
    if (!sourceRead || !isReached()) return;
    readUpTo = askedAt;
    goal = Map.of();
  }

  private void note(TopicPartition partition, @Nullable Long offset, long end) {
    long committed = offset != null ? offset : startsAtBeginning ? 0 : end;
    Place place = places.get(partition);
    if (place == null || place.committed != committed)
      place = new Place(committed, committed, false);
    else if (!place.waiting && place.next < end) place = probe(partition, place);
    places.put(partition, place);
    // A topic that was made again may never grow as long as it was.
    if (goal.getOrDefault(partition, 0L) > end) goal = Map.of();
  }

  /** What lies past an offset that stands still may be only markers and aborted records. */
  private Place probe(TopicPartition partition, Place place) {
    if (probe == null)
      probe =
          new KafkaConsumer<>(
              probeSettings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    probe.assign(List.of(partition));
    probe.seek(partition, place.next);
    ConsumerRecords<byte[], byte[]> records = probe.poll(PROBE);
    return records.isEmpty()
        ? new Place(place.committed, probe.position(partition), false)
        : new Place(place.committed, records.iterator().next().offset(), true);
  }

  private boolean isReached() {
    return goal.entrySet().stream()
        .allMatch(
            end ->
                places.containsKey(end.getKey())
                    && places.get(end.getKey()).next >= end.getValue());
  }

  /** Every record that was sent before this time has reached its fit. */
  long readUpTo() {
    return readUpTo;
  }

  /** The offset of the first unread record, for each partition in which the group stands still. */
  Map<TopicPartition, Long> waiting() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    places.forEach(
        (partition, place) -> {
          if (place.waiting) offsets.put(partition, place.next);
        });
    return offsets;
  }

  @Override
  public void close() {
    if (probe != null) probe.close();
  }
}
