package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Skip;
import io.fluxfit.testing.Fluxfit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LossNoticesTest {
  @Test
  void aLimitIsNamedOnceAndGapsSeldom() {
    List<String> said = new ArrayList<>();
    LossNotices notices = new LossNotices(said::add);
    for (int missed = 0; missed < 100; missed++) notices.update(Set.of(Skip.MEMORY), missed);
    notices.summarise(Set.of(Skip.MEMORY), 4_000);
    assertThat(said)
        .satisfiesExactly(
            memory -> assertThat(memory).contains("-Xmx"),
            first -> assertThat(first).endsWith("1 row missed so far"),
            last -> assertThat(last).endsWith("4,000 rows missed"));
  }

  @Test
  void theSummaryCountsTheGapsInASequence() {
    StringBuilder rows = new StringBuilder("i,x,y\n");
    for (int i = 0; i < 300; i++)
      if (i < 100 || i >= 140) rows.append(i + "," + i % 7 + "," + i % 5 + "\n");
    assertThat(Fluxfit.pipe(rows.toString(), "fit", "y ~ x", "--sequence", "i").err())
        .endsWith("gaps in --sequence: 40 rows missed\n");
  }
}
