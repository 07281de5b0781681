package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ResultTextTest {
  private static final String ROWS = "s,x,y\nk,1,2.1\nk,2,3.9\nk,3,6.2\nk,4,7.8\nk,5,10.1\n";

  @Test
  void aResultHasItsIntervalsAndSaysWhatTheyRestOn() {
    assertThat(Fluxfit.pipe(ROWS, "fit", Table.LINE).out())
        .contains("1.990  ± 0.060  95%: 1.800 to 2.180")
        .containsPattern("errors +classical: .* so few cannot confirm");
    assertThat(Fluxfit.pipe(ROWS, "fit", Table.LINE, "--errors", "robust").out())
        .containsPattern("errors +robust: allowing for dependent rows");
  }

  @Test
  void soHasEachKey() {
    assertThat(Fluxfit.pipe(ROWS, "fit", Table.LINE, "--key", "s").out())
        .containsPattern("k .* 1\\.800 to 2\\.180 .* classical ");
  }
}
