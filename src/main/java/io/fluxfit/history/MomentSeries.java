package io.fluxfit.history;

import java.util.ArrayList;
import java.util.List;

/**
 * A bounded series of moments, in the order of their rows. When it is full it lets go of the one
 * that leaves the smallest hole, by rows and by time. The estimates that stay are never averaged.
 */
final class MomentSeries {
  /** A hole at the start may be six times as long as one at the end. */
  private static final double YOUNGEST_AGE = 0.4;

  /** The last moment before a restart, such as the result of a run, is worth so many others. */
  private static final double LAST_WORD = 10;

  final List<FitMoment> list = new ArrayList<>(0);
  private long rows;

  /** The sum of its steps forward in time, which a clock that is set back does not shorten. */
  private double seconds;

  void add(FitMoment moment) {
    seconds += step(list.size(), moment.seconds);
    rows += moment.stretch.rows();
    list.add(moment);
  }

  /**
   * How long a stretch at this place is beside the whole series: its part of the rows or of the
   * time.
   */
  double length(int place, long ownRows, double until) {
    double step = step(place, until);
    return Math.max((double) ownRows / rows, step > 0 ? step / seconds : 0);
  }

  private double step(int place, double until) {
    double step = place == 0 ? 0 : until - list.get(place - 1).seconds;
    return step > 0 ? step : 0;
  }

  void thinTo(int most) {
    if (list.size() <= most) return;
    while (list.size() > most) {
      int place = leastMissed();
      FitMoment gone = list.remove(place);
      list.set(place, list.get(place).absorbing(gone));
    }
    seconds = 0;
    for (int i = 1; i < list.size(); i++) seconds += step(i, list.get(i).seconds);
  }

  private int leastMissed() {
    int least = 0;
    double leastHole = Double.POSITIVE_INFINITY;
    double age = YOUNGEST_AGE;
    double next = length(list.size() - 1);
    for (int place = list.size() - 2; place >= 0; place--) {
      double own = length(place);
      double hole = (own + next) / age;
      if (list.get(place).restarts != list.get(place + 1).restarts) hole *= LAST_WORD;
      if (hole < leastHole) {
        least = place;
        leastHole = hole;
      }
      age += next;
      next = own;
    }
    return least;
  }

  private double length(int place) {
    FitMoment moment = list.get(place);
    return length(place, moment.stretch.rows(), moment.seconds);
  }
}
