package io.fluxfit.metrics;

import io.fluxfit.fit.Reach;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import java.util.function.ToDoubleFunction;

/** How far one fit is from the value that it is to reach. */
final class ReachMeters {
  static final int SERIES = 3;

  private final MeterGroup meters;
  private volatile Reach latest;

  /** Whether an input is time can show only once the fit has rows, and decides the name. */
  private boolean timed;

  /** The group is for these meters alone. */
  ReachMeters(MeterGroup meters, Reach first) {
    this.meters = meters;
    latest = first;
    register(first.isTimed());
  }

  private void register(boolean inSeconds) {
    timed = inSeconds;
    gauge("early", Reach::low);
    gauge("best", Reach::at);
    gauge("late", Reach::high);
  }

  private void gauge(String estimate, ToDoubleFunction<Reach> place) {
    Metric metric = timed ? Metric.REACH_SECONDS : Metric.REACH;
    meters.gauge(metric, () -> remaining(latest, place), "estimate", estimate);
  }

  /** What a curve never reaches is infinitely far, and so sorts last. */
  private static double remaining(Reach reach, ToDoubleFunction<Reach> place) {
    double remaining = reach.remaining(place.applyAsDouble(reach));
    boolean never = Double.isNaN(reach.at()) && !Double.isNaN(reach.latest());
    return never && Double.isNaN(remaining) ? Double.POSITIVE_INFINITY : remaining;
  }

  /** Engines that share a key may call it at once. */
  synchronized void show(Reach reach) {
    latest = reach;
    if (reach.isTimed() == timed || Double.isNaN(reach.latest())) return;
    meters.remove();
    register(reach.isTimed());
  }

  void remove() {
    meters.remove();
  }
}
