package io.fluxfit.formula.syntax;

import io.fluxfit.formula.syntax.Lexer.Kind;
import io.fluxfit.formula.syntax.Lexer.Token;
import io.fluxfit.formula.syntax.TermList.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads terms in the notation of Wilkinson and Rogers, as R does. What only arithmetic can mean,
 * such as {@code x^2}, {@code 1/x} or {@code (x - 5)}, is one term. What could be either is
 * refused.
 */
final class TermsReader {
  private static final int MOST_INTERACTIONS = 10_000;

  /** A product of distinct factors, by their fingerprints. Equal whatever their order. */
  private record Interaction(Map<Long, Term> factors) {
    Interaction with(Interaction other) {
      Map<Long, Term> all = new LinkedHashMap<>(factors);
      other.factors.forEach(all::putIfAbsent);
      return new Interaction(all);
    }

    Term term() {
      Collection<Term> all = factors.values();
      if (all.size() == 1) return all.iterator().next();
      return new Term(
          all.stream().map(Term::label).collect(Collectors.joining(":")),
          all.stream().map(Term::expression).reduce(Expr.ONE, Expr::times),
          all.stream().map(Term::arithmetic).collect(Collectors.joining("*")));
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Interaction that && factors.keySet().equals(that.factors.keySet());
    }

    @Override
    public int hashCode() {
      return factors.keySet().hashCode();
    }
  }

  private final Parser parser;
  private final Set<String> leftOut = new LinkedHashSet<>();
  private boolean intercept = true;
  private boolean everyColumn;

  TermsReader(Parser parser) {
    this.parser = parser;
  }

  TermList read() {
    Token first = parser.peek();
    List<Term> terms = new ArrayList<>();
    Set<String> labels = new HashSet<>();
    for (Interaction interaction : sum(true)) {
      Term term = interaction.term();
      if (!labels.add(term.label()))
        throw parser.errorAt(first, "two terms would both be named " + term.label());
      terms.add(term);
    }
    if (terms.isEmpty() && !everyColumn)
      throw parser.errorAt(first, "no term is left that reads a column");
    return new TermList(List.copyOf(terms), intercept, everyColumn, leftOut);
  }

  private Set<Interaction> sum(boolean outermost) {
    Set<Interaction> terms = new LinkedHashSet<>();
    do {
      boolean adds = true;
      while (isSign(parser.peek())) adds ^= parser.take().is("-");
      Token first = parser.peek();
      if (outermost && isSwitch(0)) {
        intercept = parser.take().text().equals("1") == adds;
      } else if (outermost && adds && parser.take(".")) {
        if (!endsTerm(parser.peek()))
          throw parser.error("the dot can only stand alone; list the columns");
        everyColumn = true;
      } else if (adds) {
        terms.addAll(product());
      } else {
        remove(product(), terms, first);
      }
    } while (isSign(parser.peek()));
    return terms;
  }

  private void remove(Set<Interaction> removed, Set<Interaction> terms, Token first) {
    boolean any = terms.removeAll(removed);
    for (Interaction interaction : everyColumn ? removed : Set.<Interaction>of()) {
      Expr column = interaction.term().expression();
      if (column.op != Op.NAME) continue;
      leftOut.add(column.name);
      any = true;
    }
    if (!any)
      throw parser.errorAt(
          first,
          "after ~, a minus removes a term, and there is no such term; to subtract, write I(x - z),");
  }

  private static boolean isSign(Token token) {
    return token.is("+") || token.is("-");
  }

  private static boolean endsTerm(Token token) {
    return isSign(token) || token.is(")") || token.kind() == Kind.END;
  }

  /** Whether a lone 0 or 1 stands so far ahead, which in R switches the intercept. */
  private boolean isSwitch(int ahead) {
    Token token = parser.peek(ahead);
    return token.kind() == Kind.NUMBER
        && (token.text().equals("0") || token.text().equals("1"))
        && endsTerm(parser.peek(ahead + 1));
  }

  /** Crosses terms: {@code x*z} is {@code x + z + x:z}. */
  private Set<Interaction> product() {
    Token first = parser.peek();
    if (isArithmeticProduct()) return single(first, parser.product());
    Set<Interaction> terms = interaction();
    if (!parser.peek().is("*") && !parser.peek().is("/")) return terms;
    while (parser.take("*")) {
      Set<Interaction> more = interaction();
      Set<Interaction> products = interact(terms, more, first);
      terms.addAll(more);
      terms.addAll(products);
    }
    if (parser.peek().is("/"))
      throw parser.error("after ~, write I(x/z) for a ratio, or x + x:z for R's nesting,");
    List<Interaction> byDegree = new ArrayList<>(terms);
    byDegree.sort(Comparator.comparingInt(term -> term.factors.size()));
    return new LinkedHashSet<>(byDegree);
  }

  private Set<Interaction> interaction() {
    Token first = parser.peek();
    Set<Interaction> terms = factor();
    while (parser.take(":")) terms = interact(terms, factor(), first);
    return terms;
  }

  private Set<Interaction> interact(Set<Interaction> left, Set<Interaction> right, Token first) {
    if ((long) left.size() * right.size() > MOST_INTERACTIONS)
      throw parser.errorAt(first, "this makes more than " + MOST_INTERACTIONS + " terms");
    if (right.size() == 1 && left.containsAll(right))
      throw parser.errorAt(first, "after ~, x*x and x:x are just x; for a square write x^2,");
    Set<Interaction> products = new LinkedHashSet<>();
    for (Interaction a : left) for (Interaction b : right) products.add(a.with(b));
    return products;
  }

  private Set<Interaction> factor() {
    Token first = parser.peek();
    if (first.is(".")) throw parser.error("the dot can only stand alone; list the columns");
    if (first.kind() == Kind.WORD && first.text().equals("I") && parser.peek(1).is("(")) {
      parser.take();
      return single(first, parser.signed());
    }
    if (!first.is("(")) return single(first, parser.signed());
    int end = closing(0);
    boolean raised = parser.peek(end + 1).raises();
    if (isArithmeticGroup(0, end)) {
      if (!raised && switchesIntercept(end))
        throw parser.error("write I(x - 1) to subtract, or - 1 outside brackets for no intercept,");
      return single(first, parser.signed());
    }
    if (raised)
      throw parser.error("after ~, write I((x + z)^2) for a power, or x*z for R's interactions,");
    parser.enter();
    parser.expect("(");
    Set<Interaction> terms = sum(false);
    parser.expect(")");
    parser.leave();
    return terms;
  }

  private Set<Interaction> single(Token first, Expr expression) {
    if (expression.names().isEmpty())
      throw parser.errorAt(first, "a term must read a column, or be 0 or 1 for the intercept,");
    String source = parser.since(first);
    boolean plain = expression.op == Op.NAME;
    Term term =
        new Term(
            plain ? expression.name : Parser.label(source),
            expression,
            source.replaceFirst("^I\\s*\\(", "("));
    Interaction alone = new Interaction(Map.of(expression.fingerprint, term));
    return new LinkedHashSet<>(List.of(alone));
  }

  /** Whether the product ahead has a constant or a negated factor, or divides a shifted column. */
  private boolean isArithmeticProduct() {
    boolean constant = false;
    boolean shifted = false;
    boolean divides = false;
    Token before = null;
    for (int ahead = 0; ; ahead++) {
      Token token = parser.peek(ahead);
      boolean startsFactor = before == null || before.is("*") || before.is("/");
      boolean startsExponent = before != null && before.raises();
      if (token.is(":")) return false;
      if (endsTerm(token) && !(isSign(token) && (startsFactor || startsExponent))) break;
      divides |= token.is("/");
      constant |= startsFactor && (isSign(token) || isConstant(ahead));
      if (token.is("(")) {
        int end = closing(ahead);
        shifted |= startsFactor && isArithmeticGroup(ahead, end);
        ahead = end;
      }
      before = parser.peek(ahead);
    }
    return constant || (divides && shifted);
  }

  private boolean isConstant(int ahead) {
    Token token = parser.peek(ahead);
    boolean number = token.kind() == Kind.NUMBER || (token.kind() == Kind.WORD && !token.isName());
    return number && !parser.peek(ahead + 1).raises();
  }

  /**
   * Whether these brackets hold a constant outside any call or exponent, or a difference of two
   * single terms, which as a removal would do nothing.
   */
  private boolean isArithmeticGroup(int open, int end) {
    boolean subtracts = false;
    boolean combines = false;
    for (int ahead = open + 1; ahead < end; ahead++) {
      Token token = parser.peek(ahead);
      Token before = parser.peek(ahead - 1);
      if (token.is("(") && (before.kind() == Kind.WORD || before.raises())) ahead = closing(ahead);
      else if (isConstant(ahead) && !before.raises()) return true;
      subtracts |= token.is("-") && !before.raises();
      combines |= token.is("*") || token.is(":") || token.is(".");
    }
    return subtracts && !combines;
  }

  /** Whether R would read the brackets ahead as dropping the intercept. */
  private boolean switchesIntercept(int end) {
    for (int ahead = 1; ahead < end; ahead++) {
      Token before = parser.peek(ahead - 1);
      if (parser.peek(ahead).is("(")) ahead = closing(ahead);
      else if (isSwitch(ahead) && (before.is("-") || parser.peek(ahead).text().equals("0")))
        return true;
    }
    return false;
  }

  /** How far ahead the bracket is that closes this one; or the end. */
  private int closing(int open) {
    int ahead = open;
    for (int depth = 0; parser.peek(ahead).kind() != Kind.END; ahead++) {
      if (parser.peek(ahead).is("(")) depth++;
      if (parser.peek(ahead).is(")") && --depth == 0) break;
    }
    return ahead;
  }
}
