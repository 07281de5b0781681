package io.fluxfit.metrics;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Settings;
import io.fluxfit.metrics.base.MeterGroup;
import io.fluxfit.metrics.base.Metric;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Shows fits as Micrometer meters.
 *
 * <pre>{@code
 * Fitter.of("y = a*x + b", "x").observedBy(new FitMetrics(registry)).build();
 * }</pre>
 *
 * <p>One that is made without a registry is a {@link MeterBinder}: its meters appear in each
 * registry that it is bound to, as Spring Boot does with such a bean.
 *
 * <p>One instance serves any number of fits, told apart by name, on any threads. Reading a meter
 * takes no lock and does no work on a fit. When a subscription ends, its meters keep their last
 * values until the next subscription to that fit begins.
 */
public final class FitMetrics implements FitObserver, MeterBinder {
  /** The most keys of one fit that get meters, unless set. */
  public static final int DEFAULT_MAX_KEYS = 1_000;

  /** The most series for the keys of one fit, unless set. */
  public static final int DEFAULT_MAX_SERIES = 60_000;

  /** A class of its own, to tell it from a composite that the user gave. */
  private static final class BoundRegistries extends CompositeMeterRegistry {}

  private final MeterRegistry registry;
  private final CardinalityLimits limits;
  private final Map<String, FitMeters> fits = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> missed = new ConcurrentHashMap<>();

  /** With the default caps, for the registries that it will be {@linkplain #bindTo bound to}. */
  public FitMetrics() {
    this(DEFAULT_MAX_KEYS, DEFAULT_MAX_SERIES);
  }

  /** The same with {@linkplain #FitMetrics(MeterRegistry, int, int) these caps}. */
  public FitMetrics(int maxKeys, int maxSeries) {
    this(new BoundRegistries(), maxKeys, maxSeries);
  }

  /** With the default caps, for this registry alone. */
  public FitMetrics(MeterRegistry registry) {
    this(registry, DEFAULT_MAX_KEYS, DEFAULT_MAX_SERIES);
  }

  /**
   * With these caps for each fit. Keys past them are still fitted, and their rows are counted under
   * the empty key.
   *
   * @throws IllegalArgumentException if a cap is negative
   */
  public FitMetrics(MeterRegistry registry, int maxKeys, int maxSeries) {
    this.registry = registry;
    limits = new CardinalityLimits(maxKeys, maxSeries);
  }

  /**
   * Shows its meters in this registry too, those of running fits included. Counters there count
   * from now. One that was made with a registry keeps to that, and ignores this call.
   */
  @Override
  public void bindTo(MeterRegistry another) {
    if (registry instanceof BoundRegistries bound) bound.add(another);
  }

  @Override
  public FitObserver forEngine(Settings settings) {
    FitMeters fit = fits.computeIfAbsent(settings.name(), name -> new FitMeters(registry, name));
    fit.clearEndedEngines();
    return new EngineMeters(
        fit, limits.quota(settings), missed.computeIfAbsent(settings.name(), this::gaugeMissed));
  }

  private AtomicLong gaugeMissed(String fit) {
    AtomicLong count = new AtomicLong();
    new MeterGroup(registry, Tags.of("fit", fit)).gauge(Metric.SEQUENCE_MISSED, count::get);
    return count;
  }
}
