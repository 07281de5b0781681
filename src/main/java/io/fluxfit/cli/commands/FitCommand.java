package io.fluxfit.cli.commands;

import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.cli.wiring.HttpFeature;
import io.fluxfit.cli.wiring.KafkaFeature;
import io.fluxfit.cli.wiring.MetricsFeature;
import io.fluxfit.cli.wiring.MqttFeature;
import io.fluxfit.cli.wiring.PageFeature;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.cli.wiring.PrometheusFeature;
import io.fluxfit.cli.wiring.StateFeature;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fluxfit fit}. A YAML file and the demo fill one in for each of their fits. */
@Command(
    name = "fluxfit fit",
    description = "Fits a formula to a file or a live source. Nothing has to be tuned.%n",
    footer = {
      "",
      "  fluxfit fit 'temp = ambient + rise*exp(-elapsed/tau)' cooling.csv",
      "  fluxfit fit 'y = a*x + b' http --params a,b --serve 8080 --half-life 1h",
      "",
      "Exit status: 0, there is a usable fit; 1, there is none; 2, the call or the input is wrong."
    })
public final class FitCommand implements Subcommand {
  @Mixin private final FitOptions options = new FitOptions();

  // Every mixin that is a Feature or a Connector joins the fit, in this order.
  @Mixin final StateFeature state = new StateFeature();
  @Mixin final MetricsFeature metrics = new MetricsFeature();
  @Mixin final PageFeature page = new PageFeature();
  @Mixin final HttpFeature http = new HttpFeature();
  @Mixin final MqttFeature mqtt = new MqttFeature();
  @Mixin final KafkaFeature kafka = new KafkaFeature();
  @Mixin final PrometheusFeature prometheus = new PrometheusFeature();

  public FitOptions options() {
    return options;
  }

  @Override
  public List<String> commonOptions() {
    return List.of(
        "--key",
        "--params",
        "--window",
        "--half-life",
        "--loss",
        "--reach",
        "--output",
        "--emit",
        "--report",
        "--serve",
        "--state");
  }

  @Override
  public int run(ProcessContext process) {
    return process.run(options.process(), List.of(new FitJob(options, process)));
  }
}
