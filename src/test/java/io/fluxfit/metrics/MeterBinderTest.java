package io.fluxfit.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.LiveFit;
import io.fluxfit.fit.Observation;
import io.fluxfit.metrics.base.Metric;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class MeterBinderTest {
  private static void add(LiveFit fit) {
    fit.addAll(Flux.range(0, 10).map(x -> Observation.of(x, 3 * x).withKey("k"))).block();
  }

  @Test
  void eachBoundRegistryShowsTheFitsThatRunAlready() {
    FitMetrics metrics = new FitMetrics();
    MeterRegistry early = new SimpleMeterRegistry();
    MeterRegistry late = new SimpleMeterRegistry();
    metrics.bindTo(early);
    try (LiveFit fit = Fitter.of("y = a*x + b", "x").observedBy(metrics).build().start()) {
      add(fit);
      metrics.bindTo(late);
      metrics.bindTo(late);
      add(fit);
      System.gc();
      for (MeterRegistry registry : List.of(early, late)) {
        assertThat(
                registry
                    .get(Metric.PARAMETER.id)
                    .tags("key", "k", "parameter", "a")
                    .gauge()
                    .value())
            .isCloseTo(3, within(1e-9));
        assertThat(registry.get(Metric.OBSERVATIONS.id).tag("key", "k").counter().count())
            .isEqualTo(registry.equals(early) ? 20 : 10);
      }
    }
  }

  @Test
  void bindingOneThatHasItsRegistryChangesNothing() {
    MeterRegistry registry = new SimpleMeterRegistry();
    FitMetrics metrics = new FitMetrics(registry);
    metrics.bindTo(registry);
    try (LiveFit fit = Fitter.of("y = a*x + b", "x").observedBy(metrics).build().start()) {
      add(fit);
    }
    assertThat(registry.get(Metric.OBSERVATIONS.id).tag("key", "k").counter().count())
        .isEqualTo(10);
  }
}
