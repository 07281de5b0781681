package io.fluxfit.memory;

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
