package io.fluxfit.cli.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.cli.commands.FitCommand;
import io.fluxfit.cli.options.OptionParser;
import io.fluxfit.view.Report.Provenance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandProvenanceTest {
  private static Provenance of(String... args) {
    FitCommand command = new FitCommand();
    return CommandProvenance.of(command.options(), OptionParser.of(command).parseArgs(args));
  }

  @ParameterizedTest
  @CsvSource({
    "mqtt://ann:se@cret@broker:1883/lab/#, mqtt://broker:1883/lab/#",
    "wss://broker/lab?token=secret, wss://broker/lab",
    "prometheus://ann:se?cret@host:9090, prometheus://host:9090",
    "what?@.csv, what?@.csv",
    "-, standard input"
  })
  void aSourceIsNamedWithoutItsSecrets(String given, String named) {
    assertThat(of("y = a*x", given).source()).isEqualTo(named);
  }

  @Test
  void optionsAreThoseOfTheFitAsAShellTakesThem() {
    Provenance provenance =
        of(
            "y = a*x",
            "--publish=mqtt://ann:secret@broker/out",
            "--mqtt-ws-path=/mqtt?token=secret",
            "--mqtt-topic=lab/{id}",
            "--derive=b=2*a",
            "--follow",
            "--derive=c=a/2",
            "--where=id == 'A'");
    assertThat(provenance.options())
        .containsExactly(
            "--mqtt-topic 'lab/{id}'",
            "--derive 'b=2*a'",
            "--derive c=a/2",
            "--follow",
            "--where 'id == '\\''A'\\'''");
  }
}
