package io.fluxfit.metrics;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.distribution.TimeWindowMax;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The meters of one optimizer's fit for one key. */
final class OptimizerMeters {
  static final int SERIES = 12 + Status.values().length + Warning.Code.values().length;
  private static final int SERIES_PER_DERIVED = 3;
  static final int SERIES_PER_PARAMETER = 3;

  /** The part of a result that is shown. A whole one would hold on to its covariance. */
  private record GaugeValues(
      Status status,
      long rows,
      double stepsToConverge,
      double loss,
      double lossExcess,
      double gradientNorm,
      double rmse,
      double predictionRmse,
      double r2,
      double halfLife,
      Map<String, Double> parameters,
      Map<String, Double> errors,
      Map<String, Range> intervals,
      Map<String, Derived> derived) {
    GaugeValues(Result state) {
      this(
          state.status(),
          state.n(),
          state.stepsToConverge() > 0 ? state.stepsToConverge() : Double.NaN,
          state.loss(),
          state.lossExcess(),
          state.gradientNorm(),
          state.rmse(),
          state.predictionRmse(),
          state.r2(),
          state.halfLife(),
          state.parameters(),
          state.standardErrors(),
          state.intervals(),
          state.derived());
    }

    double margin(String parameter) {
      Range interval = intervals.get(parameter);
      return interval == null ? Double.NaN : (interval.high() - interval.low()) / 2;
    }

    double derived(String name, ToDoubleFunction<Derived> part) {
      Derived value = derived.get(name);
      return value == null ? Double.NaN : part.applyAsDouble(value);
    }
  }

  final Counter steps;
  private final MeterGroup meters;
  private final TimeWindowMax peak;
  private final @Nullable ReachMeters reach;

  /** A warning has a series only while it holds, since most fits have none. */
  private final Map<Warning.Code, MeterGroup> warnings = new EnumMap<>(Warning.Code.class);

  private volatile GaugeValues latest;

  OptimizerMeters(MeterGroup meters, List<String> parameters, Result first) {
    this.meters = meters;
    latest = new GaugeValues(first);
    peak = meters.peak();
    steps = meters.counter(Metric.STEPS);
    meters.gauge(Metric.LOSS, () -> latest.loss());
    meters.gauge(Metric.LOSS_MAX, this::highestLoss);
    meters.gauge(Metric.LOSS_EXCESS, () -> latest.lossExcess());
    meters.gauge(Metric.GRADIENT_NORM, () -> latest.gradientNorm());
    meters.gauge(Metric.ROWS, () -> latest.rows());
    meters.gauge(Metric.RMSE, () -> latest.rmse());
    meters.gauge(Metric.PREDICTION_RMSE, () -> latest.predictionRmse());
    meters.gauge(Metric.HALF_LIFE, () -> latest.halfLife());
    meters.gauge(Metric.R2, () -> latest.r2());
    meters.gauge(Metric.STEPS_TO_CONVERGE, () -> latest.stepsToConverge());
    meters.gauge(Metric.STATUS_CODE, () -> code(latest.status()));
    for (Status status : Status.values()) {
      meters.gauge(
          Metric.STATUS, () -> latest.status() == status ? 1 : 0, "status", status.label());
    }
    for (String name : parameters) {
      String[] tag = {"parameter", name};
      meters.gauge(Metric.PARAMETER, () -> latest.parameters().getOrDefault(name, Double.NaN), tag);
      meters.gauge(
          Metric.PARAMETER_STDERR, () -> latest.errors().getOrDefault(name, Double.NaN), tag);
      meters.gauge(Metric.PARAMETER_MARGIN, () -> latest.margin(name), tag);
    }
    for (String name : first.derived().keySet()) {
      String[] tag = {"name", name};
      meters.gauge(Metric.DERIVED, () -> latest.derived(name, Derived::value), tag);
      meters.gauge(Metric.DERIVED_LOW, () -> latest.derived(name, Derived::low), tag);
      meters.gauge(Metric.DERIVED_HIGH, () -> latest.derived(name, Derived::high), tag);
    }
    Reach firstReach = first.reach();
    reach = firstReach == null ? null : new ReachMeters(meters.apart(), firstReach);
  }

  /** The most series, apart from those of the parameters. */
  static int series(Settings settings) {
    return SERIES
        + SERIES_PER_DERIVED * settings.get(Setting.DERIVE).size()
        + (settings.find(Setting.REACH) == null ? 0 : ReachMeters.SERIES);
  }

  /** Rises with the need for attention, so that a table can be sorted by it. */
  private static int code(Status status) {
    return switch (status) {
      case CONVERGED -> 0;
      case CONVERGING -> 1;
      case WARMING_UP -> 2;
      case UNDETERMINED -> 3;
      case STALE -> 4;
      case DIVERGED -> 5;
    };
  }

  void show(Result state) {
    latest = new GaugeValues(state);
    recordLoss(state.loss());
    showWarnings(state.codedWarnings());
    Reach now = state.reach();
    if (reach != null && now != null) reach.show(now);
  }

  /** Engines that share a key may call it at once. */
  private synchronized void showWarnings(List<Warning> current) {
    if (current.isEmpty() && warnings.isEmpty()) return;
    Set<Warning.Code> over = new HashSet<>(warnings.keySet());
    for (Warning warning : current) {
      over.remove(warning.code());
      warnings.computeIfAbsent(warning.code(), this::warningMeter);
    }
    for (Warning.Code code : over) Objects.requireNonNull(warnings.remove(code)).remove();
  }

  private MeterGroup warningMeter(Warning.Code code) {
    MeterGroup group = meters.with("code", code.label());
    group.gauge(Metric.WARNING, () -> 1);
    return group;
  }

  /** Notes a loss that the fit had, however briefly. */
  void recordLoss(double loss) {
    if (loss > 0) peak.record(loss);
  }

  private double highestLoss() {
    double loss = latest.loss();
    double highest = peak.poll();
    return highest > 0 && !(loss > highest) ? highest : loss;
  }

  void remove() {
    showWarnings(List.of());
    if (reach != null) reach.remove();
    meters.remove();
  }
}
