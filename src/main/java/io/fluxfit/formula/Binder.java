package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.TermList;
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

  private final Formula formula;
  private final Header header;

  /** The names that are parameters whatever the header has. */
  private final Set<String> declared;

  /** Whether they are all the parameters. */
  private final boolean allDeclared;

  private final Collection<String> reserved;
  private final boolean eIsConstant;

  /** Whether to let through parameters that no data can tell. */
  private final boolean provisional;

  private final Map<String, String> columnOf = new LinkedHashMap<>();

  Binder(
      Formula formula,
      List<String> columns,
      List<String> declared,
      Collection<String> reserved,
      boolean provisional) {
    this.provisional = provisional;
    this.formula = formula;
    this.header = new Header(columns);
    this.declared = new LinkedHashSet<>(declared);
    this.declared.addAll(formula.fixed.keySet());
    this.reserved = reserved;
    allDeclared = !declared.isEmpty();
    eIsConstant =
        formula.onlyRaisesE
            && (formula.right == null
                ? header.findIgnoringCase(Formula.E).isEmpty()
                : !header.has(Formula.E) && !this.declared.contains(Formula.E));
  }

  Model bind() {
    Set<String> targets = new HashSet<>();
    for (String name : withConstants(formula.left).names()) {
      columnOf.put(name, header.require(name));
      targets.add(header.require(name));
    }
    Model model =
        formula.right == null ? bindTerms(targets) : bindEquation(withConstants(formula.right));
    if (targets.size() == 1 && model.inputs().containsAll(targets)) {
      throw new FormulaException(
          "the target "
              + targets.iterator().next()
              + " is also an input, so it would be fitted to itself; take it out of the right side");
    }
    return model;
  }

  private Expr withConstants(Expr expression) {
    if (!eIsConstant) return expression;
    return expression.rewrite(
        node -> node.op == Op.NAME && node.name.equals(Formula.E) ? Expr.number(Math.E) : node);
  }

  private Model bindTerms(Set<String> targets) {
    Map<String, Expr> terms = new LinkedHashMap<>();
    for (TermList.Term term : formula.terms.list()) {
      Expr expression = withConstants(term.expression());
      terms.put(term.label(), expression);
      for (String name : expression.names())
        if (!isBuiltIn(name)) columnOf.put(name, header.require(name));
    }
    if (formula.terms.everyColumn()) addOtherColumns(terms, targets);
    if (terms.isEmpty()) throw new FormulaException("'~ .' finds no other column; " + header);
    if (terms.containsKey(Model.INTERCEPT)) {
      throw new FormulaException("a column named intercept needs the y = a*x + b form");
    }
    if (formula.terms.intercept()) terms.put(Model.INTERCEPT, Expr.ONE);
    Map<String, String> parameters = new LinkedHashMap<>();
    List<Expr> products = new ArrayList<>();
    terms.forEach(
        (label, term) -> {
          parameters.put(Model.MADE_UP + label, label);
          products.add(Expr.name(Model.MADE_UP + label).times(term));
        });
    for (String name : formula.fixed.keySet()) {
      if (!terms.containsKey(name)) {
        throw new FormulaException(
            "'%s' is not a parameter of %s, which has %s"
                .formatted(name, formula, String.join(", ", terms.keySet())));
      }
    }
    return model(Expr.sum(products), parameters);
  }

  private void addOtherColumns(Map<String, Expr> terms, Set<String> targets) {
    Set<String> taken = new HashSet<>(targets);
    for (Expr term : terms.values())
      if (term.op == Op.NAME) taken.add(columnOf.getOrDefault(term.name, ""));
    for (String name : reserved) header.findIgnoringCase(name).ifPresent(taken::add);
    for (String name : formula.terms.leftOut()) {
      // A saved fit declares its parameters, and lists only the columns that it reads.
      if (!allDeclared || header.findIgnoringCase(name).isPresent())
        taken.add(header.require(name));
    }
    for (String column : header.names()) {
      if (taken.contains(column)) continue;
      columnOf.put(column, header.require(column));
      if (terms.put(column, Expr.name(column)) != null)
        throw new FormulaException("a term and a column would both be named " + column);
    }
  }

  private Model bindEquation(Expr right) {
    Set<String> names = right.names();
    for (String name : declared) {
      if (!names.contains(name) || columnOf.containsKey(name)) {
        throw new FormulaException("'" + name + "' is not a parameter of " + formula);
      }
    }
    right.visit(
        node -> {
          if (node.op.looksBack()) bindArgument(node);
        });
    for (String name : names) {
      if (declared.contains(name) || isBuiltIn(name)) continue;
      if (allDeclared || header.has(name)) columnOf.put(name, header.require(name));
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
    if (!allDeclared) refuseNearMisses(parameters.keySet());
    Model model = model(right, parameters);
    if (provisional) return model;
    String moving = Jumps.moving(model);
    if (moving != null) {
      throw new FormulaException(
          ("the curve jumps at a place that %1$s sets, and no descent can fit that; make the"
                  + " branches meet, smooth the step with tanh, or hold it with `fix %1$s=VALUE`")
              .formatted(moving));
    }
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

  /** Earlier rows are read once, as they come, so all that a lag reads must be data. */
  private void bindArgument(Expr lookback) {
    for (String name : lookback.names()) {
      if (declared.contains(name))
        throw new FormulaException(
            lookback.name + " can read only columns, and " + name + " is a parameter");
      if (!isBuiltIn(name)) columnOf.put(name, header.require(name));
    }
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
        && (formula.right == null || !declared.contains(name))
        && header.findIgnoringCase(name).isEmpty();
  }

  private boolean readsData(Set<String> names) {
    return !Collections.disjoint(names, columnOf.keySet())
        || names.stream().anyMatch(this::isBuiltIn);
  }

  private void refuseNearMisses(Set<String> parameters) {
    List<String> unused = unusedColumns();
    for (String name : parameters) {
      if (name.length() < SHORTEST_SUSPECT_NAME || declared.contains(name)) continue;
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
    if (!formula.fixed.isEmpty() && formula.fixed.keySet().containsAll(parameters.values()))
      throw new FormulaException("`fix` holds every parameter, so there is nothing to fit");
    List<String> likely =
        formula.right == null || allDeclared
            ? List.of()
            : List.copyOf(formula.likelyParameters(right));
    boolean captures = !Collections.disjoint(likely, columnOf.keySet());
    return new Model(
        formula,
        withConstants(formula.left),
        right,
        columnOf,
        parameters,
        captures ? likely : List.of(),
        provisional);
  }
}
