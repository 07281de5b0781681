package io.fluxfit.formula.syntax;

import java.util.List;
import org.hipparchus.special.Erf;

/** What a node of an expression does. */
public enum Op {
  NUMBER(0),
  NAME(0),
  /** Quoted text, which only a {@link Condition} may hold. */
  TEXT(0),
  ADD(2),
  SUBTRACT(2),
  MULTIPLY(2),
  DIVIDE(2),
  POWER(2),
  NEGATE(1),
  EXP(1),
  LOG(1),
  LOG2(1),
  LOG10(1),
  SQRT(1),
  ABS(1),
  SIGN(1),
  SIN(1),
  COS(1),
  TAN(1),
  ASIN(1),
  ACOS(1),
  ATAN(1),
  ATAN2(2),
  SINH(1),
  COSH(1),
  TANH(1),
  ERF(1),
  MIN(2),
  MAX(2),

  // A truth is 1 or 0. As in SQL, it is unknown where a number is missing, and is then NaN.
  BELOW(2),
  AT_MOST(2),
  ABOVE(2),
  AT_LEAST(2),
  EQUAL(2),
  UNEQUAL(2),
  NOT(1),
  AND(2),
  OR(2),
  /** The right where the left is true, and 0 where it is false. An {@code if} is a sum of two. */
  WHEN(2),

  // These read a key's earlier rows, so a model makes each a variable. The right is a number.
  ROW_LAG(2),
  TIME_LAG(2),
  UNWRAP(2),

  /** A {@link UserFunction} of any number of operands. */
  CALL(0);

  static final List<Op> FUNCTIONS =
      List.of(
          EXP, LOG, LOG2, LOG10, SQRT, ABS, SIGN, SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2, SINH,
          COSH, TANH, ERF, MIN, MAX);

  private static final double LN_2 = Math.log(2);

  private final int arity;

  Op(int arity) {
    this.arity = arity;
  }

  public int arity() {
    return arity;
  }

  public boolean isComparison() {
    return compareTo(BELOW) >= 0 && compareTo(UNEQUAL) <= 0;
  }

  public boolean isLag() {
    return this == ROW_LAG || this == TIME_LAG;
  }

  public boolean looksBack() {
    return isLag() || this == UNWRAP;
  }

  public double apply(double a, double b) {
    return switch (this) {
      case NUMBER, NAME, TEXT, ROW_LAG, TIME_LAG, UNWRAP, CALL ->
          throw new IllegalStateException(this + " is no arithmetic");
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case POWER -> Math.pow(a, b);
      case NEGATE -> -a;
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case LOG10 -> Math.log10(a);
      case SQRT -> Math.sqrt(a);
      case ABS -> Math.abs(a);
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
      case TAN -> Math.tan(a);
      case ATAN -> Math.atan(a);
      case TANH -> Math.tanh(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LOG2 -> Math.log(a) / LN_2;
      case SIGN -> Math.signum(a);
      case ASIN -> Math.asin(a);
      case ACOS -> Math.acos(a);
      case ATAN2 -> Math.atan2(a, b);
      case SINH -> Math.sinh(a);
      case COSH -> Math.cosh(a);
      case ERF -> Erf.erf(a);
      case BELOW -> truth(a < b, a >= b);
      case AT_MOST -> truth(a <= b, a > b);
      case ABOVE -> truth(a > b, a <= b);
      case AT_LEAST -> truth(a >= b, a < b);
      case EQUAL -> truth(a == b, a < b || a > b);
      case UNEQUAL -> truth(a < b || a > b, a == b);
      case NOT -> 1 - a;
      case AND -> a == 0 || b == 0 ? 0 : a * b;
      case OR -> a == 1 || b == 1 ? 1 : a + b;
      case WHEN -> a == 1 ? b : a;
    };
  }

  private static double truth(boolean holds, boolean fails) {
    return holds ? 1 : fails ? 0 : Double.NaN;
  }

  /** The same over columns. The common cases get loops of their own, which the JIT vectorises. */
  public void apply(double[] a, double[] b, double[] out, int rows) {
    switch (this) {
      case ADD -> {
        for (int i = 0; i < rows; i++) out[i] = a[i] + b[i];
      }
      case SUBTRACT -> {
        for (int i = 0; i < rows; i++) out[i] = a[i] - b[i];
      }
      case MULTIPLY -> {
        for (int i = 0; i < rows; i++) out[i] = a[i] * b[i];
      }
      case DIVIDE -> {
        for (int i = 0; i < rows; i++) out[i] = a[i] / b[i];
      }
      case NEGATE -> {
        for (int i = 0; i < rows; i++) out[i] = -a[i];
      }
      case EXP -> {
        for (int i = 0; i < rows; i++) out[i] = Math.exp(a[i]);
      }
      default -> {
        for (int i = 0; i < rows; i++) out[i] = apply(a[i], b[i]);
      }
    }
  }
}
