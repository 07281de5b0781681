package io.fluxfit.metrics;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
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
 * <p>One instance serves any number of fits, told apart by name, on any threads. Reading a meter
 * takes no lock and does no work on a fit. When a subscription ends, its meters keep their last
 * values until the next subscription to that fit begins.
 */
public final class FitMetrics implements FitObserver {
  /** The most keys of one fit that get meters, unless set. */
  public static final int DEFAULT_MAX_KEYS = 1_000;

  /** The most series for the keys of one fit, unless set. */
  public static final int DEFAULT_MAX_SERIES = 60_000;

  private final MeterRegistry registry;
  private final CardinalityLimits limits;
  private final Map<String, FitMeters> fits = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> missed = new ConcurrentHashMap<>();

  /** With the default caps. */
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
