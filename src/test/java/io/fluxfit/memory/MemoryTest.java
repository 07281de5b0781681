package io.fluxfit.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.testing.RowsOf;
import io.fluxfit.testing.Table;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** A memory's summary against exact least squares on the rows that it should remember. */
class MemoryTest {
  private static Memory memory(FitterBuilder fit, int rowLimit) {
    return new Memory(new Linearizer(new Problem(fit.build().settings())), () -> rowLimit);
  }

  private static void summarises(Memory memory, Table expected) {
    assertThat(memory.summary().system.deviations.r[0][1])
        .isCloseTo(expected.exactLine()[0], within(1e-10));
  }

  @Property(tries = 25, seed = "1")
  void aWindowHoldsItsLatestRowsHoweverTheyComeAndWheneverItIsAsked(
      @ForAll long seed, @ForAll @IntRange(min = 5, max = 1500) int window) {
    SplittableRandom random = new SplittableRandom(seed);
    Table table = Table.line(seed, 4000);
    // A spike that has left must leave no trace.
    table.y[3] = 1e15;
    Memory memory = memory(Fitter.of(Table.LINE, "x").window(window), Integer.MAX_VALUE);
    for (int from = 0, to; from < 4000; from = to) {
      to = Math.min(4000, from + 1 + random.nextInt(random.nextBoolean() ? 3 : Rows.BLOCK));
      memory.add(RowsOf.table(table.rows(from, to), from));
      assertThat(memory.count()).isEqualTo(Math.min(to, window));
      if (to > window + 3 && random.nextBoolean())
        summarises(random.nextBoolean() ? memory : memory.fork(), table.rows(to - window, to));
    }
  }

  @Property(tries = 25, seed = "1")
  void aHalfLifeWeighsRowsByTheirAge(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 200) int rowsAtOnce) {
    Table table = Table.line(seed, 5 * rowsAtOnce);
    Memory memory = memory(Fitter.of(Table.LINE, "x").halfLife(30), Integer.MAX_VALUE);
    for (int from = 0; from < table.size(); from += rowsAtOnce)
      memory.add(RowsOf.table(table.rows(from, from + rowsAtOnce), from));
    table.weights = Table.column(table.size(), i -> Math.pow(0.5, (table.size() - 1 - i) / 30.0));
    summarises(memory, table);
    assertThat(memory.summary().mass())
        .isCloseTo(Arrays.stream(table.weights).sum(), withinPercentage(1e-10));
  }

  @Test
  void rowsPastTheLimitStillCountAndSoTheyDoAfterARestore() {
    Table table = Table.line(1, 1000);
    FitterBuilder fit = Fitter.of(Table.LINE, "x").window(5000);
    Memory memory = memory(fit, 100);
    for (int from = 0; from < 1000; from += 50) {
      memory.add(RowsOf.table(table.rows(from, from + 50), from));
      if (memory.isOverLimit()) memory.shrink();
    }
    Memory restored = memory(fit, 100);
    restored.restore(memory.save());
    for (Memory each : List.of(memory, restored)) {
      assertThat(each.kept().size()).isLessThanOrEqualTo(100);
      assertThat(each.count()).isEqualTo(1000);
      summarises(each, table);
    }
  }
}
