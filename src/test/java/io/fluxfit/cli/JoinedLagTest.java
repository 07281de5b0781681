package io.fluxfit.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lags and unwraps of a sensor that reads every 10 s, against a reference that reads every 300. */
class JoinedLagTest {
  @TempDir Path folder;
  private String sensor;
  private String reference;

  private static double x(int seconds) {
    return Math.sin(seconds / 50.0);
  }

  private String file(String name, String columns, int step, IntFunction<String> cells)
      throws IOException {
    String text =
        IntStream.iterate(0, s -> s < 6000, s -> s + step)
            .mapToObj(s -> (1_772_000_000 + s) + "," + cells.apply(s))
            .collect(joining("\n", "time," + columns + "\n", "\n"));
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @BeforeEach
  void writeFiles() throws IOException {
    sensor = file("sensor.csv", "x,angle", 10, s -> x(s) + "," + 2 * s % 360);
    reference =
        file(
            "reference.csv",
            "unit,late,stale,turned",
            300,
            s -> "u," + 3 * x(s - 90) + "," + 3 * x(s - 300) + "," + 6 * s);
  }

  private Outcome fit(String formula, String lining, String option) {
    return Fluxfit.run("fit", formula, sensor, reference, lining, option, "-o", "json");
  }

  @ParameterizedTest
  @CsvSource({
    "'late = a*lag(x, 90s)', --emit=result, 19",
    "'late = a*lag(x, 90s)', '--emit=result,prediction', 19",
    "'late = a*lag(x, 90s)', --key=unit, 19",
    "'stale = a*lag(x, 1) + b*lag(x, 90s)', --emit=result, 19",
    "'turned = a*unwrap(angle, 360)', --emit=result, 20"
  })
  void timesAndTurnsAreThoseOfEveryReading(String formula, String option, int rows) {
    JsonNode result = fit(formula, "--join=5s", option).result();
    assertThat(result.at("/params/a").asDouble()).isCloseTo(3, within(1e-9));
    assertThat(result.path("n").asInt()).isEqualTo(rows);
  }

  @Test
  void anAverageRefusesWhatItsMeansCannotTell() {
    assertThat(fit("turned ~ unwrap(angle, 360)", "--average=5m", "--emit=result").err())
        .contains("a mean across a wrap");
    assertThat(fit("late ~ lag(x, 90s)", "--average=5m", "--emit=result").err())
        .contains("whole number of spans");
    assertThat(fit("late ~ lag(x, 10m)", "--average=5m", "--emit=result").status()).isZero();
  }
}
