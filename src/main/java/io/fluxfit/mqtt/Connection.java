package io.fluxfit.mqtt;

import com.hivemq.client.internal.mqtt.MqttClientConnectionConfig;
import com.hivemq.client.internal.mqtt.codec.decoder.MqttDecoder;
import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.lifecycle.MqttClientConnectedContext;
import com.hivemq.client.mqtt.lifecycle.MqttClientDisconnectedContext;
import com.hivemq.client.mqtt.lifecycle.MqttClientReconnector;
import com.hivemq.client.mqtt.mqtt3.lifecycle.Mqtt3ClientConnectedContext;
import com.hivemq.client.mqtt.mqtt5.lifecycle.Mqtt5ClientConnectedContext;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ThreadPerTaskExecutor;
import io.reactivex.disposables.Disposable;
import io.reactivex.disposables.Disposables;
import io.reactivex.schedulers.Schedulers;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A client that, once it has connected, keeps coming back to its session until it is closed. */
final class Connection {
  /** Told of each connection and of its loss, on the connection's thread. */
  interface Watcher {
    /** Called before any other packet is read or written. */
    void connected(Terms terms);

    void disconnected();
  }

  /** What the broker has agreed to for one connection. Under MQTT 3.1.1 the expiries are NaN. */
  record Terms(
      Channel channel,
      boolean resumed,
      int maximumQos,
      double expirySeconds,
      double askedExpirySeconds) {
    /** Shows a handler the decoded packets, between the wire and the client. */
    void intercept(ChannelHandler handler) {
      channel.pipeline().addAfter(MqttDecoder.NAME, null, handler);
    }
  }

  private static final double FIRST_DELAY_MILLIS = 250;
  private static final double LONGEST_DELAY_MILLIS = 30_000;
  private static final long BRIEF_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long CONNECT_SECONDS = 10;
  private static final int WRITES_AT_ONCE = 256;
  private static final long GOODBYE_SECONDS = 5;

  /** How long a broker keeps a session that a later process can take up, and one that none can. */
  private static final Duration NAMED_SESSION = Duration.ofDays(30);

  private static final Duration PASSING_SESSION = Duration.ofHours(1);

  final Protocol protocol;
  final String clientId;
  private final MqttUrl url;
  private final MqttAccess access;
  private final Watcher watcher;
  private final boolean named;
  private final Duration sessionExpiry;
  private volatile boolean established;
  private volatile boolean closed;
  private volatile Disposable receiving = Disposables.empty();

  /** What was last said to be wrong, or null while all is well. */
  private volatile @Nullable String trouble;

  private long connectedAt;

  /** How many connections in a row were lost soon after they were made. */
  private int briefConnections;

  Connection(MqttUrl url, MqttAccess access, @Nullable String name, Watcher watcher) {
    this.url = url;
    this.access = access;
    this.watcher = watcher;
    named = name != null;
    clientId = name != null ? name : newClientId();
    sessionExpiry = named ? NAMED_SESSION : PASSING_SESSION;
    MqttClientBuilder common =
        MqttClient.builder()
            .identifier(clientId)
            .transportConfig()
            .serverHost(url.host())
            .serverPort(url.port())
            .sslConfig(access.tls(url))
            .webSocketConfig(access.webSocket(url))
            .mqttConnectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS)
            .applyTransportConfig()
            // A thread of its own, so that holding it up holds up no other connection.
            .executorConfig()
            .nettyExecutor(
                new ThreadPerTaskExecutor(new DefaultThreadFactory("fluxfit-mqtt", true)))
            .nettyThreads(1)
            // Receivers run on it too. On another thread, a slow one would have QoS 0 messages
            // dropped.
            .applicationScheduler(Schedulers.from(Runnable::run))
            .applyExecutorConfig()
            .addConnectedListener(this::connected)
            .addDisconnectedListener(this::disconnected);
    protocol =
        access.version3
            ? new Protocol3(common, access)
            : new Protocol5(common, access, sessionExpiry);
  }

  /** Every broker must accept 23 letters and digits. */
  static String newClientId() {
    return "fluxfit" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }

  void receive(Supplier<Message.Envelope> envelope, Consumer<Message> receiver) {
    receiving = protocol.receive(envelope, receiver);
  }

  /** Fails with {@link MqttException}. */
  CompletableFuture<?> open() {
    return explained(protocol.connect(), "cannot connect to the MQTT broker at " + url.broker());
  }

  /** Fails with {@link MqttException}. The subscription is made again whenever it is needed. */
  CompletableFuture<?> subscribe(String filter) {
    return explained(
        protocol.subscribe(filter), url.about("refused the subscription to " + filter));
  }

  private CompletableFuture<?> explained(CompletableFuture<?> step, String what) {
    return step.exceptionally(
        failure -> {
          throw new MqttException(what + ": " + explain(failure));
        });
  }

  boolean isUp() {
    return established && trouble == null;
  }

  /** Why there is no connection, once an attempt has failed. */
  Optional<String> outage() {
    return Optional.ofNullable(trouble)
        .map(reason -> "no connection to the MQTT broker at " + url.broker() + ": " + reason);
  }

  String explain(Throwable failure) {
    return FailureMessages.explain(failure, url, access);
  }

  private void connected(MqttClientConnectedContext context) {
    if (closed) {
      CompletableFuture<?> unused = protocol.disconnect(true);
      return;
    }
    established = true;
    connectedAt = System.nanoTime();
    if (trouble != null) access.notices.accept("connected to the MQTT broker at " + url.broker());
    trouble = null;
    Terms terms = terms(context);
    // The client makes a system call for each acknowledgement, and has no setting against that.
    terms.channel().pipeline().addFirst(new FlushConsolidationHandler(WRITES_AT_ONCE, true));
    watcher.connected(terms);
  }

  private Terms terms(MqttClientConnectedContext context) {
    MqttClientConnectionConfig config =
        (MqttClientConnectionConfig) context.getClientConfig().getConnectionConfig().orElseThrow();
    if (context instanceof Mqtt3ClientConnectedContext old) {
      boolean resumed = old.getConnAck().isSessionPresent();
      return new Terms(config.getChannel(), resumed, 1, Double.NaN, Double.NaN);
    }
    return new Terms(
        config.getChannel(),
        ((Mqtt5ClientConnectedContext) context).getConnAck().isSessionPresent(),
        config.getMaximumQos().getCode(),
        (double) config.getSessionExpiryInterval(),
        (double) sessionExpiry.toSeconds());
  }

  private void disconnected(MqttClientDisconnectedContext context) {
    if (closed
        || !(established || (access.waits && FailureMessages.isAbsence(context.getCause())))) {
      // Not sooner: with nobody receiving, the client acknowledges messages by itself.
      receiving.dispose();
      return;
    }
    if (isUp()) {
      boolean brief = System.nanoTime() - connectedAt < BRIEF_NANOS;
      briefConnections = brief ? briefConnections + 1 : 0;
    }
    watcher.disconnected();
    String before = trouble;
    trouble = explain(context.getCause());
    if (!trouble.equals(before)) access.notices.accept(outage().orElseThrow() + "; trying again");
    MqttClientReconnector reconnector = context.getReconnector();
    // The client counts attempts from each connection, even one that the broker ended at once.
    int failures = reconnector.getAttempts() + Math.max(0, briefConnections - 1);
    double delay = Math.min(LONGEST_DELAY_MILLIS, Math.scalb(FIRST_DELAY_MILLIS, failures));
    long spread = (long) (delay * ThreadLocalRandom.current().nextDouble(0.75, 1));
    reconnector
        .republishIfSessionExpired(true)
        .reconnectWhen(
            new CompletableFuture<Boolean>().completeOnTimeout(true, spread, TimeUnit.MILLISECONDS),
            (due, error) -> {
              reconnector.reconnect(!closed);
              if (closed) receiving.dispose();
            });
  }

  /** Disconnects once the broker has read all that was sent, or after a few seconds. */
  void close() {
    closed = true;
    // A socket closed with unread data is reset, and the broker could then miss acknowledgements.
    // Its answer to a request shows that it has read them.
    if (isUp()) awaitBriefly(protocol.unsubscribe("fluxfit/closing"));
    awaitBriefly(protocol.disconnect(named));
  }

  private static void awaitBriefly(CompletableFuture<?> step) {
    try {
      step.get(GOODBYE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The broker is gone, and will send again what it did not see acknowledged.
    }
  }
}
