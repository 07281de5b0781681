package io.fluxfit.http;

import static io.fluxfit.testing.Client.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Line;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ApiTest {
  private static final String FLEET =
      "unit,x,y\na/1 &é,1,2\na/1 &é,2,4\na/1 &é,3,6\nb,1,3\nb,2,6\nb,3,9\n";

  @Test
  void readsPredictsAndResets() throws Exception {
    try (Served served = new Served()) {
      Client client = served.client;
      assertThat(served.n()).isZero();
      assertThat(client.get("/api/fits/fit/predict?x=3").json().get("predicted").isNull()).isTrue();
      client.post(Line.csv(0, 500));
      JsonNode params = client.result().get("params");
      JsonNode prediction = client.get("/api/fits/fit/predict?x=1e+1").json();
      assertThat(prediction.get("predicted").asDouble())
          .isCloseTo(10 * params.get("a").asDouble() + params.get("b").asDouble(), within(1e-9))
          .isStrictlyBetween(prediction.get("low").asDouble(), prediction.get("high").asDouble());
      assertThat(client.get("/api/fits").json().at("/0/observations").asInt()).isEqualTo(500);
      assertThat(client.delete("/api/fits/fit").status()).isEqualTo(200);
      client.post(Line.csv(500, 600));
      Line.assertFits(client.result(), 500, 600);
    }
  }

  @Test
  void eachKeyIsItsOwnFit() throws Exception {
    try (Served served = Served.keyed()) {
      Client client = served.client;
      assertThat(client.delete("/api/fits/fit").error()).contains("all=true");
      client.post(FLEET);
      String first = "/api/fits/fit?key=a%2F1%20%26%C3%A9";
      assertThat(client.get(first).json().at("/params/a").asDouble()).isCloseTo(2, within(1e-9));
      assertThat(client.get("/api/fits/fit?key=new").json().get("n").asInt()).isZero();
      JsonNode page = client.get("/api/fits/fit?offset=1&limit=1").json();
      assertThat(page.get("keys").asInt()).isEqualTo(2);
      assertThat(page.get("results").findValuesAsText("key")).containsExactly("b");
      assertThat(client.get("/api/fits/fit/predict?x=1").error()).contains("key=");
      for (String slip :
          new String[] {"", "?key=", "?keys=b", "?key=a&key=b", "?all=false", "?all=true&key=b"})
        assertThat(client.delete("/api/fits/fit" + slip).status()).isEqualTo(400);
      assertThat(client.delete("/api/fits/fit?key=new").status()).isEqualTo(404);
      client.delete(first);
      assertThat(client.result().findValuesAsText("n")).containsExactly("0", "3");
      assertThat(client.delete("/api/fits/fit?all=true").json().get("reset").asInt()).isEqualTo(2);
    }
  }

  @Test
  void aPredictionTakesTheNextRowAndTheChosenOptimizer() throws Exception {
    var fit = Fitter.of("y = a*row + b*x", "x").optimizer("adam").optimizer("auto");
    try (Served served = new Served(fit, ReadOptions.defaults(), Limits.USUAL, null)) {
      served.client.post("x,y\n1,1\n1,3\n1,5\n1,7\n");
      JsonNode next = served.client.get("/api/fits/fit/predict?x=1&optimizer=auto").json();
      assertThat(next.get("predicted").asDouble()).isCloseTo(9, within(1e-9));
      assertThat(served.client.get("/api/fits/fit?optimizer=gd").error()).contains("adam, auto");
    }
  }

  @Test
  void aPredictionRefusesNamesThatItDoesNotKnow() throws Exception {
    var fit = Fitter.of("y = a*elapsed + b*x", "x");
    try (Served served = new Served(fit, ReadOptions.defaults(), Limits.USUAL, null)) {
      Client.Reply refusal = served.client.get("/api/fits/fit/predict?x=1&time=2030-01-01");
      assertThat(refusal.status()).isEqualTo(400);
      assertThat(refusal.error()).contains("no 'time'", "x, elapsed", "since the first row");
      assertThat(served.client.get("/api/fits/fit/predict?x=1&row=5").status()).isEqualTo(400);
      assertThat(served.client.get("/api/fits/fit/predict?x=1&elapsed=5").status()).isEqualTo(200);
    }
  }

  @Test
  void anOutageFailsHealthEvenWithoutASession() throws Exception {
    try (Served served = new Served()) {
      served.fits.add("spread").watchOutage(() -> Optional.of("the broker is away"));
      assertThat(served.client.isHealthy()).isFalse();
      assertThat(served.client.get("/api/fits").json().at("/1/trouble").asText())
          .isEqualTo("the broker is away");
    }
  }

  @Test
  void mistakesAreNamed() throws Exception {
    try (Served served = new Served();
        Wire wire = served.wire()) {
      Client client = served.client;
      assertThat(client.get("/api/fits/fat").error()).contains("the fits are: fit");
      assertThat(client.get("/nowhere").status()).isEqualTo(404);
      assertThat(client.get("/api/fits/fit/observations").headers().allValues("Allow"))
          .containsExactly("POST");
      assertThat(client.get("/api/fits/fit/predict").error()).contains("add x=");
      assertThat(client.get("/api/fits/fit/predict?x=NaN").error()).contains("must be a number");
      assertThat(wire.send("GET /api/fits/fit?key=5% HTTP/1.1\r\n\r\n").status()).isEqualTo(400);
      assertThat(client.get("/healthz", "Padding", "x".repeat(20_000)).status()).isEqualTo(431);
    }
  }

  @Test
  void aFitThatFailsFailsHealthAndNoOther() throws Exception {
    try (Served served = new Served()) {
      Client client = served.client;
      assertThat(client.send("HEAD", "/healthz", BodyPublishers.noBody()).status()).isEqualTo(200);
      served.fits.add("kiln/1").fail("it broke");
      assertThat(client.isHealthy()).isFalse();
      assertThat(client.get("/api/fits/kiln%2F1").error()).isEqualTo("it broke");
      assertThat(client.get("/api/fits").json().at("/1/trouble").asText()).isEqualTo("it broke");
      assertThat(client.post(Line.csv(0, 5)).status()).isEqualTo(200);
    }
  }

  @Test
  void metricsHavePrometheusContentType() throws Exception {
    try (Served served = new Served()) {
      assertThat(served.client.get("/metrics").headers().allValues("Content-Type"))
          .containsExactly("text/plain; version=0.0.4; charset=utf-8");
    }
  }

  @Test
  void connectionsPastTheLimitAreToldSo() throws Exception {
    String request = "GET /healthz HTTP/1.1\r\n\r\n";
    try (Served served = new Served(new Limits(2, 1, PATIENCE, 999, 999, 999));
        Wire first = served.wire();
        Wire second = served.wire()) {
      assertThat(first.send(request).status()).isEqualTo(200);
      assertThat(second.send(request).status()).isEqualTo(200);
      try (Wire silent = served.wire()) {
        assertThat(served.client.get("/healthz").status()).isEqualTo(429);
        assertThat(first.send(request).status()).isEqualTo(200);
        assertThat(silent.send(request).status()).isEqualTo(429);
      }
    }
  }

  @Test
  void aPortInUseIsNamed() {
    try (Served served = new Served()) {
      Access same = new Access("127.0.0.1", served.server.port(), null, false);
      assertThatThrownBy(() -> new Server(same, new Fits(), () -> "", message -> message))
          .hasMessageContaining("127.0.0.1:" + served.server.port());
    }
  }
}
