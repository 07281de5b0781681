package io.fluxfit.read.cell;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.Parser;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a row gets its weight: from a column or an expression, as the weight itself or as a standard
 * deviation. A column whose name is the whole text, such as {@code 1/var}, comes before the
 * expression that the text also is. Immutable.
 */
public final class WeightRule {
  private final String text;
  private final boolean isSigma;
  private final List<String> operands;
  private final @Nullable Expr expression;
  private final @Nullable String syntaxError;

  private WeightRule(String text, boolean isSigma) {
    this.text = text;
    this.isSigma = isSigma;
    Expr parsed = null;
    String error = null;
    try {
      Parser parser = new Parser(text);
      Expr sum = parser.sum();
      parser.expectEnd();
      if (!sum.name.equals(text)) parsed = sum;
    } catch (FormulaException noExpression) {
      error = noExpression.getMessage();
    }
    expression = parsed;
    syntaxError = error;
    operands = parsed == null ? List.of() : List.copyOf(parsed.names());
  }

  /** The rule that the options give, or null if rows have no weights. */
  public static @Nullable WeightRule from(ReadOptions options) {
    if (options.sigma() != null) return new WeightRule(options.sigma(), true);
    return options.weight() == null ? null : new WeightRule(options.weight(), false);
  }

  /** The fields that a row may give: the whole text, and then the expression's names. */
  public List<String> fields() {
    List<String> fields = new ArrayList<>(List.of(text));
    fields.addAll(operands);
    return fields;
  }

  /** Whether the text can only name a column. */
  public boolean isColumn() {
    return expression == null;
  }

  /**
   * The columns that it reads from data with this header.
   *
   * @throws InputException if one is not there
   */
  public List<String> columnsIn(Header header) {
    if (header.findIgnoringCase(text).isPresent()) return List.of(text);
    String option = isSigma ? "`sigma`: " : "`weight`: ";
    try {
      for (String name : isColumn() ? List.of(text) : operands) header.require(name);
    } catch (FormulaException absent) {
      String further = syntaxError == null ? "" : "; nor is it an expression: " + syntaxError;
      throw new InputException(option + absent.getMessage() + further);
    }
    return operands;
  }

  /** The weight for the column's value: NaN if that is missing, and 0 if it gives none. */
  public double of(double value) {
    if (!isSigma) return value;
    return value <= 0 ? 0 : 1 / (value * value);
  }

  /** The same for the values of the expression's names. */
  public double of(double[] values) {
    for (double value : values) if (Double.isNaN(value)) return value;
    double value = expression == null ? Double.NaN : evaluate(expression, values);
    return Double.isNaN(value) ? 0 : of(value);
  }

  // A square shares its operand, and evaluating that twice would double at each level.
  @SuppressWarnings("ReferenceEquality")
  private double evaluate(Expr node, double[] values) {
    if (node.op == Op.NUMBER) return node.value;
    if (node.op == Op.NAME) return values[operands.indexOf(node.name)];
    double first = evaluate(node.first(), values);
    return node.op.apply(
        first, node.last() == node.first() ? first : evaluate(node.last(), values));
  }
}
