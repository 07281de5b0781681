package io.fluxfit;

import static io.fluxfit.testing.Client.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Client.Reply;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Jdk;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Manual;
import io.fluxfit.testing.ManualExample;
import io.fluxfit.testing.Programs;
import io.fluxfit.write.EventJson;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The manual's WebFlux service, built on the installed library, fed, killed and monitored. */
class SpringBootIT {
  private static final Path RESOURCES = Path.of("src/test/resources/spring-boot");
  private static final String VERSION = System.getProperty("fluxfit.version");

  /** What the dashboards' variables are set to. */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "fit", "fit",
          "key", "s1",
          "optimizer", "auto",
          "parameter", "gain",
          "across", "gain",
          "up", "offset",
          "instance", ".*",
          "__rate_interval", "1m",
          "__range", "1m");

  /** Queries that have nothing to show for a sound fit without a broker. */
  private static final Pattern QUIET =
      Pattern.compile(
          "^sum by \\(fit, key\\) \\(increase\\(fluxfit_changes|fluxfit_broker_|^sum by \\(reason\\)|fluxfit_(reach|derived|half_life)");

  /** Each release of Boot, and the Jackson that it brings. */
  private static final Map<String, String> JACKSONS =
      Map.of("3.5.16", "jackson-databind-2", "4.2.0", "jackson-databind-3");

  @TempDir Path folder;

  /** Both at once, since most of the time goes on starting JVMs and waiting for scrapes. */
  @Test
  void aServiceFindsItsFitAgainAndFillsTheDashboards() throws Exception {
    Programs.require("prometheus");
    build();
    Map<String, FutureTask<?>> trials = new TreeMap<>();
    for (String boot : JACKSONS.keySet()) {
      FutureTask<?> trial =
          new FutureTask<>(
              () -> {
                new Service(folder.resolve(boot), JACKSONS.get(boot)).feedKillAndMonitor();
                return boot;
              });
      trials.put(boot, trial);
      new Thread(trial).start();
    }
    assertAll(
        trials.entrySet().stream()
            .map(
                trial ->
                    () ->
                        assertThatCode(trial.getValue()::get)
                            .as("Boot " + trial.getKey())
                            .doesNotThrowAnyException()));
  }

  /** Builds the service for each Boot, as the modules of one run of Maven. */
  private void build() throws Exception {
    List<String> blocks = Manual.blocks("docs/library.md", "xml");
    StringBuilder modules = new StringBuilder();
    for (String boot : JACKSONS.keySet()) {
      Path sources = Files.createDirectories(folder.resolve(boot + "/src/main/java/example"));
      Files.writeString(
          folder.resolve(boot + "/pom.xml"),
          Files.readString(RESOURCES.resolve("pom.xml"))
              .replace("BOOT_VERSION", boot)
              .replace("<!-- FROM_THE_MANUAL -->", blocks.get(0) + blocks.get(1)));
      Files.copy(RESOURCES.resolve("ReadBack.java"), sources.resolve("ReadBack.java"));
      for (ManualExample example : ManualExample.needing("spring"))
        Files.writeString(sources.resolve(example.className() + ".java"), example.text());
      modules.append("<module>").append(boot).append("</module>");
    }
    Files.writeString(
        folder.resolve("pom.xml"),
        Files.readString(RESOURCES.resolve("all.xml")).replace("<!-- MODULES -->", modules));
    ProcessBuilder maven =
        new ProcessBuilder(
            Programs.require("mvn").toString(),
            "-B",
            "-q",
            "-Dmaven.repo.local=" + install(),
            "compile");
    maven
        .environment()
        .merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, quick) -> own + " " + quick);
    try (Running build = Fluxfit.start(maven.directory(folder.toFile()))) {
      Outcome outcome = build.await();
      assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    }
  }

  /**
   * Installs the library in a repository of the test's own. All but fluxfit are links into the
   * user's, so that nothing is fetched twice and a real installation is left alone.
   */
  private Path install() throws IOException {
    Path real = Path.of(System.getProperty("fluxfit.repository"));
    Path own = folder.resolve("repository");
    linkAllBut("io", real, own);
    linkAllBut("fluxfit", real.resolve("io"), own.resolve("io"));
    Path installed = Files.createDirectories(own.resolve("io/fluxfit/fluxfit/" + VERSION));
    String name = "fluxfit-" + VERSION;
    Files.copy(Path.of("target", name + ".jar"), installed.resolve(name + ".jar"));
    Files.copy(Path.of("pom.xml"), installed.resolve(name + ".pom"));
    return own;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList())
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry.toAbsolutePath());
    }
  }

  /** The service under one Boot, with a Prometheus of its own. */
  private static final class Service {
    private final Client service = new Client(Programs.freePort());
    private final Client queries = new Client(Programs.freePort());
    private final Path folder;
    private final String libraries;

    Service(Path folder, String jackson) throws IOException {
      this.folder = folder;
      libraries = Files.readString(folder.resolve("class-path.txt"));
      assertThat(libraries).containsOnlyOnce("jackson-databind-").contains(jackson);
    }

    void feedKillAndMonitor() throws Exception {
      try (Running prometheus = startPrometheus(queries.port())) {
        try (Running first = start()) {
          assertThat(service.get("/fits/s1").status()).isEqualTo(404);
          feed(0, 200);
          feed(200, 201);
          first.kill();
        }
        try (Running second = start()) {
          checkResult(201);
          // A rate is of what happened between two scrapes.
          feed(201, 250);
          awaitScrape(queries, 250);
          feed(250, 300);
          Result expected = checkResult(300);
          checkReadingBack(expected.calibration());
          checkDashboards(queries, expected);
          assertThat(prometheus.process().isAlive()).isTrue();
          assertThat(second.terminate().out()).doesNotContain("Exception", "ERROR");
        }
      }
    }

    private Running start() throws Exception {
      Running running =
          Fluxfit.start(
              Jdk.java(
                      "target/classes" + File.pathSeparator + libraries,
                      "example.Calibrator",
                      "--server.address=127.0.0.1",
                      "--server.port=" + service.port(),
                      "--management.endpoints.web.exposure.include=prometheus")
                  .directory(folder.toFile()));
      try {
        Programs.await(
            "the service",
            PATIENCE.multipliedBy(2),
            () -> !running.process().isAlive() || running.out().contains("Started Calibrator"));
        assertThat(running.process().isAlive()).as(running.out() + running.err()).isTrue();
        return running;
      } catch (AssertionError failure) {
        running.close();
        throw failure;
      }
    }

    private Running startPrometheus(int port) throws IOException {
      String config =
          """
        global: { scrape_interval: 1s }
        scrape_configs:
          - job_name: fluxfit-service
            metrics_path: /actuator/prometheus
            static_configs: [{ targets: ["127.0.0.1:%d"] }]
        """;
      Files.writeString(folder.resolve("prometheus.yml"), config.formatted(service.port()));
      return Fluxfit.start(
          new ProcessBuilder(
                  Programs.require("prometheus").toString(),
                  "--config.file=prometheus.yml",
                  "--storage.tsdb.path=metrics",
                  "--web.listen-address=127.0.0.1:" + port)
              .directory(folder.toFile()));
    }

    private Reply post(String path, String type, String body) throws Exception {
      Reply reply = service.send("POST", path, BodyPublishers.ofString(body), "Content-Type", type);
      assertThat(reply.status()).as(reply.body()).isEqualTo(200);
      return reply;
    }

    private static Instant time(int row) {
      return Instant.parse("2026-01-01T00:00:00Z").plusSeconds(row);
    }

    private void feed(int from, int to) throws Exception {
      StringBuilder lines = new StringBuilder();
      for (int row = from; row < to; row++) {
        lines.append(
            "{\"reference\":%s,\"raw\":%s,\"sensor\":\"s1\",\"time\":\"%s\"}\n"
                .formatted(Line.y(row), Line.x(row), time(row)));
      }
      post("/readings", "application/x-ndjson", lines.toString());
    }

    /** Checks the service's result against that of the first rows, which it returns. */
    private Result checkResult(int rows) throws Exception {
      Result expected =
          Fitter.of("reference = gain*raw + offset", "raw")
              .build()
              .results(
                  Flux.range(0, rows)
                      .map(
                          row ->
                              Observation.of(Line.x(row), Line.y(row)).withKey("s1").at(time(row))))
              .blockLast();
      JsonNode wanted = Client.parse(EventJson.text(expected));
      JsonNode got = service.get("/fits/s1").json();
      assertThat(got.fieldNames()).toIterable().containsExactlyElementsOf(wanted::fieldNames);
      for (String field : List.of("type", "key", "time", "status", "formula", "n"))
        assertThat(got.get(field)).as(field).isEqualTo(wanted.get(field));
      for (String number : List.of("/params/gain", "/params/offset", "/covariance/0/1"))
        assertThat(got.at(number).asDouble()).isCloseTo(wanted.at(number).asDouble(), within(1e-9));
      return expected;
    }

    private void checkReadingBack(Calibration expected) throws Exception {
      String result = service.get("/fits/s1").body();
      for (String saved :
          List.of(result, post("/calibration", "application/json", result).body())) {
        assertThat(post("/predict/512", "application/json", saved).json().get("high").asDouble())
            .isCloseTo(expected.predict(512).high(), within(1e-7));
      }
    }
  }

  private static void checkDashboards(Client prometheus, Result expected) throws Exception {
    List<String> empty = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("dashboards"))) {
      for (Path file : files.filter(file -> file.toString().endsWith(".json")).toList())
        empty.addAll(Client.parse(Files.readString(file)).findValuesAsText("expr"));
    }
    assertThat(empty).hasSizeGreaterThan(40);
    empty.removeIf(query -> QUIET.matcher(query).find());
    awaitScrape(prometheus, expected.n());
    // A rate needs a second scrape.
    for (int round = 0; round < 40 && !empty.isEmpty(); round++) {
      if (round > 0) Thread.sleep(250);
      for (String query : List.copyOf(empty))
        if (!ask(prometheus, query).isEmpty()) empty.remove(query);
    }
    assertThat(empty).as("queries without data").isEmpty();
    assertThat(ask(prometheus, "fluxfit_parameter{parameter=\"gain\"}").at("/0/value/1").asDouble())
        .isCloseTo(expected.parameters().get("gain"), within(1e-9));
  }

  private static void awaitScrape(Client prometheus, long rows) throws Exception {
    Programs.await(
        "a scrape of " + rows + " rows",
        PATIENCE,
        () -> ask(prometheus, "fluxfit_rows").at("/0/value/1").asLong() == rows);
  }

  private static JsonNode ask(Client prometheus, String query) throws Exception {
    String filled =
        Pattern.compile("\\$([a-z_]+)")
            .matcher(query)
            .replaceAll(variable -> VARIABLES.getOrDefault(variable.group(1), ".*"));
    Reply reply = prometheus.get("/api/v1/query?query=" + URLEncoder.encode(filled, UTF_8));
    if (reply.status() != 200) throw new IOException(filled + ": " + reply.body());
    return reply.json().at("/data/result");
  }
}
