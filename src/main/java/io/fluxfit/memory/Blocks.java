package io.fluxfit.memory;

import io.fluxfit.fit.Errors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows in memory as a few consecutive blocks, all linearised at one anchor. How the blocks
 * disagree tells the errors, whatever the dependence between rows within each.
 *
 * @param summaries from the oldest on. Those of a wide fit hold their means alone.
 * @param moments null for a wide fit
 */
public record Blocks(List<Summary> summaries, @Nullable ResidualMoments moments) {
  static final int MOST = 16;

  static final Blocks NONE = new Blocks(List.of(), null);

  /** With fewer rows to spare than this, no test could tell anything. */
  private static final int FEWEST_TESTED = 10;

  /** The rows beyond the parameters that it takes for blocks to be looked at. */
  public static int fewestSpare(Problem problem) {
    return problem.errors == Errors.ROBUST ? 1 : FEWEST_TESTED;
  }

  /** One summary of all their rows, under a squared loss or one with a corner. */
  public Summary total(Linearizer linearizer) {
    Summary total = Summary.ofBlock(linearizer.problem);
    for (Summary block : summaries) total.add(block, linearizer.scratch);
    return total;
  }

  /** Fades them all to one moment, and returns itself. */
  Blocks fadedTo(double now) {
    for (Summary block : summaries) block.advance(now);
    return this;
  }
}
