package io.fluxfit.metrics;

import io.fluxfit.fit.Skip;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import io.micrometer.core.instrument.Counter;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The counters of rows learned, skipped and flagged. They have no optimizer tag, so that a sum
 * counts each row once.
 */
final class RowCounters {
  static final int SERIES = 3 + Skip.values().length;

  final Counter observations;
  final Counter anomalies;
  final Counter changes;
  private final MeterGroup meters;
  private final Map<Skip, Counter> skipped = new ConcurrentHashMap<>();

  /** The expected reasons start at zero, since a rate cannot see a counter's first value. */
  RowCounters(MeterGroup meters, Collection<Skip> expected) {
    this.meters = meters;
    observations = meters.counter(Metric.OBSERVATIONS);
    anomalies = meters.counter(Metric.ANOMALIES);
    changes = meters.counter(Metric.CHANGES);
    for (Skip reason : expected) skipped(reason);
  }

  Counter skipped(Skip reason) {
    return skipped.computeIfAbsent(
        reason, absent -> meters.counter(Metric.SKIPPED, "reason", reason.label()));
  }
}
