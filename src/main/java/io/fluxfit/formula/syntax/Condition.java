package io.fluxfit.formula.syntax;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A test of a row, such as {@code 0 < rh <= 90 and not site == 'roof'}. As in SQL, a comparison
 * with a missing number is neither true nor false, and a row passes only where the whole is true.
 * Immutable.
 */
public final class Condition {
  /** One row's values, by their place among the condition's {@link #names} or {@link #quoted}. */
  public interface Row {
    /** The column as a number, or NaN if it is missing or no number. */
    double number(int name);

    /** The column as text; empty if it is absent. */
    String text(int name);

    /** The seconds since 1970 that a quoted text stands for, or NaN if it is no timestamp. */
    double instant(int quoted);
  }

  private final String text;
  private final Map<String, Integer> names = new LinkedHashMap<>();
  private final Map<Expr, Integer> quoted = new LinkedHashMap<>();
  private final Map<Integer, String> comparedWith = new HashMap<>();
  private final ToDoubleFunction<Row> truth;

  private Condition(String text) {
    this.text = text.strip();
    Parser parser = new Parser(this.text);
    Expr condition = new Logic(parser).ofNumbersAndText();
    parser.expectEnd();
    truth = compile(condition);
  }

  /** Parses {@code text}; a {@link FormulaException} points at the position of an error. */
  public static Condition parse(String text) {
    return new Condition(text);
  }

  /** The columns that it reads. */
  public List<String> names() {
    return List.copyOf(names.keySet());
  }

  /** The texts that it has in quotes. */
  public List<String> quoted() {
    return quoted.keySet().stream().map(literal -> literal.name).toList();
  }

  /** The column that one of the {@link #quoted} texts is compared with. */
  public String comparedWith(int place) {
    return Objects.requireNonNull(comparedWith.get(place));
  }

  /** Whether the row meets the condition. */
  public boolean test(Row row) {
    return truth.applyAsDouble(row) == 1;
  }

  private int place(Expr node) {
    return node.op == Op.TEXT
        ? quoted.computeIfAbsent(node, _unused -> quoted.size())
        : names.computeIfAbsent(node.name, _unused -> names.size());
  }

  // A square shares its operand, and compiling that twice would double at each level.
  @SuppressWarnings("ReferenceEquality")
  private ToDoubleFunction<Row> compile(Expr node) {
    if (node.op == Op.NUMBER) return row -> node.value;
    if (node.operands.isEmpty()) {
      int place = place(node);
      return node.op == Op.TEXT ? row -> row.instant(place) : row -> row.number(place);
    }
    Op op = node.op;
    ToDoubleFunction<Row> first = compile(node.first());
    if (node.first() == node.last()) {
      return row -> {
        double value = first.applyAsDouble(row);
        return op.apply(value, value);
      };
    }
    ToDoubleFunction<Row> last = compile(node.last());
    double decisive = op == Op.AND ? 0 : op == Op.OR ? 1 : Double.NaN;
    ToDoubleFunction<Row> ofNumbers =
        row -> {
          double value = first.applyAsDouble(row);
          return value == decisive ? value : op.apply(value, last.applyAsDouble(row));
        };
    return op.isComparison() ? orOfText(node, ofNumbers) : ofNumbers;
  }

  /** Compares as text where a quoted side is no timestamp, or two columns hold no numbers. */
  private ToDoubleFunction<Row> orOfText(Expr node, ToDoubleFunction<Row> ofNumbers) {
    Op op = node.op;
    Expr left = node.first();
    Expr right = node.last();
    if (left.op == Op.TEXT || right.op == Op.TEXT) {
      Expr literal = left.op == Op.TEXT ? left : right;
      Expr other = left.op == Op.TEXT ? right : left;
      int place = place(literal);
      int column = place(other);
      int direction = left.op == Op.TEXT ? 1 : -1;
      comparedWith.put(place, other.name);
      return row ->
          Double.isNaN(row.instant(place))
              ? op.apply(direction * literal.name.compareTo(row.text(column)), 0)
              : ofNumbers.applyAsDouble(row);
    }
    if (left.op != Op.NAME || right.op != Op.NAME || (op != Op.EQUAL && op != Op.UNEQUAL))
      return ofNumbers;
    int a = place(left);
    int b = place(right);
    return row ->
        Double.isNaN(row.number(a)) && Double.isNaN(row.number(b)) && !row.text(a).isEmpty()
            ? op.apply(row.text(a).compareTo(row.text(b)), 0)
            : ofNumbers.applyAsDouble(row);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Condition that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
