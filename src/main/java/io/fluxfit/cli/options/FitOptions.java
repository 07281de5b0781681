package io.fluxfit.cli.options;

import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of one fit that belong to no outside system, from flags, YAML or the demo. */
public final class FitOptions extends JobOptions {
  @Parameters(
      index = "0",
      paramLabel = "FORMULA",
      description =
          "Such as 'y = a*x + b' or 'y ~ x1 + x2'. A name is an input if the data has that column,"
              + " and a parameter otherwise.")
  private String formula = "";

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "SOURCE",
      description =
          "Files (CSV, JSON, xlsx...); - or nothing for standard input; http; mqtt[s]://,"
              + " ws[s]://, kafka:// or prometheus[s]://.")
  private List<String> sources = List.of();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "STYLE",
      description = "text (the default), json (one object a line) or csv.")
  private OutputStyle output = OutputStyle.TEXT;

  @Option(
      names = "--emit",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "EVENT,...",
      description = "Any of step, prediction, anomaly, change, result (the default).")
  private List<Event.Type> emit = List.of(Event.Type.RESULT);

  @Option(
      names = {"-q", "--quiet"},
      description = "Show no progress.")
  private boolean quiet;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The fit's name in events, URLs and metrics. Default: fit.")
  private String name = "fit";

  @Option(
      names = "--follow",
      description = "Keep reading a file as it grows and rotates, or Prometheus.")
  private boolean follow;

  @Option(
      names = "--publish",
      paramLabel = "URL",
      description = "Send the events of --emit to an mqtt[s]://, ws[s]:// or kafka:// topic.")
  private @Nullable String publish;

  @Option(
      names = "--truth",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=V,...",
      description = "The true parameters of simulated data, for the page and the report to draw.")
  private Map<String, Double> truth = Map.of();

  @Mixin private final ReadingOptions reading = new ReadingOptions();
  @Mixin private final FittingOptions fitting = new FittingOptions();
  @Mixin private final ProcessOptions process = new ProcessOptions();

  public String formula() {
    return formula;
  }

  /** The parameters that are held at a value. */
  public Map<String, Double> fixed() {
    return fitting.fixed();
  }

  @Override
  public List<String> sources() {
    return sources.isEmpty() ? List.of(STANDARD_INPUT) : sources;
  }

  /** The shell splits a formula that has no quotes into words, which then pass for files. */
  @Override
  public String source() {
    String first = super.source();
    for (String name : sources) {
      if (sources.size() > 1 && !name.matches("(?s).*\\.\\p{Alpha}.*") && !new File(name).exists())
        throw new IllegalArgumentException(
            "there is no file '" + name + "'; put the formula in quotes");
    }
    return first;
  }

  @Override
  public ReadingOptions reading() {
    return reading;
  }

  public OutputStyle output() {
    return output;
  }

  public List<Event.Type> emit() {
    return emit;
  }

  public boolean quiet() {
    return quiet;
  }

  public String name() {
    return name;
  }

  @Override
  public boolean follow() {
    return follow;
  }

  @Override
  public @Nullable String publish() {
    return publish;
  }

  public Map<String, Double> truth() {
    return truth;
  }

  public ProcessOptions process() {
    return process;
  }

  public void overrideOutput(OutputStyle style) {
    output = style;
  }

  public ReadOptions readOptions() {
    return fitting.readOptions(reading);
  }

  public FitterBuilder builder(Model model) {
    if (reading.average != null)
      refuse("numbers single rows, and so does not go with --average", "--sequence");
    return reading.lineUp(fitting.builder(model)).name(name);
  }
}
