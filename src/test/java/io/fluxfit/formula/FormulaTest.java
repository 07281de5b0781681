package io.fluxfit.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.formula.syntax.FormulaException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {
  private static Model bind(String formula, String... columns) {
    return Formula.parse(formula).bind(List.of(columns), List.of(), List.of());
  }

  @Test
  void modelsAreEqualWhenTheSameTextIsBoundTheSameWay() {
    Model line = bind("y = a*x + b", "x", "y");
    assertThat(bind("y = a*x + b", "y", "x", "z")).isEqualTo(line).hasSameHashCodeAs(line);
    assertThat(line)
        .isNotEqualTo(bind("y = a*x - b", "x", "y"))
        .isNotEqualTo(bind("y = a*x + b", "a", "y"))
        .isNotEqualTo(line.withColumns(List.of("y", "x")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      y = a*x +        | position 10
      y = a*x + (b     | expected ')' at position 13
      y = 2x           | expected an operator
      y = sinc(x)*a    | unknown function 'sinc'
      y = a*`x         | never closed
      y = a*x $ b      | unexpected '$'
      a*x + b          | expected '=' or '~'
      y = min(a*x)     | expected ','
      y = 1e999*a*x    | too large
      3 = a*x          | the left side must name
      y ~ x*x          | for a square write
      """)
  void errorsPointAtTheirPlace(String formula, String message) {
    assertThatThrownBy(() -> Formula.parse(formula))
        .isInstanceOf(FormulaException.class)
        .hasMessageContaining(message)
        .hasMessageContaining("^");
  }

  @Test
  void deepNestingIsRefusedAndLongSumsAreNot() {
    for (String deep :
        List.of(
            "(".repeat(50_000) + "x",
            "-".repeat(50_000) + "x",
            "x" + "*x".repeat(50_000),
            "x" + "^x".repeat(50_000))) {
      assertThatThrownBy(() -> Formula.parse("y = " + deep))
          .hasMessageContaining("nested more than");
    }
    String sum =
        String.join(
            " + ", IntStream.range(0, 10_000).mapToObj(i -> "b" + i + "*x^" + (i + 1)).toList());
    assertThat(bind("y = " + sum, "x", "y").parameters()).hasSize(10_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -a^2*x            | -18
      a**x**2           | 81
      a - x - 1         | 0
      a/x/2             | 0.75
      2^-x*a            | 0.75
      max(a, x) - min(a, x) + abs(-x) | 3
      log10(50*x)*cos(pi)*a | -6
      """)
  void operatorsBindAsInMathematics(String right, double expected) {
    Evaluator evaluator = bind("y = " + right, "x", "y").evaluator();
    evaluator.run(new double[][] {{2}, {0}}, 1, new double[] {3});
    assertThat(evaluator.output(1)[0]).isCloseTo(expected, within(1e-12));
  }

  @Property(tries = 300, seed = "1")
  void derivativesAgreeWithDifferences(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Model model = bind("y = a*x + " + expression(random, 4), "x", "y");
    Evaluator evaluator = model.evaluator(0);
    double[][] row = {{random.nextDouble(0.5, 2)}, {0}};
    double a = random.nextDouble(0.5, 2);
    DoubleUnaryOperator value =
        at -> {
          evaluator.run(row, 1, new double[] {at});
          return evaluator.output(1)[0];
        };
    double difference = (value.applyAsDouble(a + 1e-6) - value.applyAsDouble(a - 1e-6)) / 2e-6;
    assertThat(value.applyAsDouble(a)).isFinite();
    assertThat(evaluator.output(2)[0])
        .as("%s", model)
        .isCloseTo(difference, within(1e-5 * (1 + Math.abs(difference))));
  }

  private static String expression(SplittableRandom random, int depth) {
    if (depth == 0) return List.of("a", "x", "1.5").get(random.nextInt(3));
    List<String> forms =
        List.of(
            "(U + V)",
            "(U - V)",
            "U*V",
            "U/(2 + sin(V))",
            "(2 + cos(U))^tanh(V)",
            "exp(atan(U))",
            "log(1 + (U)^2)",
            "log10(2 + abs(U))",
            "sqrt(3 + sin(U))",
            "tan(tanh(U))",
            "min(U, V + 0.1)",
            "max(U, V + 0.1)",
            "ln(2 + sign(x)*sin(U))",
            "log2(2 + erf(U))",
            "sinh(sin(U)) + cosh(cos(V))",
            "asin(sin(U)/2) - acos(cos(V)/2)",
            "atan2(U, 2 + sin(V))",
            "e^sin(U)",
            "if(x < 1 or not x < 1.5, U, V)",
            "if(x > 3, log(-a), U)",
            "(-U)");
    return forms
        .get(random.nextInt(forms.size()))
        .replace("U", expression(random, depth - 1))
        .replace("V", expression(random, depth - 1));
  }

  @Test
  void findsTheParametersThatEnterLinearly() {
    Model model = bind("y = a*exp(-k*x) + c + d*e*x^2 + sin(e)*x", "x", "y");
    assertThat(model.parameters()).containsExactly("a", "k", "c", "d", "e");
    assertThat(IntStream.range(0, 5).mapToObj(model::isLinear))
        .containsExactly(true, false, true, true, false);
    assertThat(bind("y = (a + b*log(x))/x + 3", "x", "y").isLinear()).isTrue();
  }

  @Test
  void termsGetCoefficientsNamedAfterTheirColumns() {
    Model model =
        Formula.parse("Power ~ .")
            .bind(List.of("id", " temp ", "air pressure", "power", ""), List.of(), List.of("ID"));
    assertThat(model.columns()).containsExactly("temp", "air pressure", "power");
    assertThat(model.parameters()).containsExactly("temp", "air pressure", "intercept");
    assertThat(model.substitute(List.of("-1", "-2", "3")))
        .isEqualTo("Power = -1*temp - 2*`air pressure` + 3");
  }

  @Test
  void theFittedFormulaKeepsItsMeaning() {
    assertThat(
            bind("y = a*exp(-k*x) + c + d^2*x", "x", "y")
                .substitute(List.of("-1", "-2", "-3", "-4")))
        .isEqualTo("y = -1*exp(-(-2)*x) - 3 + (-4)^2*x");
  }

  @Test
  void letterCaseIsForgivenWhereItCannotCaptureAParameter() {
    assertThat(bind("y = k*temp", "K", "TEMP", "Y").parameters()).containsExactly("k");
    assertThat(bind("y = a*x + c*elapsed + b", "X", "Y").inputs()).containsExactly("X");
    assertThat(bind("y = a*exp(-k*elapsed)", "K", "Y").parameters()).containsExactly("a", "k");
    assertThat(bind("y = a*x + b", "X", "Y").columns()).containsExactly("X", "Y");
    assertThat(bind("y = a*row + b*elapsed", "y").variables())
        .containsExactly("y", "row", "elapsed");
    assertThat(bind("y = a*row", "Row", "y").builtIn(Model.ROW)).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      y = a*temprature + c*load + b | did you mean 'temperature'
      y = a*tmp + b                 | reads no column
      y = a*lod + c*temperature     | nearest column to 'lod' is 'load'
      y = a*exp(b + c*load)         | a, b apart
      yy = a*load                   | no column 'yy'
      y ~ lode                      | 'load'
      y = load                      | nothing to fit
      """)
  void aMisspeltColumnDoesNotBecomeAParameter(String formula, String message) {
    assertThatThrownBy(() -> bind(formula, "temperature", "load", "y"))
        .hasMessageContaining(message);
  }

  @Test
  void namingTheParametersSettlesIt() {
    Formula formula = Formula.parse("y = offset + a*x");
    assertThat(
            formula
                .bind(List.of("a", "offsets", "x", "y"), List.of("offset", "a"), List.of())
                .inputs())
        .containsExactly("x");
    assertThatThrownBy(() -> formula.bindWithoutHeader(List.of()))
        .hasMessageContaining("`params offset,a`");
  }
}
