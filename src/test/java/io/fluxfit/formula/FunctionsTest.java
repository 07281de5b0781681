package io.fluxfit.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.formula.syntax.UserFunction;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class FunctionsTest {
  private static Model bind(String formula, String... columns) {
    return Formula.parse(formula).bind(List.of(columns), List.of(), List.of());
  }

  /** The right side and its derivatives. */
  private static double[] at(String right, double x, double... parameters) {
    double[] all =
        bind("y = " + right, "x", "y")
            .evaluator(IntStream.range(0, parameters.length).toArray())
            .evaluateRow(new double[] {x, 0}, parameters);
    return Arrays.copyOfRange(all, 1, all.length);
  }

  private static Result fit(FitterBuilder fitter, DoubleUnaryOperator curve) {
    SplittableRandom random = new SplittableRandom(1);
    Flux<Observation> rows =
        Flux.range(1, 100)
            .map(
                i ->
                    Observation.of(
                        i / 10.0, curve.applyAsDouble(i / 10.0) + 0.01 * random.nextGaussian()));
    return fitter.build().results(rows).blockLast();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ln(x)        | -0.6931471805599453
      log2(x)      | -1
      erf(x)       | 0.5204998778130465
      sinh(x)      | 0.5210953054937474
      cosh(x)      | 1.1276259652063807
      asin(x)      | 0.5235987755982989
      acos(x)      | 1.0471975511965979
      atan2(x, -1) | 2.677945044588987
      sign(-x)     | -1
      e^x          | 1.6487212707001282
      if(0 < x <= 0.5 and not (x == 1 or x != x), 2, 3) | 2
      if((if(x < 1, 5, 6) + 1) >= 7, 2, 3)              | 3
      """)
  void functionsHaveTheirValues(String call, double expected) {
    assertThat(at("a*" + call, 0.5, 1)[0]).isCloseTo(expected, within(1e-15));
  }

  @Test
  void theBranchThatIsNotTakenPoisonsNothing() {
    assertThat(at("if(x > 0, a*x^b + log(x), c)", -1, 2, 0.5, 7)).containsExactly(7, 0, 0, 1);
    assertThat(at("sqrt(if(x > 0, a*x, 0))", -1, 2)).containsExactly(0, 0);
    assertThat(at("if(log(x) > 0, a, b)", -1, 2, 3)[0]).isNaN();
    Result result =
        fit(Fitter.of("y = if(x > 5, a*log(x - 5), b)", "x"), x -> x > 5 ? 2 * Math.log(x - 5) : 3);
    assertThat(result.model().isLinear()).isTrue();
    assertThat(result.n()).isEqualTo(100);
    assertThat(result.parameters().get("a")).isCloseTo(2, within(0.01));
  }

  @Test
  void aKinkCanBeFitted() {
    Result result =
        fit(Fitter.of("y = if(x < t, a, a + b*(x - t))", "x"), x -> 1 + 2 * Math.max(0, x - 6.25));
    assertThat(result.model().isLinear(0)).isFalse();
    assertThat(result.usable()).isTrue();
    assertThat(result.parameters().get("t")).isCloseTo(6.25, within(0.01));
    assertThat(bind("y = a*sign(x - m)*abs(x - m)^p", "x", "y").hasKinks()).isTrue();
  }

  @Test
  void branchesNeedMeetOnlyWhileTheKnotsAreInOrder() {
    Result ramp =
        fit(
            Fitter.of("y = if(x < s, a, if(x < t, a + b*(x - s), a + b*(t - s)))", "x"),
            x -> 1 + 2 * Math.max(0, Math.min(x, 7.25) - 2.25));
    assertThat(ramp.usable()).isTrue();
    assertThat(ramp.parameters().get("s")).isCloseTo(2.25, within(0.01));
    assertThat(ramp.parameters().get("t")).isCloseTo(7.25, within(0.01));
    assertThatThrownBy(() -> bind("y = if(x < s, a, if(x < t, a + b*(x - s), c))", "x", "y"))
        .hasMessageContaining("`fix t=VALUE`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if(x < t, a, b)",
        "if(x < t, a, b*(x - t))",
        "if(x >= 100*t, a, b) + t*x",
        "a*sign(x - t) + t*x",
        "if(x > 3 and x < t, a*t, b)",
        "if(abs(x - 3) < t, a*t, b)",
        "if(x < t, a, if(x > 1, b, a + c*(x - t)))"
      })
  void aJumpThatMovesIsRefusedUnlessItIsFixed(String right) {
    assertThatThrownBy(() -> bind("y = " + right, "x", "y")).hasMessageContaining("`fix t=VALUE`");
    assertThatThrownBy(() -> Fitter.of("y = " + right, "x").build()).hasMessageContaining("jumps");
    assertThat(Fitter.of("y = " + right, "x").fix("t", 5).build().settings().model().isLinear())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      if(x, a, b)             | expected one of <
      if(x == 'on', a, b)     | only numbers
      if(x < 1, a, b) + c     | a, b, c apart
      a*lag(x)                | lag(x, 3) or lag(x, 90s)
      a*lag(x, -1)            | above zero
      a*lag(x, 3y)            | above zero
      a*lag(x, n)             | above zero
      a*lag(x, 1.5)           | whole number of rows
      a*lag(x, 1000001)       | up to a million
      lag(a*x, 1)             | no column 'a'
      a*unwrap(x, 0)          | unwrap(x, 360)
      a*unwrap(y, 360)        | fitted to itself
      a*lag(y, 0)             | fitted to itself
      """)
  void mistakesAreNamed(String right, String message) {
    assertThatThrownBy(() -> bind("y = " + right, "x", "y")).hasMessageContaining(message);
  }

  @Test
  void eIsAConstantOnlyAsTheBaseOfAPower() {
    assertThat(bind("y = a*e^(-k*x)", "x", "y", "E").parameters()).containsExactly("a", "k");
    assertThat(bind("y = a*e^x + e", "x", "y").parameters()).containsExactly("a", "e");
    assertThat(bind("y = a*`e`^x", "x", "y").parameters()).containsExactly("a", "e");
    assertThat(bind("y = a*e^x", "x", "e", "y").inputs()).containsExactly("e", "x");
    assertThat(bind("e^y = a*x", "x", "y").columns()).containsExactly("x", "y");
    Formula growth = Formula.parse("y = a*e^x");
    assertThat(growth.bindWithoutHeader(List.of("a")).inputs()).containsExactly("x");
    assertThat(growth.bindWithoutHeader(List.of("a", "e")).parameters()).containsExactly("a", "e");
    assertThat(Formula.parse("y = a*e^n").bindWithoutHeader(List.of("a", "n")).inputs())
        .containsExactly("e");
    assertThat(bind("y = sign*x + ln", "x", "y").parameters()).containsExactly("sign", "ln");
  }

  @Test
  void aFixedParameterIsANumberInTheFormula() {
    Result held =
        fit(
            Fitter.of("y = a*x^n + b", "x")
                .rate(1)
                .optimizer("auto")
                .optimizer("adam")
                .fix("n", 2)
                .fix("b", -1),
            x -> 3 * x * x - 1);
    assertThat(held.model().parameters()).containsExactly("a");
    Result fixed = fit(Fitter.of("y = a*c*x + b", "x").fix("c", 2).fix("b", 1), x -> 6 * x + 1);
    Result typed = fit(Fitter.of("y = a*2*x + 1", "x"), x -> 6 * x + 1);
    assertThat(fixed.parameters()).containsAllEntriesOf(typed.parameters()).containsEntry("b", 1.0);
    assertThat(fixed.standardErrors()).isEqualTo(typed.standardErrors());
    assertThat(fit(Fitter.of("y ~ x").fix("intercept", 1), x -> 6 * x + 1).parameters().get("x"))
        .isCloseTo(2 * typed.parameters().get("a"), within(1e-12));
    assertThatThrownBy(() -> Fitter.of("y = a*x", "x").fix("a", 1).build())
        .hasMessageContaining("nothing to fit");
    assertThatThrownBy(() -> Fitter.of("y ~ x").fix("b", 1).build())
        .hasMessageContaining("x, intercept");
    assertThatThrownBy(() -> Fitter.of("y ~ x").fix("x", Double.NaN).build())
        .hasMessageContaining("finite");
  }

  @Test
  void aFixedParameterIsSavedAndIdentifiesState(@TempDir Path folder) throws IOException {
    String rows = "x,z,y\n1,1,3.1\n2,5,3.9\n3,2,5\n4,7,6.1\n";
    String state = folder.resolve("state").toString();
    Outcome fit =
        Fluxfit.pipe(
            rows, "fit", "y ~ . - z", "--fix", "intercept=2", "--state", state, "-o", "json");
    assertThat(fit.result().path("params").path("intercept").asDouble()).isEqualTo(2);
    Path saved = Files.writeString(folder.resolve("result.json"), fit.out());
    JsonNode row =
        Fluxfit.pipe("x\n10\n", "predict", saved.toString(), "-o", "json").events().get(0);
    assertThat(row.path("predicted").asDouble()).isCloseTo(2 + 10 * 30.3 / 30, within(1e-12));
    assertThat(
            Fluxfit.pipe(rows, "fit", "y ~ . - z", "--fix", "intercept=3", "--state", state).err())
        .contains("fix intercept=2.0, not intercept=3.0");
  }

  @Test
  void aFunctionOfTheUsersOwnFitsLikeTheSameFormula() {
    Map<String, ToDoubleFunction<double[]>> own =
        Map.of("hill", v -> 1 / (1 + Math.pow(v[1] / v[0], v[2])));
    DoubleUnaryOperator curve = x -> 5 / (1 + Math.pow(3 / x, 2));
    Result called = fit(Fitter.of(Formula.parse("y = a*hill(x, half, n)", own), "x"), curve);
    Result typed = fit(Fitter.of("y = a/(1 + (half/x)^n)", "x"), curve);
    assertThat(called.model().isLinear(0)).isTrue();
    for (String name : typed.model().parameters()) {
      assertThat(called.parameters().get(name))
          .isCloseTo(typed.parameters().get(name), within(1e-7));
      assertThat(called.standardErrors().get(name))
          .isCloseTo(typed.standardErrors().get(name), within(1e-9));
    }
    assertThatThrownBy(() -> Formula.parse("y = hill(x, a, b) + hill(x, c)", own))
        .hasMessageContaining("3 arguments");
    assertThatThrownBy(() -> called.export("c")).hasMessageContaining("cannot be exported");
  }

  @Property(tries = 500, seed = "1")
  void aNumericalDerivativeFindsTheScaleOfItsArgument(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double size = Math.pow(10, random.nextInt(-30, 10));
    double width = size > 1 && random.nextBoolean() ? 1 : Math.max(size, random.nextInt(2));
    double at = size + Math.min(size, width) * random.nextDouble(0.1, 1);
    UserFunction function = new UserFunction("f", v -> Math.exp(Math.atan((v[0] - size) / width)));
    double u = (at - size) / width;
    double exact = Math.exp(Math.atan(u)) / (1 + u * u) / width;
    assertThat(function.derivative(0).body().applyAsDouble(new double[] {at}))
        .as("at %s with width %s", at, width)
        .isCloseTo(exact, within(1e-5 * exact));
  }

  @Test
  void aNumericalDerivativeIsOneSidedAtTheEdgeOfTheDomain() {
    UserFunction function = new UserFunction("f", v -> v[0] < 1 ? Double.NaN : v[0] * v[0]);
    assertThat(function.derivative(0).body().applyAsDouble(new double[] {1}))
        .isCloseTo(2, within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "log(y)",
        "log10(y/x)",
        "log2(y + 1)",
        "sqrt(y)",
        "1/y",
        "y^-1",
        "-exp(y)",
        "2^y",
        "y^0.3",
        "(3 - y)*x",
        "1/(x + ln(y))",
        "y - x"
      })
  void aLeftSideIsUndone(String left) {
    Model model = bind(left + " = a*x", "x", "y");
    double value = model.evaluator().evaluateRow(new double[] {2, 1.7}, new double[1])[0];
    double[] y = model.toTarget(new double[] {2, Double.NaN}, value, value - 0.01, value + 0.01);
    assertThat(model.solvedTarget()).isEqualTo("y");
    assertThat(y[0]).isCloseTo(1.7, within(1e-12)).isStrictlyBetween(y[1], y[2]);
  }

  @Test
  void anUndoneIntervalKeepsToTheDomain() {
    double[] row = {1, 1};
    assertThat(bind("sqrt(y) = a*x", "x", "y").toTarget(row, 1, -2, 4)).containsExactly(1, 0, 16);
    assertThat(bind("sqrt(y) = a*x", "x", "y").toTarget(row, -1, -2, 4)[0]).isNaN();
    Model inverse = bind("1/y = a*x", "x", "y");
    assertThat(inverse.toTarget(row, 1, -2, 4)).containsExactly(1, 0.25, Double.POSITIVE_INFINITY);
    assertThat(inverse.toTarget(row, -1, -2, 4))
        .containsExactly(-1, Double.NEGATIVE_INFINITY, -0.5);
    for (String left : List.of("y", "y^2", "abs(y)", "y + log(y)", "y - z", "sin(y)"))
      assertThat(bind(left + " = a*x", "x", "y", "z").solvedTarget()).as(left).isNull();
  }
}
