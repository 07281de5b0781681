package io.fluxfit.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeSorterTest {
  private static final Model LINE = Formula.parse("y ~ x").bindWithoutHeader(List.of());

  private record Written(double time, int source, int line, String text) {}

  private static String show(Batch batch, int row) {
    return List.of(batch.get(0, row), batch.stamp(row), batch.weight(row), batch.operand(0, row))
        + " "
        + batch.key(row)
        + " "
        + batch.skipped(row)
        + " "
        + batch.inRun(row)
        + " "
        + batch.line(row);
  }

  /** With room for one batch there are more temporary files than are kept open at once. */
  @ParameterizedTest
  @ValueSource(longs = {1, 50_000, 1 << 30})
  void anyRowsComeOutAsAStableSortWouldGiveThem(long room) {
    Random random = new Random(room);
    List<Written> expected = new ArrayList<>();
    List<String> sorted = new ArrayList<>();
    try (TimeSorter sorter = new TimeSorter(LINE, room)) {
      for (int source = 0; source < 3; source++) {
        boolean backwards = source == 1;
        sorter.begin("file" + source, backwards);
        double time = 0;
        for (int line = 1; line < 2000; ) {
          Batch batch = new Batch(2, 1);
          batch.setFirstLine(line);
          for (int left = 1 + random.nextInt(60); left > 0; left--, line++) {
            int row = randomRow(batch, random, line > 1);
            // A batch that is in order is merged as it stands.
            if (batch.line(0) % 2 == 0) batch.setTime(row, Math.floorDiv(line, 5));
            if (batch.skipped(row) == null) time = batch.time(row);
            expected.add(
                new Written(
                    time, source, backwards ? -line : line, "file" + source + show(batch, row)));
          }
          sorter.add(batch);
        }
      }
      for (Batch batch = sorter.next(); batch != null; batch = sorter.next())
        for (int row = 0; row < batch.size(); row++)
          sorted.add(batch.origin(row) + show(batch, row));
    }
    expected.sort(
        Comparator.comparing(Written::time)
            .thenComparing(Written::source)
            .thenComparing(Written::line));
    assertThat(sorted).isEqualTo(expected.stream().map(Written::text).toList());
  }

  private static int randomRow(Batch batch, Random random, boolean mayBeSkipped) {
    int row = batch.addRow();
    batch.set(0, row, random.nextGaussian());
    batch.setTime(row, random.nextInt(500));
    batch.setKey(row, random.nextInt(9) == 0 ? null : "é".repeat(random.nextInt(900)));
    batch.setWeight(row, random.nextDouble());
    batch.setOperand(0, row, random.nextDouble());
    if (random.nextBoolean()) batch.setInRun(row, random.nextBoolean());
    if (mayBeSkipped && random.nextInt(9) == 0) batch.skip(row, Skip.MALFORMED);
    return row;
  }
}
