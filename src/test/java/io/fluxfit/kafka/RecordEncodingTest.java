package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.Random;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;

class RecordEncodingTest {
  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  @Test
  void integerKeysAreReadInDecimalsAndTextStaysText() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      int small = random.nextInt() >> (8 + random.nextInt(24));
      long large = random.nextLong() >> (8 + random.nextInt(56));
      assertThat(RecordEncoding.key(Serdes.Integer().serializer().serialize("", small)))
          .isEqualTo("" + small);
      assertThat(RecordEncoding.key(Serdes.Long().serializer().serialize("", large)))
          .isEqualTo("" + large);
    }
    for (String text : new String[] {"k1", "1234", "Öl1", "sensor-7", "a\tb\n"})
      assertThat(RecordEncoding.key(text.getBytes(UTF_8))).isEqualTo(text);
    assertThat(RecordEncoding.key(hex("ffeedd"))).isNull();
  }

  @Test
  void framedJsonIsReadAndOtherEncodingsAreNamed() {
    assertThat(RecordEncoding.unframed(hex("00000000017b7d"))).asString(UTF_8).isEqualTo("{}");
    assertThat(RecordEncoding.unframed(hex("00000000417b7d0a"))).asString(UTF_8).isEqualTo("{}\n");
    assertThat(RecordEncoding.valueProblem(hex("0000000001000000000000f03f"))).contains("Registry");
    assertThat(RecordEncoding.valueProblem(hex("4f626a0104"))).contains("Avro", "JSON");
    assertThat(RecordEncoding.valueProblem("oops".getBytes(UTF_8))).isNull();
    assertThat(RecordEncoding.keyProblem(hex("00000000018001"))).contains("Registry", "`key`");
  }
}
