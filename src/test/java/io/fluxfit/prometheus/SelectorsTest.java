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
        "up | T(up)",
        "1e3 * time() + Inf | ^^",
        "sum by (job, mode) (rate(cpu{mode!='idle'}[5m] offset 1h)) | T(cpu{mode!='idle'} offset 1h) + 3600.0",
        "avg(a:b:c) WITHOUT (x) / on (job) group_left (y) d > bool 2 | T(a:b:c) T(d)",
        "a * ignoring (x) group_left b or a | T(a) T(b)",
        "{__name__=~\"x}y\"} | T({__name__=~\"x}y\"})",
        "a - a OFFSET 1m30s500ms | T(a) T(a offset 1m30s500ms) + 90.5",
        "a - a @ end() | ^^",
        "a offset -1h | ^^",
        "max_over_time(deriv(m[1h])[1d:5m] offset 1d) | ^^",
        "label_replace(m, 'a', '$1', \"b\\\"\", `(.*)`) # or other | T(m)",
        "max_over_time(deriv(m[1h])[1d:5m]) | T(m)"
      })
  void selectorsAreFoundAmongEverythingElse(String query, String selectors) {
    assertThat(String.join(" ", Selectors.sampleTimes(query)))
        .isEqualTo(selectors.replace("T(", "timestamp("));
  }

  @Test
  void anyTextGivesOnlyPartsOfItself() {
    Random random = new Random(1);
    String[] parts = {"a", "by", "(", ")", "{", "}", "[", "]", "'", "\"", "`", "\\", "#", "1", ","};
    for (int trial = 0; trial < 2000; trial++) {
      StringBuilder text = new StringBuilder();
      for (int i = random.nextInt(20); i > 0; i--) text.append(parts[random.nextInt(parts.length)]);
      for (String time : Selectors.sampleTimes(text.toString()))
        assertThat(text).contains(time.substring("timestamp(".length(), time.length() - 1));
    }
  }
}
