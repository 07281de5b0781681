package io.fluxfit.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Client.Reply;
import io.fluxfit.testing.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds docs/openapi.yaml to what the server does. */
class OpenApiTest {
  private static final String FIT = "/api/fits/{name}";
  private final JsonNode api;

  OpenApiTest() throws IOException {
    String yaml = Files.readString(Path.of("docs/openapi.yaml"));
    api =
        new ObjectMapper()
            .valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
  }

  /** What is wrong with a body, a field that is not described included. */
  private List<?> faults(String method, String path, int status, String type, JsonNode body) {
    JsonNode responses = api.get("paths").get(path).get(method).get("responses");
    JsonNode response =
        status == 200
            ? responses.get("200")
            : api.at(responses.at("/default/$ref").asText().substring(1));
    ObjectNode schema = response.get("content").get(type).get("schema").deepCopy();
    schema.put("unevaluatedProperties", false).set("components", api.get("components"));
    if (schema.get("items") instanceof ObjectNode items) items.put("unevaluatedProperties", false);
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(schema)
        .validate(body);
  }

  private void check(String method, String path, Reply reply) {
    String type = reply.headers().firstValue("Content-Type").orElseThrow();
    assertThat(faults(method, path, reply.status(), type, reply.json())).as(reply.body()).isEmpty();
  }

  @Test
  void describesEveryRouteAndNoOther() {
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : api.get("paths").properties())
      path.getValue().fieldNames().forEachRemaining(m -> described.add(m + " " + path.getKey()));
    described.removeIf(entry -> entry.startsWith("parameters"));
    try (Served served = new Served()) {
      assertThat(served.server.endpoints)
          .filteredOn(endpoint -> !endpoint.path().startsWith("/page/"))
          .map(
              endpoint -> endpoint.method().name().toLowerCase(Locale.ROOT) + " " + endpoint.path())
          .containsExactlyInAnyOrderElementsOf(described);
    }
  }

  @Test
  void answersMatchTheirSchemas() throws Exception {
    try (Served served = new Served();
        Served keyed = Served.keyed()) {
      Client client = served.client;
      check("get", FIT, client.get("/api/fits/fit"));
      String posts = FIT + "/observations";
      for (JsonNode body : api.get("paths").get(posts).at("/post/requestBody/content")) {
        Reply reply = client.post(body.get("example").asText());
        assertThat(reply.json().get("accepted").asInt()).isPositive();
        check("post", posts, reply);
      }
      check("post", posts, client.post("p,q\n1,2\n"));
      check("get", FIT, client.get("/api/fits/fit"));
      check("get", FIT, client.get("/api/fits/none"));
      check("get", FIT + "/predict", client.get("/api/fits/fit/predict?x=3"));
      check("get", FIT + "/solve", client.get("/api/fits/fit/solve?y=3"));
      check("get", "/healthz", client.get("/healthz"));
      check("delete", FIT, client.delete("/api/fits/fit"));
      keyed.client.post("unit,x,y\na,1,2\nb,,2\n");
      keyed.fits.add("waiting");
      check("get", FIT, keyed.client.get("/api/fits/fit"));
      check("get", "/api/fits", keyed.client.get("/api/fits"));
      ObjectNode undescribed = ((ObjectNode) client.result()).put("extra", 1);
      assertThat(faults("get", FIT, 200, "application/json", undescribed)).isNotEmpty();
    }
  }

  @Test
  void eventsMatchTheirSchemas() throws Exception {
    try (Served served = new Served();
        Wire wire = served.wire().subscribe("?emit=step,prediction,anomaly,change,result")) {
      StringBuilder shift = new StringBuilder("50,900\n").append(Line.rows(600, 700));
      for (int row = 700; row < 900; row++)
        shift.append(Line.x(row) + "," + (Line.y(row) + 9) + "\n");
      served.client.post(Line.csv(0, 600) + shift);
      served.session.stop();
      Set<String> types = new HashSet<>();
      while (!types.contains("result")) {
        JsonNode event = wire.event();
        if (types.add(event.get("type").asText()))
          assertThat(faults("get", FIT + "/events", 200, "text/event-stream", event)).isEmpty();
      }
      assertThat(types).contains("step", "prediction", "anomaly", "change");
    }
  }
}
