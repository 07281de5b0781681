package io.fluxfit.memory;

import io.fluxfit.state.schema.BlocksRecord;
import io.fluxfit.state.schema.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A short list of summaries of consecutive rows. It is kept short by merging the lightest two
 * neighbours, so blocks stay about equal as the data grows or fades. One array holds them all,
 * since objects would take several times the heap.
 */
final class PackedBlocks {
  private static final double[] NONE = {};

  private double[] values = NONE;
  private int size;

  /** The numbers in each block. */
  private int length;

  /** Appends a block, which makes at most {@code most} of them. */
  void add(Summary block, int most) {
    length = block.packedLength();
    if (values.length == size * length)
      values = Arrays.copyOf(values, Math.min(most, size + 4) * length);
    size++;
    setLast(block);
  }

  /** The last block, in the linearizer's room. Changes to it count once it is set again. */
  Summary last(Linearizer linearizer) {
    Summary block = linearizer.spareBlock(0);
    return block.unpack(values, (size - 1) * length);
  }

  void setLast(Summary block) {
    block.pack(values, (size - 1) * length);
  }

  /** Merges two blocks if there are more than so many. */
  void limitTo(int most, Linearizer linearizer) {
    if (size <= most) return;
    Summary merged = last(linearizer);
    int at = lightestPair(merged) * length;
    merged.unpack(values, at);
    merged.add(linearizer.spareBlock(1).unpack(values, at + length), linearizer.scratch);
    merged.pack(values, at);
    System.arraycopy(values, at + 2 * length, values, at + length, (size-- - 2) * length - at);
  }

  private int lightestPair(Summary latest) {
    int lightest = 0;
    double least = Double.POSITIVE_INFINITY;
    double before = latest.packedMass(values, 0);
    for (int b = 1; b < size; b++) {
      double mass = latest.packedMass(values, b * length);
      if (before + mass < least) {
        least = before + mass;
        lightest = b - 1;
      }
      before = mass;
    }
    return lightest;
  }

  /** Copies, from the oldest on. */
  List<Summary> unpack(Problem problem) {
    List<Summary> blocks = new ArrayList<>(size);
    for (int b = 0; b < size; b++) {
      Summary block = Summary.ofBlock(problem);
      blocks.add(block.unpack(values, b * length));
    }
    return blocks;
  }

  /** See {@link Summary#moveTarget}. */
  void moveTarget(Linearizer linearizer, double[] from, double[] to) {
    Summary block = linearizer.spareBlock(0);
    for (int at = 0; at < size * length; at += length) {
      block.unpack(values, at).moveTarget(from, to);
      block.pack(values, at);
    }
  }

  long bytes() {
    return 40 + 8L * values.length;
  }

  void save(BlocksRecord.Builder saved) {
    saved.setCount(size).setPacked(Doubles.of(values, size * length));
  }

  void restore(BlocksRecord saved, int packedLength) {
    length = packedLength;
    size = saved.getCount();
    values = Doubles.read(saved.getPacked(), size * length);
  }
}
