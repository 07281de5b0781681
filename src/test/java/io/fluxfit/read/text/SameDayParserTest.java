package io.fluxfit.read.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SameDayParserTest {
  @Test
  void agreesWithTheFullParserOnWhateverItReads() {
    Random random = new Random(1);
    TimestampParser full = new TimestampParser(new TimeFormat(null), ZoneOffset.ofHours(3));
    SameDayParser fast = new SameDayParser();
    String[] ends = {
      "", "Z", ".5Z", ".123456789+01:00", ".1234567891Z", "-0530", " PM", ".000", " CET"
    };
    int taken = 0;
    for (int i = 0; i < 50_000; i++) {
      String text =
          "%d-03-14T%02d:%02d:%02d%s"
              .formatted(
                  i / 900 % 2 == 0 ? 2026 : 1926,
                  random.nextInt(25),
                  random.nextInt(61),
                  random.nextInt(62),
                  ends[i / 50 % ends.length]);
      byte[] bytes = text.getBytes(ISO_8859_1);
      if (random.nextInt(5) == 0) bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      double expected = full.read(bytes, 0, bytes.length, DateOrder.UNKNOWN);
      double seconds = fast.read(bytes, 0, bytes.length);
      if (!Double.isNaN(seconds)) {
        assertThat(seconds).as(new String(bytes, ISO_8859_1)).isEqualTo(expected);
        taken++;
      } else if (!Double.isNaN(expected)) {
        fast.learn(bytes, 0, bytes.length, expected);
      }
    }
    assertThat(taken).isGreaterThan(15_000);
  }
}
