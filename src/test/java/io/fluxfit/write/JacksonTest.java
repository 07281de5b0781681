package io.fluxfit.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.Line;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** Events and calibrations under an application's own mapper. SpringBootIT has Jackson 3. */
class JacksonTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** With a spike at row 100 and a shift from row 200. */
  private static final Flux<Observation> ROWS =
      Flux.range(0, 260)
          .map(
              i ->
                  Observation.of(Line.x(i), Line.y(i) + (i == 100 || i >= 200 ? 60 : 0))
                      .withKey("k"));

  @Test
  void everyTypeOfEventIsWrittenAsTheCommandLineWritesIt() throws Exception {
    List<Event> events =
        Fitter.of(Line.FORMULA, "x")
            .derive("c", "a/b")
            .reach(90)
            .build()
            .events(ROWS)
            .collectList()
            .block();
    assertThat(events).extracting(Event::type).contains(Event.Type.values());
    for (Event event : events) {
      assertThat(JSON.readTree(JSON.writeValueAsString(event)).toString())
          .isEqualTo(JSON.readTree(EventJson.text(event)).toString());
    }
  }

  @Test
  void aCalibrationComesBackFromItselfOrItsResultWhateverTheOrderOfTheFields() throws Exception {
    ObjectMapper sorting = JSON.copy().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    for (FitterBuilder builder :
        List.of(
            Fitter.of("y = slope*x + offset", "x"),
            Fitter.of("y = slope*x + offset", "x").absoluteWeights(true),
            Fitter.of(Formula.parse("y = z*x^p + b").fixing(Map.of("b", 2.0)), "x"))) {
      Result result =
          builder.build().results(ROWS.take(90).map(row -> row.withWeight(4))).blockLast();
      Calibration light = result.calibration().withWeight(0.5);
      for (ObjectMapper json : List.of(JSON, sorting)) {
        assertSame(
            json.readValue(json.writeValueAsString(result), Calibration.class),
            result.calibration());
        assertSame(json.readValue(json.writeValueAsString(light), Calibration.class), light);
      }
    }
  }

  private static void assertSame(Calibration read, Calibration original) {
    for (double x : new double[] {50, 500}) {
      Estimate want = original.predict(x);
      assertThat(read.predict(x).predicted()).isEqualTo(want.predicted());
      assertThat(read.predict(x).high()).isCloseTo(want.high(), withinPercentage(1e-9));
      assertThat(read.predict(x).extrapolated()).isEqualTo(want.extrapolated());
    }
  }

  @Test
  void aResultOfTheFirstReleaseIsRead() throws Exception {
    String saved = Files.readAllLines(Path.of("src/test/resources/results/version-1.json")).get(0);
    assertThat(JSON.readValue(saved, Calibration.class).toMap().get("params"))
        .isEqualTo(JSON.readValue(saved, Map.class).get("params"));
  }

  @Test
  void otherJsonIsRefusedWithItsCause() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Calibration.fromMap(Map.of("type", "step")))
        .withMessageContaining("has no 'formula'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Calibration.fromMap(Map.of("calibration", Map.of("version", 99))))
        .withMessageContaining("later release");
  }
}
