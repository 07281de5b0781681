package io.fluxfit.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a real server, which refuses to load more than 3,000 samples for one query. */
@Timeout(120)
class PrometheusSourceTest {
  private static final int READINGS = 40;

  private static final StringBuilder CSV = new StringBuilder("time,s,x,y\n");
  private static StoredHistory server;

  @TempDir Path folder;

  @BeforeAll
  static void store(@TempDir Path data) throws IOException, InterruptedException {
    StringBuilder samples = new StringBuilder();
    Random random = new Random(1);
    // A reading each minute, and the last is well in the past.
    long start = (Instant.now().getEpochSecond() / 60 - READINGS - 10) * 60;
    for (int i = 0; i < READINGS; i++) {
      long time = start + 60L * i;
      for (String sensor : List.of("a", "b\\\"c")) {
        // Whole numbers, so that many a new sample equals the one before.
        int x = random.nextInt(3);
        long y = Math.round((sensor.equals("a") ? 2 : 5) * x + random.nextGaussian());
        samples.append("raw{job=\"field\",s=\"%s\"} %d %d\n".formatted(sensor, x, time));
        samples.append("ref{job=\"lab\",s=\"%s\"} %d %d\n".formatted(sensor, y, time));
        samples.append("late{s=\"%s\"} %d %d\n".formatted(sensor, y, time + 25));
        if (sensor.equals("a"))
          CSV.append("%s,a,%d,%d\n".formatted(Instant.ofEpochSecond(time), x, y));
      }
      samples.append("ambient{room=\"roof\"} %d %d\n".formatted(i, time));
      samples.append(
          "pod{pod=\"%s\"} %d %d\n".formatted(i < READINGS / 2 ? "old" : "new", i, time));
      if (i % 10 == 0) samples.append("rare %d %d\n".formatted(i / 20, time));
      for (int depth = 1; depth <= 3; depth++)
        samples.append("soil{depth=\"%d\"} %d %d\n".formatted(depth, 20 - 2 * depth, time));
    }
    // Samples from the future come into view as the clock gets there.
    long now = Instant.now().getEpochSecond();
    for (long tenth = 10 * (now - 10); tenth < 10 * (now + 300); tenth++)
      samples.append("live %d %d.%d\n".formatted(tenth, tenth / 10, tenth % 10));
    server = new StoredHistory(data, samples, "--query.max-samples=3000");
  }

  @AfterAll
  static void stop() {
    if (server != null) server.close();
  }

  private static Outcome fit(String formula, String... flags) {
    Stream<String> call = Stream.of("fit", formula, server.url(), "-o", "json", "--since", "1h");
    return Fluxfit.run(Stream.concat(call, Stream.of(flags)).toArray(String[]::new));
  }

  private static void assertSameFit(JsonNode got, String formula) {
    JsonNode want = Fluxfit.pipe(CSV.toString(), "fit", formula, "-o", "json").result();
    assertThat(got.get("n")).isEqualTo(want.get("n"));
    for (String field : List.of("params", "stderr")) {
      for (Map.Entry<String, JsonNode> entry : want.get(field).properties()) {
        assertThat(got.get(field).get(entry.getKey()).asDouble())
            .isCloseTo(entry.getValue().asDouble(), within(1e-9));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1m, ref", "1s, ref", "10s, sum by (s) (ref) * 1", "7s, last_over_time(ref[3m])"})
  void eachSampleIsLearnedOnceWhateverTheStep(String step, String target) {
    Outcome outcome =
        fit(
            "y = a*x + b",
            "--query",
            "x=raw",
            "--query",
            "y=" + target,
            "--key",
            "s",
            "--step",
            step);
    assertThat(outcome.events())
        .as(outcome.err())
        .extracting(fit -> fit.get("key").asText())
        .containsExactly("a", "b\"c");
    assertSameFit(outcome.events().get(0), "y = a*x + b");
  }

  @Test
  void rowsHaveTheirTime() {
    assertSameFit(fit("y ~ elapsed", "--query", "y=ref{s='a'}").result(), "y ~ elapsed");
    assertThat(fit("y ~ time", "--query", "y=ambient").result().at("/params/time").asDouble())
        .isCloseTo(1 / 60.0, within(1e-9));
  }

  @Test
  void labelsAreColumns() {
    Outcome soil = fit("t = a*depth + b", "--query", "t=soil", "--where", "depth < 3");
    assertThat(soil.result().at("/params/a").asDouble()).isCloseTo(-2, within(1e-9));
    assertThat(soil.result().get("n").asInt()).isEqualTo(2 * READINGS);
    assertThat(soil.err()).contains("several series share one fit", "--key");
  }

  @Test
  void aSeriesWithoutTheKeyServesEveryKey() {
    for (String formula : List.of("y ~ t", "t ~ y")) {
      assertThat(fit(formula, "--query", "y=ref", "--query", "t=ambient", "--key", "s").events())
          .extracting(fit -> fit.get("n").asInt())
          .containsExactly(READINGS, READINGS);
    }
  }

  @Test
  void anAverageIsOfTheSamplesAndNotOfTheirRepeats() {
    JsonNode got =
        fit(
                "y ~ x",
                "--query",
                "x=raw{s='a'}",
                "--query",
                "y=ref{s='a'}",
                "--step",
                "20s",
                "--average",
                "10m")
            .result();
    JsonNode want =
        Fluxfit.pipe(CSV.toString(), "fit", "y ~ x", "--average", "10m", "-o", "json").result();
    assertThat(got.get("params")).isEqualTo(want.get("params"));
  }

  @Test
  void samplesOfDifferentStepsAreJoined() {
    Outcome outcome =
        fit(
            "y ~ x",
            "--query",
            "x=raw",
            "--query",
            "y=late",
            "--key=s",
            "--step=10s",
            "--join=40s");
    assertSameFit(outcome.events().get(0), "y ~ x");
  }

  @Test
  void anOffsetLosesNoSample() {
    Outcome outcome = fit("y ~ elapsed", "--query", "y=rare offset 3m");
    assertThat(outcome.result().get("n").asInt()).isEqualTo(READINGS / 10);
  }

  @Test
  void aResultOfAFileNeedsNoTimeColumn() throws IOException {
    String data = CSV.toString().replace("time,", "when,");
    String json = Fluxfit.pipe(data, "fit", "y ~ x + elapsed", "--time=when", "-o", "json").out();
    String saved = Files.writeString(folder.resolve("fit.json"), json).toString();
    Outcome scored =
        Fluxfit.run(
            "predict",
            saved,
            server.url(),
            "--query",
            "x=raw{s='a'}",
            "--query",
            "y=ref{s='a'}",
            "--since=1h",
            "--score",
            "-o",
            "json");
    assertThat(scored.events()).as(scored.err()).hasSize(1);
    assertThat(scored.events().get(0).get("bias").asDouble()).isCloseTo(0, within(1e-9));
  }

  @Test
  void aRangeOfMoreStepsThanTheServerAllowsIsPaged() {
    Outcome outcome =
        Fluxfit.run(
            "fit", "y ~ elapsed", server.url(), "--query=y=rare", "--step=5s", "-o", "json");
    assertThat(outcome.result().get("n").asInt()).isEqualTo(READINGS / 10);
  }

  @Test
  void aMisspeltMetricIsNamed() {
    Outcome outcome = fit("y ~ elapsed", "--query", "y=ambiant", "--key", "room");
    assertThat(outcome.err()).contains("shows no series: ambiant");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void aSeriesThatReplacesAnotherCarriesOn() {
    assertThat(fit("y ~ elapsed", "--query", "y=pod").result().get("n").asInt())
        .isEqualTo(READINGS);
  }

  @Test
  void aQueryTooLargeForTheServerIsAskedInSmallerPages() {
    JsonNode fit =
        fit("y ~ elapsed", "--query", "y=sum(soil) + sum(ambient)", "--step", "1s").result();
    assertThat(fit.get("n").asInt()).isEqualTo(READINGS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "y=ambient     | x=raw         | --quiet   | matches both",
        "y=ref         | x=soil        | --key=s   | matches both",
        "y=soil        | x=label_replace(raw, 'depth', '9', '', '') | --quiet | match none",
        "y=ref         | x=raw         | --key=pod | pod",
        "y=ref         | x=rate(raw    | --quiet   | parse error",
        "y=ref         | x=raw[5m]     | --quiet   | range vector",
        "y=ref         | raw{s='a'}    | --quiet   | name first",
        "y=ref         | y=raw         | --quiet   | two queries",
        "y=ref         | z=raw         | --quiet   | no column 'x'",
        "y=ref         | x=raw         | --time=t  | --time is not for"
      })
  void whatCannotBeMatchedOrAskedIsRefused(String first, String second, String flag, String cause) {
    Outcome outcome = fit("y ~ x", "--query", first, "--query", second, flag);
    assertThat(outcome.err()).contains(cause).doesNotContain("internal error");
    assertThat(outcome.status()).isEqualTo(2);
  }

  @Test
  void aResumedFitLearnsEverySampleOnce() {
    String state = folder.resolve("state").toString();
    List<JsonNode> results = new ArrayList<>();
    for (String[] run :
        new String[][] {
          {"35m", "20s"}, {"25m", "7s"}, {"24m", "1m"}, {"0.001s", "1m"}, {"0.001s", "1s"}
        }) {
      results.add(
          fit(
                  "y = a*x + b",
                  "--query",
                  "x=raw{s='a'}",
                  "--query",
                  "y=ref{s='a'}",
                  "--state",
                  state,
                  "--delay",
                  run[0],
                  "--step",
                  run[1])
              .result());
    }
    assertThat(results.get(0).get("n").asInt()).isBetween(15, 20);
    assertSameFit(results.get(4), "y = a*x + b");
  }

  @Test
  void followingGoesOnFromTheHistoryWithNoGap() {
    Duration tenth = Duration.ofMillis(100);
    PrometheusSource source =
        new PrometheusSource(server.url(), Map.of())
            .query("y", "live")
            .since(Duration.ofMillis(1500))
            .step(tenth)
            .delay(tenth)
            .follow();
    List<Batch> batches =
        source
            .batches(Fitter.of("y ~ elapsed").build().settings(), ReadOptions.defaults())
            .take(13)
            .collectList()
            .block();
    List<Long> tenths = new ArrayList<>();
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        assertThat(batch.skipped(row)).isNull();
        assertThat(batch.time(row)).isCloseTo(batch.get(0, row) / 10, within(1e-3));
        tenths.add((long) batch.get(0, row));
      }
    }
    assertThat(tenths)
        .isEqualTo(IntStream.range(0, tenths.size()).mapToObj(i -> tenths.get(0) + i).toList());
    assertThat(batches.get(0).isBacklog()).isTrue();
    assertThat(batches).anyMatch(batch -> batch.isMarkedLive() && !batch.isBacklog());
  }

  @Test
  void yamlPredictAndCompareReadItToo() throws IOException {
    String yaml =
        """
        output: json
        fits:
          - formula: y ~ x
            source: %s
            query:
              x: raw{s="a", job="field"}
              y: ref{s="a"}
            since: 1h
        """;
    Path file = Files.writeString(folder.resolve("fits.yaml"), yaml.formatted(server.url()));
    Outcome run = Fluxfit.run("run", file.toString());
    assertSameFit(run.result(), "y ~ x");

    String saved = Files.writeString(folder.resolve("fit.json"), run.out()).toString();
    Outcome predicted =
        Fluxfit.run("predict", saved, server.url(), "--query", "x=raw", "--step", "30s");
    assertThat(predicted.out().lines()).as(predicted.err()).hasSize(1 + 2 * READINGS);
    assertThat(predicted.out()).startsWith("time,");

    Outcome ranked =
        Fluxfit.run(
            "compare",
            server.url(),
            "y ~ elapsed",
            "y ~ x",
            "--query",
            "x=raw",
            "--query",
            "y=ref",
            "--key",
            "s",
            "-o",
            "json");
    assertThat(ranked.events().get(0).get("formula").asText()).isEqualTo("y ~ x");
    assertThat(ranked.events().get(0).get("n").asInt()).isEqualTo(2 * READINGS * 3 / 4);
  }
}
