package io.fluxfit.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FitCommandTest {
  private static Outcome fit(String data, String... flags) {
    return Fluxfit.pipe(
        data,
        Stream.concat(Stream.of("fit", Line.FORMULA), Stream.of(flags)).toArray(String[]::new));
  }

  @Test
  void aFileAndAPipeGiveTheSameLeastSquares(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("line.csv"), Line.csv(0, 500));
    Outcome piped = fit(Line.csv(0, 500), "-o", "json");
    Line.assertFits(piped.result(), 0, 500);
    assertThat(fit("", file.toString(), "-o", "json")).isEqualTo(piped);
    assertThat(piped.status()).isZero();
    assertThat(piped.err()).isEmpty();
  }

  @Test
  void theResultReadsAtAGlanceAndNamesBadRows() {
    Outcome outcome = fit("x,y\n1,2.1\n2,3.9\n3,E#R\n3,6.2\n4,7.8\n5,10.1\n");
    assertThat(outcome.out())
        .startsWith("y = 1.99*x + 0.05\n")
        .containsPattern("a +1\\.990 +± 0\\.060")
        .contains("5 used, 1 skipped (1 malformed)", "converged: ");
    assertThat(outcome.err()).contains("line 4", "E#R");
  }

  @Test
  void thePrintedFormulaKeepsItsDigitsOnEpochSeconds() {
    StringBuilder data = new StringBuilder("x,y\n");
    for (int i = 0; i < 500; i++)
      data.append(1_800_000_000 + i)
          .append(',')
          .append(20 + i / 97.0 + Math.sin(i * i) / 10)
          .append('\n');
    JsonNode exact = fit(data.toString(), "-o", "json").result();
    Matcher printed =
        Pattern.compile("y = (\\S+)\\*x - (\\S+)").matcher(fit(data.toString()).out());
    assertThat(printed.find()).isTrue();
    double x = 1_800_000_250;
    assertThat(Double.parseDouble(printed.group(1)) * x - Double.parseDouble(printed.group(2)))
        .isCloseTo(
            exact.at("/params/a").asDouble() * x + exact.at("/params/b").asDouble(),
            within(exact.get("rmse").asDouble() / 1000));
  }

  @Test
  void anUnusableFitIsPrintedWithItsReasonAndNoNaN() {
    Outcome outcome = fit("x,y\n5,1\n5,2\n5,3\n5,4\n", "-o", "json");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.result().get("status").asText()).isEqualTo("undetermined");
    assertThat(outcome.out()).doesNotContain("NaN");
    assertThat(fit("x,y\n").err()).contains("a header, but no rows");
    assertThat(fit("x,y\n1,2\n").out()).startsWith(Line.FORMULA).contains("warming_up");
  }

  @Test
  void severalOptimizersEndInAComparison() {
    assertThat(fit(Line.csv(0, 100), "--optimizer", "gd,adam").out())
        .contains("steps to converge")
        .containsPattern("(?m)^  gd .* converged$")
        .containsPattern("(?m)^  adam .* converged$");
  }

  @Test
  void aCurveSaysHowManyStartsAgreed() {
    String data = Fluxfit.run("simulate", "y = 50*exp(-x/20)", "-n", "100").out();
    assertThat(Fluxfit.pipe(data, "fit", "y = a*exp(-x/tau)").out())
        .containsPattern("\\d+ of \\d+ reached this minimum");
  }

  @Test
  void theFlagsOfADescentReachIt() {
    List<JsonNode> steps =
        fit(
                "x,y\n1,2\n1,2\n2,4\n",
                ("--optimizer momentum --momentum 0.5 --loss sse --rate a=0.01,b=0.02 --start a=1,b=0"
                        + " --batch 3 --steps 2 --emit step -o json")
                    .split(" "))
            .events();
    // The gradients are (-12, -8) and then (-9.28, -6.08).
    assertThat(steps).hasSize(2);
    assertThat(steps.get(1).at("/params/a").asDouble())
        .isCloseTo(1.12 + 0.06 + 0.0928, within(1e-12));
    assertThat(steps.get(1).at("/params/b").asDouble())
        .isCloseTo(0.16 + 0.08 + 0.1216, within(1e-12));
  }

  @Test
  void keysMakeOneTableAndRowsWithoutOneAreCounted() {
    String data = "s,x,y\nA,1,1\nA,2,2\nA,3,3.1\n,4,4\nB\u001b[2J,1,1\nC,1,1\n";
    Outcome outcome = fit(data, "--key", "s", "--max-keys", "2");
    assertThat(outcome.status()).isZero();
    assertThat(outcome.out())
        .containsPattern("(?m)^A +3 .* converged$")
        .contains("B\\u001b[2J", "2 fits: 1 warming_up, 1 converged");
    assertThat(outcome.err()).contains("2 skipped (1 missing, 1 key_limit)", "--max-keys");
  }

  @Test
  void csvKeepsKeysAsTextAndColumnsApart() {
    Outcome outcome =
        Fluxfit.pipe(
            "s,x,y\n=A1,1,-2\n=A1,2,-4\n\"a,\"\"b\",1,1\n",
            "fit",
            "y = n*x",
            "--key",
            "s",
            "-o",
            "csv");
    assertThat(outcome.out().lines())
        .satisfiesExactly(
            header ->
                assertThat(header)
                    .startsWith("type,fit,key,optimizer,status,n,skipped,param_n,n_stderr,"),
            first -> assertThat(first).startsWith("result,fit,'=A1,auto,converged,2,0,-"),
            second -> assertThat(second).startsWith("result,fit,\"a,\"\"b\",auto,converged,1,"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "csv"})
  void everyStyleWritesEveryTypeOfEvent(String style) {
    String data =
        Fluxfit.run(
                "simulate", "y = a*x", "--params", "a=1", "--shift", "a=2@500", "--spikes", "0.01")
            .out();
    assertThat(fit(data, "--emit", "step,prediction,anomaly,change,result", "-o", style).out())
        .contains("step", "predicted", "anomaly", "change", "rmse");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --halflife 3         | did you mean --half-life?
          --window soon        | neither a number of rows nor a time
          --batch many         | 'many' is not a whole number
          --start a            | needs a name and '=' before a
          --start q=1          | the parameters are a, b
          --bounds a=1         | not a range
          --rate a=fast        | 'fast' is not a number
          --optimizer sgd      | unknown optimizer 'sgd'
          --momentum 0.5       | needs an --optimizer
          --emit steps         | not one of step, prediction
          --stale-after 5      | needs a unit
          --zone Mars          | not a zone
          --follow             | --follow needs a file
          --publish out.json   | --publish takes
          absent.csv           | no such file
          ftp://somewhere/data | not ftp://
          one two              | put the formula in quotes
          """)
  void aWrongCallIsRefusedInWords(String flags, String message) {
    Outcome outcome = fit(Line.csv(0, 10), flags.split(" "));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains(message).doesNotContain("Exception", "\tat ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fit", "predict", "compare", "export", "run", "simulate", "demo"})
  void theManualNamesEveryOptionOfTheHelp(String command) throws IOException {
    Outcome help = Fluxfit.run(command, "--help", "all");
    assertThat(help.status()).isZero();
    assertThat(Fluxfit.run().out()).contains("  " + command + " ");
    List<String> options =
        Pattern.compile("(?m)^  (?:-., |    )(--[\\w-]+)")
            .matcher(help.out())
            .results()
            .map(match -> "`" + match.group(1))
            .toList();
    assertThat(Files.readString(Path.of("docs/cli.md"))).contains(options);
  }
}
