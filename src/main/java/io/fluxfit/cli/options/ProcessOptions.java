package io.fluxfit.cli.options;

import static java.util.Objects.requireNonNullElse;

import io.fluxfit.metrics.FitMetrics;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that hold for the whole process, whichever command starts its fits. */
public final class ProcessOptions {
  @Option(
      names = "--serve",
      paramLabel = "[HOST:]PORT",
      description = "Serve the page, API and /metrics until Ctrl-C. Host: 127.0.0.1.")
  private @Nullable String serve;

  @Option(
      names = "--allow-anonymous",
      description = "Serve on an address other than loopback without FLUXFIT_TOKEN.")
  private boolean allowAnonymous;

  @Option(
      names = "--metrics-max-keys",
      paramLabel = "N",
      description =
          "The most keys of a fit on /metrics. Default: " + FitMetrics.DEFAULT_MAX_KEYS + ".")
  private @Nullable Integer metricsMaxKeys;

  @Option(
      names = "--metrics-max-series",
      paramLabel = "N",
      description =
          "The most series for those keys. Default: " + FitMetrics.DEFAULT_MAX_SERIES + ".")
  private @Nullable Integer metricsMaxSeries;

  public @Nullable String serve() {
    return serve;
  }

  public boolean allowAnonymous() {
    return allowAnonymous;
  }

  public int metricsMaxKeys() {
    return requireNonNullElse(metricsMaxKeys, FitMetrics.DEFAULT_MAX_KEYS);
  }

  public int metricsMaxSeries() {
    return requireNonNullElse(metricsMaxSeries, FitMetrics.DEFAULT_MAX_SERIES);
  }

  /** Serves on this address unless another was given. */
  public void serveByDefault(String address) {
    if (serve == null) serve = address;
  }

  /** Takes over those options that the flags give. */
  public void overrideWith(ProcessOptions flags) {
    if (flags.serve != null) serve = flags.serve;
    allowAnonymous |= flags.allowAnonymous;
    if (flags.metricsMaxKeys != null) metricsMaxKeys = flags.metricsMaxKeys;
    if (flags.metricsMaxSeries != null) metricsMaxSeries = flags.metricsMaxSeries;
  }
}
