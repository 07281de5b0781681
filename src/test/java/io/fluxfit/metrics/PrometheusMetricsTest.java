package io.fluxfit.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Observation;
import io.fluxfit.http.PrometheusMetrics;
import io.fluxfit.metrics.base.BrokerMetrics;
import io.fluxfit.metrics.base.BrokerStatus;
import io.fluxfit.metrics.base.Metric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class PrometheusMetricsTest {
  private static final String AWKWARD_KEY = "\u001b\u202eé\"} 1\nfake{a=\"\\";

  @Test
  void hasTheDocumentedNamesAndKeepsKeysAndNamesAsText() throws Exception {
    String text = scrape();
    String manual = Files.readString(Path.of("docs/monitoring.md"));

    assertThat(text)
        .contains("key=\"\\\\u001b\\\\u202eé\\\"} 1\\nfake{a=\\\"\\\\\"", "jvm_memory_used_bytes{")
        .contains("name=\"\\\\u001b\\\\u202eé\\\"} 1")
        .doesNotContain("\nfake");
    assertThat(
            text.lines()
                .filter(line -> line.startsWith("# TYPE fluxfit_"))
                .map(line -> line.split(" ", -1)[2]))
        // A key has the meter of warnings only while it has a warning.
        .hasSizeGreaterThanOrEqualTo(Metric.values().length - 1)
        .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
  }

  @Test
  void passesPromtool(@TempDir Path folder) throws Exception {
    Path text = Files.writeString(folder.resolve("metrics.txt"), scrape());

    assertThat(
            Tools.run(Tools.command("promtool", "check", "metrics").redirectInput(text.toFile())))
        .isEmpty();
  }

  private static String scrape() {
    try (PrometheusMetrics metrics = new PrometheusMetrics(10, 1_000)) {
      Fitter fitter =
          Fitter.of("y = a*x + b", "x")
              .reach(9)
              .derive(AWKWARD_KEY, "1/a")
              .observedBy(metrics.fits())
              .build();
      metrics.fits().forEngine(fitter.settings()).onSaved();
      BrokerMetrics brokers = metrics.brokers("fit");
      brokers.watchSource(() -> true);
      brokers.watchSubscriber(() -> new BrokerStatus(true, 1, 0, 600, 3_600));
      brokers.watchDropped(() -> 3);
      fitter
          .results(
              Flux.range(0, 20)
                  .map(x -> Observation.of(x, x % 3).withKey(AWKWARD_KEY))
                  .concatWith(
                      Flux.range(0, 20)
                          .map(
                              x ->
                                  Observation.of(x, x % 3)
                                      .at(Instant.ofEpochSecond(x))
                                      .withKey("timed"))))
          .blockLast(Duration.ofSeconds(60));
      return metrics.scrape();
    }
  }
}
