package io.fluxfit.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      emptyValue = "",
      value = {
        "up | up",
        "1e3 * time() + Inf | ^^",
        "sum by (job, mode) (rate(cpu{mode!='idle'}[5m] offset 1h)) | cpu{mode!='idle'}",
        "avg(a:b:c) WITHOUT (x) / on (job) group_left (y) d > bool 2 | a:b:c d",
        "a * ignoring (x) group_left b or a | a b",
        "{__name__=~\"x}y\"} @ end() | {__name__=~\"x}y\"}",
        "label_replace(m, 'a', '$1', \"b\\\"\", `(.*)`) # or other | m",
        "max_over_time(deriv(m[1h])[1d:5m]) | m"
      })
  void selectorsAreFoundAmongEverythingElse(String query, String selectors) {
    assertThat(String.join(" ", Selectors.in(query))).isEqualTo(selectors);
  }

  @Test
  void anyTextGivesOnlyPartsOfItself() {
    Random random = new Random(1);
    String[] parts = {"a", "by", "(", ")", "{", "}", "[", "]", "'", "\"", "`", "\\", "#", "1", ","};
    for (int trial = 0; trial < 2000; trial++) {
      StringBuilder text = new StringBuilder();
      for (int i = random.nextInt(20); i > 0; i--) text.append(parts[random.nextInt(parts.length)]);
      assertThat(Selectors.in(text.toString())).allMatch(text.toString()::contains);
    }
  }
}
