package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.fluxfit.fit.Event;
import io.fluxfit.metrics.base.BrokerMetrics;
import io.fluxfit.metrics.base.BrokerStatus;
import io.fluxfit.mqtt.Protocol.Outgoing;
import io.fluxfit.write.EventJson;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/**
 * Publishes one fit's events as JSON, in order, at QoS 1 if the broker grants it. In the URL's
 * topic, {@code {fit}}, {@code {key}}, {@code {type}} and {@code {optimizer}} stand for those parts
 * of each event.
 *
 * <p>A slow broker slows the sender. An absent one does not: {@value #MOST_WAITING} events wait for
 * it, and further ones are dropped and counted in a notice.
 */
public final class MqttSink implements AutoCloseable {
  private static final int MOST_WAITING = 10_000;
  private static final long DRAIN_SECONDS = 10;
  private static final long NOTICE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final MqttUrl url;
  private final MqttAccess access;
  private final TopicTemplate template;
  private final PublishQos qos;
  private final Connection connection;
  private final Sinks.Many<Outgoing> outbox = Sinks.many().unicast().onBackpressureBuffer();
  private final Semaphore room = new Semaphore(MOST_WAITING);
  private final AtomicLong lost = new AtomicLong();
  private final Disposable sending;
  private volatile long noticedAt = System.nanoTime() - NOTICE_NANOS;

  /** How each type of this fit's events begins. */
  private final List<byte[]> openings = new ArrayList<>();

  /**
   * Connects, for the events of the fit with this name.
   *
   * @throws UncheckedIOException if the broker cannot be reached or refuses
   */
  public MqttSink(MqttUrl url, MqttAccess access, String fit) {
    this(url, access, fit, null);
  }

  /**
   * The same under this client id, for a broker that admits clients by id; null for a random one.
   */
  public MqttSink(MqttUrl url, MqttAccess access, String fit, @Nullable String clientId) {
    this.url = url;
    this.access = access;
    String name = new String(JsonStringEncoder.getInstance().quoteAsString(fit));
    for (Event.Type type : Event.Type.values())
      openings.add(
          "{\"type\":\"%s\",\"fit\":\"%s\",".formatted(type.label(), name).getBytes(UTF_8));
    template = new TopicTemplate(url.topic());
    qos = new PublishQos(access.version3, news -> access.notices.accept(url.about(news)));
    connection = new Connection(url, access, clientId, qos);
    try {
      connection.open().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof MqttException refusal ? refusal : e;
    }
    sending =
        Flux.from(connection.protocol.publish(outbox.asFlux()))
            .subscribe(this::confirmed, failure -> lose(connection.explain(failure)));
  }

  /** Queues an event. It may block, so call it where a {@code Session} emits, or the like. */
  public void send(Event event) {
    send(event, EventJson.bytes(event));
  }

  /** Queues this JSON in the event's place. It must begin as the event's own does. */
  public synchronized void send(Event event, byte[] json) {
    try {
      while (!room.tryAcquire(connection.isUp() ? 100 : 0, TimeUnit.MILLISECONDS)) {
        if (connection.isUp()) continue;
        lose("the broker is away and " + MOST_WAITING + " wait already");
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      lose("interrupted");
      return;
    }
    Outgoing message = new Outgoing(template.topic(event), ByteBuffer.wrap(json));
    if (outbox.tryEmitNext(message).isFailure())
      confirmed(Optional.of(new IllegalStateException("closed")));
  }

  private void confirmed(Optional<Throwable> refusal) {
    refusal.ifPresent(failure -> lose(connection.explain(failure)));
    room.release();
  }

  private void lose(String reason) {
    long count = lost.incrementAndGet();
    long now = System.nanoTime();
    if (now - noticedAt < NOTICE_NANOS) return;
    noticedAt = now;
    access.notices.accept(
        "cannot publish events on %s: %s; %d dropped so far".formatted(url, reason, count));
  }

  /** Waits a few seconds at most, and tells whether every event is confirmed or dropped. */
  public boolean drain() {
    try {
      if (!room.tryAcquire(MOST_WAITING, DRAIN_SECONDS, TimeUnit.SECONDS)) return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    room.release(MOST_WAITING);
    return true;
  }

  /** How many events could not be published. Any thread may ask. */
  public long dropped() {
    return lost.get();
  }

  /**
   * The meters of its connection, and of the events that it {@link #dropped}, under the name of
   * this fit.
   */
  public MeterBinder meters(String fit) {
    return registry -> {
      BrokerMetrics meters = new BrokerMetrics(registry, fit);
      meters.watchPublisher(this::status);
      meters.watchDropped(this::dropped);
    };
  }

  /** How the connection stands. Any thread may ask. */
  BrokerStatus status() {
    return new BrokerStatus(connection.isUp(), qos.granted(), 0, Double.NaN, Double.NaN);
  }

  /** Whether a received message is an event of this fit, on a topic that this sink uses. */
  boolean isOwn(Message message) {
    for (byte[] opening : openings) {
      if (Arrays.mismatch(opening, message.payload()) == opening.length)
        return template.couldMake(message.topic());
    }
    return false;
  }

  /** Waits a few seconds for the broker to confirm the rest, and disconnects. */
  @Override
  public void close() {
    int waiting = MOST_WAITING - room.availablePermits();
    // It goes on for as long as the broker makes progress.
    while (!drain()) {
      int left = MOST_WAITING - room.availablePermits();
      if (left == waiting) {
        lost.addAndGet(left);
        break;
      }
      waiting = left;
    }
    connection.close();
    sending.dispose();
    if (lost.get() > 0) access.notices.accept(lost + " events were not published on " + url);
  }
}
