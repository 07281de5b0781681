package io.fluxfit.mqtt;

import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAckReasonCode;
import io.fluxfit.metrics.base.BrokerStatus;
import io.fluxfit.mqtt.Connection.Terms;
import io.fluxfit.mqtt.Incoming.Transition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A source's session at its broker: it keeps the subscriptions in step with the filters, fills the
 * queue, and says where the broker gives less than was asked.
 */
final class BrokerSession implements Connection.Watcher {
  private static final String MARK = "mqtt-filters:";
  private static final int VERSION = 1;
  private static final int MOST_STRAY_FILTERS = 10_000;

  private final MqttUrl url;
  private final MqttAccess access;
  private final Topics topics;
  private final MessageQueue queue;
  private final Duration quiet;
  private final Connection connection;
  private final PacketTap tap = new PacketTap(this::granted);
  private final CompletableFuture<Boolean> subscribed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
  private final AtomicLong sessionsLost = new AtomicLong();
  private final Set<String> cancelled = new HashSet<>();

  /** Whether the broker ought to have the session. */
  private volatile boolean expected;

  /** Whether the session is from an earlier run, and so may hold that run's subscriptions. */
  private volatile boolean inherited = true;

  private volatile double qos = Double.NaN;
  private volatile double expirySeconds = Double.NaN;
  private volatile double askedSeconds = Double.NaN;

  /** After a silence of {@code quiet} it checks that the broker is there. */
  BrokerSession(
      MqttUrl url,
      MqttAccess access,
      @Nullable String clientId,
      Topics topics,
      MessageQueue queue,
      Duration quiet) {
    this.url = url;
    this.access = access;
    this.topics = topics;
    this.queue = queue;
    this.quiet = quiet;
    connection = new Connection(url, access, clientId, this);
  }

  /** The mark that lists what a session has subscribed to. */
  static Map<String, String> mark(String clientId, List<String> filters) {
    return Map.of(MARK + clientId, new MarkWords(VERSION, filters).text());
  }

  /** What these marks say that a session has subscribed to. */
  static Optional<List<String>> savedFilters(String clientId, Map<String, String> marks) {
    return Optional.ofNullable(marks.get(MARK + clientId))
        .map(mark -> MarkWords.parse(mark, VERSION).words());
  }

  /**
   * Connects, and replaces an earlier run's filters. It waits for nothing: a resumed session's
   * backlog comes before the broker's answers.
   */
  void open(List<String> earlier, boolean existed) {
    expected = existed;
    connection.receive(tap::envelope, queue::put);
    var unused =
        connection
            .open()
            .thenCompose(done -> subscribe(earlier))
            .whenComplete(
                (done, failure) -> {
                  if (failure != null) queue.fail(failure);
                  else announce();
                });
  }

  /** The requests go out together and the new ones first, so that no message falls between. */
  private CompletableFuture<?> subscribe(List<String> earlier) {
    List<CompletableFuture<?>> answers = new ArrayList<>();
    for (String filter : topics.filters()) answers.add(connection.subscribe(filter));
    for (String filter : earlier) {
      if (!topics.filters().contains(filter))
        answers.add(connection.protocol.unsubscribe(filter).exceptionally(refusal -> null));
    }
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
  }

  private void announce() {
    subscribed.complete(true);
    queue.put(new Incoming.Marks(mark(connection.clientId, topics.filters())));
    // What is published upon this notice should count as live, unless there is a real backlog.
    var unused =
        caughtUp
            .completeOnTimeout(false, 1, TimeUnit.SECONDS)
            .thenRun(() -> access.notices.accept("subscribed to " + url));
  }

  /**
   * Ends every other subscription that could bring this topic. A broker does not list a session's
   * subscriptions, and they may never have been saved. For one thread at a time.
   */
  void cancelStrays(String topic) {
    if (!inherited || !subscribed.isDone() || cancelled.size() >= MOST_STRAY_FILTERS) return;
    // A topic is one of the filters that match it, so this is done once for each.
    if (cancelled.contains(topic)) return;
    for (String filter : Topics.filtersMatching(topic)) {
      if (cancelled.add(filter) && !topics.filters().contains(filter)) {
        var unused = connection.protocol.unsubscribe(filter);
      }
    }
  }

  @Override
  public void connected(Terms terms) {
    terms.intercept(tap);
    terms.intercept(new BacklogProbe(terms.resumed(), quiet, this::pass));
    pass(terms.resumed() ? Transition.RESUMED : Transition.STARTED);
    inherited &= terms.resumed();
    if (expected && !terms.resumed()) {
      sessionsLost.incrementAndGet();
      say("has lost the session, and any messages that waited in it; turn on its persistence");
    }
    expected = true;
    askedSeconds = terms.askedExpirySeconds();
    if (terms.expirySeconds() < askedSeconds && terms.expirySeconds() != expirySeconds) {
      say(
          "keeps the session for %d s, not the %d s asked; a longer absence loses messages"
              .formatted((long) terms.expirySeconds(), (long) askedSeconds));
    }
    expirySeconds = terms.expirySeconds();
  }

  @Override
  public void disconnected() {
    pass(Transition.BEHIND);
  }

  private void pass(Transition transition) {
    queue.put(transition);
    if (transition == Transition.CAUGHT_UP || transition == Transition.STARTED)
      caughtUp.complete(true);
  }

  private void granted(Mqtt5SubAckReasonCode grant) {
    if (grant == Mqtt5SubAckReasonCode.GRANTED_QOS_0) {
      if (qos != 0) say("grants only QoS 0, so messages are lost whenever the fit is away");
      qos = 0;
    } else if (!grant.isError()) {
      if (Double.isNaN(qos)) qos = 1;
    } else if (subscribed.isDone()) {
      queue.fail(new MqttException(url.about("refused to renew a subscription")));
    }
  }

  private void say(String news) {
    access.notices.accept(url.about(news));
  }

  Optional<String> outage() {
    return connection.outage();
  }

  BrokerStatus status() {
    return new BrokerStatus(
        connection.isUp(), qos, sessionsLost.get(), expirySeconds, askedSeconds);
  }

  void close() {
    connection.close();
  }
}
