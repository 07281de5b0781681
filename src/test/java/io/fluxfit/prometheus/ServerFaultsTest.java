package io.fluxfit.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.format.ReadOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;

/** The faults that a real server cannot be made to have. The stand-in's one series is the time. */
@Timeout(60)
class ServerFaultsTest {
  private static final long NOW = 1_800_000_000;
  private static final String EMPTY = "\"status\":\"success\",\"data\":{\"result\":[]}";

  private record Reply(int status, String body) {}

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Queue<Reply> faults = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> notices = new CopyOnWriteArrayList<>();

  ServerFaultsTest() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.add(
        exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
    Map<String, String> form = new HashMap<>();
    for (String pair : new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1))
      form.put(pair.split("=", 2)[0], URLDecoder.decode(pair.split("=", 2)[1], UTF_8));
    Reply reply = faults.isEmpty() ? new Reply(200, sound(form)) : faults.remove();
    exchange
        .getResponseHeaders()
        .add("Content-Type", reply.body.startsWith("{") ? "application/json" : "text/html");
    exchange.getResponseHeaders().add("Location", "/elsewhere?session=s3cret");
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(reply.status, 0);
    exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
    exchange.close();
  }

  private static String sound(Map<String, String> form) {
    String result = "[" + NOW + ",\"" + NOW + "\"]";
    if (form.containsKey("start")) {
      StringJoiner values = new StringJoiner(",", "[{\"metric\":{},\"values\":[", "]}]");
      double end = Double.parseDouble(form.get("end"));
      for (long time = (long) Double.parseDouble(form.get("start")); time <= end; time += 60)
        values.add("[" + time + ",\"" + time + "\"]");
      result = values.toString();
    }
    return "{\"status\":\"success\",\"data\":{\"result\":" + result + "}}";
  }

  private PrometheusSource source(Map<String, String> environment) {
    return new PrometheusSource(
            "prometheus://127.0.0.1:" + server.getAddress().getPort(), environment)
        .query("y", "metric")
        .since(Duration.ofMinutes(9))
        .notices(notices::add);
  }

  private static Flux<Batch> batches(PrometheusSource source) {
    return source.batches(Fitter.of("y ~ elapsed").build().settings(), ReadOptions.defaults());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "503 | <html>restarting</html> | HTTP 503",
        "429 | slow down | HTTP 429",
        "200 | {" + EMPTY + ",\"warnings\":[\"store 2 is down\"]} | store 2 is down",
        "200 | {" + EMPTY + ",\"isPartial\":true} | only part",
        "200 | {\"status\":\"success\",\"data\":{\"result\":[{\"values\":[[1, | cut off"
      })
  void aPageThatFailsOrIsPartialIsAskedForAgain(int status, String body, String cause) {
    PrometheusSource source = source(Map.of());
    source.columns();
    faults.add(new Reply(status, body));
    List<Double> values = new ArrayList<>();
    for (Batch batch : batches(source).toIterable())
      for (int row = 0; row < batch.size(); row++) values.add(batch.get(0, row));
    assertThat(values).hasSize(10).doesNotHaveDuplicates().isSorted();
    assertThat(notices.get(0)).contains(cause, "trying again");
    assertThat(source.outage()).isEmpty();
  }

  @Test
  void aTimeoutMakesThePagesSmaller() {
    PrometheusSource source = source(Map.of());
    source.columns();
    faults.add(
        new Reply(503, "{\"status\":\"error\",\"errorType\":\"timeout\",\"error\":\"too slow\"}"));
    assertThat(batches(source).map(Batch::size).collectList().block()).containsExactly(3, 3, 3, 1);
  }

  @Test
  void aFollowerTellsOfAnOutageAndRidesItOut() {
    PrometheusSource source = source(Map.of()).follow();
    source.columns();
    faults.add(new Reply(404, "no backend"));
    List<String> seen =
        batches(source)
            .take(2)
            .map(
                batch -> batch.size() + " " + batch.isBacklog() + " " + source.outage().isPresent())
            .collectList()
            .block();
    assertThat(seen).containsExactly("0 true true", "1 true false");
  }

  @Test
  void aWarningOfPromqlIsPassedOn() {
    faults.add(new Reply(200, sound(Map.of())));
    faults.add(new Reply(200, "{" + EMPTY + ",\"warnings\":[\"PromQL warning: not a counter\"]}"));
    source(Map.of()).columns();
    assertThat(notices.get(0)).contains("not a counter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "401 | who is s3cret? | FLUXFIT_PROMETHEUS_TOKEN",
        "307 | moved | redirects to /elsewhere,",
        "404 | not found | path prefix",
        "200 | <html>a login page</html> | does not answer as Prometheus does",
        "400 | {\"status\":\"error\",\"errorType\":\"bad_data\",\"error\":\"Bearer s3cret\"} | Bearer ***"
      })
  void aRefusalEndsItAtOnceAndShowsNoSecret(int status, String body, String cause) {
    faults.add(new Reply(status, body));
    assertThatThrownBy(source(Map.of("FLUXFIT_PROMETHEUS_TOKEN", "s3cret\n"))::columns)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
    assertThat(requests).containsExactly("/api/v1/query Bearer s3cret");
  }

  @Test
  void aPasswordComesOnlyFromTheEnvironment() {
    source(Map.of("FLUXFIT_PROMETHEUS_USERNAME", "me", "FLUXFIT_PROMETHEUS_PASSWORD", "s3cret"))
        .columns();
    assertThat(requests).allMatch(request -> request.endsWith(" Basic bWU6czNjcmV0"));
    assertThatThrownBy(() -> new PrometheusSource("prometheus://me:s3cret@127.0.0.1", Map.of()))
        .hasMessageNotContaining("s3cret");
    assertThatThrownBy(() -> source(Map.of("FLUXFIT_PROMETHEUS_TOKEN", "s3cret\nX: y")))
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aServerThatNeverAnswersIsGivenUpSoon() {
    for (int i = 0; i < 10; i++) faults.add(new Reply(502, "bad gateway"));
    assertThatThrownBy(source(Map.of())::columns).hasMessageContaining("HTTP 502");
    assertThat(requests).hasSize(3);
  }
}
