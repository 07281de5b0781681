package io.fluxfit.view;

import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.optimizer.Optimizer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An optimizer's result with a copy of the path that led to it.
 *
 * @param stepsBefore the steps that it took before the fit last started again
 */
record OptimizerPath(Result result, long stepsBefore, List<PathPoint> points) {

  static OptimizerPath of(Result result, @Nullable PathRecorder recorder) {
    long before = recorder == null ? 0 : Math.min(result.steps(), recorder.stepsBefore());
    List<PathPoint> points = recorder == null ? new ArrayList<>() : recorder.points();
    long step = result.steps() - before;
    points.removeIf(point -> point.step >= step || !point.isFinite());
    PathPoint last =
        new PathPoint(
            step,
            result.n(),
            0,
            result.status(),
            result.loss(),
            result.lossExcess(),
            PathPoint.fitted(result));
    if (last.isFinite()) points.add(last);
    return new OptimizerPath(result, before, points);
  }

  boolean descends() {
    return descends(result.optimizer());
  }

  /** Whether this optimizer is a first-order rule. */
  static boolean descends(String optimizer) {
    return !optimizer.equals(Optimizer.AUTO);
  }

  boolean diverged() {
    return result.status() == Status.DIVERGED;
  }

  /** The same, led by the point that the first step was taken from, where that is known. */
  OptimizerPath fromStart(FitSnapshot snapshot) {
    double[] start = snapshot.start();
    if (start == null || !descends() || points.isEmpty() || points.get(0).step != 1) return this;
    PathPoint next = points.get(0);
    // Once more rows have come, the loss that the first step began with is gone.
    double loss = next.n == result.n() ? snapshot.loss(start) : Double.NaN;
    double least = result.loss() - result.lossExcess();
    List<PathPoint> whole = new ArrayList<>(points);
    whole.add(
        0,
        new PathPoint(
            0,
            next.n,
            next.row,
            Status.CONVERGING,
            loss,
            diverged() ? Double.NaN : loss - least,
            start));
    return new OptimizerPath(result, stepsBefore, whole);
  }
}
