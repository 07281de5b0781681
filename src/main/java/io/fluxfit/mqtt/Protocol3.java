package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt3.Mqtt3AsyncClient;
import com.hivemq.client.mqtt.mqtt3.Mqtt3ClientBuilder;
import com.hivemq.client.mqtt.mqtt3.message.publish.Mqtt3Publish;
import com.hivemq.client.mqtt.mqtt3.message.publish.Mqtt3PublishResult;
import io.reactivex.Flowable;
import io.reactivex.disposables.Disposable;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** MQTT 3.1.1, in which the broker alone decides on the window and on how long sessions last. */
final class Protocol3 implements Protocol {
  private final Mqtt3AsyncClient client;

  Protocol3(MqttClientBuilder common, MqttAccess access) {
    Mqtt3ClientBuilder builder = common.useMqttVersion3();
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
    return client.connectWith().cleanSession(false).send();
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
    Flowable<Mqtt3Publish> packets =
        Flowable.fromPublisher(messages)
            .map(
                message ->
                    Mqtt3Publish.builder()
                        .topic(message.topic())
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(message.payload())
                        .build());
    return client.toRx().publish(packets).map(Mqtt3PublishResult::getError);
  }

  @Override
  public CompletableFuture<?> disconnect(boolean keepSession) {
    if (keepSession) return client.disconnect();
    // Only a clean connection makes the broker drop a session. Being closed, we then leave it.
    return client.disconnect().thenCompose(done -> client.connectWith().cleanSession(true).send());
  }
}
