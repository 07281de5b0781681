package io.fluxfit.cli.options;

import io.fluxfit.assess.HoldoutRanking;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Condition;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code compare} that belong to no outside system. */
public final class CompareOptions extends JobOptions {
  private static final String PERCENTAGE = "\\s*[\\d.]+\\s*%\\s*";

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A file, which more may follow; - for standard input; or a Prometheus address.")
  private String source = STANDARD_INPUT;

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "FORMULA", description = "As for fit.")
  private List<String> words = List.of();

  @Option(
      names = "--holdout",
      paramLabel = "30%|CONDITION",
      description =
          "The rows to judge by: a share from the end of each key, or those that meet a condition"
              + " such as \"time >= '2026-06-01'\". Default: 25%%.")
  private String holdout = "25%";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "STYLE",
      description = "text (the default), json (one object a line) or csv.")
  private OutputStyle output = OutputStyle.TEXT;

  @Mixin private final ReadingOptions reading = new ReadingOptions();
  @Mixin private final FittingOptions fitting = new FittingOptions();

  /** Takes away the flags of a fit that runs on, and those that only add to a result. */
  public static final class FittingFlagsOnly implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (String flag :
          List.of(
              "--runs",
              "--every",
              "--reach",
              "--derive",
              "--sequence",
              "--on-change",
              "--expire-after",
              "--stale-after",
              "--delay")) {
        if (command.findOption(flag) != null) command.remove(command.findOption(flag));
      }
      return command;
    }
  }

  @Override
  public List<String> sources() {
    List<String> sources = new ArrayList<>(List.of(source));
    sources.addAll(words.subList(0, furtherFiles()));
    return sources;
  }

  public List<Formula> formulas() {
    if (source.matches("(?s).*[=~].*") && !source.contains("://") && !exists(source))
      throw new IllegalArgumentException(
          "the source comes first, and then the formulas; - is standard input");
    if (furtherFiles() == words.size())
      throw new IllegalArgumentException("there is no formula to compare");
    List<Formula> formulas = words.stream().skip(furtherFiles()).map(Formula::parse).toList();
    List<List<String>> names = formulas.stream().map(CompareOptions::possibleParameters).toList();
    return IntStream.range(0, formulas.size())
        .mapToObj(i -> formulas.get(i).fixing(share(fitting.fixed(), names, i)))
        .toList();
  }

  private static List<String> possibleParameters(Formula formula) {
    List<String> names = new ArrayList<>(formula.names());
    if (formula.hasTerms()) names.add(Model.INTERCEPT);
    return names;
  }

  /** The entries for one formula. Those that suit none stay, so that each refuses them. */
  private static <T> Map<String, T> share(
      Map<String, T> entries, List<List<String>> names, int formula) {
    Map<String, T> own = new HashMap<>(entries);
    own.keySet()
        .removeIf(
            name ->
                !names.get(formula).contains(name.strip())
                    && names.stream().anyMatch(other -> other.contains(name.strip())));
    return own;
  }

  private int furtherFiles() {
    return (int) words.stream().takeWhile(CompareOptions::exists).count();
  }

  private static boolean exists(String name) {
    try {
      return Files.exists(Path.of(name));
    } catch (InvalidPathException noName) {
      return false;
    }
  }

  @Override
  public ReadingOptions reading() {
    return reading;
  }

  public OutputStyle output() {
    return output;
  }

  /** The share of the rows to hold out, or {@link HoldoutRanking#MARKED_ROWS}. */
  public double heldShare() {
    return holdout.matches(PERCENTAGE)
        ? OptionValues.number("--holdout", holdout.replace("%", "")) / 100
        : HoldoutRanking.MARKED_ROWS;
  }

  /** Readers mark the rows that meet a condition as they do those of a run. */
  public ReadOptions readOptions() {
    ReadOptions options = fitting.readOptions(reading);
    if (holdout.matches(PERCENTAGE)) return options;
    try {
      Condition.parse(holdout);
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(
          "--holdout takes a share such as 30%, or a condition: " + wrong.getMessage(), wrong);
    }
    return options.toBuilder().runs(holdout).build();
  }

  /** The settings of each model. A flag that names a parameter holds for those that have it. */
  public List<Settings> settings(List<Model> models) {
    List<List<String>> names = models.stream().map(Model::parameters).toList();
    Map<String, Double> start = fitting.start;
    Map<String, String> bounds = fitting.bounds;
    List<Settings> settings = new ArrayList<>();
    for (int i = 0; i < models.size(); i++) {
      fitting.start = share(start, names, i);
      fitting.bounds = share(bounds, names, i);
      settings.add(
          fitting.builder(models.get(i)).with(Setting.WORDING, wording()).build().settings());
    }
    return settings;
  }
}
