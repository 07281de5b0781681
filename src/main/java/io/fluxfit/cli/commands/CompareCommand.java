package io.fluxfit.cli.commands;

import io.fluxfit.cli.options.CompareOptions;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.cli.wiring.PrometheusFeature;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fluxfit compare}. */
@Command(
    name = "fluxfit compare",
    modelTransformer = CompareOptions.FittingFlagsOnly.class,
    description = {
      "",
      "Fits each formula to the same rows, and ranks them by their error on rows that were held"
          + " out. A row that one formula cannot use counts for none.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  fluxfit compare bench.csv 'reference ~ raw' 'reference ~ raw + humidity' --holdout 30%%",
      "",
      "Exit status: 0, a formula was ranked; 1, none could be; 2, the call or the input is wrong."
    })
public final class CompareCommand implements Subcommand {
  @Mixin private final CompareOptions options = new CompareOptions();
  @Mixin final PrometheusFeature prometheus = new PrometheusFeature();

  @Override
  public List<String> commonOptions() {
    return List.of(
        "--holdout", "--key", "--where", "--window", "--half-life", "--loss", "--output");
  }

  @Override
  public int run(ProcessContext process) {
    return process.run(new ProcessOptions(), List.of(new CompareJob(options, process)));
  }
}
