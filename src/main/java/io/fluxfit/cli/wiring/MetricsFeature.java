package io.fluxfit.cli.wiring;

import io.fluxfit.FitterBuilder;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.http.PrometheusMetrics;
import io.fluxfit.metrics.base.BrokerMetrics;
import java.util.Optional;
import picocli.CommandLine.Command;

/** Puts a fit on /metrics. */
@Command
public final class MetricsFeature implements Feature {
  /** The meters that all fits of the process share. */
  static PrometheusMetrics of(ProcessContext process) {
    ProcessOptions options = process.options();
    return process.shared(
        PrometheusMetrics.class,
        () -> new PrometheusMetrics(options.metricsMaxKeys(), options.metricsMaxSeries()));
  }

  /** The meters of this job's brokers, if the process serves any meters. */
  static Optional<BrokerMetrics> brokers(Job job) {
    return job.process().serves()
        ? Optional.of(of(job.process()).brokers(job.name()))
        : Optional.empty();
  }

  @Override
  public void observe(FitJob job, FitterBuilder builder) {
    if (job.process().serves()) builder.observedBy(of(job.process()).fits());
    brokers(job).ifPresent(meters -> meters.watchSource(() -> job.outage().isEmpty()));
  }
}
