package io.fluxfit.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class LaggedFitTest {
  private static final String ARX = "y = a*lag(y, 1) + b*lag(x, 2m) + c*x";
  private static final String HEADER = "time,seq,unit,x,y\n";

  @TempDir Path folder;

  /** Rows a minute apart that follow {@link #ARX} with 0.5, 2 and -1. */
  private static List<String> rows(String unit, int count, double noise) {
    SplittableRandom random = new SplittableRandom(unit.hashCode());
    double[] x = random.doubles(count, 0, 10).toArray();
    List<String> rows = new ArrayList<>();
    double y = 1;
    for (int i = 0; i < count; i++) {
      y = 0.5 * y + 2 * x[Math.max(0, i - 2)] - x[i] + noise * random.nextGaussian();
      rows.add((1_767_225_600 + 60 * i) + "," + i + "," + unit + "," + x[i] + "," + y);
    }
    return rows;
  }

  private static Outcome fit(String formula, List<String> rows, String... flags) {
    List<String> args = new ArrayList<>(List.of("fit", formula, "--time", "time", "-o", "json"));
    args.addAll(List.of(flags));
    return Fluxfit.pipe(HEADER + String.join("\n", rows) + "\n", args.toArray(String[]::new));
  }

  private static void assertExact(JsonNode result) {
    Map.of("a", 0.5, "b", 2.0, "c", -1.0)
        .forEach(
            (name, value) ->
                assertThat(result.path("params").path(name).asDouble())
                    .isCloseTo(value, within(1e-9)));
  }

  private static void setCell(List<String> rows, int row, int column, String text) {
    String[] cells = rows.get(row).split(",", -1);
    cells[column] = text;
    rows.set(row, String.join(",", cells));
  }

  @Test
  void eachKeyHasItsOwnEarlierRows() {
    List<String> a = rows("a", 700, 0);
    List<String> b = rows("b", 700, 0);
    setCell(a, 300, 4, "");
    List<String> mixed =
        IntStream.range(0, 1_400).mapToObj(i -> (i % 2 == 0 ? a : b).get(i / 2)).toList();
    List<JsonNode> results = fit(ARX, mixed, "--key", "unit").events("result");
    assertThat(results).hasSize(2).allSatisfy(LaggedFitTest::assertExact);
    assertThat(results)
        .extracting(result -> result.at("/skipped/no_history").asInt())
        .containsExactly(3, 2);
    assertThat(results.get(0).path("inputs")).extracting(JsonNode::asText).containsExactly("x");
    assertThat(results.get(0).path("ranges").fieldNames())
        .toIterable()
        .containsExactly("x", "lag(y,1)", "lag(x,2m)");
  }

  @Test
  void badRowsKeepTheirPlaceAndRepeatsHaveNone() {
    List<String> rows = rows("a", 100, 0);
    setCell(rows, 30, 3, "-9999");
    setCell(rows, 40, 4, "-9999");
    setCell(rows, 50, 3, "broken");
    setCell(rows, 60, 3, "");
    rows.add(80, rows.get(78));
    JsonNode result = fit(ARX.replace("2m", "2"), rows, "--sequence", "seq").result();
    assertExact(result);
    assertThat(result.at("/skipped/repeated").asInt()).isEqualTo(1);
    assertThat(result.at("/skipped/no_history").asInt()).isEqualTo(7);
    assertThat(result.path("n").asInt()).isEqualTo(89);
  }

  @Test
  void aColumnThatIsOnlyLaggedMayBeMissingNow() {
    String rows = "x,y\n1,0\n2,2\n,4\n4,9\n5,8\n";
    JsonNode result = Fluxfit.pipe(rows, "fit", "y = a*lag(x, 1)", "-o", "json").result();
    assertThat(result.path("n").asInt()).isEqualTo(3);
    assertThat(result.at("/params/a").asDouble()).isCloseTo(2, within(1e-12));
  }

  @Test
  void aWildReadingIsNamedWhereItIsLagged() {
    StringBuilder rows = new StringBuilder("x,y\n");
    for (int i = 0; i < 200; i++) {
      String x = i == 100 ? "8000" : i % 50 == 20 ? "" : Double.toString(Math.sin(i));
      rows.append(x + "," + (2 * Math.sin(i - 3) + 0.1 * Math.cos(7 * i)) + "\n");
    }
    assertThat(Fluxfit.pipe(rows.toString(), "fit", "y ~ lag(x, 3)").out())
        .contains("decided by lag(x,3) = 8000");
  }

  @Test
  void earlierRowsSurviveARestart() {
    List<String> rows = rows("a", 100, 0.1);
    String formula = "unwrap(y, 5) = a*lag(y, 1) + b*lag(x, 2m) + c*x";
    String state = folder.resolve("state").toString();
    fit(formula, rows.subList(0, 50), "--state", state);
    JsonNode resumed = fit(formula, rows.subList(50, 100), "--state", state).result();
    JsonNode whole = fit(formula, rows).result();
    assertThat(resumed.path("n").asInt()).isEqualTo(98);
    assertThat(resumed.at("/params/a").asDouble())
        .isCloseTo(whole.at("/params/a").asDouble(), within(1e-10));
  }

  @Test
  void eachRunStartsWithNoEarlierRows() {
    List<String> rows = rows("a", 100, 0);
    rows.subList(40, 60).clear();
    List<JsonNode> runs = fit(ARX, rows, "--runs", "gap:5m").events("result");
    assertThat(runs).hasSize(2).allSatisfy(LaggedFitTest::assertExact);
    assertThat(runs).extracting(run -> run.path("n").asInt()).containsExactly(38, 38);
  }

  @Test
  void rowsWithoutATargetArePredictedFromEarlierOnes() throws IOException {
    List<String> rows = rows("a", 50, 0);
    double last = Double.parseDouble(rows.get(49).split(",", -1)[4]);
    setCell(rows, 49, 4, "");
    Outcome fit = fit(ARX, rows, "--emit", "prediction,result");
    List<JsonNode> live = fit.events("prediction");
    assertThat(live.get(live.size() - 1).path("predicted").asDouble())
        .isCloseTo(last, within(1e-9));

    Path saved = Files.writeString(folder.resolve("result.json"), fit.out());
    String field = HEADER + String.join("\n", rows.subList(47, 50)) + "\n";
    List<JsonNode> applied =
        Fluxfit.pipe(field, "predict", saved.toString(), "-o", "json").events();
    assertThat(applied.get(1).path("problem").asText()).contains("lag(x,2m)");
    assertThat(applied.get(2).path("predicted").asDouble()).isCloseTo(last, within(1e-9));
  }

  @Test
  void aCalibrationTakesTheValueOfALag() {
    Flux<Observation> rows =
        Flux.range(0, 20).map(i -> Observation.of(i * i, 2.0 * (i - 1) * (i - 1)));
    Result lagged = Fitter.of("y = a*lag(x, 1)", "x").build().results(rows).blockLast();
    assertThat(lagged.calibration().predict(Map.of("lag(x,1)", 4)).predicted())
        .isCloseTo(8, within(1e-9));
    assertThatThrownBy(() -> lagged.calibration().predict(4)).hasMessageContaining("lag(x,1)");

    Flux<Observation> turning = Flux.range(0, 20).map(i -> Observation.of(i, 100.0 * i % 360));
    Result unwrapped = Fitter.of("unwrap(y, 360) = a*x", "x").build().results(turning).blockLast();
    assertThat(unwrapped.calibration().predict(10).predicted()).isCloseTo(1_000, within(1e-9));
  }

  @Test
  void aLagBeyondTheLimitIsTheReasonForNoFit() {
    StringBuilder rows = new StringBuilder("time,x,y\n");
    for (int i = 0; i < 1_000_010; i++) rows.append(i).append(",1,2\n");
    Outcome fit = Fluxfit.pipe(rows.toString(), "fit", "y = a*lag(x, 2w)", "--time=time");
    assertThat(fit.out()).contains("at most a million rows", "--average");
  }
}
