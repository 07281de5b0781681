package io.fluxfit.cli.demo;

import io.fluxfit.cli.commands.Subcommand;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.cli.wiring.ProcessContext;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fluxfit demo}. */
@Command(
    name = "fluxfit demo",
    description = {
      "",
      "Fits simulated sensors live until Ctrl-C, with the page and /metrics on port 8080.",
      "",
      "  textbook  Gradient descent on 100 points of y = 0.5x + 2 with noise 3",
      "  race      Four optimizers on the same data",
      "  fleet     Eight sensors: one drifts, one shifts, one spikes and one goes silent",
      "  filters   Six filters that clog, and when each will reach 250 Pa; a day takes 5 s",
      "  curve     A damped oscillation, found with no starting values",
      ""
    })
public final class DemoCommand implements Subcommand {
  private static final String USUAL_PORT = "8080";

  @Mixin final ProcessOptions processOptions = new ProcessOptions();

  @Override
  public int run(ProcessContext process) {
    processOptions.serveByDefault(USUAL_PORT);
    List<FitJob> jobs =
        List.of(
            DemoRounds.textbook().job(process),
            DemoRounds.race().job(process),
            new DemoFleet().job(process),
            new DemoFilters().job(process),
            DemoRounds.curve().job(process));
    // Ctrl-C may come in the middle of a descent, and that is no failure.
    return process.run(processOptions, jobs) == ExitStatus.WRONG ? ExitStatus.WRONG : ExitStatus.OK;
  }
}
