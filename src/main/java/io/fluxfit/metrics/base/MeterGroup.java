package io.fluxfit.metrics.base;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.TimeWindowMax;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Meters that share their tags and leave the registry together. */
public final class MeterGroup {
  private final MeterRegistry registry;
  private final Tags tags;
  private final Queue<Meter> meters = new ConcurrentLinkedQueue<>();

  public MeterGroup(MeterRegistry registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
  }

  /** A separate group with one more tag. */
  public MeterGroup with(String tag, String value) {
    return new MeterGroup(registry, tags.and(tag, value));
  }

  /** A separate group with the same tags. */
  public MeterGroup apart() {
    return new MeterGroup(registry, tags);
  }

  public void gauge(Metric metric, Supplier<Number> value, String... moreTags) {
    Tags all = tags.and(moreTags);
    // A registry keeps the gauge that came first, which may be left from another FitMetrics.
    registry.removeByPreFilterId(new Meter.Id(metric.id, all, null, null, Meter.Type.GAUGE));
    meters.add(
        Gauge.builder(metric.id, value).description(metric.help).tags(all).register(registry));
  }

  public Counter counter(Metric metric, String... moreTags) {
    Counter counter =
        Counter.builder(metric.id)
            .description(metric.help)
            .tags(tags.and(moreTags))
            .register(registry);
    meters.add(counter);
    return counter;
  }

  public Timer timer(Metric metric) {
    Timer timer = Timer.builder(metric.id).description(metric.help).tags(tags).register(registry);
    meters.add(timer);
    return timer;
  }

  /** Holds a high value for 60 to 90 s, so that every scraper sees it, whatever its interval. */
  public TimeWindowMax peak() {
    return new TimeWindowMax(clock(), 30_000, 3);
  }

  public double nowSeconds() {
    return clock().wallTime() / 1e3;
  }

  private Clock clock() {
    return registry.config().clock();
  }

  public void remove() {
    for (Meter meter = meters.poll(); meter != null; meter = meters.poll()) registry.remove(meter);
  }
}
