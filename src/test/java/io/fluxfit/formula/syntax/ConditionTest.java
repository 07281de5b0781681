package io.fluxfit.formula.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  private static final Map<String, String> CELLS =
      Map.of("x", "5", "site", "roof", "twin", "roof", "gone", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      0 < x <= 5                        | true
      (x + 1) > 6 or (x = 5 and x != 4) | true
      not x > 5 and x > 5               | false
      site == 'roof' and 'attic' < site | true
      site == twin                      | true
      site != twin                      | false
      gone < 1                          | false
      not gone < 1                      | false
      gone != 1                         | false
      gone < 1 or x == 5                | true
      not (gone < 1 and x == 4)         | true
      if(x > 1, x, gone) == 5           | true
      x/5 == true                       | true
      """)
  void aRowPassesOnlyWhereTheWholeIsTrue(String text, boolean passes) {
    Condition condition = Condition.parse(text);
    Condition.Row row =
        new Condition.Row() {
          @Override
          public double number(int name) {
            return text(name).matches("\\d+") ? Double.parseDouble(text(name)) : Double.NaN;
          }

          @Override
          public String text(int name) {
            return CELLS.get(condition.names().get(name));
          }

          @Override
          public double instant(int quoted) {
            return Double.NaN;
          }
        };
    assertThat(condition.test(row)).isEqualTo(passes);
  }

  @Test
  void whatOneRowCannotAnswerIsRefused() {
    assertThatThrownBy(() -> Condition.parse("lag(x, 1) < x"))
        .hasMessageContaining("only a formula");
    assertThatThrownBy(() -> Condition.parse("x + 1 == 'a'")).hasMessageContaining("with a column");
    assertThatThrownBy(
            () -> Condition.parse("if(".repeat(30) + "x" + " < 1, 1, 2)".repeat(30) + " < 1"))
        .hasMessageContaining("nested more than");
  }
}
