package io.fluxfit.cli.commands;

import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.cli.options.ReadingOptions;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.read.BatchReader;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.write.RowWriter;
import io.fluxfit.write.SavedResults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
      "Example:",
      "  fluxfit fit 'reference ~ raw' bench.csv --key sensor -o json > result.json",
      "  fluxfit predict result.json field.csv > calibrated.csv",
      "",
      "Exit status: 0, rows were predicted; 1, none could be; 2, the call or the input is wrong."
    })
public final class PredictCommand implements Subcommand {
  private static final List<String> ADDED =
      List.of("predicted", "low", "high", "extrapolated", "problem");

  @Parameters(index = "0", paramLabel = "RESULT.json", description = "What 'fit -o json' printed.")
  Path results = Path.of("");

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SOURCE",
      description = "A file; - or nothing for standard input.")
  String source = FitOptions.STANDARD_INPUT;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "STYLE",
      description = "csv (the default) or json (one object a line).")
  RowWriter.Syntax output = RowWriter.Syntax.CSV;

  @Option(names = "--name", paramLabel = "NAME", description = "The fit, if the file has several.")
  @Nullable String name;

  @Mixin final ReadingOptions reading = new ReadingOptions();

  @Override
  public int run(ProcessContext process) throws IOException {
    Console console = process.console();
    SavedResults saved = SavedResults.read(results, name);
    ReadOptions options = saved.readOptions(reading.builder(), reading.hasZone()).build();
    if (saved.isKeyed() && options.key() == null)
      throw new IllegalArgumentException(
          "the result has a fit for each key; name the column with --key");
    Model model = saved.model();
    RowPredictor predictions = new RowPredictor(saved, console);
    try (BatchReader input =
        new BatchReader(
            source.equals(FitOptions.STANDARD_INPUT)
                ? ByteSource.stream(console.input())
                : ByteSource.file(Path.of(source)),
            ReadRequest.toPredict(model, options))) {
      input.onNote(console::say);
      List<String> columns = input.columns();
      RowWriter writer = RowWriter.of(output, console.output(), header(columns));
      for (BatchWithCells records :
          input.records(model.builtIn(Model.ELAPSED) >= 0).toIterable(1)) {
        predictions.write(records, columns.size(), writer);
        if (process.isStopped()) return ExitStatus.OK;
      }
      writer.flush();
    }
    return predictions.summarise();
  }

  private static List<String> header(List<String> columns) {
    List<String> header = new ArrayList<>(columns);
    for (String added : ADDED) {
      String unique = added;
      while (header.contains(unique)) unique = "fluxfit_" + unique;
      header.add(unique);
    }
    return header;
  }
}
