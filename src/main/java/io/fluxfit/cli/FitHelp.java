package io.fluxfit.cli;

import io.fluxfit.fit.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lists the options of {@code fit} under headings. A new option needs no entry here. */
final class FitHelp {
  /** The headings, by the option that comes first under each. */
  private static final Map<String, String> HEADINGS =
      Map.of(
          "--output",
          "General",
          "--key",
          "Reading",
          "--params",
          "Parameters, weights and runs",
          "--window",
          "Forgetting and change",
          "--loss",
          "Loss and starting values",
          "--optimizer",
          "Descent",
          "--max-rows",
          "Limits",
          "--serve",
          "Serving and saving",
          "--mqtt-topic",
          "Brokers",
          "--query",
          "Prometheus");

  /** The option that a setting follows, where that is not the one declared before it. */
  private static final Map<String, String> FOLLOWS =
      Map.of(
          "--loss", "--on-change",
          "--starts", "--start",
          "--schedule", "--rate",
          "--max-rows", "--epsilon");

  private FitHelp() {}

  static String options(Help help) {
    StringBuilder text = new StringBuilder();
    for (OptionSpec option : ordered(help.commandSpec())) {
      String heading = HEADINGS.get(option.longestName());
      if (heading != null) text.append('\n').append(heading).append(":\n");
      text.append(help.optionListExcludingGroups(List.of(option)));
    }
    return text.toString();
  }

  private static List<OptionSpec> ordered(CommandSpec command) {
    List<OptionSpec> options = new ArrayList<>(command.options());
    options.removeIf(OptionSpec::hidden);
    String previous = "--sequence";
    for (Setting<?> setting : Setting.all()) {
      String flag = "--" + setting.name();
      OptionSpec leader = command.findOption(FOLLOWS.getOrDefault(flag, previous));
      options.remove(command.findOption(flag));
      options.add(options.indexOf(leader) + 1, command.findOption(flag));
      previous = flag;
    }
    return options;
  }
}
