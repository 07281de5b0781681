package io.fluxfit.export;

import io.fluxfit.export.Export.KeyedFit;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Lexer;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What the languages share: the names, the description, and expressions in infix form. Operations
 * keep the order in which fluxfit does them, so that the results round alike.
 */
abstract class SourceWriter {
  /** Longer text gets a variable, which also keeps brackets within what compilers allow. */
  private static final int LONGEST_EXPRESSION = 120;

  private static final int SUM = 1;
  private static final int PRODUCT = 2;
  private static final int SIGNED = 3;
  private static final int ATOM = 4;

  /** Assignments in order, and then the value. */
  record Body(Map<String, String> assignments, String value) {}

  private record Printed(String text, int precedence) {
    String within(int least) {
      return precedence < least ? "(" + text + ")" : text;
    }
  }

  final Model model;
  final List<KeyedFit> fits;
  final boolean keyed;
  final boolean timed;

  /** Identifiers, by the place of the variable, and in the order of the parameters. */
  final Map<Integer, String> arguments = new LinkedHashMap<>();

  final List<String> parameters = new ArrayList<>();

  /** The operations that the bodies written so far use as functions. */
  final Set<Op> called = EnumSet.noneOf(Op.class);

  private final Identifiers identifiers = new Identifiers();
  private final String targetFunction;

  SourceWriter(Model model, List<KeyedFit> fits) {
    this.model = model;
    this.fits = fits;
    keyed = fits.get(0).key() != null;
    timed = model.builtIn(Model.ELAPSED) >= 0;
    String target = model.solvedTarget();
    targetFunction = target == null ? "" : identifiers.of("predict_" + target, "");
    for (int v : Arrays.stream(model.rightSidePlaces()).sorted().toArray())
      arguments.put(v, identifiers.of(model.variables().get(v), "x"));
    for (String name : model.parameters())
      parameters.add(identifiers.of(model.formula().hasTerms() ? "b_" + name : name, "p"));
  }

  abstract String write();

  /** The function for an operation that is not written with an operator. */
  abstract String function(Op op);

  abstract String nonFinite(double value);

  /** Whether the language's own {@code /} will do for this divisor. */
  boolean dividesPlainly(Expr divisor) {
    return true;
  }

  /** The functions to write: their names, and what they compute. */
  final Map<String, Expr> functions() {
    Map<String, Expr> functions = new LinkedHashMap<>();
    functions.put("predict", model.expression(false));
    if (!targetFunction.isEmpty()) functions.put(targetFunction, model.expression(true));
    return functions;
  }

  /** The lines of the opening comment, each free of line breaks. */
  final List<String> description(String forUnknownKey) {
    List<String> lines = new ArrayList<>(List.of("Written by fluxfit export, from a fit of", ""));
    lines.addAll(List.of("    " + Lexer.oneLine(model.formula().text()), ""));
    model.fixed().forEach((name, value) -> lines.add(name + " was held at " + value + "."));
    lines.add("predict gives " + model.formula().leftText() + ".");
    if (!targetFunction.isEmpty())
      lines.add(targetFunction + " gives " + model.solvedTarget() + " itself.");
    lines.addAll(List.of("Where the formula has no value, the result is NaN. The arguments:", ""));
    if (keyed) lines.add("    key: which fit to use; " + forUnknownKey);
    arguments.forEach((v, name) -> lines.add("    " + name + ": " + meaning(v)));
    return lines.stream().map(Printable::of).toList();
  }

  private String meaning(int variable) {
    String name = model.variables().get(variable);
    if (variable < model.columns().size()) return "the column " + name;
    if (name.equals(Model.ROW)) return "counts on from the fit's first row, which was 0";
    if (name.equals(Model.ELAPSED)) return "the seconds since first_time, which is a Unix time";
    return name + ", which the caller computes from earlier rows";
  }

  final String number(double value) {
    return Double.isFinite(value) ? Double.toString(value) : nonFinite(value);
  }

  /** One fit's parameters as numbers, in order. */
  final List<String> numbers(KeyedFit fit) {
    return model.parameters().stream()
        .map(name -> number(fit.parameters().getOrDefault(name, Double.NaN)))
        .toList();
  }

  /**
   * Prints an expression from {@link Model#expression}.
   *
   * @param prefix stands before each parameter
   */
  final Body body(Expr expression, String prefix) {
    Map<Long, Integer> uses = new HashMap<>();
    expression.visit(
        node -> node.operands.forEach(operand -> uses.merge(operand.fingerprint, 1, Integer::sum)));
    Map<String, String> assignments = new LinkedHashMap<>();
    Map<Long, Printed> named = new HashMap<>();
    IdentityHashMap<Expr, Printed> printed = new IdentityHashMap<>();
    expression.visit(
        node -> {
          Printed own = named.get(node.fingerprint);
          if (own == null)
            own = print(node, node.operands.stream().map(printed::get).toList(), prefix);
          boolean worthAName =
              uses.getOrDefault(node.fingerprint, 0) > 1 || own.text.length() > LONGEST_EXPRESSION;
          if (worthAName && !node.operands.isEmpty() && !named.containsKey(node.fingerprint)) {
            String name = Identifiers.PART + (assignments.size() + 1);
            assignments.put(name, own.text);
            own = new Printed(name, ATOM);
            named.put(node.fingerprint, own);
          }
          printed.put(node, own);
        });
    return new Body(assignments, Objects.requireNonNull(printed.get(expression)).text);
  }

  private Printed print(Expr node, List<Printed> operands, String prefix) {
    return switch (node.op) {
      case NUMBER -> {
        String number = number(node.value);
        yield new Printed(number, number.startsWith("-") ? SIGNED : ATOM);
      }
      case NAME -> {
        int slot = Integer.parseInt(node.name);
        int parameter = slot - model.variables().size();
        yield new Printed(
            parameter < 0
                ? Objects.requireNonNull(arguments.get(slot))
                : prefix + parameters.get(parameter),
            ATOM);
      }
      case ADD -> infix(operands, " + ", SUM);
      case SUBTRACT -> infix(operands, " - ", SUM);
      case MULTIPLY -> infix(operands, " * ", PRODUCT);
      case DIVIDE ->
          dividesPlainly(node.last()) ? infix(operands, " / ", PRODUCT) : call(node.op, operands);
      case NEGATE -> new Printed("-" + operands.get(0).within(ATOM), SIGNED);
      case NOT -> new Printed("1.0 - " + operands.get(0).within(PRODUCT), SUM);
      case CALL ->
          throw new IllegalArgumentException(
              "the function " + node.name + " is the program's own, and cannot be exported");
      default -> call(node.op, operands);
    };
  }

  private static Printed infix(List<Printed> operands, String operator, int precedence) {
    String left = operands.get(0).within(precedence);
    return new Printed(left + operator + operands.get(1).within(precedence + 1), precedence);
  }

  private Printed call(Op op, List<Printed> operands) {
    called.add(op);
    List<String> texts = operands.stream().map(Printed::text).toList();
    return new Printed(function(op) + "(" + String.join(", ", texts) + ")", ATOM);
  }

  /** The name of the helper for an operation that no standard library has in this form. */
  static String helperName(Op op) {
    return switch (op) {
      case AND -> "both";
      case OR -> "either";
      case MIN -> "smaller";
      case MAX -> "larger";
      case POWER -> "pow";
      default -> op.name().toLowerCase(Locale.ROOT);
    };
  }

  /** A comparison's operator; empty for any other operation. */
  static String comparison(Op op) {
    return switch (op) {
      case BELOW -> "<";
      case AT_MOST -> "<=";
      case ABOVE -> ">";
      case AT_LEAST -> ">=";
      case EQUAL -> "==";
      case UNEQUAL -> "!=";
      default -> "";
    };
  }
}
