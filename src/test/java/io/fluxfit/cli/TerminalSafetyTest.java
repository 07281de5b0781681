package io.fluxfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a sensor is called, a terminal only shows the name. */
class TerminalSafetyTest {
  private static final String KEY = "é\u001b[2J\u0007\u007f\u009b\u202e\u2066\u200f\u061c\\u0041z";
  private static final String OBEYED = "[\\p{Cc}\\p{Cf}&&[^\\n]]";
  private static final String DATA =
      "s,x,y,n@\n@,1,2,\n@,2,4,\n@,3,6.1,\n@,4,@,\n".replace("@", KEY);

  private static Outcome fit(String style) {
    return Fluxfit.pipe(DATA, "fit", "y ~ x", "--key", "s", "--emit", "step,result", "-o", style);
  }

  private static String unescaped(String csv) {
    return Pattern.compile("\\\\u(\\p{XDigit}{4})")
        .matcher(csv)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "csv", "json"})
  void noOutputOfAFitHoldsThemRaw(String style) {
    Outcome outcome = fit(style);
    assertThat(outcome.out()).containsIgnoringCase("\\u202e").doesNotContainPattern(OBEYED);
    assertThat(outcome.err()).contains("malformed").doesNotContainPattern(OBEYED);
  }

  @Test
  void aProgramGetsTheExactKey() {
    assertThat(fit("json").result().get("key").asText()).isEqualTo(KEY);
    assertThat(unescaped(fit("csv").out())).contains(KEY);
  }

  @Test
  void predictPassesCellsAndNamesOnInTheSameWay(@TempDir Path folder) throws IOException {
    String saved = Files.writeString(folder.resolve("fit.json"), fit("json").out()).toString();
    String rows = DATA + "other" + KEY + ",1,,\n";
    Outcome csv = Fluxfit.pipe(rows, "predict", saved);
    Outcome json = Fluxfit.pipe(rows, "predict", saved, "-o", "json");
    assertThat(csv.out() + csv.err() + json.out()).doesNotContainPattern(OBEYED);
    assertThat(unescaped(csv.out())).contains("n" + KEY, "other" + KEY);
    assertThat(json.events().get(0).has("n" + KEY)).isTrue();
    assertThat(json.events().get(0).get("predicted").isNumber()).isTrue();
  }

  @Test
  void anErrorQuotesLittleOfItsInput() {
    String junk = (KEY + "w".repeat(9_000) + ",").repeat(30);
    Outcome outcome = Fluxfit.pipe(junk + "x\n" + "1,".repeat(30) + "2\n", "fit", "y ~ x");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).hasLineCount(1).hasSizeLessThan(1_500).doesNotContainPattern(OBEYED);
  }
}
