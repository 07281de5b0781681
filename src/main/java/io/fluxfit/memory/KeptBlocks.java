package io.fluxfit.memory;

import io.fluxfit.memory.KeptRows.Block;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts kept rows into {@link Blocks} of equal weight, when someone asks. The answer depends on the
 * rows and the anchor alone; what is cached only spares a later question the pass over the rows.
 */
final class KeptBlocks {
  /** Blocks of rows for each task of a parallel pass, and the fewest that are worth one. */
  private static final int GROUP = 32;

  private static final int FEWEST_IN_PARALLEL = 4 * GROUP;

  /** The summary of a block of kept rows, which holds while the anchor and its size stay. */
  static final class Cached {
    private final LinearizationPoint anchor;
    private final Summary summary;

    private Cached(LinearizationPoint anchor, Summary summary) {
      this.anchor = anchor;
      this.summary = summary;
    }
  }

  private final KeptRows kept;
  private final Linearizer linearizer;
  private final Problem problem;
  private final LinearizationPoint anchor;
  private final PackedBlocks done = new PackedBlocks();
  private final Summary open;

  /** The weight of one block, and what the open one lacks of it. */
  private final double share;

  private double lacking;

  /** {@code mass} is the weight of the kept rows. */
  KeptBlocks(KeptRows kept, Linearizer linearizer, LinearizationPoint anchor, double mass) {
    this.kept = kept;
    this.linearizer = linearizer;
    this.anchor = anchor;
    problem = linearizer.problem;
    open = Summary.ofBlock(problem);
    share = mass / Blocks.MOST;
    lacking = share;
  }

  /**
   * The blocks of the older rows and of the kept ones.
   *
   * @param whole a summary of them all
   */
  Blocks after(Blocks older, Summary whole) {
    for (Summary block : older.summaries()) add(block);
    summariseLightBlocks();
    for (int b = 0; b < kept.blocks.size(); b++) {
      Cached cached = kept.blocks.get(b).forErrors;
      if (cached == null || !isLight(b)) cut(kept.rows(linearizer, b));
      else take(cached.summary);
    }
    close();
    ResidualMoments moments =
        older.moments() != null ? older.moments() : ResidualMoments.of(problem);
    if (moments != null) addRuns(moments, whole);
    return new Blocks(done.unpack(problem), moments).fadedTo(kept.clock);
  }

  /** Whether some kept rows can go into a block together. The first ones change with every row. */
  private boolean isLight(int index) {
    Block block = kept.blocks.get(index);
    double heaviest = problem.forgetting.decay(kept.clock - block.latest);
    return index > 0 && 2 * heaviest * block.rows.size <= share;
  }

  private void summariseLightBlocks() {
    int[] stale =
        IntStream.range(0, kept.blocks.size()).filter(b -> isLight(b) && isStale(b)).toArray();
    if (stale.length < FEWEST_IN_PARALLEL) {
      summarise(linearizer, stale, 0, stale.length);
      return;
    }
    IntStream.range(0, (stale.length + GROUP - 1) / GROUP)
        .parallel()
        .forEach(
            g ->
                summarise(
                    linearizer.fork(), stale, g * GROUP, Math.min(stale.length, (g + 1) * GROUP)));
  }

  private boolean isStale(int index) {
    Block block = kept.blocks.get(index);
    Cached cached = block.forErrors;
    return cached == null
        || cached.summary.count != block.rows.size
        || Double.compare(cached.anchor.scale, anchor.scale) != 0
        || !Arrays.equals(cached.anchor.parameters, anchor.parameters);
  }

  private void summarise(Linearizer own, int[] indexes, int from, int to) {
    for (int i = from; i < to; i++) {
      Summary summary = Summary.ofBlock(problem);
      own.fold(summary, kept.rows(own, indexes[i]), anchor);
      kept.blocks.get(indexes[i]).forErrors = new Cached(anchor, summary);
    }
  }

  private void take(Summary light) {
    double mass = light.mass * problem.forgetting.decay(kept.clock - light.clock);
    if (lacking < mass / 2) close();
    open.add(light, linearizer.scratch);
    lacking -= mass;
  }

  private void cut(Rows rows) {
    int from = 0;
    for (int i = 0; i < rows.size; i++) {
      double mass = problem.forgetting.decay(kept.clock - rows.clock(i));
      if (lacking < mass / 2) {
        linearizer.fold(open, rows.slice(from, i), anchor);
        from = i;
        close();
      }
      lacking -= mass;
    }
    linearizer.fold(open, rows.part(from, rows.size), anchor);
  }

  private void add(Summary block) {
    done.add(block, Blocks.MOST + 1);
    done.limitTo(Blocks.MOST, linearizer);
  }

  private void close() {
    if (open.count > 0) add(open);
    open.clear();
    lacking += share;
  }

  /** Adds runs of rows from all over those that still have weight. */
  private void addRuns(ResidualMoments moments, Summary whole) {
    moments.centreOn(whole);
    long stride = ResidualMoments.stride(share * Blocks.MOST);
    double edge = kept.clock - KeptRows.SAMPLE_HORIZON * problem.forgetting.halfLife();
    List<Block> blocks = kept.blocks;
    long place = 0;
    for (int b = 0; b < blocks.size(); b++) {
      Rows rows = blocks.get(b).rows;
      if (blocks.get(b).latest < edge) continue;
      int first = b == 0 ? kept.gone : 0;
      for (int from = first; from < rows.size; ) {
        int to = (int) Math.min(rows.size, from + ResidualMoments.alike(place, stride));
        if (ResidualMoments.takes(place, stride)) {
          Rows run = linearizer.part(rows, from, to);
          linearizer.linearise(run, anchor, kept.clock);
          moments.add(linearizer, run, kept.clock, place, stride);
        }
        place += to - from;
        from = to;
      }
    }
  }
}
