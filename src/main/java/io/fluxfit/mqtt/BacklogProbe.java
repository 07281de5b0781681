package io.fluxfit.mqtt;

import com.hivemq.client.internal.mqtt.message.ping.MqttPingReq;
import com.hivemq.client.internal.mqtt.message.ping.MqttPingResp;
import com.hivemq.client.internal.mqtt.message.publish.MqttStatefulPublish;
import com.hivemq.client.internal.mqtt.message.publish.puback.MqttPubAck;
import io.fluxfit.mqtt.Incoming.Transition;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether messages wait at the broker, which MQTT does not say. A broker with a queue keeps
 * its window of unacknowledged messages full, so by the time it answers a ping it has sent a whole
 * window beyond what was acknowledged before that ping. Any less, and the queue is empty.
 *
 * <p>It also pings a silent broker, and drops the connection to one that does not answer. It serves
 * one connection, on that connection's thread.
 */
final class BacklogProbe extends ChannelDuplexHandler {
  static final String NO_ANSWER = "it does not answer";

  private static final long TICK_MILLIS = 100;
  private static final long UNANSWERED_TICKS = 200;
  private static final long SLOW_ANSWER_TICKS = 5;

  /** After such a wait for this thread or for an acknowledgement, messages may have queued up. */
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Some brokers answer a ping before they have fetched their queue, so one answer is too few. */
  private static final int ANSWERS_NEEDED = 3;

  private static final double FULL = 0.9;
  private static final int NARROW_WINDOW = 10;

  private final Consumer<Transition> listener;
  private final long quietTicks;

  /** For each unanswered ping, how many messages had been acknowledged before it. */
  private final Queue<Long> pings = new ArrayDeque<>();

  private @Nullable Future<?> timer;
  private boolean behind;
  private long received;
  private long acknowledged;

  /** The most that an answer has found in flight: the window, if that was ever full. */
  private long widest;

  private int emptyAnswers;
  private long silentTicks;
  private long tickedAt = System.nanoTime();

  // A count of received messages whose acknowledgement is being timed, and since when.
  private long awaited;
  private long awaitedSince = tickedAt;

  /** It pings after a silence of {@code quiet}, and waits as long again before it falls behind. */
  BacklogProbe(boolean behind, Duration quiet, Consumer<Transition> listener) {
    this.behind = behind;
    this.listener = listener;
    quietTicks = Math.max(1, quiet.toMillis() / TICK_MILLIS);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    timer =
        context
            .executor()
            .scheduleWithFixedDelay(() -> tick(context), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (timer != null) timer.cancel(false);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object packet) {
    if (packet instanceof MqttStatefulPublish publish) {
      checkStall(System.nanoTime());
      if (publish.getPacketIdentifier() > 0) received++;
    } else if (packet instanceof MqttPingResp && !pings.isEmpty()) {
      answered(received - pings.remove());
    }
    context.fireChannelRead(packet);
  }

  /** Any bytes count as a sign of life, since a large message on a slow link takes long. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    silentTicks = 0;
    context.fireChannelReadComplete();
  }

  @Override
  public void write(ChannelHandlerContext context, Object packet, ChannelPromise promise) {
    if (packet instanceof MqttPubAck) acknowledged++;
    else if (packet instanceof MqttPingReq) pings.add(acknowledged);
    var unused = context.write(packet, promise);
  }

  private void tick(ChannelHandlerContext context) {
    if (!context.channel().isActive()) return;
    long now = System.nanoTime();
    checkStall(now);
    tickedAt = now;
    if (acknowledged >= awaited) awaitFrom(now);
    // Silence is counted in ticks, so that a stall of this thread is not blamed on the broker.
    silentTicks++;
    if (silentTicks > quietTicks + UNANSWERED_TICKS) {
      context.fireExceptionCaught(new IOException(NO_ANSWER));
      return;
    }
    if (silentTicks > quietTicks + Math.max(quietTicks, SLOW_ANSWER_TICKS)) fallBehind();
    if (pings.isEmpty() && (behind || silentTicks > quietTicks)) {
      var unused = context.channel().writeAndFlush(MqttPingReq.INSTANCE);
    }
  }

  private void awaitFrom(long now) {
    awaited = received;
    awaitedSince = now;
  }

  private void checkStall(long now) {
    boolean mayBeFull = received - acknowledged >= Math.max(NARROW_WINDOW, FULL * widest);
    if (now - tickedAt > STALL_NANOS || (mayBeFull && now - awaitedSince > STALL_NANOS))
      fallBehind();
  }

  private void fallBehind() {
    if (behind) return;
    behind = true;
    emptyAnswers = 0;
    listener.accept(Transition.BEHIND);
  }

  private void answered(long inFlight) {
    emptyAnswers = inFlight == 0 || inFlight < FULL * widest ? emptyAnswers + 1 : 0;
    widest = Math.max(widest, inFlight);
    if (!behind || emptyAnswers < ANSWERS_NEEDED) return;
    behind = false;
    awaitFrom(System.nanoTime());
    listener.accept(Transition.CAUGHT_UP);
  }
}
