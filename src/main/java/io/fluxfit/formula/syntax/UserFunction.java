package io.fluxfit.formula.syntax;

import java.util.function.ToDoubleFunction;

/** A function that a program supplies, and that can only be differentiated numerically. */
public record UserFunction(String name, ToDoubleFunction<double[]> body) {
  /** The cube root of the machine's epsilon, where rounding and truncation balance. */
  private static final double STEP = 6e-6;

  /** A difference below this share of the value is mostly rounding. */
  private static final double LEAST_CHANGE = 1e-8;

  /** Higher differences above this share of the first say that the step is too long. */
  private static final double MOST_BEND = 1e-3;

  private static final double RESCALING = 100;
  private static final int MOST_TRIES = 8;

  /** The partial derivative by one argument. */
  public UserFunction derivative(int argument) {
    return new UserFunction(name + "'" + argument, arguments -> slope(arguments, argument));
  }

  /**
   * A central difference, or a one-sided one at the edge of the domain. An argument's size is only
   * a first guess at its scale: it may be a time since 1970, or happen to be near zero.
   */
  private double slope(double[] arguments, int argument) {
    double at = arguments[argument];
    double here = valueAt(arguments, argument, at);
    if (!Double.isFinite(here)) return Double.NaN;
    double step = STEP * (Math.abs(at) < Double.MIN_NORMAL ? 1 : Math.abs(at));
    double slope = Double.NaN;
    boolean grown = false;
    boolean shrunk = false;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      double up = valueAt(arguments, argument, at + step);
      double down = valueAt(arguments, argument, at - step);
      double high = Double.isFinite(up) ? at + step : at;
      double low = Double.isFinite(down) ? at - step : at;
      double change = (high == at ? here : up) - (low == at ? here : down);
      boolean faint = Math.abs(change) <= LEAST_CHANGE * Math.abs(here);
      // The third difference shows a step that is too long even at a point of inflection.
      double half =
          valueAt(arguments, argument, at + step / 2) - valueAt(arguments, argument, at - step / 2);
      double bend = Math.abs(up - 2 * here + down) + Math.abs(change - 2 * half) / MOST_BEND;
      boolean bent = !(bend <= MOST_BEND * Math.abs(change) + LEAST_CHANGE * Math.abs(here));
      if (bent && grown) break;
      slope = change / (high - low);
      if (bent && step > RESCALING * RESCALING * Math.ulp(at)) {
        step /= RESCALING;
        shrunk = true;
      } else if (faint && !shrunk && step < STEP) {
        step = tries < MOST_TRIES - 2 ? Math.min(STEP, step * RESCALING) : STEP;
        grown = true;
      } else {
        break;
      }
    }
    return slope;
  }

  private double valueAt(double[] arguments, int argument, double value) {
    double[] moved = arguments.clone();
    moved[argument] = value;
    return body.applyAsDouble(moved);
  }
}
