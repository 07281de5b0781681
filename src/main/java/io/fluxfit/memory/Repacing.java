package io.fluxfit.memory;

import com.google.protobuf.ByteString;
import io.fluxfit.state.schema.ArchiveRecord;
import io.fluxfit.state.schema.BlocksRecord;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.KeptRowsRecord;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.MemoryRecord;
import io.fluxfit.state.schema.RowsRecord;
import io.fluxfit.state.schema.SampleRecord;
import io.fluxfit.state.schema.SummaryRecord;
import java.util.Arrays;

/**
 * Carries a saved memory over to another half-life. Every age is stretched by the ratio of the two,
 * so each row keeps its present weight, and fades at the new pace from then on.
 */
public final class Repacing {
  private final Forgetting from;
  private final Forgetting to;

  /** The present on the old clock, and on the new. */
  private final double then;

  private final double now;

  private Repacing(Forgetting from, double then, Forgetting to, double now) {
    this.from = from;
    this.then = then;
    this.to = to;
    this.now = now;
  }

  /**
   * A learner that was saved under one forgetting, as it is under another that fades. Neither has a
   * window.
   *
   * @param now the present on the new clock
   */
  public static LearnerRecord of(LearnerRecord saved, Forgetting from, Forgetting to, double now) {
    MemoryRecord memory = saved.getMemory();
    MemoryRecord.Builder carried =
        memory.getSeen() == 0
            ? memory.toBuilder()
            : new Repacing(from, memory.getClock(), to, now).memory(memory);
    return saved.toBuilder().setMemory(to.label(carried)).clearSolveBy().clearLadder().build();
  }

  /** A window's rows have their true ages, and are weighed anew. Only its folded rows lack them. */
  public static LearnerRecord inWindow(LearnerRecord saved) {
    LearnerRecord.Builder learner = saved.toBuilder().setCurrent(false).clearSolveBy();
    MemoryRecord.Builder memory = learner.getMemoryBuilder().clearRecentUntil();
    for (ArchiveRecord.Piece.Builder piece :
        memory.getKeptBuilder().getArchiveBuilder().getPiecesBuilderList())
      piece.getSummaryBuilder().setClock(piece.getLatest());
    return learner.build();
  }

  /** A sample without the rows that had faded by {@code then}. The others are of {@code now}. */
  public static SampleRecord of(SampleRecord saved, Forgetting from, double then, double now) {
    Rows rows = new Rows(saved.getRows().getColumnsCount(), 1).restore(saved.getRows());
    rows.removeFirst(RowSample.forgotten(rows, from, then));
    return saved.toBuilder().setRows(rows.stamp(now, 0).save()).build();
  }

  private double clock(double old) {
    return from.fades() ? now - (then - old) * (to.halfLife() / from.halfLife()) : now;
  }

  private ByteString clocks(ByteString saved, int count) {
    double[] clocks = saved.isEmpty() ? new double[count] : Doubles.read(saved, count);
    Arrays.setAll(clocks, i -> clock(clocks[i]));
    return Doubles.of(clocks);
  }

  private MemoryRecord.Builder memory(MemoryRecord saved) {
    MemoryRecord.Builder memory = saved.toBuilder().setClock(now);
    if (saved.hasSummary()) memory.setSummary(summary(saved.getSummary()));
    if (saved.hasBlocks()) memory.setBlocks(blocks(saved.getBlocks()));
    if (saved.hasKept()) carry(memory.getKeptBuilder());
    if (saved.hasWindup())
      memory
          .getWindupBuilder()
          .setChangedAt(
              clocks(saved.getWindup().getChangedAt(), saved.getWindup().getChangesCount()));
    return memory;
  }

  private SummaryRecord summary(SummaryRecord saved) {
    return saved.toBuilder().setClock(clock(saved.getClock())).build();
  }

  private RowsRecord rows(RowsRecord saved) {
    return saved.toBuilder().setClocks(clocks(saved.getClocks(), saved.getSize())).build();
  }

  private void carry(KeptRowsRecord.Builder kept) {
    kept.setClock(now);
    for (KeptRowsRecord.Block.Builder block : kept.getBlocksBuilderList())
      block.setRows(rows(block.getRows())).setLatest(clock(block.getLatest()));
    for (ArchiveRecord.Piece.Builder piece : kept.getArchiveBuilder().getPiecesBuilderList()) {
      piece.setSummary(summary(piece.getSummary())).setSample(rows(piece.getSample()));
      piece.setLatest(clock(piece.getLatest()));
      if (piece.hasBlocks()) piece.setBlocks(blocks(piece.getBlocks()));
    }
  }

  /** See {@link Summary#pack}: a block that fades has its clock and its squared weights too. */
  private BlocksRecord blocks(BlocksRecord saved) {
    double[] old = all(saved.getPacked());
    int length = old.length / saved.getCount();
    int head = from.fades() ? 3 : 1;
    int grown = length - head + 3;
    double[] packed = new double[saved.getCount() * grown];
    for (int at = 0, into = 0; at < old.length; at += length, into += grown) {
      packed[into] = old[at];
      packed[into + 1] = clock(old[at + 1]);
      packed[into + 2] = old[at + head - 1];
      System.arraycopy(old, at + head, packed, into + 3, length - head);
    }
    double[] moments = all(saved.getMoments());
    if (moments.length > 0) moments[ResidualMoments.CLOCK] = clock(moments[ResidualMoments.CLOCK]);
    return saved.toBuilder()
        .setPacked(Doubles.of(packed))
        .setMoments(Doubles.of(moments))
        .setEndsAt(clock(saved.getEndsAt()))
        .build();
  }

  private static double[] all(ByteString saved) {
    return Doubles.read(saved, saved.size() / Double.BYTES);
  }
}
