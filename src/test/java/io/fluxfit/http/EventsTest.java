package io.fluxfit.http;

import static io.fluxfit.testing.Client.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.fit.Event;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Programs;
import java.io.EOFException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class EventsTest {
  @Test
  void aSubscriberGetsEveryStepAndTheLastResult() throws Exception {
    try (Served served = new Served();
        Wire wire = served.wire().subscribe("?emit=step,result")) {
      served.client.post(Line.csv(0, 2_000));
      for (int n = 1; n <= 2_000; n++) assertThat(wire.event().get("n").asInt()).isEqualTo(n);
      served.session.stop();
      JsonNode event = wire.event();
      while (event.get("type").asText().equals("step")) event = wire.event();
      Line.assertFits(event, 0, 2_000);
      served.fit.close();
      assertThatThrownBy(wire::event).isInstanceOf(EOFException.class);
    }
  }

  @Test
  void aSubscriberCanChooseAKeyAndTypes() throws Exception {
    try (Served served = Served.keyed();
        Wire wire = served.wire().subscribe("?key=b&emit=prediction")) {
      served.client.post("unit,x,y\nb,1,2\nb,2,4\nb,3,6\na,9,\nb,10,\n");
      JsonNode event = wire.event();
      assertThat(event.get("key").asText()).isEqualTo("b");
      assertThat(event.get("row").asInt()).isEqualTo(5);
      assertThat(served.client.get("/api/fits/fit/events?emit=all").error()).contains("anomaly");
    }
  }

  @Test
  void aStalledSubscriberHoldsNothingUpAndIsToldWhatItMissed() throws Exception {
    int rows = 300_000;
    try (Served served = new Served();
        Wire wire = served.wire().subscribe("?emit=step")) {
      for (int from = 0; from < rows; from += 50_000)
        assertThat(served.client.post(Line.csv(from, from + 50_000)).status()).isEqualTo(200);
      long seen = 0;
      long missed = 0;
      while (seen + missed < rows) {
        JsonNode event = wire.event();
        if (event.get("type").asText().equals("missed")) missed += event.get("count").asLong();
        else seen++;
      }
      assertThat(missed).isPositive();
      assertThat(seen + missed).isEqualTo(rows);
      served.client.post(Line.csv(rows, rows + 1));
      assertThat(wire.event().get("n").asInt()).isEqualTo(rows + 1);
    }
  }

  @Test
  void aSubscriberThatLeavesFreesItsPlace() throws Exception {
    try (Served served = new Served(new Limits(9, 1, PATIENCE, 999, 999, 999))) {
      served.wire().subscribe("").close();
      Programs.await("its end", PATIENCE, () -> !served.fit.observer().needsEvery(Event.Type.STEP));
      try (Wire wire = served.wire().subscribe("")) {
        assertThat(served.client.get("/api/fits/fit/events").status()).isEqualTo(429);
        served.client.post(Line.csv(0, 1));
        assertThat(wire.event().get("n").asInt()).isOne();
      }
    }
  }
}
