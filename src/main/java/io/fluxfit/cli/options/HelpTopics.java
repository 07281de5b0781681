package io.fluxfit.cli.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParseResult;

/**
 * Keeps a command's help to one screen. It describes the common options and names the rest by
 * topic; {@code --help TOPIC} describes those of a topic, and {@code --help all} every one. An
 * option that no topic claims is listed under {@code other}.
 */
public final class HelpTopics implements IHelpSectionRenderer {
  private static final String ALL = "all";

  /** A topic of one command, which may have none of its options. */
  private record Topic(String name, List<OptionSpec> options) {}

  private final List<String> common;

  /** Takes the long names of the options that the first screen describes, in their order. */
  public HelpTopics(List<String> common) {
    this.common = common;
  }

  /** Lists this command's options from now on. */
  public void install(CommandSpec command) {
    command.usageMessage().sectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, this);
  }

  /** Each topic's name, and then its options in the order in which they are shown. */
  private static List<String> table() {
    return List.of(
        "input --key --where --missing --keep-codes --columns --decimal --format --encoding --sheet",
        "time --time --time-format --zone --window --half-life --on-change --every --runs --join"
            + " --average --pivot",
        "model --params --fix --bounds --weight --sigma --loss --errors --l1 --l2 --start --starts"
            + " --seed",
        "results --output --emit --reach --derive --solve --score --holdout --report --truth --name"
            + " --quiet",
        "descent --optimizer --rate --schedule --batch --steps --minibatch --momentum --beta1"
            + " --beta2 --decay --epsilon",
        "live --serve --state --follow --publish --sequence --stale-after --expire-after"
            + " --allow-anonymous",
        "limits --max-rows --max-keys --metrics-max-keys --metrics-max-series",
        "brokers --mqtt-topic --mqtt-version --mqtt-client-id --mqtt-publish-client-id"
            + " --mqtt-ws-path --mqtt-ca --mqtt-keystore --kafka-config",
        "prometheus --query --since --step --delay");
  }

  @Override
  public String render(Help help) {
    String asked = askedFor(help.commandSpec());
    StringBuilder text = new StringBuilder();
    for (Topic topic : topics(help.commandSpec())) {
      if (asked.equals(ALL) || asked.equals(topic.name()))
        text.append('\n')
            .append(topic.name())
            .append(":\n")
            .append(help.optionListExcludingGroups(topic.options()));
    }
    return text.isEmpty() ? firstScreen(help) : text.toString();
  }

  /** The word that follows the request for help, if there is one. */
  private static String askedFor(CommandSpec command) {
    ParseResult parsed = command.commandLine().getParseResult();
    List<String> args = parsed == null ? List.of() : parsed.originalArgs();
    int next = Math.max(args.indexOf("--help"), args.indexOf("-h")) + 1;
    return next > 0 && next < args.size() ? args.get(next) : "";
  }

  private String firstScreen(Help help) {
    CommandSpec command = help.commandSpec();
    List<OptionSpec> shown = find(command, common);
    StringBuilder text = new StringBuilder(help.optionListExcludingGroups(shown));
    text.append("\nMore options, which '--help TOPIC' or '--help all' describes:\n");
    for (Topic topic : topics(command)) {
      List<OptionSpec> rest = new ArrayList<>(topic.options());
      rest.removeAll(shown);
      if (!rest.isEmpty()) text.append(names(topic.name(), rest, command.usageMessage().width()));
    }
    return text.toString();
  }

  /** The options' names beside the topic's, on as many lines as they need. */
  private static String names(String topic, List<OptionSpec> options, int width) {
    String margin = "  %-11s";
    StringBuilder text = new StringBuilder(margin.formatted(topic));
    for (OptionSpec option : options) {
      int used = text.length() - text.lastIndexOf("\n") - 1;
      if (used + 1 + option.longestName().length() > width)
        text.append('\n').append(margin.formatted(""));
      text.append(' ').append(option.longestName());
    }
    return text.append('\n').toString();
  }

  /** The topics in which the command has options. */
  private static List<Topic> topics(CommandSpec command) {
    List<OptionSpec> unclaimed = new ArrayList<>(command.options());
    unclaimed.removeIf(OptionSpec::hidden);
    List<Topic> topics = new ArrayList<>();
    for (String line : table()) {
      List<String> words = List.of(line.split(" ", -1));
      List<OptionSpec> options = find(command, words.subList(1, words.size()));
      topics.add(new Topic(words.get(0), options));
      unclaimed.removeAll(options);
    }
    topics.add(new Topic("other", unclaimed));
    topics.removeIf(topic -> topic.options().isEmpty());
    return topics;
  }

  private static List<OptionSpec> find(CommandSpec command, List<String> names) {
    List<OptionSpec> options = new ArrayList<>();
    for (String name : names) {
      OptionSpec option = command.optionsMap().get(name);
      if (option != null) options.add(option);
    }
    return options;
  }
}
