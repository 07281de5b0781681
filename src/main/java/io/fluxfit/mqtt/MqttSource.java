package io.fluxfit.mqtt;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.metrics.base.BrokerMetrics;
import io.fluxfit.metrics.base.BrokerStatus;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * The messages of a broker, as batches for a {@code Session}.
 *
 * <pre>{@code
 * ReadOptions options = ReadOptions.builder().key("topic:2").build();
 * MqttUrl url = MqttUrl.parse("mqtt://localhost/sensors/+");
 * try (MqttSource source = new MqttSource(url, new MqttAccess(System.getenv()), options);
 *     Session session = fitter.session(EnumSet.of(Event.Type.STEP))) {
 *   session.events(source.batches(fitter.settings())).doOnNext(System.out::println).blockLast();
 * }
 * }</pre>
 *
 * <p>A message is acknowledged when its batch's receipt is called, which may be after the batches
 * are cancelled. So close the source only once the session's events have ended.
 */
public final class MqttSource implements AutoCloseable {
  /** The mark that holds the name of the session. */
  private static final String CLIENT_ID = "mqtt-client-id";

  /** The longest silence after which it checks that the broker is there. */
  private static final Duration LONGEST_QUIET = Duration.ofSeconds(15);

  /** A join asks no sooner, or a distant broker would always seem to be behind. */
  private static final Duration SHORTEST_JOIN_QUIET = Duration.ofSeconds(1);

  private static final int CHECKS_BEFORE_EXPIRY = 4;

  private final MqttUrl url;
  private final MqttAccess access;
  private final ReadOptions options;
  private final Topics topics;
  private final MessageQueue queue = new MessageQueue();

  private @Nullable String clientId;
  private @Nullable Map<String, String> marks;
  private Predicate<Message> ignored = message -> false;
  private volatile @Nullable BrokerSession session;
  private boolean closed;

  /**
   * A source for the URL's topic, which may have wildcards. Besides a field, the key option may be
   * {@code topic}, or a level of it such as {@code topic:2}.
   */
  public MqttSource(MqttUrl url, MqttAccess access, ReadOptions options) {
    this.url = url;
    this.access = access;
    this.options = options;
    topics = new Topics(options.key());
    topics.add(url.topic());
  }

  /** Subscribes to a further topic filter. */
  public MqttSource alsoFrom(String filter) {
    topics.add(filter);
    return this;
  }

  /**
   * Names the session, so that the broker keeps messages for the next process with this id. Without
   * one, the session outlasts lost connections but ends with {@link #close}.
   */
  public MqttSource clientId(String id) {
    clientId = id;
    return this;
  }

  /**
   * For a session with a store: takes up the broker's session and the record of its latest messages
   * from the store's marks, and keeps them there.
   */
  public MqttSource resumeFrom(Map<String, String> saved) {
    marks = saved;
    return this;
  }

  /** Passes over the events that this sink publishes, should they match a filter. */
  public MqttSource ignoring(MqttSink sink) {
    ignored = sink::isOwn;
    return this;
  }

  /**
   * The rows for a fit with these settings. Subscribe once; that connects. Each batch holds all the
   * messages that were waiting; an empty one tells that a backlog or an outage begins or ends. It
   * fails with {@link UncheckedIOException} if the first connection or a subscription is refused,
   * rides out every later outage, and completes when the source is closed.
   */
  public Flux<Batch> batches(Settings settings) {
    topics.check();

    Batcher batcher = new Batcher(settings, options, topics, marks, ignored, this::cancelStrays);
    // The first batch holds off the expiry of keys, however long the connection takes.
    Batch opening = batch(batcher, List.of(nameSession()));
    return Flux.<Batch>generate(sink -> next(batcher, sink))
        .doFirst(() -> connect(quiet(settings)))
        .subscribeOn(Schedulers.boundedElastic())
        .startWith(opening);
  }

  /** A stalled link must be noticed before it expires a key, or hides the age of an input. */
  private Duration quiet(Settings settings) {
    List<Duration> limits = new ArrayList<>(List.of(LONGEST_QUIET));
    Duration expiry = settings.find(Setting.EXPIRE_AFTER);
    if (expiry != null) limits.add(expiry.dividedBy(CHECKS_BEFORE_EXPIRY));
    Duration joinAge = settings.find(Setting.JOIN);
    if (joinAge != null)
      limits.add(Collections.max(List.of(SHORTEST_JOIN_QUIET, joinAge.dividedBy(2))));
    return Collections.min(limits);
  }

  /** Takes the session's name from the store, or makes one for the store to keep. */
  private Incoming.Marks nameSession() {
    Map<String, String> made = new HashMap<>();
    if (marks != null && clientId == null) clientId = marks.get(CLIENT_ID);
    if (marks != null && clientId == null) {
      clientId = Connection.newClientId();
      made.put(CLIENT_ID, clientId);
      made.putAll(BrokerSession.mark(clientId, List.of()));
    }
    return new Incoming.Marks(made);
  }

  private synchronized void connect(Duration quiet) {
    if (closed) return;
    if (session != null) throw new IllegalStateException("subscribe to a source only once");
    BrokerSession opened = new BrokerSession(url, access, clientId, topics, queue, quiet);
    session = opened;
    if (marks == null || clientId == null) {
      opened.open(List.of(), false);
      return;
    }
    Optional<List<String>> earlier = BrokerSession.savedFilters(clientId, marks);
    // A store of release 0.1.0 names its session, and does not list the filters.
    boolean named = clientId.equals(marks.get(CLIENT_ID));
    opened.open(earlier.orElse(List.of()), earlier.map(list -> !list.isEmpty()).orElse(named));
  }

  private void cancelStrays(String topic) {
    BrokerSession current = session;
    if (current != null) current.cancelStrays(topic);
  }

  private void next(Batcher batcher, SynchronousSink<Batch> sink) {
    List<Incoming> incoming = queue.takeAll();
    if (incoming.isEmpty()) sink.complete();
    else sink.next(batch(batcher, incoming));
  }

  private Batch batch(Batcher batcher, List<Incoming> incoming) {
    Batch batch = batcher.batch(incoming);
    batch.setReceipt((accepted, skipped) -> acknowledge(incoming));
    return batch;
  }

  private synchronized void acknowledge(List<Incoming> incoming) {
    if (closed) return;
    for (Incoming next : incoming) {
      if (next instanceof Message message) message.acknowledgement().run();
    }
  }

  /** Why the broker is away, while it is. Any thread may ask. */
  public Optional<String> outage() {
    return Optional.ofNullable(session).flatMap(BrokerSession::outage);
  }

  /** The meters of its connection and its session, under the name of this fit. */
  public MeterBinder meters(String fit) {
    return registry -> new BrokerMetrics(registry, fit).watchSubscriber(this::status);
  }

  /** How the connection and the session stand. Any thread may ask. */
  BrokerStatus status() {
    BrokerSession current = session;
    return current != null
        ? current.status()
        : new BrokerStatus(false, Double.NaN, 0, Double.NaN, Double.NaN);
  }

  /** Disconnects. Messages whose receipt has not been called stay with the broker. */
  @Override
  public synchronized void close() {
    if (closed) return;
    closed = true;
    queue.close();
    BrokerSession current = session;
    if (current != null) current.close();
  }
}
