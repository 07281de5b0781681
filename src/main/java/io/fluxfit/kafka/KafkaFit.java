package io.fluxfit.kafka;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.kafka.client.ClusterAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * One process's share of a fit over a topic. Processes with the same fit name and topic divide its
 * partitions among them, and each record is learned exactly once.
 *
 * <p>The key of a fit is the field that the options name, or else the record's key. Records with
 * neither share one fit.
 */
public final class KafkaFit {
  /** Longer than a dead process's partitions take to find a new owner. */
  private static final int TIMEOUTS_TO_STANDSTILL = 4;

  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(25);

  private final KafkaUrl source;
  private final ReadOptions options;
  private final Map<String, String> client;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private @Nullable String output;
  private Consumer<String> notices = notice -> {};
  private volatile @Nullable GroupWatcher watcher;

  /** {@code client} holds settings of Kafka Streams and its clients, security included. */
  public KafkaFit(KafkaUrl source, ReadOptions options, Map<String, String> client) {
    this.source = source;
    this.options = options;
    this.client = Map.copyOf(client);
  }

  /**
   * Also writes the events to this topic, in the same transactions. If they include results, each
   * key that has changed writes its current one about once a second.
   */
  public KafkaFit publishTo(KafkaUrl url) {
    if (Collections.disjoint(url.brokers(), source.brokers())) {
      throw new IllegalArgumentException(
          "events are written in the same transaction as their rows are read, so they must go to"
              + " the source's cluster, as in "
              + new KafkaUrl(source.brokers(), url.topic()));
    }
    if (url.topic().equals(source.topic()))
      throw new IllegalArgumentException(
          "a fit would read its own events; publish to another topic");
    output = url.topic();
    return this;
  }

  /** Says, from any thread, how the process is doing and which were the first bad records. */
  public KafkaFit notices(Consumer<String> listener) {
    notices = listener;
    return this;
  }

  /**
   * Fits until {@link #stop}, and then gives the results of the keys that this process holds. Call
   * it once. The listener is called by one thread at a time and can slow the fit. It is outside the
   * transactions, so it may get an event again after a failure.
   *
   * @throws IllegalArgumentException if the topic is missing
   * @throws IllegalStateException if Kafka cannot be reached or refuses, or holds the state of
   *     another fit under this name
   */
  public void run(Fitter fitter, Set<Event.Type> types, Consumer<Event> listener)
      throws IOException, InterruptedException {
    // The stores are in memory, but Streams wants a folder that no other process has locked.
    Path folder = Files.createTempDirectory("fluxfit-kafka");
    try (ClusterAdmin cluster = new ClusterAdmin(source, client)) {
      Properties settings = StreamsSettings.of(source, fitter.settings().name(), client, folder);
      cluster.requireTopic(source.topic());
      if (output != null) cluster.provideTopic(output);
      String id = settings.getProperty(StreamsConfig.APPLICATION_ID_CONFIG);
      FitSpec spec = new FitSpec(id, fitter, options, Set.copyOf(types), output != null);
      TaskReporter reporter = new TaskReporter(listener, notices);
      GroupTopics topics = new GroupTopics(id, source.topic());
      GroupStart start = GroupStart.settle(cluster, topics);
      Duration timeout = StreamsSettings.transactionTimeout(settings);
      GroupProgress progress = new GroupProgress(cluster, topics, new StreamsConfig(settings));
      try (GroupWatcher watching =
          new GroupWatcher(
              source, progress, timeout.multipliedBy(TIMEOUTS_TO_STANDSTILL), notices)) {
        watcher = watching;
        watching.start();
        while (!ended.isDone()) {
          CompletableFuture<Boolean> remade = watching.nextTopicChange();
          if (!watching.hasTopic()) {
            CompletableFuture.anyOf(ended, remade).get();
            continue;
          }
          TransactionTimer timer = new TransactionTimer(timeout);
          runStreams(
              new TaskServices(spec, topics, reporter, cluster, start, watching, timer),
              settings,
              remade);
          if (ended.isDone() || !timer.outgrown.isDone()) continue;
          timeout = timer.outgrown.get();
          StreamsSettings.setTransactionTimeout(settings, timeout);
          notices.accept(
              "records take too long to fit for their transactions; going on with transaction.timeout.ms="
                  + timeout.toMillis());
        }
        ended.get();
        reporter.summarise();
      }
    } catch (KafkaException | ExecutionException e) {
      throw ClusterAdmin.failure(source, e);
    } finally {
      Utils.delete(folder.toFile());
    }
  }

  /**
   * In the place of {@link #run}: this process's share of the rows, for work that keeps no state,
   * such as predicting. Each comes at least once. It ends after {@link #stop}.
   */
  public Flux<Batch> batches(Settings settings) {
    return new TopicRows(source, client, settings, options, notices).batches(ended::isDone);
  }

  /** Runs until the end, or until the transactions need more time or the topic is deleted. */
  private void runStreams(
      TaskServices services, Properties settings, CompletableFuture<Boolean> remade)
      throws ExecutionException, InterruptedException {
    StreamsClients clients =
        new StreamsClients(new StreamsConfig(settings).getKafkaClientSupplier());
    KafkaStreams streams = new KafkaStreams(FitTopology.of(services, output), settings, clients);
    try {
      streams.setUncaughtExceptionHandler(
          failure ->
              isDeletion(failure, remade)
                  ? StreamThreadExceptionResponse.SHUTDOWN_CLIENT
                  : failed(failure));
      streams.setGlobalStateRestoreListener(services.watcher());
      streams.setStateListener(
          (now, before) -> {
            if (!remade.isDone()) entered(now, services);
          });
      streams.start();
      CompletableFuture.anyOf(ended, services.timer().outgrown, remade).get();
      if (remade.isDone()) {
        // Consumers keep the old topic's offsets, and producers try for ever to commit to its id.
        close(streams, Duration.ZERO);
        clients.abandonTransactions();
      }
      // Its threads must be gone before others take their folder, however slow their records are.
      while (!ended.isDone() && !close(streams, LONGEST_CLOSE)) {}
      services.reporter().stopping = ended.isDone();
    } finally {
      close(streams, LONGEST_CLOSE);
    }
  }

  @SuppressWarnings(
      "deprecation") // Its successor came with Kafka 4.2, and programs bring older ones.
  private static boolean close(KafkaStreams streams, Duration patience) {
    return streams.close(new KafkaStreams.CloseOptions().timeout(patience).leaveGroup(true));
  }

  private void entered(KafkaStreams.State state, TaskServices services) {
    services.watcher().setAssigned(state == KafkaStreams.State.RUNNING);
    if (state == KafkaStreams.State.RUNNING)
      notices.accept(
          "fitting its share of " + source + " in the group " + services.topics().group());
    if (state == KafkaStreams.State.ERROR)
      ended.completeExceptionally(new IllegalStateException("Kafka Streams has stopped"));
  }

  /** A rebalance can miss the topic a moment before the watcher does. */
  private static boolean isDeletion(Throwable failure, CompletableFuture<Boolean> remade) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MissingSourceTopicException)
        return remade
            .copy()
            .completeOnTimeout(false, LONGEST_CLOSE.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    }
    return remade.isDone();
  }

  /** An outage is waited out, however long. Anything else would fail again in a new thread. */
  private StreamThreadExceptionResponse failed(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof RetriableException) return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    ended.completeExceptionally(failure);
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  /**
   * Why the fit learns nothing at present: Kafka does not answer, or records wait and none is
   * committed. Any thread may ask.
   */
  public Optional<String> outage() {
    return Optional.ofNullable(watcher).flatMap(GroupWatcher::trouble);
  }

  /** Makes {@link #run} commit, hand its partitions over and return. Any thread may call it. */
  public void stop() {
    ended.complete(true);
  }
}
