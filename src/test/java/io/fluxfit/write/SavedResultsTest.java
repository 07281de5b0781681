package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Noise;
import io.fluxfit.testing.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SavedResultsTest {
  /**
   * Written by commit 7d29d0c, and never to be rewritten: {@code fit 'y = a*exp(-k*x) + d*elapsed'
   * --key sensor --time time --zone Europe/Berlin --missing=-200 --optimizer gd,auto -o json}.
   */
  private static final String VERSION_ONE = "src/test/resources/results/version-1.json";

  @TempDir Path folder;

  /** The numbers are that commit's, and need the saved key, time, zone and marker. */
  @Test
  void versionOneGivesThePredictionsOfItsRelease() {
    String field =
        """
        time,sensor,x
        2026-01-01 09:00:00,s1,20
        2026-01-01 09:00:00,s2,150
        2026-01-01 09:00:00,s2,-200
        """;
    List<JsonNode> rows = Fluxfit.pipe(field, "predict", VERSION_ONE, "-o", "json").events();
    check(rows.get(0), 28.40683580097413, 26.554062982905304, 30.259608619042954, false);
    check(rows.get(1), 3.2167651148185556, 1.189537779313917, 5.243992450323194, true);
    assertThat(rows.get(2).get("problem").asText()).isEqualTo("x is missing");
  }

  @Test
  void errorsOfEveryBasisSurviveSaving() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<Result> results =
        List.of(
            Noise.trend(random, 500, 0.9).fit(Fitter.of(Table.LINE, "x")),
            Noise.trend(random, 9, 0).fit(Fitter.of(Table.LINE, "x").absoluteWeights(true)),
            Noise.trend(random, 500, 0).fit(Fitter.of(Table.LINE, "x").loss(Loss.MAE)));
    for (Result result : results) {
      Path file = Files.write(folder.resolve("result.json"), EventJson.bytes(result));
      double saved = SavedResults.read(file, null).fit(null).calibration().predict(9).high();
      assertThat(saved).isCloseTo(result.calibration().predict(9).high(), within(1e-10));
    }
  }

  private static void check(
      JsonNode row, double predicted, double low, double high, boolean extrapolated) {
    assertThat(row.get("predicted").asDouble()).isCloseTo(predicted, within(1e-10));
    assertThat(row.get("low").asDouble()).isCloseTo(low, within(1e-10));
    assertThat(row.get("high").asDouble()).isCloseTo(high, within(1e-10));
    assertThat(row.get("extrapolated").asBoolean()).isEqualTo(extrapolated);
  }

  @Test
  void onlyEachOptimizersLastResultCompetes() throws IOException {
    String gd = result("gd", "converged", 1);
    String adam = result("adam", "converged", 2);
    assertThat(chosen(gd + adam)).isEqualTo("gd");
    assertThat(chosen(gd + adam + result("gd", "diverged", 9))).isEqualTo("adam");
    assertThat(chosen(gd + adam + result("gd", "converged", 3))).isEqualTo("adam");
  }

  @Test
  void aDivergedResultComesLastAmongThoseThatAreNotUsable() throws IOException {
    assertThat(chosen(result("adam", "converging", 2) + result("gd", "diverged", 1)))
        .isEqualTo("adam");
  }

  private String chosen(String results) throws IOException {
    Path file = Files.writeString(folder.resolve("results.json"), results);
    return SavedResults.read(file, null).fit(null).optimizer();
  }

  private static String result(String optimizer, String status, int loss) {
    return """
        {"type":"result","optimizer":"%s","status":"%s","usable":%s,"loss":%s,
         "formula":"y = a*x","params":{"a":2.0},"calibration":{"version":1,"columns":["x","y"]}}
        """
        .formatted(optimizer, status, status.equals("converged"), loss);
  }
}
