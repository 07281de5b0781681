package io.fluxfit.cli.predict;

import io.fluxfit.cli.commands.Subcommand;
import io.fluxfit.cli.options.PredictOptions;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.cli.wiring.KafkaFeature;
import io.fluxfit.cli.wiring.MqttFeature;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.cli.wiring.PrometheusFeature;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fluxfit predict}. */
@Command(
    name = "fluxfit predict",
    description = {
      "",
      "Applies a saved result, key by key, to data that needs no target column. Each row comes out"
          + " with its own columns and with predicted, low and high (the 95%% interval for a new"
          + " reading), extrapolated and problem. The key, time, zone and missing markers are those"
          + " of the fit unless given.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  fluxfit fit 'reference ~ raw' bench.csv --key sensor -o json > result.json",
      "  fluxfit predict result.json field.csv > calibrated.csv",
      "  fluxfit predict result.json mqtt://localhost/raw --publish 'mqtt://localhost/true/{key}'",
      "  fluxfit predict result.json next-month.csv --score",
      "",
      "Exit status: 0, rows were predicted; 1, none could be; 2, the call or the input is wrong."
    })
public final class PredictCommand implements Subcommand {
  @Mixin private final PredictOptions options = new PredictOptions();
  @Mixin final MqttFeature mqtt = new MqttFeature();
  @Mixin final KafkaFeature kafka = new KafkaFeature();
  @Mixin final PrometheusFeature prometheus = new PrometheusFeature();

  @Override
  public List<String> commonOptions() {
    return List.of(
        "--solve", "--score", "--key", "--where", "--output", "--name", "--follow", "--publish");
  }

  @Override
  public int run(ProcessContext process) {
    return process.run(new ProcessOptions(), List.of(new PredictJob(options, process)));
  }
}
