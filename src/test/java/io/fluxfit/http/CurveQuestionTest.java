package io.fluxfit.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.format.ReadOptions;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CurveQuestionTest {
  private static final String FIT = "/api/fits/fit";

  private static Served serve(FitterBuilder fit) {
    return new Served(fit, ReadOptions.defaults(), Limits.USUAL, null);
  }

  private static String rows(String header, IntFunction<String> row) {
    return IntStream.range(0, 21)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  private static double width(JsonNode interval) {
    return interval.get("high").asDouble() - interval.get("low").asDouble();
  }

  @Test
  void aReadingIsSolvedOrTheProblemIsNamed() throws Exception {
    try (Served served = serve(Fitter.of("y ~ x + x^2", "x"))) {
      assertThat(served.client.get(FIT + "/solve?y=4").json().get("problem").asText())
          .contains("not usable");
      served.client.post(rows("x,y", x -> x + "," + ((x - 5) * (x - 5) + 0.01 * (x % 2))));
      JsonNode one = served.client.get(FIT + "/solve?y=100").json();
      assertThat(one.get("solved").asDouble())
          .isCloseTo(15, within(0.01))
          .isStrictlyBetween(one.get("low").asDouble(), one.get("high").asDouble());
      assertThat(one.get("problem").isNull()).isTrue();
      JsonNode two = served.client.get(FIT + "/solve?y=4&for=x").json();
      assertThat(two.get("solved").isNull()).isTrue();
      assertThat(two.get("in_range")).hasSize(2);
      assertThat(served.client.get(FIT + "/solve?y=-9").json().get("problem").asText())
          .contains("no solution");
      assertThat(served.client.get(FIT + "/solve").error()).contains("add y=");
      assertThat(served.client.get(FIT + "/solve?y=1&x=2").error()).contains("no 'x'");
    }
  }

  @Test
  void ofSeveralInputsOneIsChosenAndTheOthersGiven() throws Exception {
    try (Served served = serve(Fitter.of("y ~ x + t", "x", "t"))) {
      served.client.post(rows("x,t,y", x -> x + "," + x % 4 + "," + (2 * x + x % 4)));
      assertThat(served.client.get(FIT + "/solve?y=9&t=1").error()).contains("for=", "x, t");
      assertThat(served.client.get(FIT + "/solve?y=9&t=1&for=x").json().get("solved").asDouble())
          .isCloseTo(4, within(1e-9));
    }
  }

  @Test
  void aPredictionHasTheTargetItselfAndSaysIfItIsExtrapolated() throws Exception {
    try (Served served = serve(Fitter.of("log(y) ~ x", "x"))) {
      served.client.post(rows("x,y", x -> x + "," + Math.exp(0.1 * x + 0.01 * (x % 2))));
      JsonNode inside = served.client.get(FIT + "/predict?x=10").json();
      assertThat(inside.get("extrapolated").asBoolean()).isFalse();
      assertThat(inside.at("/target/high").asDouble())
          .isCloseTo(Math.exp(inside.get("high").asDouble()), within(1e-12));
      JsonNode outside = served.client.get(FIT + "/predict?x=21&weight=2").json();
      assertThat(outside.get("extrapolated").asBoolean()).isTrue();
      assertThat(outside.at("/target/value").asDouble()).isCloseTo(Math.exp(2.1), within(0.1));
    }
  }

  @Test
  void aReadingsOwnSigmaWidensBoth() throws Exception {
    try (Served served = serve(Served.line().absoluteWeights(true))) {
      served.client.post(rows("x,y", x -> x + "," + (2 * x + x % 2)));
      assertThat(width(served.client.get(FIT + "/predict?x=10&sigma=10").json()))
          .isCloseTo(39.2, within(0.1));
      assertThat(width(served.client.get(FIT + "/solve?y=20&sigma=10").json()))
          .isCloseTo(19.6, within(0.1));
      assertThat(served.client.get(FIT + "/predict?x=10&sigma=-1").error()).contains("above zero");
    }
  }
}
