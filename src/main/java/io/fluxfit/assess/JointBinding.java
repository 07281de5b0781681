package io.fluxfit.assess;

import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.read.spi.Binding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;

/** Binds several formulas to one source, which then reads the columns of them all. */
public final class JointBinding implements Binding {
  private final List<Formula> formulas;
  private List<Model> models = List.of();

  public JointBinding(List<Formula> formulas) {
    this.formulas = formulas;
  }

  /** Each formula's own model, from the latest binding. */
  public List<Model> models() {
    return models;
  }

  @Override
  public List<String> names() {
    return formulas.stream().flatMap(formula -> formula.names().stream()).distinct().toList();
  }

  @Override
  public Model bind(List<String> columns, List<String> parameters, Collection<String> reserved) {
    return bindEach(parameters, (formula, own) -> formula.bind(columns, own, reserved));
  }

  @Override
  public Model bindWithoutHeader(List<String> parameters) {
    return bindEach(parameters, Formula::bindWithoutHeader);
  }

  private Model bindEach(List<String> parameters, BiFunction<Formula, List<String>, Model> binder) {
    List<Model> bound = new ArrayList<>();
    for (Formula formula : formulas) {
      List<String> own = new ArrayList<>(formula.hasTerms() ? List.of() : parameters);
      own.retainAll(formula.names());
      try {
        bound.add(binder.apply(formula, own));
      } catch (FormulaException unsuitable) {
        throw new FormulaException(formula.text() + ": " + unsuitable.getMessage());
      }
    }
    models = bound;
    return Columns.of(bound);
  }
}
