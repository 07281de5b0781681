package io.fluxfit.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TransactionTimerTest {
  @Test
  void workThatEndsInAnAbortedTransactionAsksForALongerOne() {
    TransactionTimer timer = new TransactionTimer(Duration.ZERO);
    Runnable fenced =
        () -> {
          throw new IllegalStateException("fenced");
        };
    assertThatIllegalStateException().isThrownBy(() -> timer.time(fenced));
    assertThat(timer.outgrown).isCompletedWithValueMatching(longer -> longer.toSeconds() >= 1);
  }
}
