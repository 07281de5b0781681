package io.fluxfit.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Manual;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class RunCommandTest {
  @TempDir Path folder;

  private Outcome run(String yaml) throws IOException {
    Files.writeString(folder.resolve("line.csv"), Line.csv(0, 3000));
    return Fluxfit.run("run", Files.writeString(folder.resolve("fits.yaml"), yaml).toString());
  }

  @Test
  void oneFailingFitDoesNotStopTheOthersAndTheirLinesNeverMix() throws IOException {
    Outcome outcome =
        run(
            """
            output: json
            emit: [step, result]
            formula: y = a*x + b
            source: line.csv
            fits:
              - name: broken
                source: absent.csv
              - name: all
                bounds: {a: -100..100}
              - name: recent
                window: 100
            """);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("broken: ", "fits.yaml line 6: ", "absent.csv");
    assertThat(outcome.events("step")).hasSize(6000);
    assertThat(outcome.events("result")).hasSize(2);
    for (JsonNode result : outcome.events("result"))
      Line.assertFits(result, result.get("fit").asText().equals("all") ? 0 : 2900, 3000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          "    halflife: 3"     | line 5: there is no key 'halflife'; did you mean half-life?
          "    window: soon"    | line 5: invalid value
          "    window:"         | line 5: a value is missing
          "    name: again"     | line 5: 'name' is given twice
          "    serve: 8080"     | line 5: 'serve' holds for all fits
          "   window: 3"        | line 5:
          "  - name: two"       | line 5: this fit has no 'formula'
          "  - {formula: y = a*, source: line.csv}"               | line 5: expected
          "  - {name: one, formula: y = a*x, source: line.csv}"   | line 5: another fit is named 'one'
          """)
  void aMistakeIsReportedByLineAndNothingStarts(String line, String message) throws IOException {
    Outcome outcome =
        run("fits:\n  - name: one\n    formula: y = a*x\n    source: line.csv\n" + line + "\n");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains(message);
  }

  @Test
  void stateIsKeptBesideTheFileAndNoneIsLeftBehind() throws Exception {
    String yaml = "fits:\n  - {formula: y ~ x, source: line.csv, state: [kept]}\n";
    assertThat(run(yaml).status()).isZero();
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Files.move(folder.resolve("kept"), elsewhere.resolve("kept"));

    Process process =
        Fluxfit.command(List.of(), "run", "../fits.yaml").directory(elsewhere.toFile()).start();
    assertThat(process.getErrorStream())
        .asString(StandardCharsets.UTF_8)
        .contains("line 2: the state belongs in ../kept");
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(folder.resolve("kept")).doesNotExist();
  }

  @Test
  void theManualsExampleIsValid() throws IOException {
    Path file =
        Files.writeString(folder.resolve("fits.yaml"), Manual.blocks("docs/cli.md", "yaml").get(0));
    assertThat(new FitsFile(file).read())
        .extracting(entry -> entry.options().source())
        .containsExactly("http", folder.resolve("logs/kiln.csv").toString());
  }
}
