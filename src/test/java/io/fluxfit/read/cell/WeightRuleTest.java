package io.fluxfit.read.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.Input;
import io.fluxfit.format.MessageDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.read.ColumnRoles;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightRuleTest {
  private static final String TABLE = "x,y,s,1/var,w (%)\n1,2,0.5,7,9\n";

  private static Input open(String formula, ReadOptions.Builder options) {
    return Input.open(
        new ByteArrayInputStream(TABLE.getBytes(UTF_8)), Formula.parse(formula), options.build());
  }

  @ParameterizedTest
  @CsvSource({
    "s, , 0.5",
    "1/y^2, , 0.25",
    "1/var, , 7",
    "w (%), , 9",
    "2*`w (%)`, , 18",
    "sqrt(-x), , 0",
    ", s, 4",
    ", 0.1*y + 0.3, 4",
    ", 2, 0.25",
    ", -s, 0",
    ", x - 1, 0"
  })
  void aColumnOrAnExpressionGivesTheWeight(String weight, String sigma, double expected) {
    Input input = open("y ~ x", ReadOptions.builder().weight(weight).sigma(sigma));
    assertThat(input.batches(false).blockFirst().weight(0)).isEqualTo(expected);
  }

  @Test
  void aMessageMayHaveTheFieldOrTheOperandsOrNeither() {
    MessageDecoder decoder =
        new MessageDecoder(
            Formula.parse("y ~ x").bindWithoutHeader(List.of()),
            ReadOptions.builder().weight("w-1").build(),
            false);
    Batch batch = new Batch(2, 1);
    decoder.decode("{\"w-1\":5} {\"w\":3} {\"x\":1}".getBytes(UTF_8), null, null, batch);
    assertThat(List.of(batch.weight(0), batch.weight(1), batch.weight(2)))
        .containsExactly(5.0, 2.0, Double.NaN);
  }

  @Test
  void theDotLeavesOutWhatTheWeightReadsAndSaysSo() {
    try (Input input = open("y ~ .", ReadOptions.builder().sigma("s*y"))) {
      assertThat(input.model().columns()).contains("x", "y").doesNotContain("s");
      assertThat(input.notes()).singleElement().asString().endsWith("the weight reads: s");
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> open("y ~ x", ReadOptions.builder().weight("1/z")))
        .hasMessageContainingAll("`weight`", "no column 'z'");
    assertThatThrownBy(() -> open("y ~ x", ReadOptions.builder().sigma("2*(s")))
        .hasMessageContainingAll("`sigma`", "expected ')'");
    assertThatThrownBy(() -> ReadOptions.builder().weight("s").sigma("s").build())
        .hasMessageContaining("give one");
  }

  @Test
  void aStoreTellsASigmaFromAWeight() {
    assertThat(ColumnRoles.identity(ReadOptions.builder().weight("W").build()))
        .containsOnlyKeys("key", "weight")
        .containsEntry("weight", "'w'");
    assertThat(ColumnRoles.identity(ReadOptions.builder().sigma("w").build()))
        .containsEntry("weight", "sigma 'w'");
  }
}
