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

  /** The last of them is open: it takes the next rows. */
  private final PackedBlocks packed = new PackedBlocks();

  private final @Nullable ResidualMoments moments;

  /** The rows that it has been given, and those that the open block still takes. */
  private long seen;

  private long room;
  private double endsAt;

  /** The moments take one run of rows in so many. */
  private long stride = 1;

  private StreamBlocks(Problem problem) {
    moments = ResidualMoments.of(problem);
  }

  /** Null where errors have no use for them. Rows that {@code total} holds are the first block. */
  static @Nullable StreamBlocks ifWanted(Linearizer linearizer, Summary total) {
    if (!areWanted(linearizer.problem)) return null;
    StreamBlocks blocks = new StreamBlocks(linearizer.problem);
    if (total.count > 0) blocks.packed.add(linearizer.spareBlock(0).set(total), Blocks.MOST);
    return blocks;
  }

  private static boolean areWanted(Problem problem) {
    return problem.errors != Errors.CLASSICAL
        && !problem.forgetting.windowed()
        && !problem.loss.hasCorner()
        && problem.forgetting.mostRows() >= problem.parameters + Blocks.fewestSpare(problem);
  }

  /** Folds rows into {@code total}, and into the blocks. */
  void fold(Linearizer linearizer, Summary total, Rows rows, LinearizationPoint anchor) {
    for (int from = 0; from < rows.size; ) {
      if (room == 0 || rows.clock(from) > endsAt) begin(linearizer, total, rows.clock(from));
      int to = (int) Math.min(rows.size, from + room);
      if (linearizer.problem.forgetting.fades())
        for (int i = from + 1; i < to; i++) if (rows.clock(i) > endsAt) to = i;
      foldRun(linearizer, total, rows.part(from, to), anchor);
      from = to;
    }
  }

  private void begin(Linearizer linearizer, Summary total, double now) {
    Forgetting forgetting = linearizer.problem.forgetting;
    int most = forgetting.fades() ? MOST_FADING : Blocks.MOST;
    packed.limitTo(most - 1, linearizer);
    packed.add(linearizer.spareBlock(0).clear(), most);
    double latest = Math.max(now, total.clock);
    double rows = Math.min((double) seen, total.mass * forgetting.decay(latest - total.clock));
    room = (long) (rows / PARTS) + 1;
    endsAt = latest + LONGEST * forgetting.halfLife();
    stride = ResidualMoments.stride(rows);
    if (moments != null) moments.centreOn(total);
  }

  private void foldRun(Linearizer linearizer, Summary total, Rows run, LinearizationPoint anchor) {
    Summary open = packed.last(linearizer);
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
    packed.setLast(open);
    if (moments != null) moments.add(linearizer, run, total.clock, seen, stride);
    seen += run.size;
    room -= run.size;
  }

  /** A copy of the blocks as they would be at another anchor, as far as is foreseen. */
  Blocks at(Problem problem, double[] from, double[] to) {
    List<Summary> blocks = packed.unpack(problem);
    for (Summary block : blocks) block.moveTarget(from, to);
    ResidualMoments copy = moments == null ? null : moments.copy();
    if (copy != null) copy.moveTarget(from, to);
    return new Blocks(blocks, copy);
  }

  /** Moves them there for good. */
  void move(Linearizer linearizer, double[] from, double[] to) {
    packed.moveTarget(linearizer, from, to);
    if (moments != null) moments.moveTarget(from, to);
  }

  /** About what it takes of the heap. */
  long bytes() {
    return packed.bytes() + (moments == null ? 0 : moments.bytes());
  }

  BlocksRecord save() {
    BlocksRecord.Builder saved = BlocksRecord.newBuilder();
    packed.save(saved);
    if (moments != null) moments.save(saved);
    return saved.setSeen(seen).setRoom(room).setEndsAt(endsAt).setStride(stride).build();
  }

  /** Null where errors have no use for them. */
  static @Nullable StreamBlocks restore(BlocksRecord saved, Linearizer linearizer) {
    if (!areWanted(linearizer.problem)) return null;
    StreamBlocks blocks = new StreamBlocks(linearizer.problem);
    blocks.restore(saved, linearizer.spareBlock(0).packedLength());
    return blocks;
  }

  private void restore(BlocksRecord saved, int packedLength) {
    packed.restore(saved, packedLength);
    if (moments != null) moments.restore(saved);
    seen = saved.getSeen();
    room = saved.getRoom();
    endsAt = saved.getEndsAt();
    stride = saved.getStride();
  }
}
