package io.fluxfit.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.testing.RowsAsText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitTest {
  private static String table(String cells) {
    return "x\ty\n1\t" + cells.replace(";", "\n1\t") + "\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      4.4 V;-2e-1V;0            | 4.4 -0.2 0
      55%;7,5 %                 | 55 7.5
      21.5\u00a0\u00b0C;3\u00b0C | 21.5 3
      950 mV;12 mV              | 950 12
      950 mV;1.2 V;5 \u00b5V    | 0.95 1.2 0.000005
      2 mS/cm;500 uS/cm         | 0.002 0.0005
      608;1.25k;2k              | 608 1250 2000
      4 V DC;5 mV DC            | 4 0.005
      293 K;300 K               | 293 300
      -$1,234.50;$2.00          | -1234.5 2
      3 furlongs;4 furlongs     | 3 4
      1;2;3x;4 V;5              | 1 2 4 5 5
      """)
  void unitsAreDroppedOrScaled(String cells, String values) {
    List<String> rows = RowsAsText.line().file(table(cells));
    assertThat(rows)
        .map(row -> row.substring(row.lastIndexOf(' ') + 1))
        .containsExactly(values.split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "608;1.25 K;2 K",
        "608;700;1.25 K",
        "20 \u00b0C;21 \u00b0C;70 \u00b0F",
        "5;12 mV;13 mV"
      })
  void scalesThatCannotBeToldAreRefused(String cells) {
    assertThatThrownBy(() -> RowsAsText.line().file(table(cells))).hasMessageContaining("one unit");
  }

  @Test
  void aPrefixFarDownIsNeverDropped() {
    String millivolts = table("950 mV;".repeat(50_000) + "1.2 V");
    assertThat(RowsAsText.line().file(millivolts)).startsWith("1 0.95").endsWith("1 1.2");
    assertThat(RowsAsText.line().notes(millivolts))
        .containsExactly("y mixes prefixes, and is read in V");
    assertThat(RowsAsText.line().pipe(millivolts.getBytes(UTF_8), 999))
        .startsWith("1 950")
        .endsWith("1 1200");
    assertThatThrownBy(() -> RowsAsText.line().file(table("608;".repeat(90_000) + "1.25 K;1")))
        .hasMessageContaining("line 90002: '1.25 K'");
  }

  @Test
  void aPostCannotShowThatItsPrefixStays() {
    assertThat(RowsAsText.line().body(table("4.4 V;950 mV").getBytes(UTF_8), 99))
        .containsExactly("1 4.4", "malformed line 3");
  }
}
