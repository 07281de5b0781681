package io.fluxfit.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.formula.syntax.FormulaException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected terms are those of R's rules, in the order written and with the intercept last. */
class TermsTest {
  private static Model bind(String terms) {
    return Formula.parse("y ~ " + terms).bind(List.of("x", "z", "w", "y"), List.of(), List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x*z                   | x z x:z intercept
      x*z*w - 1             | x z w x:z x:w z:w x:z:w
      x:z + w               | x:z w intercept
      0 + I(x*z)            | I(x*z)
      -1 + x                | x
      x + -1                | x
      x + 0 + 1             | x intercept
      1 + x - 0             | x intercept
      x + x + z:x + x*z     | x z:x z intercept
      (x + z)*w             | x z w x:w z:w intercept
      (x + z):w             | x:w z:w intercept
      (x + z):(x + w)       | x x:w z:x z:w intercept
      x*z - z:x             | x z intercept
      (x*z - x):w           | z:w x:z:w intercept
      x*z*w - x:z:w - w     | x z x:z x:w z:w intercept
      . - z                 | x w intercept
      . - (z + w) - 1       | x
      x:z + .               | x:z x z w intercept
      x + x^2 + x^-1        | x x^2 x^-1 intercept
      log(x)*z^2            | log(x) z^2 log(x):z^2 intercept
      1/x + z/1000 + 2*x*z  | 1/x z/1000 2*x*z intercept
      (x - 5)^2 + (z - 1)^2 | (x-5)^2 (z-1)^2 intercept
      (x - z) + x/(z + 273) | (x-z) x/(z+273) intercept
      (x - 5):z             | (x-5):z intercept
      sin(2*pi*x) + e^z     | sin(2*pi*x) e^z intercept
      lag(y, 1) + lag(x, 2m)*z | lag(y,1) lag(x,2m) z lag(x,2m):z intercept
      """)
  void termsExpand(String terms, String parameters) {
    assertThat(String.join(" ", bind(terms).parameters())).isEqualTo(parameters);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      x/z           ; I(x/z) for a ratio
      (x + z)^2     ; I((x + z)^2) for a power
      (x*z)^2       ; for a power
      x + x*x       ; write x^2
      x - z         ; no such term
      (x + z - 1)   ; outside brackets
      .^2           ; dot can only stand alone
      x*.           ; dot can only stand alone
      . - q         ; no column 'q'
      1             ; no term is left
      x - x         ; no term is left
      x + 2         ; must read a column
      x %in% z      ; unexpected '%'
      x + (1|z)     ; unexpected '|'
      poly(x, 2)    ; unknown function 'poly'
      offset(z) + x ; unknown function 'offset'
      x:z + `x:z`   ; both be named
      x + (z        ; expected ')'
      """)
  void whatCouldBeMisreadIsRefused(String terms, String message) {
    assertThatThrownBy(() -> bind(terms))
        .isInstanceOf(FormulaException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aCrossingThatExplodesIsRefused() {
    String terms = IntStream.range(0, 60).mapToObj(i -> "x" + i).collect(Collectors.joining("*"));
    assertThatThrownBy(() -> Formula.parse("y ~ " + terms)).hasMessageContaining("10000 terms");
    assertThatThrownBy(() -> Formula.parse("y ~ " + "(".repeat(50_000) + "x"))
        .hasMessageContaining("nested more than");
  }

  @Test
  void anInteractionIsAProduct() {
    double[] sides =
        bind("x*z - 1").evaluator().evaluateRow(new double[] {2, 3, 0}, new double[] {1, 10, 100});
    assertThat(sides[1]).isEqualTo(632);
  }

  @Property(tries = 2_000, seed = "1")
  void anyTextIsReadOrRefusedInWords(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String[] words = "x z w 0 1 2 e pi . + - * / : ^ ( ) ( ) I( log( lag( if( < , s".split(" ", -1);
    StringBuilder terms = new StringBuilder();
    for (int i = random.nextInt(1, 9); i > 0; i--)
      terms.append(words[random.nextInt(i % 2 == 0 ? words.length : 8)]).append(' ');
    try {
      Model model = bind(terms.toString());
      assertThat(model.isLinear()).isTrue();
      assertThat(model.parameters()).isNotEmpty().doesNotHaveDuplicates();
    } catch (FormulaException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }
}
