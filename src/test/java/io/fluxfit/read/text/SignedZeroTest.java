package io.fluxfit.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.format.Input;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sign of a zero decides between -pi and pi in atan2. */
class SignedZeroTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"-0.0", "-0.000000e+00", "-0.0000000000000000", "-0.000000000000000000e+00"})
  void aZeroKeepsItsSign(String zero) {
    for (String text :
        List.of(
            "x,y\n" + (zero + ",1\n").repeat(500),
            ("{\"x\":" + zero + ",\"y\":1}\n").repeat(500))) {
      try (Input input =
          Input.open(
              new ByteArrayInputStream(text.getBytes(UTF_8)),
              Formula.parse("y ~ x"),
              ReadOptions.defaults())) {
        List<Double> angles =
            input
                .batches(false)
                .concatMapIterable(
                    batch -> Arrays.stream(batch.column(0), 0, batch.size()).boxed().toList())
                .map(x -> Math.atan2(x, -1))
                .collectList()
                .block();
        assertThat(angles).hasSize(500).containsOnly(-Math.PI);
      }
    }
  }
}
