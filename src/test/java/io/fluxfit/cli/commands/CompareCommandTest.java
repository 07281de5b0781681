package io.fluxfit.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class CompareCommandTest {
  private static final String HEADER = "time,site,x,z,y\n";
  private static final String LINE = "y = a*x + b";

  /** Rows of a noisy line, one a day from 1970. Those from the 70th on are at another site. */
  private static String rows(int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int i = from; i < to; i++) {
      Random random = new Random(1000L * i * i + i);
      text.append(Instant.ofEpochSecond(86_400L * i) + (i < 70 ? ",lab," : ",roof,"));
      text.append((1 + i / 10.0) + "," + random.nextGaussian() + ",");
      text.append((3 + i / 20.0 + 0.3 * random.nextGaussian()) + "\n");
    }
    return text.toString();
  }

  private static Outcome compare(String data, String... args) {
    return Fluxfit.pipe(
        data,
        Stream.concat(Stream.of("compare", "-", "-o", "json"), Stream.of(args))
            .toArray(String[]::new));
  }

  private static JsonNode line(Outcome outcome, String formula) {
    return outcome.events().stream()
        .filter(score -> score.get("formula").asText().equals(formula))
        .findAny()
        .orElseThrow(() -> new AssertionError(outcome.err()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"30%", "site == 'roof'", "x >= 8", "time >= '1970-03-12'"})
  void theFiguresAreThoseOfAFitOfTheFirstRowsAppliedToTheRest(String holdout) {
    String overfitted = "y ~ x + x^2 + x^3 + x^4 + x^5";
    Outcome outcome = compare(HEADER + rows(0, 100), overfitted, LINE, "--holdout", holdout);
    JsonNode best = outcome.events().get(0);
    assertThat(best.get("formula").asText()).isEqualTo(LINE);
    assertThat(best.get("rmse").asDouble())
        .isGreaterThan(line(outcome, overfitted).get("rmse").asDouble());

    JsonNode fit = Fluxfit.pipe(HEADER + rows(0, 70), "fit", LINE, "-o", "json").result();
    double sum = 0;
    double squares = 0;
    for (String row : rows(70, 100).split("\n", -1)) {
      if (row.isEmpty()) continue;
      String[] cells = row.split(",", -1);
      double predicted =
          fit.at("/params/a").asDouble() * Double.parseDouble(cells[2])
              + fit.at("/params/b").asDouble();
      double miss = predicted - Double.parseDouble(cells[4]);
      sum += miss;
      squares += miss * miss;
    }
    double rmse = fit.get("rmse").asDouble();
    assertThat(best.get("n").asInt()).isEqualTo(70);
    assertThat(best.get("rmse").asDouble()).isCloseTo(rmse, within(1e-9));
    assertThat(best.get("aicc").asDouble())
        .isCloseTo(70 * Math.log(rmse * rmse) + 6 + 24.0 / 66, within(1e-6));
    assertThat(best.get("holdout_rmse").asDouble())
        .isCloseTo(Math.sqrt(squares / 30), within(1e-9));
    assertThat(best.get("holdout_bias").asDouble()).isCloseTo(sum / 30, within(1e-9));
    assertThat(best.get("holdout_coverage").asDouble()).isBetween(0.8, 1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2,,900      | y ~ z          | 1 missing",
        "2,oops,900  | y ~ z          | 1 malformed",
        "2,-9999,900 | y ~ z          | 1 no_reading",
        "-2,0,900    | y ~ log(x)     | 1 domain",
        "-2,0,900    | y = a*x^b      | 1 domain",
        "2,0,-900    | log(y) ~ x     | 1 domain",
        "2,0,900     | y ~ lag(x, 1)  | 1 no_history"
      })
  void aRowThatOneFormulaCannotUseCountsForNone(String cells, String other, String reason) {
    Outcome clean = compare(HEADER + rows(0, 40), LINE);
    Outcome outcome =
        compare(HEADER + "1969-12-31T00:00:00Z,lab," + cells + "\n" + rows(0, 40), LINE, other);
    assertThat(outcome.err()).contains(reason);
    assertThat(line(outcome, other).get("n").asInt()).isEqualTo(30);
    assertThat(line(outcome, LINE).get("holdout_rmse").asDouble())
        .isCloseTo(line(clean, LINE).get("holdout_rmse").asDouble(), within(1e-9));
  }

  @Test
  void rowAndElapsedCarryOnIntoTheHeldOutRows() {
    List<JsonNode> scores =
        compare(HEADER + rows(0, 100), LINE, "y ~ row", "y ~ elapsed", "y ~ time").events();
    assertThat(scores).hasSize(4);
    for (JsonNode score : scores)
      assertThat(score.get("holdout_rmse").asDouble())
          .isCloseTo(scores.get(0).get("holdout_rmse").asDouble(), within(1e-7));
  }

  @Test
  void otherLeftSidesAreComparedInTheTargetsUnits() {
    Outcome outcome = compare(HEADER + rows(0, 100), LINE, "1000*y ~ x", "log(y) ~ x");
    double plain = line(outcome, LINE).get("holdout_rmse").asDouble();
    assertThat(line(outcome, "1000*y ~ x").get("holdout_rmse").asDouble())
        .isCloseTo(plain, within(1e-9));
    assertThat(line(outcome, "log(y) ~ x").get("holdout_rmse").asDouble()).isGreaterThan(plain);
  }

  @Test
  void eachKeyHasItsOwnFitAndItsOwnLastRows() {
    String lonely = "1971-01-01T00:00:00Z,cellar,1,1,1\n";
    Outcome both = compare(HEADER + rows(30, 110) + lonely, LINE, "--key", "site");
    JsonNode lab = line(compare(HEADER + rows(30, 70), LINE), LINE);
    JsonNode roof = line(compare(HEADER + rows(70, 110), LINE), LINE);
    assertThat(both.err()).contains("1 key left out");
    assertThat(line(both, LINE).get("holdout_n").asInt()).isEqualTo(20);
    assertThat(line(both, LINE).get("aicc").asDouble())
        .isCloseTo(lab.get("aicc").asDouble() + roof.get("aicc").asDouble(), within(1e-9));
  }

  @Test
  void aFlagForAParameterHoldsForTheFormulasThatHaveIt() {
    Outcome outcome =
        compare(
            HEADER + rows(0, 40),
            LINE,
            "y = c*x + d",
            "y = g*x + 1",
            "--fix",
            "b=1",
            "--bounds",
            "d=..1");
    for (JsonNode score : outcome.events())
      assertThat(score.get("rmse").asDouble())
          .isCloseTo(line(outcome, "y = g*x + 1").get("rmse").asDouble(), within(1e-7));
    assertThat(outcome.events()).hasSize(3);
  }

  @Test
  void aFormulaThatCannotBeFittedComesLastWithItsReason() {
    Outcome outcome =
        Fluxfit.pipe(
            "x,k,y\n1,1,1\n2,1,3\n3,1,2\n4,1,5\n5,1,5\n6,1,7\n",
            "compare",
            "-",
            "y ~ x + k",
            "y ~ x");
    assertThat(outcome.out())
        .containsSubsequence("4 rows fitted, 2 held out", "y ~ x\n", "y ~ x + k is not ranked: ");
    assertThat(outcome.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "z ~ x      | --holdout=25%    | explain y and z",
        "sin(y) ~ x | --holdout=25%    | no common unit",
        "log(y) ~ x | --sigma=2        | one left side",
        "y ~ w      | --holdout=25%    | y ~ w: there is no column 'w'",
        "y ~ z      | --holdout=0.3    | such as 30%",
        "y ~ z      | --holdout=100%   | below 100%",
        "y ~ z      | --holdout=x > 99 | no usable row",
        "y ~ z      | --holdout=w > 1  | --holdout: there is no column 'w'",
        "y ~ z      | --fix=q=1        | 'q'",
        "y ~ z      | --every=1d       | no option --every"
      })
  void whatCannotBeComparedIsRefused(String other, String flag, String cause) {
    Outcome outcome = compare(HEADER + rows(0, 20), LINE, other, flag);
    assertThat(outcome.err()).contains(cause);
    assertThat(outcome.status()).isEqualTo(2);
  }
}
