package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A process that serves the page on a loopback port. Closing it kills it. */
final class Served implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String url;
  private final String token;
  private final ProcessBuilder command;
  private Fluxfit.Running running;

  /** With an empty token, anyone may look. */
  Served(String token, String... words) throws IOException, InterruptedException {
    int port = Programs.freePort();
    this.token = token;
    url = "http://127.0.0.1:" + port + "/";
    List<String> args = new ArrayList<>(List.of(words));
    args.add("--serve=" + port);
    command = Fluxfit.command(List.of("-Xmx512m"), args.toArray(new String[0]));
    command.environment().put("FLUXFIT_TOKEN", token);
    start();
  }

  /** Starts it again after {@link #close}, on the same port. */
  void start() throws IOException, InterruptedException {
    running = Fluxfit.start(command);
    Programs.await("the server", Duration.ofMinutes(1), () -> err().contains("serving"));
  }

  void post(String fit, String csv) throws IOException, InterruptedException {
    send("POST", "api/fits/" + fit + "/observations", csv);
  }

  void reset(String fit) throws IOException, InterruptedException {
    send("DELETE", "api/fits/" + fit, "");
  }

  /** The Content-Security-Policy that the page comes with. */
  String policy() throws IOException, InterruptedException {
    return send("GET", "", "").headers().firstValue("Content-Security-Policy").orElseThrow();
  }

  private HttpResponse<String> send(String method, String path, String csv)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "text/csv")
            .method(method, HttpRequest.BodyPublishers.ofString(csv))
            .build();
    HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    return response;
  }

  String err() throws IOException {
    return running.err();
  }

  @Override
  public void close() throws IOException {
    running.close();
  }
}
