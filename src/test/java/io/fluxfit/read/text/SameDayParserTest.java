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
    String[] dates = {
      "2026-03-14T",
      "1926-03-14 ",
      "14.03.2026 ",
      "3/14/26 ",
      "Sat, 14 Mar 2026 ",
      "Sat, 14 Mar 2027 ",
      "20260314_"
    };
    String[] ends = {
      "",
      "Z",
      ".5Z",
      ".123456789+01:00",
      ".1234567891Z",
      "-0530",
      " PM",
      " AM",
      ".25 am",
      ".000",
      ",500",
      " CET",
      " GMT"
    };
    int taken = 0;
    for (int i = 0; i < 50_000; i++) {
      String text =
          "%s%02d:%02d:%02d%s"
              .formatted(
                  dates[i / 700 % dates.length],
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
        fast.learn(bytes, 0, bytes.length, full, expected);
      }
    }
    assertThat(taken).isGreaterThan(15_000);
  }
}
