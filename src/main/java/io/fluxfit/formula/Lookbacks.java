package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.formula.syntax.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Takes the lags and unwraps out of a formula, and leaves a variable in the place of each. */
final class Lookbacks {
  private static final double[] NO_PARAMETERS = {};

  /** By fingerprint, each after those that it reads. */
  private final Map<Long, Expr> found = new LinkedHashMap<>();

  /** The name by which expressions read the variable with this label. */
  static String symbol(String label) {
    return Model.MADE_UP + Model.MADE_UP + label;
  }

  Expr extract(Expr expression) {
    return expression.rewrite(
        node ->
            node.op.looksBack()
                ? Expr.name(symbol(found.computeIfAbsent(node.fingerprint, key -> node).name))
                : node);
  }

  /** The names whose value in the present row counts, for an expression that was extracted from. */
  Set<String> namesOutsideLags(Expr expression) {
    if (found.isEmpty()) return expression.names();
    return expression.rewrite(node -> node.op.isLag() ? Expr.name(symbol("")) : node).names();
  }

  List<String> labels() {
    List<String> labels = new ArrayList<>();
    for (Expr node : found.values()) labels.add(node.name);
    return labels;
  }

  /** For the places that variables have in this model. */
  List<Lookback> bind(Model model) {
    List<Lookback> bound = new ArrayList<>();
    Map<String, Integer> series = new HashMap<>();
    for (Expr node : found.values()) {
      String kept = node.op + " " + (node.op.isLag() ? node.first() : node).fingerprint;
      bound.add(
          new Lookback(
              node.op,
              node.last().value,
              model.slot(symbol(node.name)),
              series.computeIfAbsent(kept, key -> series.size()),
              Arrays.stream(model.variablesIn(node.first()))
                  .anyMatch(
                      v -> v == model.builtIn(Model.ROW) || v == model.builtIn(Model.ELAPSED)),
              argument(model, node.first())));
    }
    return List.copyOf(bound);
  }

  private static ToDoubleFunction<double[]> argument(Model model, Expr argument) {
    if (argument.op == Op.NAME) {
      int slot = model.slot(argument.name);
      return variables -> variables[slot];
    }
    Evaluator evaluator = model.dataEvaluator(List.of(argument));
    return variables -> evaluator.evaluateRow(variables, NO_PARAMETERS)[0];
  }
}
