package io.fluxfit.cli.options;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.write.RowWriter;
import io.fluxfit.write.SavedResults;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code predict} that belong to no outside system. */
public final class PredictOptions extends JobOptions {
  @Parameters(index = "0", paramLabel = "RESULT.json", description = "What 'fit -o json' printed.")
  private Path results = Path.of("");

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "SOURCE",
      description =
          "Files; - or nothing for standard input; or an MQTT, Kafka or Prometheus address.")
  private List<String> sources = List.of();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "STYLE",
      description = "csv (the default) or json (one object a line).")
  private RowWriter.Syntax output = RowWriter.Syntax.CSV;

  @Option(names = "--name", paramLabel = "NAME", description = "The fit, if the file has several.")
  private @Nullable String name;

  @Option(
      names = "--solve",
      paramLabel = "INPUT",
      description =
          "Find the value of this input that gives each row's target: solved, low and high.")
  private @Nullable String solve;

  @Option(
      names = "--score",
      description =
          "Check the fit against the rows' targets: n, rmse, bias and coverage for each key.")
  private boolean score;

  @Option(names = "--follow", description = "Keep reading a file as it grows, or Prometheus.")
  private boolean follow;

  @Option(
      names = "--publish",
      paramLabel = "URL",
      description = "Also send each answer to an mqtt[s]://, ws[s]:// or kafka:// topic.")
  private @Nullable String publish;

  @Option(
      names = "--weight",
      paramLabel = "EXPR",
      description = "Each row's weight, for its interval. Default: the fit's, if the rows have it.")
  private @Nullable String weight;

  @Option(
      names = "--sigma",
      paramLabel = "EXPR",
      description = "Each row's standard deviation, likewise.")
  private @Nullable String sigma;

  @Option(
      names = "--keep-codes",
      description = "Take values such as -9999 for readings, however far from the fitted ones.")
  private boolean keepsCodes;

  @Mixin private final ReadingOptions reading = new ReadingOptions();

  public SavedResults saved() {
    return SavedResults.read(results, name);
  }

  @Override
  public List<String> sources() {
    return sources.isEmpty() ? List.of(STANDARD_INPUT) : sources;
  }

  @Override
  public ReadingOptions reading() {
    return reading;
  }

  @Override
  public boolean follow() {
    return follow;
  }

  @Override
  public @Nullable String publish() {
    return publish;
  }

  public RowWriter.Syntax output() {
    return output;
  }

  public @Nullable String solve() {
    return solve;
  }

  public boolean score() {
    return score;
  }

  public boolean keepsCodes() {
    return keepsCodes;
  }

  /** Whether the rows' weights were asked for, and are not just those of the fit. */
  public boolean namesWeight() {
    return weight != null || sigma != null;
  }

  /** How to read rows for this result. */
  public ReadOptions readOptions(SavedResults saved) {
    if (sigma != null && saved.sigma() == null)
      throw new IllegalArgumentException("--sigma needs a result that was fitted with --sigma");
    if (weight != null && saved.weight() == null)
      throw new IllegalArgumentException("--weight needs a result that was fitted with --weight");
    return saved
        .readOptions(reading.builder(), reading.hasZone())
        .weight(namesWeight() ? weight : saved.weight())
        .sigma(namesWeight() ? sigma : saved.sigma())
        .build();
  }
}
