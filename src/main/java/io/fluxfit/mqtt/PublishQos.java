package io.fluxfit.mqtt;

import com.hivemq.client.internal.mqtt.datatypes.MqttUserPropertiesImpl;
import com.hivemq.client.internal.mqtt.message.publish.MqttPublish;
import com.hivemq.client.internal.mqtt.message.publish.MqttStatefulPublish;
import com.hivemq.client.internal.mqtt.message.publish.puback.MqttPubAck;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import io.fluxfit.mqtt.Connection.Terms;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.function.Consumer;

/**
 * Lowers a publisher's messages to QoS 0 for a broker that takes no more. It does so on the wire,
 * and confirms each once it is written, because the client sends its unconfirmed messages again at
 * QoS 1 whatever the broker grants, and would be thrown out for ever.
 */
@Sharable
final class PublishQos extends ChannelDuplexHandler implements Connection.Watcher {
  /** MQTT 3.1.1 has no way to refuse a QoS but to hang up. So many in a row are taken for that. */
  private static final int HANG_UPS = 2;

  private final boolean version3;
  private final Consumer<String> notices;
  private volatile double granted = Double.NaN;
  private boolean sent;
  private boolean everConfirmed;
  private int hangUps;

  PublishQos(boolean version3, Consumer<String> notices) {
    this.version3 = version3;
    this.notices = notices;
  }

  /** NaN before the first connection. */
  double granted() {
    return granted;
  }

  @Override
  public void connected(Terms terms) {
    terms.intercept(this);
    boolean lowered = version3 ? hangUps >= HANG_UPS : terms.maximumQos() == 0;
    if (lowered && granted != 0)
      notices.accept("takes events only at QoS 0, so a lost connection can lose some unnoticed");
    granted = lowered ? 0 : 1;
  }

  @Override
  public void disconnected() {
    if (sent && !everConfirmed) hangUps++;
    sent = false;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object packet) {
    everConfirmed |= packet instanceof MqttPubAck;
    context.fireChannelRead(packet);
  }

  @Override
  public void write(ChannelHandlerContext context, Object packet, ChannelPromise promise) {
    sent |= packet instanceof MqttStatefulPublish;
    if (granted == 0 && packet instanceof MqttStatefulPublish publish) {
      writeLowered(context, publish, promise.unvoid());
    } else {
      var unused = context.write(packet, promise);
    }
  }

  private static void writeLowered(
      ChannelHandlerContext context, MqttStatefulPublish publish, ChannelPromise promise) {
    MqttPublish lowered = publish.stateless().extend().qos(MqttQos.AT_MOST_ONCE).build();
    MqttPubAck confirmation =
        new MqttPubAck(
            publish.getPacketIdentifier(),
            MqttPubAck.DEFAULT_REASON_CODE,
            null,
            MqttUserPropertiesImpl.NO_USER_PROPERTIES);
    // Later, because the client is not ready for an answer in the middle of its write.
    Runnable confirm =
        () -> {
          if (context.channel().isActive()) context.fireChannelRead(confirmation);
        };
    var unused =
        context
            .write(
                lowered.createStateful(MqttStatefulPublish.NO_PACKET_IDENTIFIER_QOS_0, false, null),
                promise)
            .addListener(
                written -> {
                  if (written.isSuccess()) context.executor().execute(confirm);
                });
  }
}
