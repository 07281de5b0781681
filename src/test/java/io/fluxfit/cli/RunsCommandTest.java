package io.fluxfit.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --runs} and {@code --every} as commands, on a kiln that cools for 8 hours in each 12. */
class RunsCommandTest {
  private static final Instant START = Instant.parse("2026-03-14T00:00:00Z");
  private static final String COOLING = "--runs=mode == 'cool'";

  @TempDir Path folder;

  private static Instant at(int hour) {
    return START.plusSeconds(3600L * hour);
  }

  private static boolean cools(int hour) {
    return hour % 12 < 8;
  }

  private static String mode(int hour) {
    return cools(hour) ? "cool" : "heat";
  }

  /** Run n falls from 100 by n an hour. */
  private static int temp(int hour) {
    return 100 - (hour / 12 + 1) * (hour % 12);
  }

  private String file(String header, int from, int to, IntFunction<String> lines)
      throws IOException {
    String text =
        IntStream.range(from, to).mapToObj(lines).collect(joining("\n", header + "\n", "\n"));
    return Files.writeString(folder.resolve(from + "-" + to + ".csv"), text).toString();
  }

  private List<JsonNode> fit(String... words) {
    List<String> all =
        new ArrayList<>(List.of("fit", "temp = top - fall*elapsed/3600", "-o", "json"));
    all.addAll(List.of(words));
    all.add("--state=" + folder.resolve("state"));
    return Fluxfit.run(all.toArray(String[]::new)).events("result");
  }

  private static void assertWholeRuns(List<JsonNode> results, Integer... runs) {
    assertThat(results).extracting(result -> result.path("run").asInt()).containsExactly(runs);
    for (JsonNode result : results) {
      assertThat(result.path("n").asInt()).isEqualTo(8);
      assertThat(result.at("/params/top").asDouble()).isCloseTo(100, within(1e-9));
      assertThat(result.at("/params/fall").asDouble())
          .isCloseTo(result.path("run").asInt(), within(1e-9));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"150", "", "overload"})
  void aRunGoesOnInAFileThatRepeatsThePauseBeforeIt(String whileHeating) throws IOException {
    IntFunction<String> line =
        h -> at(h) + "," + mode(h) + "," + (cools(h) ? String.valueOf(temp(h)) : whileHeating);
    assertThat(fit(file("time,mode,temp", 0, 16, line), COOLING)).hasSize(2);
    assertWholeRuns(fit(file("time,mode,temp", 2, 36, line), COOLING), 2, 3);
  }

  @Test
  void soItDoesInALongTable() throws IOException {
    IntFunction<String> lines =
        h -> "mode," + mode(h) + "," + at(h) + "\ntemp," + temp(h) + "," + at(h);
    String pivot = "--pivot=name:value";
    assertThat(fit(file("name,value,time", 0, 16, lines), pivot, "--join=1m", COOLING)).hasSize(2);
    assertWholeRuns(fit(file("name,value,time", 2, 36, lines), pivot, "--join=1m", COOLING), 2, 3);
  }

  @Test
  void anObjectThatLacksTheConditionsTextIsAsTheOneBefore() throws IOException {
    IntFunction<String> line =
        h ->
            "{\"time\":\""
                + at(h)
                + "\",\"temp\":"
                + temp(h)
                + (h % 4 == 0 ? ",\"mode\":\"" + mode(h) + "\"}" : "}");
    assertWholeRuns(fit(file("", 0, 24, line), COOLING), 1, 2);
  }

  @Test
  void eachKeysRunsGoOnUnderOtherColumnsForKeyAndTime() throws IOException {
    IntFunction<String> lines =
        h -> cools(h) ? "%s,a,%s\n%1$s,b,%2$s".formatted(at(h), temp(h)) : "";
    fit(file("time,unit,temp", 0, 16, lines), "--runs=gap:2h", "--key=unit", "--time=time");
    assertWholeRuns(
        fit(file("at,kiln,temp", 16, 36, lines), "--runs=gap:2h", "--key=kiln", "--time=at"),
        2,
        2,
        3,
        3);
  }

  @Test
  void daysEndAtTheZonesMidnightAndGoOnThroughARestart() throws IOException {
    IntFunction<String> line = h -> at(h) + "," + temp(h);
    String zone = "--zone=Europe/Berlin";
    assertThat(fit(file("time,temp", 0, 30, line), "--every=1d", zone))
        .extracting(result -> result.path("time").asText())
        .containsExactly(at(22).toString(), at(29).toString());
    assertThat(fit(file("time,temp", 20, 60, line), "--every=1d", zone))
        .extracting(result -> result.path("n").asInt())
        .containsExactly(47, 60);
  }
}
