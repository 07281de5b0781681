package io.fluxfit.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.export.Export.KeyedFit;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** C99 that is also C++, and needs only the standard library. */
final class CSource extends SourceWriter {
  private static final String SEARCH =
      """
      static int compare_keys(const void *key, const void *fit) {
        return strcmp((const char *) key, ((const struct fit *) fit)->key);
      }

      static const struct fit *find_fit(const char *key) {
        if (key == NULL) return NULL;
        return (const struct fit *) bsearch(
            key, fits, sizeof fits / sizeof fits[0], sizeof fits[0], compare_keys);
      }

      """;

  private static final String LOOK_UP =
      "  const struct fit *fit = find_fit(key);\n  if (fit == NULL) return NAN;\n";

  CSource(Model model, List<KeyedFit> fits) {
    super(model, fits);
  }

  @Override
  String write() {
    StringBuilder functions = new StringBuilder();
    functions().forEach((name, expression) -> functions.append(define(name, expression)));
    if (timed && keyed)
      functions.append(
          "double first_time(const char *key) {\n" + LOOK_UP + "  return fit->first_time;\n}\n");
    else if (timed)
      functions.append(
          "double first_time(void) {\n  return " + number(fits.get(0).firstTime()) + ";\n}\n");

    StringBuilder out = new StringBuilder("/*\n");
    for (String line : description("UTF-8. An unknown key gives NaN"))
      out.append((" * " + comment(line)).stripTrailing()).append('\n');
    out.append(" */\n#include <math.h>\n");
    if (keyed) out.append("#include <stdlib.h>\n#include <string.h>\n");
    out.append('\n');
    if (keyed) out.append(table()).append(SEARCH);
    for (Op op : called) {
      String helper = helper(op);
      if (helper == null) continue;
      String operands = op == Op.SIGN ? "double a" : "double a, double b";
      out.append(
          "static double %s(%s) {\n  return %s;\n}\n\n".formatted(function(op), operands, helper));
    }
    return out.append(functions).toString().stripTrailing() + "\n";
  }

  private String define(String name, Expr expression) {
    List<String> declared = new ArrayList<>(keyed ? List.of("const char *key") : List.of());
    for (String argument : arguments.values()) declared.add("double " + argument);
    StringBuilder out =
        new StringBuilder("double " + name + "(" + String.join(", ", declared) + ") {\n");
    if (keyed) out.append(LOOK_UP);
    List<String> numbers = numbers(fits.get(0));
    for (int j = 0; j < numbers.size() && !keyed; j++)
      out.append("  const double " + parameters.get(j) + " = " + numbers.get(j) + ";\n");
    // A fixed parameter can decide a condition, and leave an input unread.
    Set<String> read = expression.names();
    arguments.forEach(
        (v, argument) ->
            out.append(read.contains(v.toString()) ? "" : "  (void) " + argument + ";\n"));
    Body body = body(expression, keyed ? "fit->" : "");
    body.assignments()
        .forEach((part, text) -> out.append("  const double " + part + " = " + text + ";\n"));
    return out.append("  return " + body.value() + ";\n}\n\n").toString();
  }

  private String table() {
    Map<byte[], KeyedFit> sorted = new TreeMap<>(Arrays::compareUnsigned);
    for (KeyedFit fit : fits) {
      String key = Objects.requireNonNull(fit.key());
      if (key.indexOf('\0') >= 0)
        throw new IllegalArgumentException(
            "the key " + Printable.excerpt(key) + " has a zero byte, which ends a string in C");
      sorted.put(key.getBytes(UTF_8), fit);
    }
    StringBuilder out = new StringBuilder("/* In the order of strcmp, for bsearch. */\n");
    out.append("static const struct fit {\n  const char *key;\n");
    for (String parameter : parameters) out.append("  double " + parameter + ";\n");
    out.append(timed ? "  double first_time;\n" : "").append("} fits[] = {\n");
    sorted.forEach(
        (key, fit) -> {
          out.append("  {")
              .append(literal(key))
              .append(", ")
              .append(String.join(", ", numbers(fit)));
          out.append(timed ? ", " + number(fit.firstTime()) : "").append("},\n");
        });
    return out.append("};\n\n").toString();
  }

  /**
   * Octal escapes end after three digits, unlike hexadecimal ones. A bare ? may start a trigraph.
   */
  private static String literal(byte[] text) {
    StringBuilder out = new StringBuilder("\"");
    for (byte b : text) {
      if (b == '"' || b == '\\' || b == '?') out.append('\\').append((char) b);
      else if (b >= ' ' && b <= '~') out.append((char) b);
      else out.append("\\%03o".formatted(b & 0xff));
    }
    return out.append('"').toString();
  }

  /** Parts the characters that would end the comment, open another, or make a trigraph. */
  private static String comment(String line) {
    return line.replaceAll("(?<=\\*)(?=/)|(?<=/)(?=\\*)|(?<=\\?)(?=\\?)", " ");
  }

  @Override
  String function(Op op) {
    return op == Op.ABS ? "fabs" : helperName(op);
  }

  /** What a helper returns, or null if math.h has the function. A truth is 1, 0, or NaN. */
  private static @Nullable String helper(Op op) {
    if (op.isComparison())
      return "isunordered(a, b) ? NAN : a " + comparison(op) + " b ? 1.0 : 0.0";
    return switch (op) {
      case SIGN -> "a > 0 ? 1.0 : a < 0 ? -1.0 : a";
      case MIN -> "isunordered(a, b) ? NAN : a < b ? a : b";
      case MAX -> "isunordered(a, b) ? NAN : a > b ? a : b";
      case AND -> "a == 0 || b == 0 ? 0.0 : a * b";
      case OR -> "a == 1 || b == 1 ? 1.0 : a + b";
      case WHEN -> "a == 1 ? b : a";
      default -> null;
    };
  }

  @Override
  String nonFinite(double value) {
    return Double.isNaN(value) ? "NAN" : value > 0 ? "HUGE_VAL" : "-HUGE_VAL";
  }
}
