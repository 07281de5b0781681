package io.fluxfit.memory;

import io.fluxfit.fit.Errors;
import io.fluxfit.state.schema.BlocksRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the {@link Blocks} of rows that are not kept, as they are folded into one summary. Where
 * a block ends depends on the rows alone, and not on how they were batched.
 */
final class StreamBlocks {
  /** A new block takes one part in so many of the rows in memory. */
  private static final int PARTS = Blocks.MOST - 2;

  /** Blocks that fade are larger, and the oldest tell little, so fewer keep a key as small. */
  private static final int MOST_FADING = 12;

  /** It also ends after this share of a half-life, in case rows have become rare. */
  private static final double LONGEST = 0.25;

  /** From this many rows a column on, merging a run twice is cheaper than folding it twice. */
  private static final int LONG_RUN = 4;

  private final PackedBlocks closed;
  private final @Nullable ResidualMoments moments;
  private final Summary open;

  /** The rows that it has been given, and those that the open block still takes. */
  private long seen;

  private long room;
  private double endsAt;

  /** The moments take one run of rows in so many. */
  private long stride = 1;

  private StreamBlocks(Problem problem) {
    closed = new PackedBlocks((problem.forgetting.fades() ? MOST_FADING : Blocks.MOST) - 1);
    open = Summary.ofBlock(problem);
    moments = ResidualMoments.of(problem);
  }

  /** Null where errors have no use for them. Rows that {@code total} holds are the first block. */
  static @Nullable StreamBlocks ifWanted(Linearizer linearizer, Summary total) {
    if (!areWanted(linearizer.problem)) return null;
    StreamBlocks blocks = new StreamBlocks(linearizer.problem);
    blocks.open.set(total);
    return blocks;
  }

  private static boolean areWanted(Problem problem) {
    return problem.errors != Errors.CLASSICAL
        && !problem.forgetting.windowed()
        && !problem.loss.hasCorner();
  }

  /** Folds rows into {@code total}, and into the blocks. */
  void fold(Linearizer linearizer, Summary total, Rows rows, LinearizationPoint anchor) {
    for (int from = 0; from < rows.size; ) {
      if (room == 0 || rows.clock(from) > endsAt) begin(linearizer, total, rows.clock(from));
      int to = (int) Math.min(rows.size, from + room);
      if (linearizer.problem.forgetting.fades())
        for (int i = from + 1; i < to; i++) if (rows.clock(i) > endsAt) to = i;
      foldRun(linearizer, total, to - from == rows.size ? rows : rows.slice(from, to), anchor);
      from = to;
    }
  }

  private void begin(Linearizer linearizer, Summary total, double now) {
    if (open.count > 0) closed.add(open, linearizer);
    open.clear();
    Forgetting forgetting = linearizer.problem.forgetting;
    double latest = Math.max(now, total.clock);
    double rows = Math.min((double) seen, total.mass * forgetting.decay(latest - total.clock));
    room = (long) (rows / PARTS) + 1;
    endsAt = latest + LONGEST * forgetting.halfLife();
    stride = ResidualMoments.stride(rows);
    if (moments != null) moments.centreOn(total);
  }

  private void foldRun(Linearizer linearizer, Summary total, Rows run, LinearizationPoint anchor) {
    if (moments != null && run.size >= LONG_RUN * (total.system.width() + 2)) {
      Summary alone = linearizer.spareSummary();
      alone.clock = total.clock;
      linearizer.fold(alone, run, anchor);
      total.add(alone, linearizer.scratch);
      open.add(alone, linearizer.scratch);
    } else {
      linearizer.fold(total, run, anchor);
      open.advance(total.clock);
      linearizer.foldAgain(open, run.size);
    }
    if (moments != null) moments.add(linearizer, run, total.clock, seen, stride);
    seen += run.size;
    room -= run.size;
  }

  /** A copy of the blocks as they would be at another anchor, as far as is foreseen. */
  Blocks at(Problem problem, double[] from, double[] to) {
    List<Summary> blocks = closed.unpack(problem);
    if (open.count > 0) blocks.add(Summary.ofBlock(problem).set(open));
    for (Summary block : blocks) block.moveTarget(from, to);
    ResidualMoments copy = moments == null ? null : moments.copy();
    if (copy != null) copy.moveTarget(from, to);
    return new Blocks(blocks, copy);
  }

  /** Moves them there for good. */
  void move(Linearizer linearizer, double[] from, double[] to) {
    List<Summary> blocks = closed.unpack(linearizer.problem);
    closed.clear();
    for (Summary block : blocks) {
      block.moveTarget(from, to);
      closed.add(block, linearizer);
    }
    open.moveTarget(from, to);
    if (moments != null) moments.moveTarget(from, to);
  }

  /** About what it takes of the heap. */
  long bytes(Problem problem) {
    return closed.bytes() + (moments == null ? 0 : problem.summaryBytes() + moments.bytes());
  }

  BlocksRecord save() {
    BlocksRecord.Builder saved = BlocksRecord.newBuilder().setOpen(open.save());
    closed.save(saved, open.packedLength());
    if (moments != null) moments.save(saved);
    return saved.setSeen(seen).setRoom(room).setEndsAt(endsAt).setStride(stride).build();
  }

  /** Null where errors have no use for them. */
  static @Nullable StreamBlocks restore(BlocksRecord saved, Linearizer linearizer) {
    if (!areWanted(linearizer.problem)) return null;
    StreamBlocks blocks = new StreamBlocks(linearizer.problem);
    blocks.restore(saved);
    return blocks;
  }

  private void restore(BlocksRecord saved) {
    open.restore(saved.getOpen());
    closed.restore(saved, open.packedLength());
    if (moments != null) moments.restore(saved);
    seen = saved.getSeen();
    room = saved.getRoom();
    endsAt = saved.getEndsAt();
    stride = saved.getStride();
  }
}
