package io.fluxfit.cli.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class PredictCommandTest {
  @TempDir Path folder;

  private String save(String data, String... args) throws IOException {
    String[] all =
        Stream.concat(Stream.of("fit", "-o", "json"), Stream.of(args)).toArray(String[]::new);
    return Files.writeString(folder.resolve("result.json"), Fluxfit.pipe(data, all).out())
        .toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y = a*x + b",
        "y ~ .",
        "y = a*time + b",
        "y = a*exp(k*elapsed)",
        "y = a*row + b*x",
        "log(y) = a*X + b"
      })
  void aSavedResultPredictsAsTheLiveFitWould(String formula) throws IOException {
    String data = Fluxfit.run("simulate", "y = 50 + x/2 + elapsed/10", "-n", "200").out();
    String last = "2026-01-01T00:10:00Z,40,\n";
    List<JsonNode> live =
        Fluxfit.pipe(
                data + last, "fit", formula, "--time", "time", "--emit", "prediction", "-o", "json")
            .events();
    String saved = save(data, formula, "--time", "time");
    JsonNode applied =
        Fluxfit.pipe("time,x,note\n" + last, "predict", saved, "-o", "json").events().get(0);
    double tolerance = formula.contains("exp") ? 1e-3 : 1e-7;
    for (String field : List.of("predicted", "low", "high")) {
      double expected = live.get(live.size() - 1).get(field).asDouble();
      assertThat(applied.get(field).asDouble())
          .as(field)
          .isPositive()
          .isCloseTo(expected, within(expected * tolerance));
    }
  }

  @Test
  void eachKeyHasItsOwnFitAndEveryRowComesOut() throws IOException {
    String bench = "s,x,y\nA,1,2\nA,2,4\nA,4,8\nB,1,-1\nB,2,-2\nB,4,-4\nC,0,1\n";
    String saved = save(bench, "y = a*x", "--key", "s", "--missing=-200");
    Outcome outcome =
        Fluxfit.pipe("x,s,low\n3,A,=1+1\n9,B,\n3,C,\n3,D,\n-200,A,\nerr,A,\n", "predict", saved);
    assertThat(outcome.out().lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .isEqualTo("x,s,low,predicted,fluxfit_low,high,extrapolated,problem"),
            line ->
                assertThat(line).containsPattern("^3,A,'=1\\+1,(6.0|5.999)").endsWith(",false,"),
            line -> assertThat(line).containsPattern("^9,B,,-(9.0|8.999)").endsWith(",true,"),
            line -> assertThat(line).endsWith(",,,,the saved fit is not usable: undetermined"),
            line -> assertThat(line).endsWith(",,,,there is no fit for the key D"),
            line -> assertThat(line).isEqualTo("-200,A,,,,,,x is missing"),
            line -> assertThat(line).contains("is not a number"));
    assertThat(outcome.err())
        .contains("line 5: ", "2 rows predicted, 1 of them outside", "4 could not be");
    assertThat(outcome.status()).isZero();
    assertThat(Fluxfit.pipe("x,s\n1,Z\n", "predict", saved).status()).isEqualTo(1);
  }

  private static double width(JsonNode row) {
    return row.get("high").asDouble() - row.get("low").asDouble();
  }

  private static List<JsonNode> predict(String saved, String data, String... flags) {
    Stream<String> call = Stream.of("predict", saved, "-o", "json");
    return Fluxfit.pipe(data, Stream.concat(call, Stream.of(flags)).toArray(String[]::new))
        .events();
  }

  @Test
  void aReadingIsSolvedForItsInputOrSaysWhyNot() throws IOException {
    String saved = save("x,y\n-1,1.1\n0,0\n1,0.9\n2,4\n3,9.05\n4,16\n", "y = a*x^2");
    List<JsonNode> rows = predict(saved, "y\n9\n0.25\n-5\n100\nNA\n", "--solve", "X");
    assertThat(rows.get(0).get("solved").asDouble())
        .isCloseTo(3, within(0.01))
        .isStrictlyBetween(rows.get(0).get("low").asDouble(), rows.get(0).get("high").asDouble());
    assertThat(rows.get(1).get("problem").asText()).contains("more than one");
    assertThat(rows.get(2).get("problem").asText()).contains("no solution");
    assertThat(rows.get(3).get("extrapolated").asBoolean()).isTrue();
    assertThat(rows.get(4).get("problem").asText()).isEqualTo("y is missing");
    assertThat(Fluxfit.pipe("y\n1\n", "predict", saved, "--solve", "y").err())
        .contains("not an input");
  }

  @Test
  void eachKeyIsScoredOnTheRowsThatHaveATarget() throws IOException {
    String saved =
        save("s,x,y\nA,1,2.1\nA,1,1.9\nA,2,4\nB,1,1.1\nB,1,0.9\nB,2,2\n", "y = a*x", "--key", "s");
    String later = "s,x,y\nA,1,2\nB,1,4\nA,2,8\nA,2,\nA,1,-9999\nA,-9999,1\nC,1,1\n";
    Outcome outcome = Fluxfit.pipe(later, "predict", saved, "--score", "-o", "json");
    JsonNode first = outcome.events("score").get(0);
    assertThat(first.get("n").asInt()).isEqualTo(2);
    assertThat(first.get("rmse").asDouble()).isCloseTo(Math.sqrt(8), within(1e-9));
    assertThat(first.get("bias").asDouble()).isCloseTo(-2, within(1e-9));
    assertThat(first.get("coverage").asDouble()).isEqualTo(0.5);
    assertThat(outcome.events("score").get(1).get("key").asText()).isEqualTo("B");
    assertThat(outcome.err()).contains("3 rows scored", "4 could not be", "code for no reading");
    assertThat(Fluxfit.pipe("s,x\nA,1\n", "predict", saved, "--score").err())
        .contains("no column 'y'");
  }

  @Test
  void aLogarithmIsUndone() throws IOException {
    JsonNode row = predict(save("x,y\n1,3\n2,7\n3,21\n", "log(y) = a*x"), "x\n2\n").get(0);
    assertThat(row.get("target").asDouble())
        .isCloseTo(Math.exp(row.get("predicted").asDouble()), within(1e-9));
    assertThat(row.get("target_low").asDouble())
        .isCloseTo(Math.exp(row.get("low").asDouble()), within(1e-9));
  }

  @Test
  void anIntervalFollowsTheRowsSigmaWhereItHasOne() throws IOException {
    String data = "x,y,sd\n1,2.1,0.1\n2,3.9,0.1\n3,6,0.1\n";
    String saved = save(data, "y = a*x", "--sigma", "sd");
    List<JsonNode> rows = predict(saved, "x,sd\n0,1\n0,\n");
    assertThat(width(rows.get(0))).isCloseTo(2 * 1.96, within(1e-3));
    assertThat(width(rows.get(1))).isCloseTo(0.2 * 1.96, within(1e-3));
    assertThat(width(predict(saved, "x\n0\n").get(0))).isEqualTo(width(rows.get(1)));
    assertThat(width(predict(saved, "x\n0\n", "--sigma", "1").get(0)))
        .isEqualTo(width(rows.get(0)));
    assertThat(Fluxfit.pipe("x\n0\n", "predict", saved, "--sigma", "typo").status()).isEqualTo(2);

    assertThat(width(predict(saved, "x,sd\n0,1\n", "--sigma", "0").get(0)))
        .isEqualTo(width(rows.get(1)));

    List<JsonNode> relative = predict(save(data, "y = a*x", "--sigma", "0.05*y"), "x\n1\n10\n");
    assertThat(width(relative.get(1))).isCloseTo(10 * width(relative.get(0)), within(1e-9));
  }

  @Test
  void aLagReadsTheKeysEarlierRows() throws IOException {
    String saved = save("x,y\n1,0\n5,2\n2,10\n4,4\n1,8\n", "y = a*lag(x, 1)");
    List<JsonNode> rows = predict(saved, "s,x\nA,3\nB,4\nA,0\nB,0\n", "--key", "s");
    assertThat(rows.get(1).get("problem").asText()).contains("no earlier value");
    assertThat(rows.get(2).get("predicted").asDouble()).isCloseTo(6, within(1e-9));
    assertThat(rows.get(3).get("predicted").asDouble()).isCloseTo(8, within(1e-9));
  }

  @Test
  void aLagLooksBackInTimeAlsoWhereTheFileRunsNewestFirst() throws IOException {
    String saved = save("x,y\n1,0\n5,2\n2,10\n4,4\n1,8\n", "y = a*lag(x, 1)");
    String data = "time,x\n2026-01-03,7\n2026-01-02,4\n2026-01-01,3\n";
    String file = Files.writeString(folder.resolve("newest.csv"), data).toString();
    List<JsonNode> rows = predict(saved, "", file);
    assertThat(rows.get(2).get("time").asText()).startsWith("2026-01-03");
    assertThat(rows.get(2).get("predicted").asDouble()).isCloseTo(8, within(1e-9));
    assertThat(Fluxfit.pipe(data, "predict", saved).err()).contains("newest first");
  }

  @Test
  void anUnwrapCarriesOnFromTheFitUnlessItsRowsComeAgain() throws IOException {
    String fitted = "t,a\n0,10\n1,160\n2,310\n3,100\n4,250\n5,40\n";
    String saved = save(fitted, "unwrap(a, 360) = speed*t + start");
    for (String rows : List.of(fitted, "t,a\n6,190\n7,340\n8,130\n"))
      assertThat(predict(saved, rows, "--score").get(0).get("rmse").asDouble()).isLessThan(1e-9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"`y 1` ~ x + lag(`y 1`, 1)", "`y 1` = a*x + b*lag(log(`y 1`), 2s)"})
  void aLaggedTargetMustBeAColumn(String formula) throws IOException {
    String data = "time,x,y 1\n0,1,3\n1,5,2\n2,2,10\n3,4,4\n4,1,8\n5,3,1\n6,2,2\n";
    String saved = save(data, formula, "--time", "time");
    assertThat(Fluxfit.pipe("time,x\n7,1\n", "predict", saved).err()).contains("no column 'y 1'");
    assertThat(Fluxfit.pipe(data, "predict", saved).status()).isZero();
  }

  @Test
  void underAJoinScoresAndComparisonsLagEveryReading() throws IOException {
    StringBuilder parts = new StringBuilder("time,x,y\n");
    for (int second = 0; second < 1200; second += 10) {
      long time = 1_772_000_000L + second;
      parts.append(time + "," + Math.sin(second / 20.0) + ",\n");
      if (second % 100 == 90)
        parts.append((time + 1) + ",," + 3 * Math.sin((second - 30) / 20.0) + "\n");
    }
    String data = parts.toString();
    String formula = "y = a*lag(x, 30s)";
    String saved = save(data, formula, "--join=5s", "--time=time");
    Outcome scored = Fluxfit.pipe(data, "predict", saved, "--score", "--join=5s", "-o=json");
    assertThat(scored.err()).isEqualTo("fluxfit: 12 rows scored; 120 readings had no target\n");
    JsonNode score = scored.events().get(0);
    assertThat(score.get("rmse").asDouble()).isLessThan(1e-9);
    JsonNode best =
        Fluxfit.pipe(data, "compare", "-", "y ~ x", formula, "--join=5s", "--time=time", "-o=json")
            .events()
            .get(0);
    assertThat(best.get("formula").asText()).isEqualTo(formula);
    assertThat(best.get("holdout_rmse").asDouble()).isLessThan(1e-9);
  }

  @Test
  void severalFilesNeedNoTarget() throws IOException {
    String saved = save("x,y\n1,2\n2,4\n3,6\n", "y = a*x");
    String first = Files.writeString(folder.resolve("a.csv"), "x\n1\n").toString();
    String second = Files.writeString(folder.resolve("b.csv"), "x\n2\n").toString();
    Outcome outcome = Fluxfit.run("predict", saved, first, second);
    assertThat(outcome.out().lines()).hasSize(3);
    assertThat(outcome.err()).isEmpty();
  }

  @Test
  void aCodeForNoReadingGetsNoAnswerAndSpoilsNoOther() throws IOException {
    String line = save("x,y\n1,2\n2,4.1\n3,6\n", "y = a*x");
    assertThat(predict(line, "x\n-9999\n").get(0).get("problem").asText())
        .isEqualTo("-9999 in x is a code for no reading");
    assertThat(predict(line, "y\n-9999\n", "--solve", "x").get(0).get("problem").asText())
        .isEqualTo("-9999 in y is a code for no reading");
    assertThat(predict(line, "x\n-9999\n", "--keep-codes").get(0).get("predicted").asDouble())
        .isNegative();

    String curve = save("x,y\n1,3\n2,7\n3,21\n", "log(y) = a*x");
    assertThat(predict(curve, "x,y\n2,9999\n2,7\n", "--score").get(0).get("n").asInt()).isOne();

    String counter = save("c,y\n0,0\n100,100\n200,200\n44,300\n", "y = a*unwrap(c, 256)");
    List<JsonNode> rows = predict(counter, "c\n100\n110\n-9999\n120\n");
    assertThat(rows.get(2).get("predicted").isNull()).isTrue();
    assertThat(rows.get(3).get("predicted").asDouble()).isCloseTo(256 + 120, within(1e-9));
  }

  @Test
  void underAJoinAReadingNeedsNoReference() throws IOException {
    String saved = save("x,z,y\n1,0,2\n0,1,3\n1,1,5\n2,1,7.01\n", "y = a*x + b*z");
    String parts = "time,x,z\n2026-01-01T00:00:00Z,,1\n2026-01-01T00:00:05Z,10,\n";
    List<JsonNode> rows = predict(saved, parts, "--join", "30s");
    assertThat(rows.get(rows.size() - 1).get("predicted").asDouble()).isCloseTo(23, within(0.1));
    assertThat(rows.get(rows.size() - 1).get("time").asText()).isEqualTo("2026-01-01T00:00:05Z");
  }

  @Test
  void aResultOfFormatOneStillApplies() throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("one.json"),
            """
            {"type":"result","fit":"fit","key":null,"optimizer":"auto","status":"converged","usable":true,
             "formula":"y = a*x","params":{"a":2.0},"ranges":{"x":[1.0,4.0]},"calibration":{"version":1,
             "columns":["x","y"],"factor":[[3.0]],"variance":0.5,"degrees_of_freedom":4.0,"next_row":5}}
            """);
    JsonNode row =
        Fluxfit.pipe("x\n3\n", "predict", saved.toString(), "-o", "json").events().get(0);
    assertThat(row.get("high").asDouble()).isCloseTo(6 + 2.776445, within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "x,y\n1,2",
        "{\"type\":\"step\"}",
        "{\"type\":\"result\"}",
        "{\"type\":\"result\",\"calibration\":{\"version\":2}}"
      })
  void anotherFileIsRefusedByName(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), content);
    Outcome outcome = Fluxfit.pipe("x\n1\n", "predict", file.toString());
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("other.json").doesNotContain("Node", "Exception");
  }
}
