package io.fluxfit.history;

import java.util.List;

/**
 * A copy of one key's history, for any thread.
 *
 * @param parameters those that the moments have, in their order
 * @param moments the oldest first
 * @param marksLetGo how many older marks there was no room for
 * @param freshAfter the row after which the latest run, or the fit since a reset on request, began
 */
public record Chronicle(
    List<String> parameters,
    List<FitMoment> moments,
    List<Mark> marks,
    long marksLetGo,
    long freshAfter) {
  static final Chronicle EMPTY = new Chronicle(List.of(), List.of(), List.of(), 0, 0);

  /** The moments that can be compared with the last: those of the same sensor in the same run. */
  public List<FitMoment> comparable() {
    return moments.stream().filter(moment -> moment.row > freshAfter).toList();
  }

  /**
   * Whether time is the axis to draw it on. It is not where rows have no time, are out of order, or
   * all came at once and have only their arrival.
   */
  public boolean goesByTime() {
    int forward = 0;
    int back = 0;
    for (int i = 0; i < moments.size(); i++) {
      double step = moments.get(i).seconds - moments.get(Math.max(0, i - 1)).seconds;
      if (step > 0) forward++;
      else if (step != 0) back++;
    }
    return 10 * back <= moments.size()
        && 4 * forward >= moments.size() - 1
        && back < moments.size();
  }
}
