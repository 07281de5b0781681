package io.fluxfit.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Client.Reply;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ScoreRequestTest {
  private static Reply score(Served served, String query, String rows) throws Exception {
    return served.client.send("POST", "/api/fits/fit/score" + query, BodyPublishers.ofString(rows));
  }

  @Test
  void rowsAreScoredAndNotLearned() throws Exception {
    try (Served served = Served.keyed()) {
      served.client.post("unit,x,y\na,0,0.1\na,0,-0.1\na,1,2.1\na,1,1.9\nb,1,1\n");
      String later = "unit,x,y\na,0,0\na,1,6\na,1,\nb,1,50\n";
      JsonNode score = score(served, "?key=a", later).json();
      assertThat(score.get("n").asInt()).isEqualTo(2);
      assertThat(score.get("skipped").asInt()).isEqualTo(2);
      assertThat(score.get("bias").asDouble()).isCloseTo(-2, within(1e-9));
      assertThat(score.get("coverage").asDouble()).isEqualTo(0.5);
      assertThat(served.client.get("/api/fits/fit?key=a").json().get("n").asInt()).isEqualTo(4);
      assertThat(score(served, "?key=b", later).json().get("problem").isTextual()).isTrue();
      assertThat(score(served, "", later).error()).contains("add key=");
      assertThat(score(served, "?key=a", "p,q\n1,2\n").status()).isEqualTo(400);
    }
  }
}
