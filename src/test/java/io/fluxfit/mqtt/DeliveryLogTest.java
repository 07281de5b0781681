package io.fluxfit.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.mqtt.Message.Envelope;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DeliveryLogTest {
  private static final int WINDOW = 10_000;
  private static final int PACKET_IDS = 65_535;

  private final Map<String, String> store = new HashMap<>();

  private void commit(DeliveryLog log) {
    log.takeMarks(store);
    store.values().removeIf(String::isEmpty);
  }

  private DeliveryLog restart() {
    DeliveryLog log = new DeliveryLog(store);
    log.resume();
    return log;
  }

  /** Delivers a range of a session's messages, and returns how many were taken as new. */
  private static long deliver(
      DeliveryLog log, int from, int to, boolean resent, IntUnaryOperator content) {
    return IntStream.range(from, to)
        .filter(
            n ->
                !log.isRepeat(
                    new Envelope(1 + n % PACKET_IDS, resent, false, 0), content.applyAsInt(n)))
        .count();
  }

  @Property(seed = "1", tries = 10)
  void eachMessageCountsOnceThroughKills(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 3) int contents) {
    store.clear();
    Random random = new Random(seed);
    IntUnaryOperator content = n -> n % contents;
    int acknowledged = 0;
    int saved = 0;
    int sent = 0;
    while (saved < 3 * PACKET_IDS) {
      DeliveryLog log = restart();
      int upTo = saved + random.nextInt(3 * WINDOW);
      long learned = deliver(log, acknowledged, Math.min(sent, upTo), true, content);
      learned += deliver(log, sent, upTo, false, content);
      assertThat(learned).isEqualTo(upTo - saved);
      commit(log);
      saved = upTo;
      acknowledged = Math.max(acknowledged, saved - random.nextInt(WINDOW));
      sent = Math.max(sent, acknowledged + WINDOW);
    }
    assertThat(store).hasSizeLessThanOrEqualTo(400);
  }

  @Test
  void recognisesDistinctMessagesFromABrokerThatForgotSendingThem() {
    DeliveryLog log = restart();
    deliver(log, 0, 500, false, n -> n);
    commit(log);
    assertThat(deliver(restart(), 200, 600, false, n -> n)).isEqualTo(100);
  }

  @Test
  void takesASteadySensorsMessagesAsNewWhenPacketIdsRecur() {
    DeliveryLog log = restart();
    deliver(log, 0, 500, false, n -> 7);
    commit(log);
    assertThat(deliver(restart(), 200, 600, false, n -> 7)).isEqualTo(400);
  }

  @Test
  void idsSpentOnDroppedMessagesMakeNoFalseRepeats() {
    DeliveryLog log = restart();
    deliver(log, 0, 50_000, false, n -> 7);
    assertThat(deliver(log, 70_000, 70_100, false, n -> 7)).isEqualTo(100);
    commit(log);
    assertThat(deliver(restart(), 70_050, 71_000, true, n -> 7)).isEqualTo(900);
  }

  @Test
  void aNewSessionRepeatsNothing() {
    DeliveryLog log = restart();
    deliver(log, 0, 500, false, n -> 7);
    commit(log);
    log.clear();
    assertThat(deliver(log, 0, 10, false, n -> 7)).isEqualTo(10);
    commit(log);
    assertThat(deliver(restart(), 0, 500, true, n -> 7)).isEqualTo(490);
  }
}
