package io.fluxfit.memory;

import io.fluxfit.state.schema.BlocksRecord;
import io.fluxfit.state.schema.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A bounded list of summaries of consecutive rows. When it is full the lightest two neighbours
 * merge, so blocks stay about equal as the data grows or fades. One array holds them all, since
 * objects would take several times the heap.
 */
final class PackedBlocks {
  private static final double[] NONE = {};

  private final int most;
  private double[] values = NONE;
  private int size;

  PackedBlocks(int most) {
    this.most = most;
  }

  /** Appends the summary of the latest rows. */
  void add(Summary block, Linearizer linearizer) {
    int length = block.packedLength();
    if (values.length == size * length)
      values = Arrays.copyOf(values, Math.min(most + 1, 2 * size + 2) * length);
    block.pack(values, size++ * length);
    if (size <= most) return;
    int at = lightestPair(block) * length;
    Summary merged = linearizer.spareBlock(0).unpack(values, at);
    merged.add(linearizer.spareBlock(1).unpack(values, at + length), linearizer.scratch);
    merged.pack(values, at);
    System.arraycopy(values, at + 2 * length, values, at + length, (size-- - 2) * length - at);
  }

  private int lightestPair(Summary latest) {
    int lightest = 0;
    double least = Double.POSITIVE_INFINITY;
    double before = latest.packedMass(values, 0);
    for (int b = 1; b < size; b++) {
      double mass = latest.packedMass(values, b * latest.packedLength());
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
    List<Summary> blocks = new ArrayList<>(size + 1);
    for (int b = 0; b < size; b++) {
      Summary block = Summary.ofBlock(problem);
      blocks.add(block.unpack(values, b * block.packedLength()));
    }
    return blocks;
  }

  void clear() {
    size = 0;
  }

  long bytes() {
    return 40 + 8L * values.length;
  }

  void save(BlocksRecord.Builder saved, int length) {
    saved.setClosedCount(size).setClosed(Doubles.of(values, size * length));
  }

  void restore(BlocksRecord saved, int length) {
    size = saved.getClosedCount();
    values = Doubles.read(saved.getClosed(), size * length);
  }
}
