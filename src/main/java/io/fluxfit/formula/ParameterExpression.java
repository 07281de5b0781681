package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lexer;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.Parser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads an expression of a model's parameters, such as {@code ln(2)/k}. */
final class ParameterExpression {
  private ParameterExpression() {}

  /** See {@link Model#parameterEvaluator}. */
  static Evaluator compile(Model model, String text, int... derivatives) {
    Parser parser = new Parser(text);
    Expr typed = parser.sum();
    parser.expectEnd();
    Map<String, Integer> slots = new HashMap<>();
    for (String parameter : model.parameters()) slots.put(parameter, slots.size());
    Expr value =
        typed.rewrite(
            node ->
                node.op != Op.NAME || slots.containsKey(node.name)
                    ? node
                    : Expr.number(constant(node.name, model, parser)));
    Map<String, Expr> slopes = new Derivatives(slots.keySet()).of(value);
    List<Expr> outputs = new ArrayList<>(List.of(value));
    for (int j : derivatives)
      outputs.add(slopes.getOrDefault(model.parameters().get(j), Expr.ZERO));
    return new Evaluator(outputs, slots, 0, slots.size());
  }

  private static double constant(String name, Model model, Parser parser) {
    Double held = model.fixed().get(name);
    if (held != null) return held;
    if (name.equals(Formula.E) && parser.isOnlyRaised(Formula.E)) return Math.E;
    List<String> known = model.allParameters.stream().map(Lexer::quote).toList();
    throw new FormulaException(
        "'%s' is not a parameter; the parameters are %s".formatted(name, String.join(", ", known)));
  }
}
