package io.fluxfit.memory;

import io.fluxfit.memory.KeptRows.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the summary of a sliding window at a constant cost for each row, without ever subtracting,
 * as in the two-stacks algorithm for window aggregation.
 *
 * <p>It keeps one summary of all blocks but the oldest, which only grows, and summaries of the
 * tails of the oldest block, which only shrinks. All of it is a cache, made when first asked for.
 */
final class SlidingWindow {
  private static final int STRIDE = 4;

  /** Where room is short: at the usual stride, a block's tails take several times its room. */
  private static final int LONG_STRIDE = 64;

  private final Linearizer linearizer;
  private final KeptRows kept;
  private final IntSupplier rowLimit;

  private boolean asked;
  private int stride = STRIDE;
  private @Nullable Block front;
  private @Nullable Summary rest;

  /** Entry i summarises the last i strides of the front block. */
  private final List<Summary> tails = new ArrayList<>(0);

  SlidingWindow(Linearizer linearizer, KeptRows kept, IntSupplier rowLimit) {
    this.linearizer = linearizer;
    this.kept = kept;
    this.rowLimit = rowLimit;
  }

  void add(Rows rows, LinearizationPoint anchor) {
    for (int from = 0; from < rows.size; ) {
      int to = from;
      for (double latest = kept.clock; to < rows.size && rows.clock(to) >= latest; to++)
        latest = rows.clock(to);
      if (to > from) {
        kept.append(rows, from, to);
      } else {
        if (front != null && (rows.clock(from) < front.latest || kept.blocks.size() == 1))
          front = null;
        // Inserting renumbers the front block's rows, which the tails do not mind: they count from
        // its end.
        kept.insert(rows, to++);
      }
      if (front != null && rest != null)
        linearizer.fold(rest, linearizer.part(rows, from, to), anchor);
      from = to;
    }
    kept.evict();
    if (front != null && !front.equals(kept.blocks.get(0))) invalidate(false);
  }

  /** The summaries that it holds, or will once a question has made all its tails. */
  int summaries() {
    if (!asked) return kept.blocks.size();
    int oldest = kept.blocks.get(0).rows.size;
    return kept.blocks.size() + oldest / (front == null ? nextStride() : stride);
  }

  private int nextStride() {
    boolean cramped = rowLimit.getAsInt() <= Memory.fewestRows(linearizer.problem);
    return Math.max(cramped ? LONG_STRIDE : STRIDE, linearizer.problem.parameters);
  }

  void invalidate(boolean blocksToo) {
    front = null;
    rest = null;
    tails.clear();
    if (blocksToo) for (Block block : kept.blocks) block.summary = null;
  }

  /** Fills {@code total} with the summary of the window, and prepares for the next. */
  void summarise(Summary total, LinearizationPoint anchor) {
    if (front != null && rest != null) {
      peek(total, anchor);
      return;
    }
    tails.clear();
    stride = nextStride();
    front = kept.blocks.get(0);
    asked = true;
    // Sealing a small block early costs nothing: the next one grows to a full block or a full
    // window.
    front.sealed = true;
    rest = laterBlocks(anchor);
    // The first answer needs no tails, and is often the only one.
    addOldest(total.set(rest), 0, anchor);
  }

  /** Fills {@code total} likewise, without changing how later rows are summed. */
  void peek(Summary total, LinearizationPoint anchor) {
    if (front == null || rest == null) {
      addOldest(total.set(laterBlocks(anchor)), 0, anchor);
      return;
    }
    int strides = (front.rows.size - kept.gone) / stride;
    total.set(rest).add(tail(strides, front.rows, anchor), linearizer.scratch);
    addOldest(total, strides * stride, anchor);
  }

  /** Adds the archive, and the oldest block but for so many rows at its end. */
  private void addOldest(Summary total, int summarised, LinearizationPoint anchor) {
    Rows oldest = kept.blocks.get(0).rows;
    linearizer.fold(total, linearizer.part(oldest, kept.gone, oldest.size - summarised), anchor);
    kept.archive.addTo(total, linearizer, anchor);
  }

  private Summary laterBlocks(LinearizationPoint anchor) {
    Summary others = linearizer.newSummary();
    for (Block block : kept.blocks.subList(1, kept.blocks.size())) {
      if (block.summary == null) {
        block.summary = linearizer.newSummary();
        linearizer.fold(block.summary, block.rows, anchor);
      }
      others.add(block.summary, linearizer.scratch);
    }
    return others;
  }

  private Summary tail(int strides, Rows oldest, LinearizationPoint anchor) {
    if (tails.isEmpty()) tails.add(linearizer.newSummary());
    while (tails.size() <= strides) {
      int end = oldest.size - (tails.size() - 1) * stride;
      Summary longer = tails.get(tails.size() - 1).copy();
      linearizer.fold(longer, linearizer.part(oldest, end - stride, end), anchor);
      tails.add(longer);
    }
    return tails.get(strides);
  }
}
