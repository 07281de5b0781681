package io.fluxfit.kafka;

import io.fluxfit.kafka.client.ClusterAdmin;
import io.fluxfit.threads.Daemons;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.jspecify.annotations.Nullable;

/**
 * Asks every second whether the fit is getting on. Kafka's clients ride out an outage and repeat
 * failed transactions without a word, so it goes by the offsets that are committed.
 */
final class GroupWatcher implements StateRestoreListener, AutoCloseable {
  /** Producers too were cut off by an outage, and need a moment to send what they have kept. */
  private static final long RECONNECT_MILLIS = 10_000;

  private final KafkaUrl source;
  private final GroupProgress progress;
  private final Duration patience;
  private final Consumer<String> notices;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Set<TopicPartition> open = ConcurrentHashMap.newKeySet();

  /** For how many looks each partition's next record has waited for this process. */
  private final Map<TopicPartition, Integer> waited = new HashMap<>();

  private long lastOutage;
  private volatile @Nullable Uuid topicId;
  private volatile CompletableFuture<Boolean> remade = new CompletableFuture<>();
  private final AtomicBoolean restored = new AtomicBoolean();
  private volatile boolean assigned;
  private volatile long readUpTo;
  private volatile @Nullable String trouble;

  /** {@code patience} is how long a record may wait while none before it is committed. */
  GroupWatcher(
      KafkaUrl source, GroupProgress progress, Duration patience, Consumer<String> notices) {
    this.source = source;
    this.progress = progress;
    topicId = progress.sourceId();
    this.patience = patience;
    this.notices = notices;
  }

  void start() {
    Daemons.newThread("kafka-watcher", this::run).start();
  }

  private void run() {
    try (progress) {
      while (!closed.await(1, TimeUnit.SECONDS)) report(look());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private @Nullable String look() {
    try {
      noteTopic(progress.sourceId());
      if (!hasTopic()) {
        lastOutage = System.currentTimeMillis();
        return "the topic '" + source.topic() + "' was deleted; waiting for it to be made again";
      }
      progress.update(System.currentTimeMillis());
    } catch (RuntimeException failure) {
      lastOutage = System.currentTimeMillis();
      waited.clear();
      return failure instanceof TimeoutException
          ? "Kafka at " + source.bootstrap() + " does not answer; waiting for it"
          : "cannot read " + source + ": " + ClusterAdmin.reason(failure);
    }
    if (progress.readUpTo() > lastOutage + RECONNECT_MILLIS) readUpTo = progress.readUpTo();
    return standstill();
  }

  private void noteTopic(@Nullable Uuid id) {
    if (Objects.equals(id, topicId)) return;
    topicId = id;
    waited.clear();
    CompletableFuture<Boolean> awaited = remade;
    remade = new CompletableFuture<>();
    awaited.complete(true);
  }

  boolean hasTopic() {
    return topicId != null;
  }

  /** Completes when the source is deleted, or made again. */
  CompletableFuture<Boolean> nextTopicChange() {
    return remade;
  }

  private @Nullable String standstill() {
    Map<TopicPartition, Long> waiting = progress.waiting();
    waited.keySet().retainAll(waiting.keySet());
    boolean loading = restored.getAndSet(false);
    for (TopicPartition partition : waiting.keySet()) {
      // While partitions are being shared out, any of them may be this process's.
      if (open.contains(partition) || (!assigned && !loading))
        waited.merge(partition, 1, Integer::sum);
    }
    for (Map.Entry<TopicPartition, Integer> looks : waited.entrySet()) {
      if (looks.getValue() < patience.toSeconds()) continue;
      return ("the fit does not get past offset %d in partition %d of '%s': the record is very slow"
              + " to fit, or the transactions fail, as on a single broker without"
              + " transaction.state.log.replication.factor=1 and transaction.state.log.min.isr=1")
          .formatted(
              waiting.get(looks.getKey()), looks.getKey().partition(), looks.getKey().topic());
    }
    return null;
  }

  private void report(@Nullable String now) {
    if (Objects.equals(now, trouble) || closed.getCount() == 0) return;
    trouble = now;
    notices.accept(now != null ? now : "reading " + source + " again");
  }

  /** Why the fit learns nothing at present. */
  Optional<String> trouble() {
    return Optional.ofNullable(trouble);
  }

  /** Every record that was sent before this time has reached its fit; 0 at first. */
  long readUpTo() {
    return readUpTo;
  }

  /** Says whether it is settled which partitions this process has. */
  void setAssigned(boolean settled) {
    assigned = settled;
  }

  void opened(TopicPartition partition) {
    open.add(partition);
  }

  void closed(TopicPartition partition) {
    open.remove(partition);
  }

  @Override
  public void onRestoreStart(TopicPartition changelog, String store, long from, long to) {}

  /** Loading state takes as long as the state is large, and is no standstill. */
  @Override
  public void onBatchRestored(TopicPartition changelog, String store, long offset, long records) {
    restored.set(true);
  }

  @Override
  public void onRestoreEnd(TopicPartition changelog, String store, long records) {}

  @Override
  public void close() {
    closed.countDown();
  }
}
