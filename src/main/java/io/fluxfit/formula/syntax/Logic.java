package io.fluxfit.formula.syntax;

import io.fluxfit.formula.syntax.Lexer.Kind;
import io.fluxfit.formula.syntax.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads comparisons joined by and, or and not: a {@link Condition}, or the test of an if. */
final class Logic {
  /** An if reads its test twice, so the work doubles with each if inside another's test. */
  private static final int MOST_TESTS_WITHIN_TESTS = 4;

  private static final Map<String, Op> COMPARISONS =
      Map.of(
          "<",
          Op.BELOW,
          "<=",
          Op.AT_MOST,
          ">",
          Op.ABOVE,
          ">=",
          Op.AT_LEAST,
          "=",
          Op.EQUAL,
          "==",
          Op.EQUAL,
          "!=",
          Op.UNEQUAL);

  private final Parser parser;
  private int tests;

  Logic(Parser parser) {
    this.parser = parser;
  }

  Expr ofNumbersAndText() {
    List<Expr> parts = new ArrayList<>();
    do parts.add(both());
    while (parser.take("or"));
    return joined(Op.OR, parts);
  }

  Expr ofNumbers() {
    if (++tests > MOST_TESTS_WITHIN_TESTS)
      throw parser.error("conditions are nested more than " + MOST_TESTS_WITHIN_TESTS + " deep");
    Expr test = ofNumbersAndText();
    tests--;
    return test;
  }

  private Expr both() {
    List<Expr> parts = new ArrayList<>();
    do parts.add(single());
    while (parser.take("and"));
    return joined(Op.AND, parts);
  }

  private static Expr joined(Op op, List<Expr> parts) {
    return Expr.balanced(parts, (a, b) -> Expr.of(op, a, b));
  }

  private Expr single() {
    parser.enter();
    Expr single;
    if (parser.take("not")) {
      single = Expr.of(Op.NOT, single());
    } else if (opensCondition()) {
      parser.expect("(");
      single = ofNumbersAndText();
      parser.expect(")");
    } else {
      single = comparisons();
    }
    parser.leave();
    return single;
  }

  /** Tells {@code (a < b)} from {@code (a + b) < c}, and from {@code (if(a < b, 1, 2) + c) < d}. */
  private boolean opensCondition() {
    int depth = 0;
    int innermostTest = Integer.MAX_VALUE;
    for (int ahead = 0; ahead == 0 || depth > 0; ahead++) {
      Token token = parser.peek(ahead);
      if (token.kind() == Kind.END) return false;
      if (token.is("(")) depth++;
      if (token.is(")") && --depth <= innermostTest) innermostTest = Integer.MAX_VALUE;
      if (token.text().matches("(?i)if|ifelse") && parser.peek(ahead + 1).is("("))
        innermostTest = Math.min(innermostTest, depth);
      if (depth > 0 && depth <= innermostTest && comparison(token) != null) return true;
    }
    return false;
  }

  private static @Nullable Op comparison(Token token) {
    return token.kind() == Kind.SYMBOL ? COMPARISONS.get(token.text()) : null;
  }

  private Expr comparisons() {
    List<Expr> chain = new ArrayList<>();
    Token start = parser.peek();
    Expr left = side();
    for (Op op; (op = comparison(parser.peek())) != null; ) {
      parser.take();
      Token next = parser.peek();
      Expr right = side();
      if ((left.op == Op.TEXT || right.op == Op.TEXT) && left.op != Op.NAME && right.op != Op.NAME)
        throw parser.errorAt(start, "quoted text can only be compared with a column");
      chain.add(Expr.of(op, left, right));
      left = right;
      start = next;
    }
    if (chain.isEmpty()) throw parser.error("expected one of < <= > >= == !=");
    return joined(Op.AND, chain);
  }

  private Expr side() {
    if (parser.peek().kind() == Kind.TEXT) {
      if (tests > 0)
        throw parser.error("if compares only numbers (for text there are `key` and `where`)");
      return Expr.text(parser.take().text());
    }
    if (parser.take("true")) return Expr.ONE;
    return parser.take("false") ? Expr.ZERO : parser.sum();
  }
}
