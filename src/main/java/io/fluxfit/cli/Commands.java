package io.fluxfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.cli.commands.CompareCommand;
import io.fluxfit.cli.commands.ExportCommand;
import io.fluxfit.cli.commands.FitCommand;
import io.fluxfit.cli.commands.RunCommand;
import io.fluxfit.cli.commands.SimulateCommand;
import io.fluxfit.cli.commands.Subcommand;
import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.console.Version;
import io.fluxfit.cli.demo.DemoCommand;
import io.fluxfit.cli.options.FlagWording;
import io.fluxfit.cli.options.HelpTopics;
import io.fluxfit.cli.options.OptionParser;
import io.fluxfit.cli.predict.PredictCommand;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;

/** Reads a command line. Only the command that is named is loaded, which keeps the start quick. */
final class Commands {
  private static final String OVERVIEW =
      """
      Fits a formula to a file or a live stream, and gives the batch answer at every row.

      Usage: fluxfit COMMAND [OPTIONS]

        compare SOURCE FORMULA...     Rank formulas on rows that they have not seen
        demo                          Fit simulated sensors live, with a page on port 8080
        export RESULT.json --to c     Write a saved result as C or Python
        fit FORMULA [SOURCE]          Fit a file, a pipe, HTTP posts, MQTT, Kafka or Prometheus
        predict RESULT.json [SOURCE]  Apply a saved result to new readings, or score it
        run FITS.yaml                 Run several fits in one process
        simulate FORMULA              Write sensor-like rows to standard output

      Try:
        fluxfit simulate 'y = 0.5*x + 2' --noise 3 | fluxfit fit 'y = a*x + b'

      'fluxfit COMMAND --help' lists a command's options; 'fluxfit --version' gives the version.
      """;

  private Commands() {}

  static Subcommand parse(Console console, String... args) {
    String name = args.length == 0 ? "help" : args[0];
    String[] rest = Arrays.copyOfRange(args, Math.min(1, args.length), args.length);
    return switch (name) {
      case "fit" -> parse(console, new FitCommand(), rest);
      case "demo" -> parse(console, new DemoCommand(), rest);
      case "predict" -> parse(console, new PredictCommand(), rest);
      case "compare" -> parse(console, new CompareCommand(), rest);
      case "export" -> parse(console, new ExportCommand(), rest);
      case "run" -> parse(console, new RunCommand(), rest);
      case "simulate" -> parse(console, new SimulateCommand(), rest);
      case "help", "-h", "--help" ->
          rest.length == 0 ? printing(OVERVIEW) : parse(console, rest[0], "--help");
      case "-V", "--version" -> printing("fluxfit " + Version.text() + "\n");
      default ->
          throw new IllegalArgumentException(
              "there is no command '"
                  + name
                  + "'; there are compare, demo, export, fit, predict, run and simulate");
    };
  }

  private static Subcommand parse(Console console, Subcommand command, String[] args) {
    CommandLine parser = OptionParser.of(command);
    console.wordWith(new FlagWording(parser));
    try {
      parser.parseArgs(args);
    } catch (ParameterException wrong) {
      throw new IllegalArgumentException(
          OptionParser.explain(wrong) + "\nSee '" + parser.getCommandName() + " --help'.", wrong);
    }
    return parser.isUsageHelpRequested()
        ? printing(help(parser, command.commonOptions()))
        : command;
  }

  private static String help(CommandLine parser, List<String> common) {
    if (!common.isEmpty()) new HelpTopics(common).install(parser.getCommandSpec());
    return parser.getUsageMessage(Ansi.OFF);
  }

  private static Subcommand printing(String text) {
    return process -> {
      process.console().output().write(text.getBytes(UTF_8));
      return ExitStatus.OK;
    };
  }
}
