package io.fluxfit.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ShortestDecimalTest {
  private static void check(double value) {
    if (!Double.isFinite(value)) return;
    byte[] room = new byte[1 + ShortestDecimal.ROOM];
    String text = new String(room, 1, ShortestDecimal.write(value, room, 1) - 1, US_ASCII);
    assertThat(text).isEqualTo(NumberOutput.toString(value, true));
    if (Math.abs(value) >= Double.MIN_NORMAL)
      assertThat(ShortestDecimal.of(value)).isEqualByComparingTo(new BigDecimal(text));
  }

  private static void checkAround(double value) {
    check(value);
    check(-Math.nextUp(value));
    check(Math.nextDown(value));
  }

  @Test
  void everyPowerAndItsNeighboursAreWrittenAsJacksonWrites() {
    check(-0.0);
    for (int power = -1075; power <= 1024; power++) checkAround(Math.scalb(1.0, power));
    for (int power = -324; power <= 308; power++) {
      for (String digits : new String[] {"1", "2", "5", "9.5"})
        checkAround(Double.parseDouble(digits + "e" + power));
    }
  }

  @Test
  void soAreNumbersOfAnyLength() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 30_000; i++) {
      check(Double.longBitsToDouble(random.nextLong()));
      long digits = random.nextLong() >> random.nextInt(64);
      check(Double.parseDouble(digits + "e" + random.nextInt(-24, 4)));
      check(Math.scalb((double) digits, random.nextInt(-12, 4)));
    }
  }

  @Test
  void aTimeIsWrittenAsAnInstantIs() {
    SplittableRandom random = new SplittableRandom(2);
    int[] nanos = {0, 0, 1_000, 120_000_000, 999_999_000};
    for (int i = 0; i < 5_000; i++) {
      long second = 30 * random.nextLong(-2_071_186_560L, 8_446_743_360L);
      Instant time = Instant.ofEpochSecond(second, nanos[i % nanos.length]);
      assertThat(Display.time(time)).isEqualTo(time.toString());
    }
  }
}
