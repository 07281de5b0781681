package io.fluxfit.http;

import io.fluxfit.metrics.FitMetrics;
import io.fluxfit.metrics.base.BrokerMetrics;
import io.fluxfit.text.Printable;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Set;

/**
 * All that a process shows on /metrics: its fits and its JVM. It needs the optional dependency
 * micrometer-registry-prometheus.
 */
public final class PrometheusMetrics implements AutoCloseable {
  /** Micrometer's names for these break Prometheus's naming rules. */
  private static final Set<String> MISNAMED = Set.of("system.cpu.count", "process.cpu.time");

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();
  private final FitMetrics fits;

  /** With these caps for each fit; see {@link FitMetrics}. */
  public PrometheusMetrics(int maxKeys, int maxSeries) {
    fits = new FitMetrics(registry, maxKeys, maxSeries);
    registry.config().meterFilter(MeterFilter.deny(id -> MISNAMED.contains(id.getName())));
    collections.bindTo(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /** The observer to give to every fit of the process. */
  public FitMetrics fits() {
    return fits;
  }

  /** The meters of the brokers that this fit uses. */
  public BrokerMetrics brokers(String fit) {
    return new BrokerMetrics(registry, fit);
  }

  /** Shows these meters too. */
  public void bind(MeterBinder meters) {
    meters.bindTo(registry);
  }

  /** Prometheus's text format 0.0.4. With many keys it takes a while: keep it off event loops. */
  public String scrape() {
    String text = registry.scrape();
    StringBuilder shown = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || !Printable.needsEscape(c)) continue;
      // The format has no escape for these, so the label spells one out, as other outputs do.
      shown.append(text, copied, i).append('\\').append(Printable.escape(c));
      copied = i + 1;
    }
    return copied == 0 ? text : shown.append(text, copied, text.length()).toString();
  }

  @Override
  public void close() {
    collections.close();
    registry.close();
  }
}
