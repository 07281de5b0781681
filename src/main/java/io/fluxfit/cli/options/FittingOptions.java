package io.fluxfit.cli.options;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Setting;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.optimizer.Optimizer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * What is fitted and how: the flags behind {@link FitterBuilder}. An option with a single value is
 * declared in {@link Setting}; those here hold several or are not settings. Null means not given.
 */
public final class FittingOptions {
  private static final String GAP = "gap:";

  /** The values of {@code --on-change}. */
  enum OnChange {
    REPORT,
    RESET
  }

  @Option(
      names = "--params",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME,...",
      description = "The formula's parameters. A live source with no header needs them.")
  List<String> params = List.of();

  @Option(
      names = "--weight",
      paramLabel = "EXPR",
      description = "Each row's weight, as 1/variance: a column, or an expression such as 1/y^2.")
  @Nullable String weight;

  @Option(
      names = "--sigma",
      paramLabel = "EXPR",
      description =
          "Each row's known standard deviation: a column, a number or an expression. Errors are"
              + " then absolute.")
  @Nullable String sigma;

  @Option(
      names = "--sequence",
      paramLabel = "COLUMN",
      description = "A number that rises with each row of a key. Repeats are dropped and counted.")
  @Nullable String sequence;

  @Option(
      names = "--on-change",
      paramLabel = "ACTION",
      description = "When the relationship shifts: report (the default), or reset the fit.")
  OnChange onChange = OnChange.REPORT;

  @Option(
      names = "--runs",
      paramLabel = "gap:TIME|CONDITION",
      description =
          "Fit each run by itself. One ends at a silence (gap:1h), or lasts while a condition holds"
              + " ('heater == 0').")
  @Nullable String runs;

  @Option(
      names = "--derive",
      paramLabel = "NAME=EXPR",
      description =
          "Also give this expression of the parameters, as in half=ln(2)/k. May be repeated.")
  List<String> derived = List.of();

  @Option(
      names = "--fix",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=V,...",
      description = "Hold parameters at these values, as in b=2. They are listed, and not fitted.")
  Map<String, Double> fix = Map.of();

  @Option(
      names = "--bounds",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=LOW..HIGH,...",
      description = "Limits on parameters, as in a=0..,b=-1..1.")
  Map<String, String> bounds = Map.of();

  @Option(
      names = "--start",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=V,...",
      description = "Starting values, all or some. Default: found from the data.")
  Map<String, Double> start = Map.of();

  @Option(
      names = "--optimizer",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME,...",
      description =
          "auto (the default), gd, coordinate, normalized, steepest, momentum, nesterov, adagrad,"
              + " rmsprop, adadelta or adam. Several run side by side.")
  List<String> optimizers = List.of();

  @Option(
      names = "--rate",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "[NAME=]R,...",
      description =
          "The step size, for all parameters or for each. Default: derived from the data.")
  List<String> rates = List.of();

  @Option(names = "--momentum", paramLabel = "M", description = "For momentum and nesterov: 0.9.")
  @Nullable Double momentum;

  @Option(names = "--beta1", paramLabel = "B", description = "For adam: 0.9.")
  @Nullable Double beta1;

  @Option(names = "--beta2", paramLabel = "B", description = "For adam: 0.999.")
  @Nullable Double beta2;

  @Option(names = "--decay", paramLabel = "D", description = "For rmsprop: 0.99; adadelta: 0.9.")
  @Nullable Double decay;

  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description = "For adam and rmsprop: 1e-8; adagrad: 1e-10; adadelta: 1e-6.")
  @Nullable Double epsilon;

  private final Map<Setting<?>, OptionSpec> flags = new HashMap<>();

  /** Gives the command a flag for each {@link Setting}. */
  @Spec
  void declareSettings(CommandSpec mixin) {
    for (Setting<?> setting : Setting.all()) {
      OptionSpec.Builder builder =
          OptionSpec.builder("--" + setting.name())
              .type(setting.type())
              .paramLabel(setting.label())
              .description(setting.help().replace("%", "%%"));
      if (setting.equals(Setting.HALF_LIFE)) builder.converters(OptionValues.HALF_LIFE);
      OptionSpec flag = builder.build();
      mixin.addOption(flag);
      flags.put(setting, flag);
    }
  }

  private <T> void copyIfGiven(Setting<T> setting, FitterBuilder builder) {
    T value = Objects.requireNonNull(flags.get(setting)).getValue();
    if (value != null) builder.with(setting, value);
  }

  Map<String, Double> fixed() {
    Map<String, Double> fixed = new HashMap<>();
    fix.forEach((name, value) -> fixed.put(name.strip(), value));
    return fixed;
  }

  ReadOptions readOptions(ReadingOptions reading) {
    return reading
        .builder()
        .params(params.stream().map(String::strip).toList())
        .weight(weight)
        .sigma(sigma)
        .sequence(sequence)
        .runs(runGap() == null ? runs : null)
        .build();
  }

  private @Nullable Duration runGap() {
    if (runs == null || !runs.strip().toLowerCase(Locale.ROOT).startsWith(GAP)) return null;
    try {
      return OptionValues.duration(runs.strip().substring(GAP.length()));
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException("--runs: " + wrong.getMessage(), wrong);
    }
  }

  FitterBuilder builder(Model model) {
    FitterBuilder builder = Fitter.of(model).resetOnChange(onChange == OnChange.RESET);
    if (sigma != null) builder.absoluteWeights(true);
    Duration gap = runGap();
    if (gap != null) builder.runs(gap);
    else if (runs != null) builder.with(Setting.RUN_CONDITION, runs);
    addOptimizers(builder);
    for (String rate : rates) {
      int equals = rate.lastIndexOf('=');
      double value = OptionValues.number("--rate", rate.substring(equals + 1));
      if (equals < 0) builder.rate(value);
      else builder.rate(rate.substring(0, equals).strip(), value);
    }
    for (String definition : derived) {
      int equals = definition.indexOf('=');
      if (equals < 0)
        throw new IllegalArgumentException(
            "--derive: give a name and an expression, as in half=ln(2)/k, not " + definition);
      builder.derive(definition.substring(0, equals).strip(), definition.substring(equals + 1));
    }
    start.forEach((name, value) -> builder.start(name.strip(), value));
    bounds.forEach(
        (name, text) -> {
          Range range = OptionValues.range("--bounds", text);
          builder.bounds(name.strip(), range.low(), range.high());
        });
    for (Setting<?> setting : Setting.all()) copyIfGiven(setting, builder);
    return builder;
  }

  private void addOptimizers(FitterBuilder builder) {
    Map<String, Double> constants = new HashMap<>();
    if (momentum != null) constants.put("momentum", momentum);
    if (beta1 != null) constants.put("beta1", beta1);
    if (beta2 != null) constants.put("beta2", beta2);
    if (decay != null) constants.put("decay", decay);
    if (epsilon != null) constants.put("epsilon", epsilon);
    if (!constants.isEmpty() && optimizers.isEmpty()) {
      throw new IllegalArgumentException(
          "--" + constants.keySet().iterator().next() + " needs an --optimizer that uses it");
    }
    for (String given : optimizers) {
      String name = given.strip().toLowerCase(Locale.ROOT);
      if (name.equals(Optimizer.AUTO)) builder.optimizer(name);
      else builder.optimizer(Optimizer.named(name, constants));
    }
  }
}
