package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Header;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which names are columns, and refuses where a misspelt column would be a parameter. */
final class Binder {
  private static final int SHORTEST_CASELESS_NAME = 3;
  private static final int SHORTEST_SUSPECT_NAME = 6;

  /** Starts the name of a {@code ~} coefficient, which is otherwise that of its column. */
  private static final String COEFFICIENT = "`";

  private final Formula formula;
  private final Header header;
  private final Set<String> declared;
  private final Collection<String> reserved;
  private final Map<String, String> columnOf = new LinkedHashMap<>();

  Binder(
      Formula formula, List<String> columns, List<String> declared, Collection<String> reserved) {
    this.formula = formula;
    this.header = new Header(columns);
    this.declared = new LinkedHashSet<>(declared);
    this.reserved = reserved;
  }

  Model bind() {
    for (String name : formula.left.names()) columnOf.put(name, header.require(name));
    Model model = formula.right == null ? bindTerms() : bindEquation(formula.right);
    Set<String> targets = new HashSet<>();
    for (String name : formula.left.names()) targets.add(header.require(name));
    if (targets.size() == 1 && model.inputs().containsAll(targets)) {
      throw new FormulaException(
          "the target "
              + targets.iterator().next()
              + " is also an input, so it would be fitted to itself; take it out of the right side");
    }
    return model;
  }

  private Model bindTerms() {
    for (String name : formula.rightNames()) {
      if (!isBuiltIn(name)) columnOf.put(name, header.require(name));
    }
    Map<String, Expr> terms = new LinkedHashMap<>(formula.terms);
    if (formula.everyColumn) {
      Set<String> taken = new HashSet<>();
      for (String name : formula.left.names()) taken.add(header.require(name));
      for (Expr term : terms.values()) taken.add(columnOf.getOrDefault(term.name, ""));
      for (String name : reserved) header.findIgnoringCase(name).ifPresent(taken::add);
      for (String column : header.names()) {
        if (taken.contains(column)) continue;
        columnOf.put(column, header.require(column));
        terms.put(column, Expr.name(column));
      }
    }
    if (terms.isEmpty()) throw new FormulaException("'~ .' finds no other column; " + header);
    if (terms.containsKey(Model.INTERCEPT)) {
      throw new FormulaException("a column named intercept needs the y = a*x + b form");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    List<Expr> products = new ArrayList<>();
    terms.forEach(
        (label, term) -> {
          parameters.put(COEFFICIENT + label, label);
          products.add(Expr.name(COEFFICIENT + label).times(term));
        });
    parameters.put(COEFFICIENT + Model.INTERCEPT, Model.INTERCEPT);
    products.add(Expr.name(COEFFICIENT + Model.INTERCEPT));
    return model(Expr.sum(products), parameters);
  }

  private Model bindEquation(Expr right) {
    Set<String> names = right.names();
    for (String name : declared) {
      if (!names.contains(name) || columnOf.containsKey(name)) {
        throw new FormulaException("'" + name + "' is not a parameter of " + formula);
      }
    }
    for (String name : names) {
      if (declared.contains(name) || isBuiltIn(name)) continue;
      if (!declared.isEmpty() || header.has(name)) columnOf.put(name, header.require(name));
    }
    bindIgnoringCase(names, SHORTEST_CASELESS_NAME);
    if (!readsData(names) || (Collections.disjoint(names, columnOf.keySet()) && isTangled(right)))
      bindIgnoringCase(names, 1);

    Map<String, String> parameters = unbound(names);
    if (!readsData(names)) {
      throw new FormulaException("the right side reads no column" + hint(parameters.keySet()));
    }
    if (parameters.isEmpty()) {
      throw new FormulaException(
          "every name is a column, so there is nothing to fit; name the parameters with `params`");
    }
    if (declared.isEmpty()) refuseNearMisses(parameters.keySet());
    Model model = model(right, parameters);
    List<String> tangled = Identifiability.tangled(model);
    if (!tangled.isEmpty()) {
      throw new FormulaException(
          "no data can tell the parameters "
              + String.join(", ", tangled)
              + " apart"
              + hint(tangled));
    }
    return model;
  }

  private Map<String, String> unbound(Set<String> names) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name : names) {
      if (!columnOf.containsKey(name) && !isBuiltIn(name)) parameters.put(name, name);
    }
    return parameters;
  }

  private boolean isTangled(Expr right) {
    return !Identifiability.tangled(model(right, unbound(right.names()))).isEmpty();
  }

  private void bindIgnoringCase(Set<String> names, int shortest) {
    Set<String> taken = new HashSet<>(columnOf.values());
    for (String name : names) {
      if (name.length() < shortest || declared.contains(name) || columnOf.containsKey(name))
        continue;
      header
          .findIgnoringCase(name)
          .filter(taken::add)
          .ifPresent(column -> columnOf.put(name, column));
    }
  }

  private boolean isBuiltIn(String name) {
    return (name.equals(Model.ROW) || name.equals(Model.ELAPSED))
        && !declared.contains(name)
        && header.findIgnoringCase(name).isEmpty();
  }

  private boolean readsData(Set<String> names) {
    return !Collections.disjoint(names, columnOf.keySet())
        || names.stream().anyMatch(this::isBuiltIn);
  }

  private void refuseNearMisses(Set<String> parameters) {
    List<String> unused = unusedColumns();
    for (String name : parameters) {
      if (name.length() < SHORTEST_SUSPECT_NAME) continue;
      for (String column : unused) {
        if (Header.edits(name, column) > 2) continue;
        throw new FormulaException(
            "'%s' is not a column; did you mean '%s'? If it is a parameter, add `params %s`"
                .formatted(name, column, String.join(",", parameters)));
      }
    }
  }

  private List<String> unusedColumns() {
    Set<String> unused = new LinkedHashSet<>(header.names());
    columnOf.values().forEach(unused::remove);
    return List.copyOf(unused);
  }

  private String hint(Collection<String> suspects) {
    return Header.nearest(suspects, unusedColumns()) + "; " + header;
  }

  private Model model(Expr right, Map<String, String> parameters) {
    List<String> likely =
        formula.right == null || !declared.isEmpty()
            ? List.of()
            : List.copyOf(formula.likelyParameters(right));
    boolean captures = !Collections.disjoint(likely, columnOf.keySet());
    return new Model(formula, right, columnOf, parameters, captures ? likely : List.of());
  }
}
