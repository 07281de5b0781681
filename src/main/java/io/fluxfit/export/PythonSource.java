package io.fluxfit.export;

import io.fluxfit.export.Export.KeyedFit;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Python 3 that needs only {@code math}. That raises where IEEE arithmetic gives an infinity or
 * NaN, as inside a steep logistic curve or a branch that is not taken, so helpers stand in for it.
 */
final class PythonSource extends SourceWriter {
  PythonSource(Model model, List<KeyedFit> fits) {
    super(model, fits);
  }

  @Override
  String write() {
    List<String> functions = new ArrayList<>();
    functions().forEach((name, expression) -> functions.add(define(name, expression)));
    if (timed && keyed)
      functions.add("def first_time(key: str) -> float:\n    return FITS[key][-1]\n");
    else if (timed)
      functions.add(
          "def first_time() -> float:\n    return " + number(fits.get(0).firstTime()) + "\n");

    List<String> blocks = new ArrayList<>();
    if (keyed) blocks.add(table());
    for (Op op : called) {
      String helper = helper(op);
      String operands = op.arity() == 1 ? "a: float" : "a: float, b: float";
      if (helper != null)
        blocks.add("def %s(%s) -> float:\n%s".formatted(function(op), operands, helper.indent(4)));
    }
    blocks.addAll(functions);
    StringBuilder out = new StringBuilder();
    for (String line : description("an unknown key raises KeyError"))
      out.append(("# " + line).stripTrailing()).append('\n');
    if (blocks.stream().anyMatch(block -> block.contains("math."))) out.append("import math\n");
    for (String block : blocks) out.append("\n\n").append(block);
    return out.toString();
  }

  private String define(String name, Expr expression) {
    List<String> declared = new ArrayList<>(keyed ? List.of("key: str") : List.of());
    for (String argument : arguments.values()) declared.add(argument + ": float");
    StringBuilder out =
        new StringBuilder("def " + name + "(" + String.join(", ", declared) + ") -> float:\n");
    if (keyed) out.append("    " + tuple(parameters, timed ? "_" : null) + " = FITS[key]\n");
    List<String> numbers = numbers(fits.get(0));
    for (int j = 0; j < numbers.size() && !keyed; j++)
      out.append("    " + parameters.get(j) + " = " + numbers.get(j) + "\n");
    Body body = body(expression, "");
    body.assignments().forEach((part, text) -> out.append("    " + part + " = " + text + "\n"));
    return out.append("    return " + body.value() + "\n").toString();
  }

  private String table() {
    StringBuilder out =
        new StringBuilder("# " + tuple(parameters, timed ? "first_time" : null) + "\nFITS = {\n");
    for (KeyedFit fit : fits) {
      out.append("    ").append(literal(Objects.requireNonNull(fit.key()))).append(": ");
      out.append(tuple(numbers(fit), timed ? number(fit.firstTime()) : null)).append(",\n");
    }
    return out.append("}\n").toString();
  }

  private static String tuple(List<String> items, @Nullable String last) {
    String end = last != null ? ", " + last : items.size() == 1 ? "," : "";
    return "(" + String.join(", ", items) + end + ")";
  }

  private static String literal(String text) {
    return '"' + Printable.of(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  @Override
  boolean dividesPlainly(Expr divisor) {
    return divisor.op == Op.NUMBER && !divisor.is(0);
  }

  @Override
  String function(Op op) {
    return op == Op.ABS ? "abs" : (helper(op) == null ? "math." : "_") + helperName(op);
  }

  /**
   * A helper's statements, or null if the library's function never raises. A truth is 1, 0, or NaN.
   */
  private static @Nullable String helper(Op op) {
    String direct = "math." + helperName(op) + "(a)";
    String ifOrdered = "return math.nan if math.isnan(a) or math.isnan(b) else ";
    if (op.isComparison()) return ifOrdered + "float(a " + comparison(op) + " b)";
    return switch (op) {
      case DIVIDE -> "return a / b if b != 0 else a * math.copysign(math.inf, b)";
      case POWER ->
          """
          try:
              return math.pow(a, b)
          except (OverflowError, ValueError):
              if a < 0 and b % 1 != 0:
                  return math.nan
              return math.copysign(math.inf, a) if b % 2 == 1 else math.inf
          """;
      case EXP, COSH -> unlessOverflow(direct, "math.inf");
      case SINH -> unlessOverflow(direct, "math.copysign(math.inf, a)");
      case LOG, LOG2, LOG10 ->
          "return " + direct + " if a > 0 else -math.inf if a == 0 else math.nan";
      case SQRT -> "return " + direct + " if a >= 0 else math.nan";
      case ASIN, ACOS -> "return " + direct + " if abs(a) <= 1 else math.nan";
      case SIN, COS, TAN -> "return " + direct + " if math.isfinite(a) else math.nan";
      case SIGN -> "return 1.0 if a > 0 else -1.0 if a < 0 else a";
      case MIN -> ifOrdered + "min(a, b)";
      case MAX -> ifOrdered + "max(a, b)";
      case AND -> "return 0.0 if a == 0 or b == 0 else a * b";
      case OR -> "return 1.0 if a == 1 or b == 1 else a + b";
      case WHEN -> "return b if a == 1 else a";
      default -> null;
    };
  }

  private static String unlessOverflow(String value, String otherwise) {
    return "try:\n    return " + value + "\nexcept OverflowError:\n    return " + otherwise;
  }

  @Override
  String nonFinite(double value) {
    return Double.isNaN(value) ? "math.nan" : value > 0 ? "math.inf" : "-math.inf";
  }
}
