package io.fluxfit.view;

import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Records one optimizer's path in bounded memory. The first steps all stay, since that is where a
 * descent moves; later ones are thinned evenly on a logarithmic scale.
 */
final class PathRecorder {
  private static final int MOST_POINTS = 480;
  private static final int FEWEST_POINTS = 16;
  private static final double FIRST_BIN_WIDTH = 1.0 / 512;
  private static final int MOST_VALUES = 250_000;

  /** What a point takes beside its parameters, in numbers' worth of memory. */
  private static final int OVERHEAD = 10;

  /** The most numbers that it comes to hold. */
  final long size;

  private final int capacity;
  private final List<PathPoint> points = new ArrayList<>();

  /** The width, in the logarithm of the step, of the bins that keep one point each. */
  private double binWidth = FIRST_BIN_WIDTH;

  private double nextKeptStep;
  private long latest;
  private long stepsBefore;
  private boolean restarted;

  PathRecorder(int parameters) {
    capacity = Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, MOST_VALUES / parameters));
    size = (long) capacity * (parameters + OVERHEAD);
  }

  void add(Step step) {
    if (step.step() < latest) {
      latest = 0;
      restart();
    }
    // A fit's count of steps carries on when it starts again, and auto's steps are not all seen.
    if (restarted) stepsBefore = Math.max(latest, step.step() - step.n());
    restarted = false;
    latest = step.step();
    long number = latest - stepsBefore;
    // Too few rows have an exact fit that says nothing.
    boolean arbitrary =
        step.status() == Status.WARMING_UP && !OptimizerPath.descends(step.optimizer());
    if (number < nextKeptStep || arbitrary) return;
    points.add(
        new PathPoint(
            number,
            step.n(),
            step.row(),
            step.status(),
            step.loss(),
            step.lossExcess(),
            PathPoint.values(step.parameters())));
    while (points.size() > capacity) thin();
    nextKeptStep =
        points.size() < capacity / 5
            ? number + 1
            : Math.max(number + 1.0, Math.exp((binOf(number) + 1) * binWidth));
  }

  private void thin() {
    binWidth *= 2;
    int kept = capacity / 5;
    for (int i = kept; i < points.size(); i++) {
      if (binOf(points.get(i).step) > binOf(points.get(kept - 1).step))
        points.set(kept++, points.get(i));
    }
    points.subList(kept, points.size()).clear();
  }

  private double binOf(long step) {
    return Math.floor(Math.log((double) step) / binWidth);
  }

  void restart() {
    points.clear();
    binWidth = FIRST_BIN_WIDTH;
    nextKeptStep = 0;
    stepsBefore = latest;
    restarted = true;
  }

  /** The steps that the fit took before it last started again. */
  long stepsBefore() {
    return stepsBefore;
  }

  List<PathPoint> points() {
    return new ArrayList<>(points);
  }
}
