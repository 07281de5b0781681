package io.fluxfit.kafka;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * The way into a task. It drops the records that the task's state already includes.
 *
 * <p>A broker forgets the offsets of a group that has been empty for a week, and keeps its
 * changelogs. So the stores hold the position too, in the same transactions.
 */
@SuppressWarnings("NullAway.Init") // Streams calls init first.
final class RereadFilter<K, V> extends ContextualProcessor<K, V, K, V> {
  private static final DateTimeFormatter TOOL_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final TaskServices services;
  private final String topic;
  private final String storeName;
  private TopicPartition partition;
  private TaskStores stores;
  private TaskStores.NextOffset position;

  /** Whether the stores hold state but no position, as release 0.1.0 left them. */
  private boolean unplaced;

  private Cancellable placing;
  private long previous;

  RereadFilter(TaskServices services, String topic, String storeName) {
    this.services = services;
    this.topic = topic;
    this.storeName = storeName;
  }

  @Override
  public void init(ProcessorContext<K, V> context) {
    super.init(context);
    partition = new TopicPartition(topic, context.taskId().partition());
    // Even a task that only passes rows on must refuse to read them for another formula.
    stores = new TaskStores(context::getStateStore, storeName, services.spec());
    TaskStores.NextOffset saved = stores.position();
    position = saved != null ? saved : new TaskStores.NextOffset(Uuid.ZERO_UUID, 0);
    unplaced = saved == null && !stores.isEmpty();
    previous = Long.MAX_VALUE;
    if (unplaced)
      placing =
          context.schedule(Duration.ofSeconds(1), PunctuationType.WALL_CLOCK_TIME, now -> place());
    services.watcher().opened(partition);
  }

  /** Keeps the group's offset while there is one, in case no record comes before it expires. */
  private void place() {
    placing.cancel();
    Long committed = services.start().offsets().get(partition);
    if (unplaced && committed != null) save(services.cluster().topicId(topic), committed);
  }

  @Override
  public void process(Record<K, V> record) {
    long offset = context().recordMetadata().orElseThrow().offset();
    if (offset <= previous) beginAt(offset, record.timestamp());
    previous = offset;
    if (offset < position.offset()) return;
    save(position.topicId(), offset + 1);
    services.timer().time(() -> context().forward(record));
  }

  /** Reading begins, or has gone back: is the position one in this very topic? */
  private void beginAt(long offset, long timestamp) {
    if (unplaced && !services.start().offsets().containsKey(partition)) requireNew(timestamp);
    Uuid id = services.cluster().topicId(topic);
    boolean early = offset < position.offset();
    // Not every broker gives its topics ids.
    if (!id.equals(position.topicId())
        || (early && services.cluster().end(partition) < position.offset())) {
      if (position.offset() > 0)
        services
            .reporter()
            .once("the topic '" + topic + "' was made again; its records are added to the fit");
      position = new TaskStores.NextOffset(id, 0);
    } else if (early) {
      services
          .reporter()
          .once(
              "the group's offsets in '%s' have expired or were set back; passing over the records that were learned"
                  .formatted(topic));
    } else if (offset > position.offset() && topic.equals(services.topics().source())) {
      reportDeleted();
    }
  }

  /** One offset alone may have been the marker of a producer's transaction. */
  private void reportDeleted() {
    long start = services.cluster().start(partition);
    if (start <= position.offset() + 1) return;
    services
        .reporter()
        .once(
            "offsets %d to %d in partition %d of '%s' were deleted before they were read; raise the topic's retention"
                .formatted(position.offset(), start - 1, partition.partition(), topic));
  }

  /** With neither position nor offset, only records later than the state are surely not in it. */
  private void requireNew(long timestamp) {
    long saved = services.start().lastSavedMillis();
    if (timestamp > saved) return;
    throw new IllegalArgumentException(
        ("the group %s has no offset in '%s', and its state, from release 0.1.0, does not say which"
                + " records it has learned. Use another `name` to fit the topic anew, or with"
                + " kafka-consumer-groups.sh reset the group's offsets in '%s' and '%s' to the time"
                + " at which the state was saved%s")
            .formatted(
                services.topics().group(),
                topic,
                services.topics().source(),
                services.topics().repartition(),
                saved == Long.MAX_VALUE
                    ? ""
                    : ", " + TOOL_TIME.format(Instant.ofEpochMilli(saved + 1))));
  }

  private void save(Uuid topicId, long offset) {
    unplaced = false;
    position = new TaskStores.NextOffset(topicId, offset);
    stores.claim();
    stores.save(position);
  }

  @Override
  public void close() {
    if (partition != null) services.watcher().closed(partition);
  }
}
