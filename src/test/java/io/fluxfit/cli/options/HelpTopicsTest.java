package io.fluxfit.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The help fits one screen, and leads to every option. */
class HelpTopicsTest {
  private static final Pattern DESCRIBED = Pattern.compile("(?m)^  (?:-., |    )(--[\\w-]+)");
  private static final Pattern TOPIC = Pattern.compile("(?m)^  ([a-z]+) +--");

  private static List<String> found(Pattern pattern, String help) {
    return pattern.matcher(help).results().map(match -> match.group(1)).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fit", "predict", "compare", "export", "run", "simulate", "demo"})
  void oneScreenNamesEveryOption(String command) {
    String help = Fluxfit.run(command, "--help").out();
    assertThat(help.lines()).hasSizeLessThanOrEqualTo(40).allMatch(line -> line.length() <= 100);
    List<String> all = found(DESCRIBED, Fluxfit.run(command, "--help", "all").out());
    assertThat(all).isNotEmpty().doesNotHaveDuplicates();
    assertThat(help.split("[\\s=]+", -1)).containsAll(all);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fit", "predict", "compare"})
  void eachTopicDescribesTheOptionsThatItNames(String command) {
    String help = Fluxfit.run(command, "--help").out();
    StringBuilder reached = new StringBuilder(help);
    for (String topic : found(TOPIC, help))
      reached.append(Fluxfit.run(command, "--help", topic).out());
    assertThat(found(DESCRIBED, reached.toString()))
        .containsAll(found(DESCRIBED, Fluxfit.run(command, "--help", "all").out()));
  }

  @Test
  void aTopicHasOnlyItsOwnOptions() {
    assertThat(found(DESCRIBED, Fluxfit.run("fit", "-h", "prometheus").out()))
        .containsExactly("--query", "--since", "--step", "--delay");
  }

  @Test
  void aWordThatIsNoTopicGivesTheFirstScreen() {
    assertThat(Fluxfit.run("fit", "y ~ x", "--help", "readings.csv").out())
        .isEqualTo(Fluxfit.run("fit", "--help").out());
  }

  @Test
  void anOptionWithNoTopicIsStillListed() {
    CommandSpec command = CommandSpec.create().addOption(OptionSpec.builder("--new").build());
    new HelpTopics(List.of()).install(command);
    assertThat(new CommandLine(command).getUsageMessage()).containsPattern("other +--new");
  }
}
