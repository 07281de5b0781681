package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AnswersOutputTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  /** Eleven days of one filter, whose readings are off by a wobble in turn. */
  private static String filter(String unit, double perDay, double wobble) {
    StringBuilder rows = new StringBuilder();
    for (int day = 0; day <= 10; day++) {
      double dp = 100 + perDay * day + (day % 2 == 0 ? wobble : -1.2 * wobble);
      rows.append("%s,%s,%s,%s\n".formatted(START.plusSeconds(86_400L * day), unit, 5 * day, dp));
    }
    return rows.toString();
  }

  private static Fluxfit.Outcome fit(String rows, String... arguments) {
    String[] command = Stream.concat(Stream.of("fit"), Stream.of(arguments)).toArray(String[]::new);
    return Fluxfit.pipe("time,unit,litres,dp\n" + rows, command);
  }

  private static Map<String, String> lastCsvRow(String csv) {
    List<String> lines = csv.lines().toList();
    String[] names = lines.get(0).split(",", -1);
    String[] cells = lines.get(lines.size() - 1).replaceAll("\"[^\"]*\"", "").split(",", -1);
    assertThat(cells).hasSameSizeAs(names);
    Map<String, String> row = new HashMap<>();
    for (int i = 0; i < names.length; i++) assertThat(row.put(names[i], cells[i])).isNull();
    return row;
  }

  @Test
  void aReachIsPutInWords() {
    String rows = filter("a", 5, 4);
    assertThat(fit(rows, "dp ~ elapsed", "--reach=210").out())
        .contains("reaches 210 in 12 days (9 to 17), on 2026-01-23");
    assertThat(fit(rows, "dp ~ time", "--reach=210").out())
        .contains("in 12 days (9 to 17), on 2026-01-23");
    assertThat(fit(rows, "dp ~ row", "--reach=210").out())
        .contains("reaches 210 in 12 rows (9 to 17)\n");
    assertThat(fit(rows, "dp ~ litres", "--reach=210").out())
        .containsPattern("reaches 210 at litres = 110(.0)? \\(9");
    assertThat(fit(rows, "dp ~ elapsed", "--reach=125").out())
        .contains("reached 125, 5.0 days ago (4.3 to 5.7), on 2026-01-0");
    assertThat(fit(rows, "dp ~ elapsed", "--reach=152.5", "--zone=Europe/Berlin").out())
        .containsPattern("in 12 hours \\(already to \\d+\\), on 2026-01-11 1[23]:\\d\\d CET");
    assertThat(fit(rows, "dp ~ elapsed", "--reach=50").out())
        .contains("does not cross 50: it stays above\n");
  }

  @Test
  void aFleetsTableHasTheSoonestFirst() {
    String rows = filter("flat", -0.1, 4) + filter("slow", 0.5, 4) + filter("fast", 5, 4);
    assertThat(
            fit(rows, "dp ~ elapsed", "--key=unit", "--reach=210", "--derive=daily=86400*elapsed")
                .out())
        .containsPattern("key +reaches 210 .* daily +95%")
        .containsPattern(
            """
            fast +in 12 days \\(9 to 17\\) +2026-01-23 .* 5.00 +± 0.4.*
            slow +in 210 days \\(\\d+ to never\\) .*
            flat +stays below, or crosses in \\d+ days at the soonest .*
            """);
  }

  @Test
  void jsonAndCsvAgree() {
    String rows = filter("a", 5, 4);
    JsonNode result =
        fit(rows, "dp ~ elapsed", "--reach=210", "--derive=n=1/elapsed", "-o=json").result();
    assertThat(result.at("/reach/at").asDouble()).isCloseTo(22 * 86_400, within(1e-3));
    assertThat(result.at("/reach/time").asText()).isEqualTo("2026-01-23T00:00:00Z");
    Map<String, String> csv =
        lastCsvRow(
            fit(rows, "dp ~ elapsed", "--reach=210", "--derive=n=1/elapsed", "-o=csv").out());
    assertThat(csv)
        .containsEntry("n", "11")
        .containsEntry("reach_time_high", result.at("/reach/time_high").asText());
    Map.of(
            "elapsed_low", "/intervals/elapsed/0",
            "intercept_high", "/intervals/intercept/1",
            "param_n", "/derived/n/value",
            "n_stderr", "/derived/n/stderr",
            "n_high", "/derived/n/high",
            "reach_low", "/reach/low")
        .forEach(
            (column, path) ->
                assertThat(Double.valueOf(csv.get(column))).isEqualTo(result.at(path).asDouble()));
  }

  @Test
  void eachRunHasItsOwnDate() {
    String second = filter("a", 10, 0).replace("2026-01", "2026-03");
    assertThat(
            fit(filter("a", 5, 0) + second, "dp ~ elapsed", "--runs=gap:5d", "--reach=250").out())
        .containsPattern(
            "run 1 .*reaches 250 in 20.* on 2026-01-3.*\n.*run 2 .*reaches 250 in 5.* on 2026-03-1");
  }

  @Test
  void aPredictedRowHasTheTargetItself() {
    String rows = filter("a", 5, 4);
    Map<String, String> csv =
        lastCsvRow(fit(rows, "log(dp) ~ litres", "--emit=prediction", "-o=csv").out());
    assertThat(Math.log(Double.parseDouble(csv.get("target_low"))))
        .isCloseTo(Double.parseDouble(csv.get("low")), within(1e-12));
    assertThat(csv).containsEntry("extrapolated", "true");
    assertThat(fit(rows, "log(dp) ~ litres", "--emit=prediction").out())
        .containsPattern("dp 14\\S+ \\(1.* extrapolated");
    assertThat(lastCsvRow(fit(rows, "dp ~ litres", "--emit=prediction", "-o=csv").out()))
        .doesNotContainKey("target");
  }

  @Test
  void aFixedParameterIsListedAndCountsAsExact() {
    String rows = filter("a", 5, 4);
    String[] fit = {"dp = a*litres + b", "--fix=b=100", "--derive=sum=a + b", "-o=text"};
    assertThat(fit(rows, fit).out()).containsPattern("b +100 +fixed");
    fit[3] = "-o=csv";
    assertThat(lastCsvRow(fit(rows, fit).out())).containsEntry("b", "100.0");
    fit[3] = "-o=json";
    JsonNode result = fit(rows, fit).result();
    assertThat(result.get("fixed").toString()).isEqualTo("[\"b\"]");
    assertThat(result.at("/derived/sum/value").asDouble()).isCloseTo(101, within(1e-9));
    assertThat(result.at("/derived/sum/stderr").asDouble())
        .isCloseTo(result.at("/stderr/a").asDouble(), within(1e-12));
  }

  @Test
  void aDriftingFitGivesItsHalfLifeAndItsErrorOnNewRows() {
    String rows =
        Fluxfit.run("simulate", "y = a*x + b", "--params=a=1,b=2", "--drift=b=0.05").out();
    JsonNode result =
        Fluxfit.pipe(
                rows, "fit", "y ~ x", "--half-life=auto", "--emit=prediction,result", "-o=json")
            .result();
    assertThat(result.get("half_life").asDouble()).isBetween(2.0, 64.0);
    assertThat(result.get("prediction_rmse").asDouble()).isBetween(1.0, 1.6);
    assertThat(
            Fluxfit.pipe(rows, "fit", "y ~ x", "--half-life=auto", "--emit=prediction,result")
                .out())
        .containsPattern("half-life +\\d+ rows")
        .contains("in predicting the latest rows");
  }

  @Test
  void aCounterReachesAValueBeyondItsWrap() {
    assertThat(
            Fluxfit.pipe(
                    "count\n10\n40\n70\n0\n30\n60\n",
                    "fit",
                    "unwrap(count, 100) ~ row",
                    "--reach=310")
                .out())
        .contains("reaches 310 in 5");
  }

  @Test
  void aFleetsTableNamesWhatIsFixed() {
    String rows = filter("a", 5, 4) + filter("b", 2, 4);
    assertThat(fit(rows, "dp ~ litres", "--key=unit", "--fix=intercept=100").out())
        .startsWith("dp ~ litres\n  intercept is fixed at 100\n\nkey");
  }

  @Test
  void theEquationKeepsTheSpacesOfAName() {
    assertThat(Fluxfit.pipe("x  $1,y\n1,2\n2,4\n3,6\n", "fit", "y  =\n a*`x  $1`").out())
        .containsPattern("^y = 2[.0]*\\*`x  \\$1`\n");
  }
}
