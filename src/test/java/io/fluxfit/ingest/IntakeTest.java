package io.fluxfit.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.util.EnumSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class IntakeTest {
  private static final int ROWS = 3_000;

  /** Sound rows are staged a stretch at a time, and a row that comes alone is judged alone. */
  @Property(seed = "1", tries = 60)
  void howRowsAreBatchedChangesNeitherTheFitNorTheCounts(@ForAll long seed) {
    Random random = new Random(seed);
    Batch rows = flawed(random);
    String formula = Table.LINE + new String[] {"", " + c*row", " + c*elapsed"}[random.nextInt(3)];
    FitterBuilder builder = Fitter.of(formula, "x");
    if (random.nextBoolean()) builder.window(500);
    Result alone = fit(builder, rows, 1);
    Result together = fit(builder, rows, random.nextBoolean() ? ROWS : random.nextInt(2, 700));
    assertThat(together.usable()).as(together.reason()).isTrue();
    assertThat(together.n()).isEqualTo(alone.n());
    assertThat(together.history().skipped()).isEqualTo(alone.history().skipped());
    assertThat(together.ranges()).isEqualTo(alone.ranges());
    assertThat(together.warnings()).isEqualTo(alone.warnings());
    Expect.close(
        together.parameters(),
        1e-7,
        alone.parameters().values().stream().mapToDouble(Double::doubleValue).toArray());
  }

  private static Batch flawed(Random random) {
    Table table = Table.line(random.nextLong(), ROWS);
    table.times = Table.column(ROWS, i -> 1.8e9 + i);
    if (random.nextBoolean()) table.weights = Table.column(ROWS, i -> 1 + i % 3);
    Batch batch = table.batch();
    int rarity = 20 << random.nextInt(8);
    for (int row = 0; row < ROWS; row++) {
      switch (random.nextInt(rarity)) {
        case 0 -> batch.set(random.nextInt(2), row, Double.NaN);
        case 1 -> batch.set(1, row, -9999);
        case 2 -> {
          if (batch.isWeighted()) batch.setWeight(row, -1);
        }
        case 3 -> batch.setTime(row, Double.NaN);
        case 4 -> batch.skip(row, Skip.MALFORMED);
        case 5 -> {
          for (int end = Math.min(ROWS, row + random.nextInt(9)); row < end; row++)
            batch.skip(row, Skip.FILTERED);
        }
        default -> {}
      }
    }
    return batch;
  }

  private static Result fit(FitterBuilder builder, Batch rows, int size) {
    Engine engine = builder.build().engine(EnumSet.of(Event.Type.RESULT));
    for (int from = 0; from < ROWS; from += size) {
      Batch part = new Batch(2, size);
      for (int row = from; row < Math.min(ROWS, from + size); row++) part.addRow(rows, row);
      Table.feed(engine, part);
    }
    return Table.only(Result.class, Table.finish(engine)).get(0);
  }
}
