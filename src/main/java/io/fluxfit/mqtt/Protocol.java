package io.fluxfit.mqtt;

import io.reactivex.disposables.Disposable;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** What the client's separate APIs for MQTT 3.1.1 and 5 have in common. All is at QoS 1. */
interface Protocol {
  /** A message to publish. */
  record Outgoing(String topic, ByteBuffer payload) {}

  /** Hands over every message, on the connection's thread. Call it before connecting. */
  Disposable receive(Supplier<Message.Envelope> envelope, Consumer<Message> receiver);

  /** Connects, and takes up the session that the broker holds for this client, if any. */
  CompletableFuture<?> connect();

  CompletableFuture<?> subscribe(String filter);

  CompletableFuture<?> unsubscribe(String filter);

  /** Publishes as fast as the broker confirms. Each item is a refusal, or empty for success. */
  Publisher<Optional<Throwable>> publish(Publisher<Outgoing> messages);

  /** Disconnects, and unless the session is to be kept, has the broker drop it. */
  CompletableFuture<?> disconnect(boolean keepSession);
}
