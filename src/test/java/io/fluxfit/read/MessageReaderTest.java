package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.RowsAsText;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageReaderTest {
  private static MessageReader decoder(ReadOptions.Builder options) {
    return new MessageReader(
        Formula.parse("y ~ x").bindWithoutHeader(List.of()), options.build(), false);
  }

  private static Batch decode(MessageReader decoder, String key, String... messages) {
    Batch batch = new Batch(2, 1);
    for (String message : messages) decoder.decode(message.getBytes(UTF_8), key, null, batch);
    return batch;
  }

  @Test
  void eachMessageMayHaveItsOwnFormat() {
    Batch batch =
        decode(
            decoder(ReadOptions.builder()),
            null,
            "{\"x\":1,\"y\":2}",
            "{\"x\":1,\"y\":",
            "[{\"x\":3,\"y\":4},{\"x\":5}]",
            "m x=6i,y=7",
            "y;x\n9;8",
            " 843.5\n",
            "nan",
            "offline",
            "{\"a\":".repeat(100));
    assertThat(RowsAsText.line().show(batch))
        .containsExactly(
            "1 2",
            "malformed line 0",
            "3 4",
            "5 ?",
            "6 7",
            "8 9",
            "? 843.5",
            "? ?",
            "malformed line 0",
            "malformed line 0");
    assertThat(batch.detail(8)).isEqualTo("'offline' in y is not a number");
  }

  @Test
  void columnsNameTheValuesOfARow() {
    MessageReader decoder = decoder(ReadOptions.builder().columns(List.of("x", "y")));
    assertThat(RowsAsText.line().show(decode(decoder, null, "1,2", "3,4", "5;6.5", "7", "hello")))
        .containsExactly("1 2", "3 4", "5 6.5", "malformed line 0", "malformed line 0");
  }

  @Test
  void aKeyFromOutsideOverridesTheField() {
    MessageReader decoder = decoder(ReadOptions.builder().key("id"));
    String message = "{\"id\":7,\"x\":1,\"y\":2}";
    Batch own = decode(decoder, null, "{", message, message);
    assertThat(RowsAsText.line().show(own))
        .containsExactly("[null] malformed line 0", "[7] 1 2", "[7] 1 2");
    assertThat(own.key(1)).isSameAs(own.key(2));
    assertThat(decode(decoder, "topic", message).key(0)).isEqualTo("topic");
  }

  @Test
  void aBinaryNumberIsNotReadAsItsLastByte() {
    assertThat(RowsAsText.line().message(new byte[] {0, 0, 0, '5'}))
        .containsExactly("malformed line 0");
  }
}
