package io.fluxfit.mqtt;

import com.hivemq.client.internal.mqtt.message.publish.MqttStatefulPublish;
import com.hivemq.client.internal.mqtt.message.subscribe.MqttStatefulSubscribe;
import com.hivemq.client.internal.util.collections.ImmutableIntList;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAck;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAckReasonCode;
import io.fluxfit.mqtt.Message.Envelope;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.function.Consumer;

/**
 * Reaches what the client's API hides: each message's {@link Envelope}, the identifiers of
 * subscriptions, and the answers to the subscriptions that the client renews by itself.
 */
@Sharable
final class PacketTap extends ChannelDuplexHandler {
  private final Consumer<Mqtt5SubAckReasonCode> grants;
  private Envelope envelope = new Envelope(0, false, false, 0);

  PacketTap(Consumer<Mqtt5SubAckReasonCode> grants) {
    this.grants = grants;
  }

  /** That of the message being received: the client hands each over before it reads the next. */
  Envelope envelope() {
    return envelope;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object packet) {
    if (packet instanceof MqttStatefulPublish publish) {
      ImmutableIntList subscriptions = publish.getSubscriptionIdentifiers();
      envelope =
          new Envelope(
              Math.max(0, publish.getPacketIdentifier()),
              publish.isDup(),
              publish.stateless().isRetain(),
              subscriptions.isEmpty() ? 0 : subscriptions.get(0));
    } else if (packet instanceof Mqtt5SubAck answer) {
      answer.getReasonCodes().forEach(grants);
    }
    context.fireChannelRead(packet);
  }

  /** The client numbers subscriptions from 1 in each process, so old and new would look alike. */
  @Override
  public void write(ChannelHandlerContext context, Object packet, ChannelPromise promise) {
    Object sent = packet;
    if (packet instanceof MqttStatefulSubscribe request
        && request.getSubscriptionIdentifier() > 0) {
      String filter = request.stateless().getSubscriptions().get(0).getTopicFilter().toString();
      sent =
          request
              .stateless()
              .createStateful(request.getPacketIdentifier(), Topics.subscriptionId(filter));
    }
    var unused = context.write(sent, promise);
  }
}
