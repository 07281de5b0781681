package io.fluxfit.metrics;

import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The meters of one key, shared by the engines that have it. */
final class KeyMeters {
  /** The most series, apart from those of its optimizers. */
  static final int SERIES = RowCounters.SERIES + 1;

  final RowCounters rows;
  private final MeterGroup meters;
  private final Map<String, OptimizerMeters> optimizers = new ConcurrentHashMap<>();
  private volatile double lastArrival = Double.NaN;

  /** How many engines have this key. Guarded by its {@link FitMeters}. */
  int holders;

  /** {@code lasting} is for the empty key, whose counters stay when it is removed; else null. */
  KeyMeters(MeterGroup meters, @Nullable RowCounters lasting) {
    this.meters = meters;
    rows =
        lasting != null ? lasting : new RowCounters(meters, List.of(Skip.MISSING, Skip.MALFORMED));
    meters.gauge(Metric.LAST_OBSERVATION, () -> lastArrival);
  }

  OptimizerMeters optimizer(Result first, List<String> parameters) {
    return optimizers.computeIfAbsent(
        first.optimizer(),
        name -> new OptimizerMeters(meters.with("optimizer", name), parameters, first));
  }

  void setLastArrival(double arrivalSeconds) {
    lastArrival = arrivalSeconds;
  }

  void remove() {
    optimizers.values().forEach(OptimizerMeters::remove);
    meters.remove();
  }
}
