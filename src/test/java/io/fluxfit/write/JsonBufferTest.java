package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class JsonBufferTest {
  @Test
  void everyCharacterIsWrittenAsTheGeneratorWritesIt() throws IOException {
    for (int c = 0; c <= Character.MAX_VALUE; c++) {
      String text = "a" + (char) c;
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      try (JsonGenerator json = JsonBuffer.generator(expected)) {
        json.writeString(text);
      }
      JsonBuffer buffer = new JsonBuffer();
      buffer.value(text);
      assertThat(buffer.toBytes()).isEqualTo(expected.toByteArray());
    }
  }
}
