package io.fluxfit.formula.syntax;

import io.fluxfit.formula.syntax.Lexer.Kind;
import io.fluxfit.formula.syntax.Lexer.Token;
import io.fluxfit.text.TimeUnits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Reads arithmetic by recursive descent. Formulas and conditions add their own top level. */
public final class Parser {
  static final int MAX_DEPTH = 100;

  private final String text;
  private final List<Token> tokens;

  /** The user's functions; null where only one row is at hand, and not a key's earlier ones. */
  private final @Nullable Map<String, ToDoubleFunction<double[]>> functions;

  private final Map<String, Integer> arities = new HashMap<>();
  private final Map<Integer, Token> names = new TreeMap<>();
  private final Logic logic = new Logic(this);

  /** The place of the next token. A reader may set it back, to read them in another way. */
  int next;

  private int nesting;

  /** For an expression of one row. */
  public Parser(String text) {
    this.text = text;
    tokens = Lexer.tokens(text);
    functions = null;
  }

  /** For a formula, which may call these functions, and lag and unwrap. */
  public Parser(String text, Map<String, ToDoubleFunction<double[]>> functions) {
    this.text = text;
    tokens = Lexer.tokens(text);
    this.functions = functions;
  }

  public List<Token> tokens() {
    return tokens;
  }

  /** The places among the tokens of those that were read as names, unlike the s of 90s. */
  public Collection<Integer> namePlaces() {
    return names.keySet();
  }

  /** Whether this name was read, always without backticks, and only as the base of a power. */
  public boolean isOnlyRaised(String name) {
    boolean found = false;
    for (Map.Entry<Integer, Token> read : names.entrySet()) {
      if (!read.getValue().text().equals(name)) continue;
      if (read.getValue().kind() != Kind.WORD || !tokens.get(read.getKey() + 1).raises())
        return false;
      found = true;
    }
    return found;
  }

  /** The text from this token up to the next one. */
  public String since(Token first) {
    return text.substring(first.start(), tokens.get(next - 1).end());
  }

  /** Part of a formula as the name of a variable or a coefficient. */
  static String label(String source) {
    return source.replaceAll("[\\s`]", "");
  }

  public Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next++;
    return token;
  }

  /** Takes the next token if it is this symbol or keyword. */
  public boolean take(String expected) {
    Token token = peek();
    boolean found =
        (token.kind() == Kind.SYMBOL || token.kind() == Kind.WORD)
            && token.text().equalsIgnoreCase(expected);
    if (found) next++;
    return found;
  }

  void expect(String symbol) {
    if (!take(symbol)) throw error("expected '" + symbol + "'");
  }

  public void expectEnd() {
    if (peek().kind() == Kind.END) return;
    if (peek().is(":")) throw error("unexpected ':' (put a name that has it in `backticks`)");
    throw error(
        peek().kind() == Kind.SYMBOL && !peek().text().equals("(")
            ? "unexpected '" + peek().text() + "'"
            : "expected an operator such as * (put a name with spaces in `backticks`)");
  }

  public FormulaException error(String problem) {
    return errorAt(peek(), problem);
  }

  void enter() {
    if (++nesting > MAX_DEPTH) throw tooDeep();
  }

  void leave() {
    nesting--;
  }

  private FormulaException tooDeep() {
    return error("nested more than " + MAX_DEPTH + " levels deep");
  }

  public Expr sum() {
    List<Expr> terms = new ArrayList<>(List.of(product()));
    while (true) {
      if (take("+")) terms.add(product());
      else if (take("-")) terms.add(product().negated());
      else return Expr.sum(terms);
    }
  }

  public Expr product() {
    Expr product = signed();
    while (true) {
      if (product.depth > 2 * MAX_DEPTH) throw tooDeep();
      if (take("*")) product = product.times(signed());
      else if (take("/")) product = product.over(signed());
      else return product;
    }
  }

  Expr signed() {
    enter();
    Expr signed;
    if (take("-")) {
      signed = signed().negated();
    } else if (take("+")) {
      signed = signed();
    } else {
      Expr base = atom();
      signed = take("^") || take("**") ? Expr.of(Op.POWER, base, signed()) : base;
    }
    leave();
    return signed;
  }

  private Expr atom() {
    Token token = peek();
    if (token.kind() == Kind.WORD && peek(1).is("(")) return call();
    if (token.isName()) {
      names.put(next, token);
      return Expr.name(take().text());
    }
    if (take("pi")) return Expr.number(Math.PI);
    if (token.kind() == Kind.NUMBER) {
      double value = Double.parseDouble(token.text());
      if (Double.isInfinite(value)) throw error("this number is too large");
      take();
      return Expr.number(value);
    }
    if (!take("(")) throw error("expected a number, a name or '('");
    Expr inner = sum();
    expect(")");
    return inner;
  }

  private Expr call() {
    Token first = peek();
    ToDoubleFunction<double[]> own = functions == null ? null : functions.get(first.text());
    if (own != null) return userCall(take(), own);
    if (take("if") || take("ifelse")) return choice();
    if (take("lag") || take("unwrap")) return lookback(first);
    if (take("ln")) return builtIn(Op.LOG);
    List<String> known = new ArrayList<>(List.of("ln"));
    for (Op function : Op.FUNCTIONS) {
      if (take(function.name())) return builtIn(function);
      known.add(function.name().toLowerCase(Locale.ROOT));
    }
    known.add("if");
    if (functions != null) {
      known.addAll(List.of("lag", "unwrap"));
      functions.keySet().stream().sorted().forEach(known::add);
    }
    throw error(
        "unknown function '"
            + first.text()
            + "' (there are "
            + String.join(" ", known)
            + "; put a name with brackets in `backticks`)");
  }

  private Expr builtIn(Op function) {
    expect("(");
    Expr[] arguments = new Expr[function.arity()];
    for (int i = 0; i < arguments.length; i++) {
      if (i > 0) expect(",");
      arguments[i] = sum();
    }
    expect(")");
    return Expr.of(function, arguments);
  }

  private Expr userCall(Token name, ToDoubleFunction<double[]> body) {
    expect("(");
    List<Expr> arguments = new ArrayList<>();
    do arguments.add(sum());
    while (take(","));
    expect(")");
    int arity = arities.computeIfAbsent(name.text(), _unused -> arguments.size());
    if (arity != arguments.size())
      throw errorAt(name, name.text() + " is called with " + arity + " arguments before, but not");
    return Expr.call(new UserFunction(name.text(), body), arguments);
  }

  private Expr choice() {
    expect("(");
    Expr condition = logic.ofNumbers();
    expect(",");
    Expr then = Expr.of(Op.WHEN, condition, sum());
    expect(",");
    Expr otherwise = Expr.of(Op.WHEN, Expr.of(Op.NOT, condition), sum());
    expect(")");
    return then.plus(otherwise);
  }

  private Expr lookback(Token first) {
    if (functions == null) throw errorAt(first, "only a formula can use " + first.text());
    boolean lag = first.text().equalsIgnoreCase("lag");
    String example = lag ? "lag(x, 3) or lag(x, 90s)" : "unwrap(x, 360)";
    expect("(");
    Expr argument = sum();
    if (argument.names().isEmpty())
      throw errorAt(first, "expected a column, as in " + example + ",");
    if (!take(",")) throw error("expected ',', as in " + example + ",");
    Token second = peek();
    Expr given = sum();
    double amount = given.op == Op.NUMBER ? given.value : Double.NaN;
    Op op = !lag ? Op.UNWRAP : peek().kind() == Kind.WORD ? Op.TIME_LAG : Op.ROW_LAG;
    if (op == Op.TIME_LAG) amount = TimeUnits.seconds(amount, take().text());
    if (!Double.isFinite(amount) || amount < 0 || (amount == 0 && !lag))
      throw errorAt(second, "expected a number above zero, as in " + example + ",");
    if (op == Op.ROW_LAG && (amount != Math.rint(amount) || amount > Lookback.MOST_ROWS))
      throw errorAt(
          second, "a lag is a time such as 90s, or a whole number of rows up to a million,");
    expect(")");
    return amount == 0 ? argument : Expr.lookback(op, label(since(first)), argument, amount);
  }

  FormulaException errorAt(Token token, String problem) {
    return FormulaException.at(text, token.start(), problem);
  }
}
