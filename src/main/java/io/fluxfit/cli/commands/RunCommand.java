package io.fluxfit.cli.commands;

import io.fluxfit.cli.options.OutputStyle;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.cli.wiring.Job;
import io.fluxfit.cli.wiring.ProcessContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fluxfit run}. */
@Command(
    name = "fluxfit run",
    description = "%nRuns several fits in one process. One that fails does not stop the others.%n",
    footer = {
      "",
      "The keys are the option names of 'fluxfit fit'. Those at the top hold for every fit:",
      "  serve: 8080",
      "  fits:",
      "    - name: calibration",
      "      formula: y = a*x + b",
      "      source: http",
      "      params: [a, b]",
      "      half-life: 1h",
      "",
      "Exit status: the worst of the fits'."
    })
public final class RunCommand implements Subcommand {
  @Parameters(paramLabel = "FITS.yaml", description = "The fits. Paths in it start at its folder.")
  Path file = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "STYLE",
      description = "text, json or csv, in place of what the file says.")
  @Nullable OutputStyle output;

  @Mixin final ProcessOptions processOptions = new ProcessOptions();

  @Override
  public int run(ProcessContext process) throws IOException {
    List<FitsFile.LocatedFit> entries = new FitsFile(file).read();
    ProcessOptions options = entries.get(0).options().process();
    options.overrideWith(processOptions);
    List<Job> jobs = new ArrayList<>();
    for (FitsFile.LocatedFit entry : entries) {
      if (output != null) entry.options().overrideOutput(output);
      jobs.add(new FitJob(entry.options(), process).definedAt(entry.place()));
    }
    return process.run(options, jobs);
  }
}
