package io.fluxfit.memory;

import io.fluxfit.state.schema.SampleRecord;

/**
 * A bounded sample of a key's rows, spread over all that the fit remembers. Rows are taken in
 * consecutive pairs, so that the sample also shows whether one residual follows from the last.
 */
public final class RowSample {
  /** A key's sample holds this many rows before it drops any. */
  public static final int ROWS_OF_A_KEY = 32;

  static final int HALF_LIVES_SHOWN = 4;
  private static final int ROWS = 1024;
  private static final int MOST_VALUES = 200_000;

  private final int capacity;
  private Forgetting forgetting;
  public final Rows rows;
  private long stride = 2;

  /** How many rows pass before the next one is taken. */
  private long wait;

  public RowSample(Problem problem, boolean keyed) {
    forgetting = problem.forgetting;
    int most = keyed ? ROWS_OF_A_KEY : ROWS;
    capacity = Math.max(4, Math.min(most, MOST_VALUES / problem.variables)) & ~3;
    rows = new Rows(problem.variables, 2);
  }

  /** Follows a fit whose half-life has changed. A shorter one needs rows that are closer. */
  public void forgetBy(Forgetting changed) {
    forgetting = changed;
    double span = changed.horizon(HALF_LIVES_SHOWN);
    while (changed.countsRows() && stride > 2 && stride * capacity > 8 * span) stride /= 2;
    wait = Math.min(wait, 2 * stride);
  }

  public void offer(Rows offered) {
    while (wait < offered.size) {
      int row = (int) wait;
      if (rows.size >= capacity) makeRoom(offered.clock(row));
      if (rows.size == rows.capacity()) rows.resize(Math.min(capacity, 2 * rows.size));
      rows.append(offered, row, row + 1);
      wait += rows.size % 2 == 1 ? 1 : gap();
    }
    wait -= offered.size;
  }

  /** Uneven, so that the sample does not lock on to a period in the data. */
  private long gap() {
    return stride == 2
        ? 1
        : stride / 2
            + Long.remainderUnsigned(((rows.size + stride) * 0x9E3779B97F4A7C15L) >>> 20, stride);
  }

  private void makeRoom(double now) {
    int old = forgotten(rows, forgetting, now);
    if (old >= capacity / 8) {
      rows.removeFirst(old);
      return;
    }
    for (int pair = 1; pair < rows.size / 4; pair++) rows.copy(rows, 4 * pair, 2 * pair, 2);
    rows.size = rows.size / 4 * 2;
    stride *= 2;
  }

  /** How many of a sample's first rows are too old to show. */
  static int forgotten(Rows rows, Forgetting forgetting, double now) {
    double edge = now - forgetting.horizon(HALF_LIVES_SHOWN);
    int old = 0;
    while (old + 1 < rows.size && rows.clock(old) <= edge) old += 2;
    return old;
  }

  /** A copy of the sampled rows that the fit still remembers, beginning with a pair. */
  public Rows remembered(double now) {
    return remembered(rows, now);
  }

  /** The same of another sample of the key's rows. */
  public Rows remembered(Rows sample, double now) {
    Rows remembered = sample.slice(forgotten(sample, forgetting, now), sample.size);
    return forgetting.stopped() ? remembered.stamp(0, 0) : remembered;
  }

  public SampleRecord save() {
    return SampleRecord.newBuilder().setRows(rows.save()).setStride(stride).setWait(wait).build();
  }

  public void restore(SampleRecord saved, Forgetting current) {
    forgetting = current;
    rows.restore(saved.getRows());
    stride = saved.getStride();
    wait = saved.getWait();
  }
}
