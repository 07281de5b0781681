package io.fluxfit.read.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.Input;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.RowsAsText;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.test.StepVerifier;

class DecodingTest {
  private static final String FORMULA = "y ~ `\u00b5S`";
  private static final String TABLE = "k\t\u00b5S\ty\r\n\u00e4\t1\t2\r\n";

  @ParameterizedTest
  @CsvSource({
    "UTF-16LE, true,",
    "UTF-16BE, true,",
    "UTF-32LE, true,",
    "UTF-16LE, false, UTF-16LE",
    "windows-1252, false, windows-1252",
    "UTF-8, true, windows-1252"
  })
  void aMarkOrTheOptionGivesTheEncoding(Charset charset, boolean marked, Charset named) {
    byte[] bytes = ((marked ? "\ufeff" : "") + TABLE).getBytes(charset);
    RowsAsText reading = new RowsAsText(FORMULA, ReadOptions.builder().key("k").encoding(named));
    assertThat(reading.everyWay(bytes)).containsExactly("[\u00e4] 1 2");
    assertThat(reading.message(bytes)).containsExactly("[\u00e4] 1 2");
  }

  @Test
  void aSlowPipeIsDecodedAsItArrives() throws IOException {
    try (PipedOutputStream writer = new PipedOutputStream()) {
      PipedInputStream pipe = new PipedInputStream(writer);
      writer.write(("\ufeff" + TABLE).getBytes(UTF_16LE));
      Input input = Input.open(pipe, Formula.parse(FORMULA), ReadOptions.defaults());
      StepVerifier.create(RowsAsText.line().rows(input.batches(false)))
          .expectNext("1 2")
          .thenCancel()
          .verify(RowsAsText.PATIENCE);
    }
  }

  @Test
  void whatCannotBeDecodedIsNamed() {
    RowsAsText reading = RowsAsText.of(FORMULA);
    assertThatThrownBy(() -> reading.file(("Logger 7\n" + TABLE).getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 2", "`encoding");
    assertThatThrownBy(() -> reading.file(TABLE.getBytes(UTF_16LE)))
        .hasMessageContaining("`encoding");
    assertThatThrownBy(() -> reading.file("PAR1\u0015\4")).hasMessageContaining("Parquet");
    assertThat(RowsAsText.of("y ~ PAR1").file("PAR1,y\n1,2\n")).containsExactly("1 2");
  }

  @Test
  void theFormatCanBeNamed() {
    String text = "{\"run\":7}\nx,y\n1,2\n";
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().format("csv")).everyWay(text))
        .containsExactly("1 2");
    assertThatThrownBy(() -> ReadOptions.builder().format("xml").build())
        .hasMessageContaining("labelled");
  }
}
