package io.fluxfit.cli.demo;

import io.fluxfit.cli.commands.FitCommand;
import io.fluxfit.cli.options.OptionParser;
import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.cli.wiring.FitSource;
import io.fluxfit.cli.wiring.PageFeature;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.simulate.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;

/** One fit of the demo: an ordinary job, whose source is simulated. */
abstract class DemoFit implements FitSource {
  private static final Duration TICK = Duration.ofMillis(200);

  private final String formula;
  private final Map<String, Double> truth;
  private final String flags;

  /** The flags are those of {@code fluxfit fit}. */
  DemoFit(String formula, Map<String, Double> truth, String flags) {
    this.formula = formula;
    this.truth = truth;
    this.flags = flags;
  }

  final FitJob job(ProcessContext process) {
    FitCommand command = new FitCommand();
    List<String> args = new ArrayList<>(List.of(formula, "simulated", "--quiet"));
    args.addAll(List.of(flags.split(" ", -1)));
    truth.forEach((name, value) -> args.add("--truth=" + name + "=" + value));
    OptionParser.of(command).parseArgs(args.toArray(new String[0]));
    return new FitJob(command.options(), process, job -> this);
  }

  /** The events of a fleet that sends rows five times a second. The page shows each key's truth. */
  static Flux<Event> fleet(
      FitJob job, Map<String, Map<String, Double>> truths, Supplier<Batch> rows) {
    job.options()
        .mixins(PageFeature.class)
        .get(0)
        .showTruth(key -> key == null ? Map.of() : truths.getOrDefault(key, Map.of()));
    return job.session()
        .events(Flux.interval(Duration.ZERO, TICK).onBackpressureDrop().map(tick -> rows.get()));
  }

  final Simulation simulation() {
    return new Simulation(formula, truth);
  }

  @Override
  public final Model model() {
    return Formula.parse(formula).bindWithoutHeader(List.copyOf(truth.keySet()));
  }
}
