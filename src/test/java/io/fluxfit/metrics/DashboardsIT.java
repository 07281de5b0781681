package io.fluxfit.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Observation;
import io.fluxfit.http.PrometheusMetrics;
import io.fluxfit.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Runs the checks in src/test/js/dashboards, which need Grafana's JavaScript libraries. */
class DashboardsIT {
  @Test
  void theJsonSuitsGrafana() throws Exception {
    assertThat(Tools.run(Tools.nodeTest("static.test.js"))).contains("fail 0");
  }

  @Test
  void theDemoAndTheReadmesDataReachEveryPanel(@TempDir Path folder) throws Exception {
    ProcessBuilder checks = Tools.nodeTest("live.test.js");
    List.of("prometheus", "mosquitto", "mosquitto_pub", "curl").forEach(Programs::require);
    try (Stack stack = new Stack(folder);
        Instance first = new Instance("first", "moving");
        Instance second = new Instance("moving", "second")) {
      stack.start(List.of(first.address(), second.address()));
      for (String program : List.of("curl", "mosquitto_pub"))
        Tools.run(Tools.command("bash", "-c", stack.redirect(fromReadme(program))));
      checks.environment().put("PROMETHEUS_URL", stack.prometheusUrl());

      assertThat(Tools.run(checks)).contains("fail 0");
    }
  }

  /** Serves the meters of some keys of the fit {@code shared}, as a Kafka instance does. */
  private static final class Instance implements AutoCloseable {
    private final PrometheusMetrics metrics = new PrometheusMetrics(10, 1_000);
    private final DisposableServer server;

    Instance(String... keys) {
      Flux<Observation> rows =
          Flux.just(keys)
              .concatMap(
                  key ->
                      Flux.range(0, 20)
                          .map(
                              x ->
                                  Observation.of(x, reading(key, x))
                                      .withKey(key)
                                      .at(Instant.ofEpochSecond(x))));
      Fitter.of("y = a*x + b", "x")
          .name("shared")
          .reach(100)
          .derive("1 / a", "1/a")
          .observedBy(metrics.fits())
          .build()
          .results(rows)
          .blockLast(Duration.ofMinutes(1));
      server =
          HttpServer.create()
              .host("127.0.0.1")
              .handle(
                  (request, response) ->
                      response
                          .header("Content-Type", "text/plain; version=0.0.4")
                          .sendString(Mono.fromSupplier(metrics::scrape)))
              .bindNow();
    }

    /** The first key's fit is exact, and the second's falls. */
    private static double reading(String key, int x) {
      return key.equals("first") ? 0.1 * x + 0.3 : (key.equals("second") ? -x : x) + x % 3;
    }

    String address() {
      return "127.0.0.1:" + server.port();
    }

    @Override
    public void close() {
      server.disposeNow();
      metrics.close();
    }
  }

  private static String fromReadme(String program) throws Exception {
    String readme = Files.readString(Path.of("README.md"));
    String section =
        readme.split("## Your own data on the dashboard\n", -1)[1].split("\n## ", -1)[0];
    List<String> commands =
        section
            .replace("\\\n", "")
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith(program + " "))
            .toList();
    assertThat(commands).hasSize(1);
    return commands.get(0);
  }
}
