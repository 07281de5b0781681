package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5ClientBuilder;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult;
import io.reactivex.Flowable;
import io.reactivex.disposables.Disposable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** MQTT 5. */
final class Protocol5 implements Protocol {
  /** How many messages may await their acknowledgement. Brokers default to about 20. */
  static final int WINDOW = 10_000;

  private final Mqtt5AsyncClient client;
  private final Duration sessionExpiry;

  Protocol5(MqttClientBuilder common, MqttAccess access, Duration sessionExpiry) {
    this.sessionExpiry = sessionExpiry;
    Mqtt5ClientBuilder builder = common.useMqttVersion5();
    if (!access.username.isEmpty()) {
      builder =
          builder
              .simpleAuth()
              .username(access.username)
              .password(access.password.getBytes(UTF_8))
              .applySimpleAuth();
    }
    client = builder.buildAsync();
  }

  @Override
  public Disposable receive(Supplier<Message.Envelope> envelope, Consumer<Message> receiver) {
    return client
        .toRx()
        .publishes(MqttGlobalPublishFilter.ALL, true)
        .map(
            publish ->
                new Message(
                    publish.getTopic().toString(),
                    publish.getPayloadAsBytes(),
                    envelope.get(),
                    System.currentTimeMillis(),
                    publish::acknowledge))
        .doOnNext(receiver::accept)
        .ignoreElements()
        .onErrorComplete()
        .subscribe();
  }

  @Override
  public CompletableFuture<?> connect() {
    return client
        .connectWith()
        .cleanStart(false)
        .sessionExpiryInterval(sessionExpiry.toSeconds())
        .restrictions()
        .receiveMaximum(WINDOW)
        .applyRestrictions()
        .send();
  }

  @Override
  public CompletableFuture<?> subscribe(String filter) {
    return client.subscribeWith().topicFilter(filter).qos(MqttQos.AT_LEAST_ONCE).send();
  }

  @Override
  public CompletableFuture<?> unsubscribe(String filter) {
    return client.unsubscribeWith().topicFilter(filter).send();
  }

  @Override
  public Publisher<Optional<Throwable>> publish(Publisher<Outgoing> messages) {
    Flowable<Mqtt5Publish> packets =
        Flowable.fromPublisher(messages)
            .map(
                message ->
                    Mqtt5Publish.builder()
                        .topic(message.topic())
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(message.payload())
                        .build());
    return client.toRx().publish(packets).map(Mqtt5PublishResult::getError);
  }

  @Override
  public CompletableFuture<?> disconnect(boolean keepSession) {
    return keepSession
        ? client.disconnect()
        : client.disconnectWith().sessionExpiryInterval(0).send();
  }
}
