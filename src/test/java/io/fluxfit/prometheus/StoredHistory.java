package io.fluxfit.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real Prometheus on loopback that holds the samples it is given, and scrapes nothing. */
final class StoredHistory implements AutoCloseable {
  private final String address = "127.0.0.1:" + Programs.freePort();
  private final Process process;

  /** {@code samples} are lines of OpenMetrics. The API is under the path /prom. */
  StoredHistory(Path folder, CharSequence samples, String... flags)
      throws IOException, InterruptedException {
    Path text = Files.writeString(folder.resolve("samples.txt"), samples + "# EOF\n");
    Path data = folder.resolve("data");
    Path log = folder.resolve("log");
    String promtool = Programs.require("promtool").toString();
    List<String> backfill =
        List.of(
            promtool,
            "tsdb",
            "create-blocks-from",
            "openmetrics",
            "--max-block-duration=54h",
            text.toString(),
            data.toString());
    assertThat(start(backfill, log).waitFor()).as(Files.readString(log)).isZero();
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.require("prometheus").toString(),
                "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), "{}"),
                "--storage.tsdb.path=" + data,
                "--web.listen-address=" + address,
                "--web.route-prefix=/prom"));
    command.addAll(List.of(flags));
    process = start(command, log);
    Programs.await("Prometheus", Duration.ofMinutes(1), () -> !process.isAlive() || isReady());
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  private static Process start(List<String> command, Path log) throws IOException {
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  private boolean isReady() throws IOException {
    URI ready = URI.create("http://" + address + "/prom/-/ready");
    return ((HttpURLConnection) ready.toURL().openConnection()).getResponseCode() == 200;
  }

  String url() {
    return "prometheus://" + address + "/prom";
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
