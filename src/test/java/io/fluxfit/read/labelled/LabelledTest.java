package io.fluxfit.read.labelled;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.Input;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.RowsAsText;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.test.StepVerifier;

class LabelledTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "x:X,y:Y",
        "x=X y=Y",
        "x = X y = Y",
        "y: Y\tx: X\r",
        "x=X; y=Y; state=ok",
        "12:01:10.123 -> x=X, y=Y",
        "[2026-03-14T21:15:00Z] x: X V | y: Y A",
        "I (312) adc: x (V): X, y [A]: Y (raw 512)",
        "x: X%  y: Y *C 77.00*F  Heat index: 3",
        "x = X, y = Y.",
        "Data: x=X, y=Y"
      })
  void linesAreReadBetweenChatter(String line) {
    String first = line.replace("X", "1").replace("Y", "2.5");
    String second = line.replace("X", "2").replace("Y", "-4,25");
    String text =
        "boot ok\nreading x and y\nrate: 9600\n"
            + first
            + "\nWiFi up, rssi=-60\n\n"
            + second
            + "\n";
    assertThat(RowsAsText.line().everyWay(text)).containsExactly("1 2.5", "2 -4.25");
    assertThat(RowsAsText.of(RowsAsText.LINE).pipe(text.getBytes(UTF_8), 5)).hasSize(2);
    assertThat(RowsAsText.line().message(first)).containsExactly("1 2.5");
  }

  @Test
  void aSerialPortMayColourItsLines() {
    String text = "\033[0;32mx=1 y=2\033[0m\n\033[0;32mI (7) adc: x=3 y=4\033[0m\n";
    assertThat(RowsAsText.line().everyWay(text)).containsExactly("1 2", "3 4");
  }

  @Test
  void noiseAndTornLinesCostOnlyThemselves() {
    byte[] bytes =
        "\377\0\3410,y:9\nx:1,y:2\nx:2,y:3x:3,y:4\nx:4,y:nan\nx:5,y:6\n".getBytes(ISO_8859_1);
    assertThat(RowsAsText.of(RowsAsText.LINE).file(bytes))
        .containsExactly("? 9", "1 2", "malformed line 3", "4 ?", "5 6");
  }

  @Test
  void aSerialPortNeedsNoOptionsAndIsReadAsItArrives() throws IOException {
    try (PipedOutputStream port = new PipedOutputStream()) {
      PipedInputStream pipe = new PipedInputStream(port);
      port.write("ready\nx:1,y:2\nx:2,y:3\nx:3".getBytes(UTF_8));
      Input input = Input.open(pipe, Formula.parse(RowsAsText.LINE), ReadOptions.defaults());
      StepVerifier.create(RowsAsText.line().rows(input.batches(false)))
          .expectNext("1 2", "2 3")
          .thenCancel()
          .verify(RowsAsText.PATIENCE);
    }
  }

  @Test
  void theTerminalsTimeRunsOnPastMidnight() {
    assertThat(RowsAsText.of("y ~ elapsed").file("23:59:59.5 -> y=1\n00:00:00.5 -> y=2\n"))
        .containsExactly("1 @86399.5", "2 @86400.5");
  }

  @Test
  void aLabelMayHaveSeveralWords() {
    assertThat(RowsAsText.of("`soil water` ~ t").file("t: 1 soil water: 2\nt: 3 soil water: 4\n"))
        .containsExactly("1 2", "3 4");
  }

  @Test
  void labelledSettingsMayStandAboveATable() {
    assertThat(RowsAsText.line().file("x=1, y=9\nx=2, y=9\nx,y,note\n3,4,x=7 y=7\n"))
        .containsExactly("3 4");
  }

  @Test
  void refusalsNameTheCause() {
    RowsAsText reading = RowsAsText.of(RowsAsText.LINE);
    assertThatThrownBy(() -> reading.file("x: 1\ny: 2\n".repeat(30)))
        .hasMessageContainingAll("'x'", "one line");
    assertThatThrownBy(() -> reading.file("volts:1,amps:2\n".repeat(30)))
        .hasMessageContaining("the columns are volts, amps");
  }
}
