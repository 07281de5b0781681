package io.fluxfit.rows;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The rows of several sorted runs, in one order. */
final class MergedRows implements Iterator<SortedRow> {
  private static final class RunHead implements Comparable<RunHead> {
    final Iterator<SortedRow> rest;
    SortedRow row;

    RunHead(Iterator<SortedRow> run) {
      rest = run;
      row = run.next();
    }

    @Override
    public int compareTo(RunHead other) {
      return row.compareTo(other.row);
    }
  }

  private final PriorityQueue<RunHead> waiting = new PriorityQueue<>();

  /** The runs with the earliest rows. They stay out of the queue, since they mostly take turns. */
  private @Nullable RunHead leader;

  private @Nullable RunHead second;

  MergedRows(List<? extends Iterator<SortedRow>> runs) {
    for (Iterator<SortedRow> run : runs) if (run.hasNext()) waiting.add(new RunHead(run));
    leader = waiting.poll();
    second = waiting.poll();
  }

  @Override
  public boolean hasNext() {
    return leader != null;
  }

  @Override
  public SortedRow next() {
    RunHead run = Objects.requireNonNull(leader);
    SortedRow row = run.row;
    if (!run.rest.hasNext()) {
      leader = second;
      second = waiting.poll();
      return row;
    }
    run.row = run.rest.next();
    if (second == null || run.compareTo(second) < 0) return row;
    leader = second;
    second = run;
    RunHead third = waiting.peek();
    if (third != null && third.compareTo(run) < 0) {
      second = waiting.remove();
      waiting.add(run);
    }
    return row;
  }
}
