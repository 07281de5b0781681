package io.fluxfit.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lexer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EquationTest {
  private static final List<String> COLUMNS =
      List.of("x", "raw (mV)", "a b", "pi", "1st", "a`b", "x:z", "T*", "温度", "s.m");

  private static String column(SplittableRandom random) {
    return Lexer.quote(COLUMNS.get(random.nextInt(COLUMNS.size())));
  }

  private static String any(SplittableRandom random, String... forms) {
    return forms[random.nextInt(forms.length)]
        .replace("X", column(random))
        .replace("Z", column(random));
  }

  private static String formula(SplittableRandom random) {
    List<String> parts = new ArrayList<>();
    boolean terms = random.nextBoolean();
    for (String name : List.of("a", "s", "`m`")) {
      parts.add(
          terms
              ? any(
                  random,
                  "X",
                  "X*Z",
                  "X:Z",
                  "log(X)",
                  "I(X + Z)",
                  "I(X - 1)^2",
                  "1/X",
                  "X^2*Z",
                  "(X + Z):x",
                  "lag(X, 3m)",
                  "(X - 5)",
                  "e^X",
                  "-2*X",
                  ".",
                  "X - 1")
              : any(
                      random,
                      "P*X",
                      "X*P",
                      "P^2*X",
                      "X^P",
                      "X - P*Z",
                      "X/P",
                      "X*e^-P",
                      "P*lag(X, 90s)",
                      "lag(X, 2 m)*+P",
                      "if(not X<1, P, -P*Z)",
                      "max(P, X)")
                  .replace("P", name));
    }
    return "log(`the y`)" + (terms ? " ~ " : " = ") + String.join(" + ", parts);
  }

  private static double rightSide(Model model, double[] parameters) {
    double[] row =
        model.variables().stream()
            .mapToDouble(name -> new SplittableRandom(name.hashCode()).nextDouble(0.5, 2))
            .toArray();
    return model.evaluator().evaluateRow(row, parameters)[1];
  }

  @Property(tries = 500, seed = "1")
  void thePrintedEquationParsesAndHasTheSameValue(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<String> header = new ArrayList<>(COLUMNS);
    header.add("the y");
    Model model;
    try {
      model = Formula.parse(formula(random)).bind(header, List.of(), List.of());
    } catch (FormulaException refused) {
      assertThat(refused).hasMessageFindingMatch("just x|no such term|apart");
      return;
    }
    if (random.nextBoolean() && model.parameters().size() > 1)
      model = model.fixing(Map.of(model.parameters().get(0), -1.5e-7));
    double[] values = random.doubles(model.parameters().size(), -2, 2).toArray();
    String printed = model.substitute(Arrays.stream(values).mapToObj(Double::toString).toList());
    Model again = Formula.parse(printed + " + zero").bind(header, List.of("zero"), List.of());
    double expected = rightSide(model, values);
    assertThat(rightSide(again, new double[1]))
        .as("%s from %s", printed, model)
        .isCloseTo(expected, within(1e-12 * (1 + Math.abs(expected))));
  }
}
