package io.fluxfit.memory;

import io.fluxfit.state.schema.KeptRowsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a fit keeps, in blocks; under a window, in the order of their clocks. */
public final class KeptRows {
  /** A row this many half-lives old weighs less than rounding. */
  private static final int HORIZON = 50;

  /** Rows older than this many half-lives weigh too little to be worth a place in a sample. */
  static final int SAMPLE_HORIZON = 12;

  /** Blocks summed by one task. It is fixed, so that the result does not depend on the cores. */
  private static final int GROUP = 32;

  /** Archiving frees one part in so many of the limit at a time. */
  private static final int ARCHIVE_PARTS = 4;

  /**
   * A pass uses several cores from this many groups on, unless a summary for each would be too
   * large.
   */
  private static final int FEWEST_PARALLEL_GROUPS = 4;

  private static final int MOST_PARALLEL_PARAMETERS = 200;

  static final class Block {
    final Rows rows;
    double latest = Double.NEGATIVE_INFINITY;

    /** Takes no more rows at its end. */
    boolean sealed;

    /** Its summary at the memory's anchor, if a window has asked for it. */
    @Nullable Summary summary;

    KeptBlocks.@Nullable Cached forErrors;

    Block(Rows rows) {
      this.rows = rows;
      for (int i = 0; i < rows.size; i++) latest = Math.max(latest, rows.clock(i));
    }

    boolean isClosed() {
      return sealed || rows.size >= Rows.BLOCK;
    }
  }

  private final Problem problem;
  public final List<Block> blocks = new ArrayList<>();
  public final Archive archive = new Archive();

  /** Rows at the start of the first block that have left the window. */
  int gone;

  int size;
  double clock = Double.NEGATIVE_INFINITY;

  /** The bytes of its blocks when last weighed, with the room that a window will take again. */
  private long reserved;

  KeptRows(Problem problem) {
    this.problem = problem;
  }

  public int size() {
    return size;
  }

  public double clock() {
    return clock;
  }

  /** About what it takes of the heap. The blocks between the ends are alike. */
  long bytes() {
    long bytes = 0;
    int count = blocks.size();
    if (count > 0) bytes += blocks.get(0).rows.bytes();
    if (count > 1) bytes += blocks.get(count - 1).rows.bytes();
    if (count > 2) bytes += (count - 2) * blocks.get(count - 2).rows.bytes();
    // A window lets a block go and takes another in turn. Other fits must not get that room.
    long spare = problem.forgetting.windowed() ? 8L * (problem.variables + 1) * Rows.BLOCK : 0;
    reserved = Math.max(bytes, Math.min(reserved, bytes + spare));
    return reserved + archive.bytes(problem);
  }

  /** Whether a row at this moment of the clock pushes the oldest out of the window. */
  public boolean slidesAt(double now) {
    return !blocks.isEmpty() && blocks.get(0).rows.clock(gone) <= now - problem.forgetting.window();
  }

  /** Whether one more row takes a new block, a larger one, or more of an archive. */
  boolean needsRoom(int limit) {
    if (blocks.isEmpty()) return true;
    Block last = blocks.get(blocks.size() - 1);
    boolean archiveGrows = problem.forgetting.windowed() || archive.count() < limit;
    return last.isClosed()
        || (last.rows.size == last.rows.capacity() && !canReuseRoom())
        || (size >= limit && archiveGrows);
  }

  /** A short window reuses the room of the rows that have left it. */
  private boolean canReuseRoom() {
    return blocks.size() == 1 && gone > 0 && gone >= blocks.get(0).rows.size / 16;
  }

  public static KeptRows of(Problem problem, Rows rows) {
    KeptRows kept = new KeptRows(problem);
    kept.append(rows, 0, rows.size);
    return kept;
  }

  /** Adds rows at the end. */
  void append(Rows rows, int from, int to) {
    for (int next = from; next < to; ) {
      Block last = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
      if (last == null || last.isClosed()) {
        last = new Block(new Rows(problem.variables, size < Rows.BLOCK ? 4 : Rows.BLOCK));
        blocks.add(last);
      }
      if (last.rows.size + to - next > last.rows.capacity() && canReuseRoom()) dropGone();
      int end = Math.min(to, next + Rows.BLOCK - last.rows.size);
      last.rows.append(rows, next, end);
      last.summary = null;
      if (rows.clocks != null) {
        for (int i = next; i < end; i++) clock = Math.max(clock, rows.clocks[i]);
        last.latest = clock;
      }
      size += end - next;
      next = end;
    }
  }

  /** Puts a row that is older than the latest in its place. */
  void insert(Rows rows, int row) {
    dropGone();
    double time = rows.clock(row);
    int low = 0;
    int high = blocks.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (blocks.get(middle).latest > time) high = middle;
      else low = middle + 1;
    }
    Block block = blocks.get(low);
    int place = block.rows.size;
    while (place > 0 && block.rows.clock(place - 1) > time) place--;
    block.rows.insert(place, rows, row);
    block.summary = null;
    size++;
    if (block.rows.size >= 2 * Rows.BLOCK) {
      blocks.set(low, new Block(block.rows.slice(0, Rows.BLOCK)));
      blocks.add(low + 1, new Block(block.rows.slice(Rows.BLOCK, block.rows.size)));
    }
  }

  /** Lets go of the rows that have left the window or faded to nothing. */
  void evict() {
    double edge =
        clock - Math.min(problem.forgetting.window(), HORIZON * problem.forgetting.halfLife());
    archive.evict(edge);
    while (blocks.size() > 1 && blocks.get(0).latest <= edge) {
      size -= blocks.remove(0).rows.size - gone;
      gone = 0;
    }
    if (!problem.forgetting.windowed()) return;
    Rows first = blocks.get(0).rows;
    for (; gone < first.size - 1 && first.clock(gone) <= edge; gone++) size--;
  }

  void dropGone() {
    if (gone == 0) return;
    blocks.get(0).rows.removeFirst(gone);
    blocks.get(0).summary = null;
    gone = 0;
  }

  /** Moves the oldest rows into the archive, until a quarter of the limit is free. */
  void archiveOldest(int limit, Linearizer linearizer, LinearizationPoint anchor) {
    dropGone();
    int part = Math.max(1, limit / ARCHIVE_PARTS);
    int emptied = 0;
    while (size > limit - part) {
      Block block = blocks.get(emptied);
      int taken = Math.min(block.rows.size, size - limit + part);
      taken = archive.begin(linearizer, anchor, block.rows, taken);
      double latest = problem.forgetting.windowed() ? block.rows.clock(taken - 1) : block.latest;
      archive.add(linearizer, linearizer.part(block.rows, 0, taken), latest);
      block.rows.removeFirst(taken);
      block.summary = null;
      size -= taken;
      if (block.rows.size == 0) emptied++;
    }
    blocks.subList(0, emptied).clear();
    if (!blocks.isEmpty()) blocks.get(0).rows.trim(2 * limit);
    archive.thin(linearizer, limit);
  }

  /** These very rows if none is archived, else an even sample of the archived and the kept. */
  public KeptRows history() {
    if (archive.count() == 0) return this;
    KeptRows history = new KeptRows(problem);
    archive.addSampleTo(history);
    Rows recent = sample((int) Math.max(1, size / archive.stride));
    history.append(recent, 0, recent.size);
    return history;
  }

  /** One pass over every row. */
  public Summary summarise(Linearizer linearizer, LinearizationPoint anchor) {
    int groups = (blocks.size() + GROUP - 1) / GROUP;
    Summary total;
    if (groups < FEWEST_PARALLEL_GROUPS || problem.parameters > MOST_PARALLEL_PARAMETERS) {
      total = summarise(linearizer, anchor, 0, blocks.size());
    } else {
      total = linearizer.newSummary();
      for (Summary part :
          IntStream.range(0, groups)
              .parallel()
              .mapToObj(
                  g ->
                      summarise(
                          linearizer.fork(),
                          anchor,
                          g * GROUP,
                          Math.min(blocks.size(), (g + 1) * GROUP)))
              .toList()) {
        total.add(part, linearizer.scratch);
      }
    }
    archive.addTo(total, linearizer, anchor);
    return total;
  }

  private Summary summarise(Linearizer linearizer, LinearizationPoint anchor, int from, int to) {
    Summary summary = linearizer.newSummary();
    for (int b = from; b < to; b++) linearizer.fold(summary, rows(linearizer, b), anchor);
    return summary;
  }

  /** The rows of a block that are still in memory. */
  public Rows rows(Linearizer linearizer, int block) {
    linearizer.throwIfCancelled();
    Rows rows = blocks.get(block).rows;
    return linearizer.part(rows, block == 0 ? gone : 0, rows.size);
  }

  /**
   * At most {@code most} rows, one at random from each equal stretch, so that no period is missed.
   */
  public Rows sample(int most) {
    int block = 0;
    int offset = gone;
    int count = size;
    while (count > most
        && problem.forgetting.fades()
        && blocks.get(block).latest < clock - SAMPLE_HORIZON * problem.forgetting.halfLife()) {
      count -= blocks.get(block++).rows.size - offset;
      offset = 0;
    }
    int taken = Math.min(most, count);
    Rows sample = new Rows(problem.variables, Math.max(1, taken));
    SplittableRandom random = new SplittableRandom(count);
    long passed = -offset;
    for (long i = 0; i < taken; i++) {
      long place = random.nextLong(i * count / taken, (i + 1) * count / taken);
      while (place - passed >= blocks.get(block).rows.size) passed += blocks.get(block++).rows.size;
      sample.append(blocks.get(block).rows, (int) (place - passed), (int) (place - passed) + 1);
    }
    return sample;
  }

  /** A copy of the latest rows: at most {@code most}, and none that has lost half its weight. */
  public Rows latest(int most) {
    int first = blocks.size();
    int count = 0;
    while (first > 0 && count < most) count += blocks.get(--first).rows.size;
    Rows latest = new Rows(problem.variables, Math.max(1, Math.min(count, most)));
    int passed = Math.max(0, count - most);
    for (Block block : blocks.subList(first, blocks.size())) {
      Rows rows = block.rows;
      while (passed < rows.size && problem.forgetting.decay(clock - rows.clock(passed)) < 0.5)
        passed++;
      latest.append(rows, passed, rows.size);
      passed = 0;
    }
    return latest;
  }

  /** These very rows if they are few enough, else a {@link #sample}. */
  public KeptRows thinned(int most) {
    return size <= most ? this : of(problem, sample(most));
  }

  KeptRowsRecord save() {
    KeptRowsRecord.Builder saved =
        KeptRowsRecord.newBuilder().setGone(gone).setClock(clock).setArchive(archive.save());
    for (Block block : blocks)
      saved.addBlocks(
          KeptRowsRecord.Block.newBuilder()
              .setRows(block.rows.save())
              .setLatest(block.latest)
              .setSealed(block.sealed));
    return saved.build();
  }

  void restore(KeptRowsRecord saved, Linearizer linearizer) {
    archive.restore(saved.getArchive(), linearizer);
    gone = saved.getGone();
    size = -gone;
    clock = saved.getClock();
    for (KeptRowsRecord.Block part : saved.getBlocksList()) {
      Block block = new Block(new Rows(problem.variables, 1).restore(part.getRows()));
      block.latest = part.getLatest();
      block.sealed = part.getSealed();
      blocks.add(block);
      size += block.rows.size;
    }
  }
}
