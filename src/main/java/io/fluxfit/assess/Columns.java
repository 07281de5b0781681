package io.fluxfit.assess;

import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Lexer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The columns of models. Those made here are never fitted, and only tell a source what to read. */
public final class Columns {
  private Columns() {}

  /** The place of the column that a model predicts, as it is or by undoing its left side; or -1. */
  public static int explained(Model model) {
    String solved = model.solvedTarget();
    return solved != null ? model.variables().indexOf(solved) : model.evaluator().variableOf(0);
  }

  /** The columns of all these models, with the first one's targets as the targets. */
  public static Model of(List<Model> models) {
    Model first = models.get(0).inReadingOrder();
    List<String> targets = new ArrayList<>(first.columns());
    targets.removeAll(first.inputs());
    Set<String> inputs = new LinkedHashSet<>();
    for (Model model : models) inputs.addAll(model.inReadingOrder().columns());
    targets.forEach(inputs::remove);
    return of(List.copyOf(inputs), targets, models.stream().anyMatch(Model::needsTime));
  }

  /** These columns, in rows whose order matters. */
  public static Model of(List<String> inputs, List<String> targets, boolean needsTime) {
    List<String> terms = new ArrayList<>();
    // As products, so that no column's name is taken for the intercept's.
    for (String input : inputs) terms.add("I(1*" + Lexer.quote(input) + ")");
    // Unlike row and elapsed, a lag cannot be the name of a column.
    terms.add("lag(" + Lexer.quote(targets.get(0)) + (needsTime ? ", 1s)" : ", 1)"));
    String left = String.join(" + ", targets.stream().map(Lexer::quote).toList());
    List<String> columns = new ArrayList<>(inputs);
    columns.addAll(targets);
    return Formula.parse(left + " ~ " + String.join(" + ", terms))
        .bind(columns, List.of(), List.of());
  }
}
