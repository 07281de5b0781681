package io.fluxfit.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.export.Export;
import io.fluxfit.export.Export.KeyedFit;
import io.fluxfit.text.Printable;
import io.fluxfit.write.Display;
import io.fluxfit.write.SavedResults;
import io.fluxfit.write.SavedResults.SavedFit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fluxfit export}. */
@Command(
    name = "fluxfit export",
    description = {
      "",
      "Writes a saved result as source code: a function predict of the inputs, in the result's"
          + " order. For a fleet it takes the key first, and the code has a table of the fits.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  fluxfit fit 'reference ~ raw' bench.csv -o json > result.json",
      "  fluxfit export result.json --to c > calibration.c",
      "",
      "Exit status: 0, code was written; 1, no fit is usable; 2, the call or the input is wrong."
    })
public final class ExportCommand implements Subcommand {
  private static final int MOST_NAMED = 5;

  @Parameters(index = "0", paramLabel = "RESULT.json", description = "What 'fit -o json' printed.")
  Path results = Path.of("");

  @Option(names = "--to", required = true, paramLabel = "LANGUAGE", description = "c or python.")
  String language = "";

  @Option(
      names = "--only",
      paramLabel = "KEY",
      description = "Write this key's fit alone, as for one device. predict then takes no key.")
  @Nullable String only;

  @Option(names = "--name", paramLabel = "NAME", description = "The fit, if the file has several.")
  @Nullable String name;

  @Override
  public int run(ProcessContext process) throws IOException {
    SavedResults saved = SavedResults.read(results, name);
    List<KeyedFit> fits = new ArrayList<>();
    long unusable = 0;
    for (Map.Entry<@Nullable String, SavedFit> entry : chosen(saved).entrySet()) {
      String key = entry.getKey();
      SavedFit fit = entry.getValue();
      if (fit.usable()) {
        fits.add(new KeyedFit(key, fit.parameters(), fit.firstTime()));
      } else if (unusable++ < MOST_NAMED) {
        String which = key == null ? "the fit" : "the fit of " + Printable.excerpt(key);
        process.console().say(which + " is left out, since its result says that it is not usable");
      }
    }
    if (unusable > MOST_NAMED)
      process.console().say(Display.count(unusable, "fit") + " are left out in all");
    if (fits.isEmpty()) return ExitStatus.UNUSABLE;
    process.console().output().write(Export.to(language, saved.model(), fits).getBytes(UTF_8));
    return ExitStatus.OK;
  }

  private Map<@Nullable String, SavedFit> chosen(SavedResults saved) {
    if (only == null && saved.isKeyed()) return saved.fits();
    SavedFit fit = saved.fits().get(only);
    if (fit == null)
      throw new IllegalArgumentException("--only: " + results + " has no fit for the key " + only);
    return Collections.singletonMap(null, fit);
  }
}
