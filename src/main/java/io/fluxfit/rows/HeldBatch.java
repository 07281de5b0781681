package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.PartRule;
import java.util.Iterator;

/**
 * A batch that waits to be sorted, which makes each {@link SortedRow} only when it is asked for.
 *
 * @param target the column whose parts come last among rows of one time; -1 for whole rows
 * @param firstRank of its first row, but for a target
 * @param step from each row's rank to the next one's
 * @param timeBefore for rows at its start that have none
 */
record HeldBatch(Batch batch, int target, long firstRank, int step, double timeBefore)
    implements Iterable<SortedRow> {
  @Override
  public Iterator<SortedRow> iterator() {
    return new Iterator<>() {
      private int row;
      private double time = timeBefore;

      @Override
      public boolean hasNext() {
        return row < batch.size();
      }

      @Override
      public SortedRow next() {
        boolean sound = batch.skipped(row) == null;
        if (sound && !Double.isNaN(batch.stamp(row))) time = batch.stamp(row);
        boolean last = target >= 0 && sound && PartRule.isGiven(batch.get(target, row));
        long rank = (last ? TimeSorter.HAS_TARGET : 0) | (firstRank + (long) step * row);
        return new SortedRow(time, rank, batch.line(row), batch, row++);
      }
    };
  }
}
