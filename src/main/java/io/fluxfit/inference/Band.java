package io.fluxfit.inference;

import io.fluxfit.fit.Calibration.Solution;
import io.fluxfit.fit.Range;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;

/**
 * A curve and its 95% band along one input, measured from a value that it may cross. The interval
 * of a crossing ends where the band's edges cross, as in Fieller's method. For one thread.
 */
final class Band {
  private static final double AHEAD = Double.POSITIVE_INFINITY;
  private static final double BEHIND = Double.NEGATIVE_INFINITY;

  /** A root is nearer to the value than this share of the curve's rise around it. */
  private static final double NEARBY = 1e-3;

  private final DoubleFunction<Predictor.Evaluation> curve;
  private final Covariance covariance;
  private final double reading;
  private final Range data;
  private final double width;

  /**
   * @param curve evaluates the formula with the value on its left side
   * @param reading the variance of that value
   * @param data the input's fitted range
   */
  Band(
      DoubleFunction<Predictor.Evaluation> curve,
      Covariance covariance,
      double reading,
      Range data) {
    this.curve = curve;
    this.covariance = covariance;
    this.reading = reading;
    this.data = data;
    double span = data.high() - data.low();
    width = span == 0 ? Math.max(1, Math.abs(data.high())) : span;
  }

  private double gap(double input) {
    return curve.apply(input).gap();
  }

  /** How far the value is outside the band; negative inside it. */
  private double outside(double input) {
    Predictor.Evaluation point = curve.apply(input);
    return Math.abs(point.gap()) - point.margin(covariance, reading);
  }

  /** How far one edge of the band is above the value: the upper for 1, and the lower for -1. */
  private DoubleUnaryOperator edge(double side) {
    return input -> {
      Predictor.Evaluation point = curve.apply(input);
      return point.gap() + side * point.margin(covariance, reading);
    };
  }

  /**
   * The input that gives the value.
   *
   * @param extrapolated whether another input is outside its range
   */
  Solution solution(boolean extrapolated) {
    List<Double> inRange =
        Crossings.within(this::gap, data.low(), data.high()).stream().filter(this::isMet).toList();
    double solved =
        inRange.isEmpty() ? nearestOutside() : inRange.size() == 1 ? inRange.get(0) : Double.NaN;
    if (Double.isNaN(solved)) return new Solution(solved, solved, solved, extrapolated, inRange);
    return new Solution(
        solved,
        leaves(solved, BEHIND),
        leaves(solved, AHEAD),
        extrapolated || inRange.isEmpty(),
        inRange);
  }

  /** Whether the curve has the value at this crossing, and does not jump over it. */
  private boolean isMet(double crossing) {
    if (Double.isNaN(crossing)) return false;
    double step = Math.max(NEARBY * width, Math.ulp(crossing) / NEARBY);
    double rise = Math.abs(gap(crossing + step) - gap(crossing - step));
    return outside(crossing) <= 0 || !(Math.abs(gap(crossing)) > NEARBY * rise);
  }

  private double nearestOutside() {
    double below = Crossings.first(this::gap, data.low(), BEHIND, width);
    double above = Crossings.first(this::gap, data.high(), AHEAD, width);
    if (!isMet(below)) below = Double.NaN;
    if (!isMet(above)) above = Double.NaN;
    return Double.isNaN(above) || data.low() - below < above - data.high() ? below : above;
  }

  /** The next crossing beyond the data, or else the last within it; NaN if there is neither. */
  double passage() {
    double next = Crossings.first(this::gap, data.high(), AHEAD, width);
    return Double.isNaN(next) ? Crossings.first(this::gap, data.high(), data.low(), width) : next;
  }

  /**
   * From where the band first gets to the value until all of it has passed. A cycle's band can
   * touch the value and leave it again before the curve gets there, so both may be some peaks away.
   *
   * @param at the {@link #passage}
   */
  Range passageInterval(double at) {
    double latest = data.high();
    double anchor = Double.isNaN(at) ? latest : at;
    if (!covariance.isKnown() || Double.isNaN(outside(anchor)))
      return new Range(Double.NaN, Double.NaN);
    // The band of an exact fit is narrower than rounding.
    if (outside(at) >= 0) return new Range(at, at);
    boolean past = at < latest;
    double side = past ? Math.signum(gap(latest)) : -Math.signum(gap(latest));
    double low;
    if (past || outside(latest) <= 0) {
      low = Crossings.first(this::outside, past ? at : latest, data.low(), width);
      if (Double.isNaN(low)) low = data.low();
    } else {
      low = Crossings.first(edge(side), latest, Double.isNaN(at) ? AHEAD : at, width);
      if (Double.isNaN(low)) low = at;
    }
    if (Double.isNaN(at)) return new Range(low, Double.isNaN(low) ? low : AHEAD);
    double high = side == 0 ? leaves(at, AHEAD) : Crossings.first(edge(-side), at, AHEAD, width);
    return new Range(low, Double.isNaN(high) ? AHEAD : high);
  }

  /** Where the value leaves the band, from inside it; {@code toward} if it does not. */
  private double leaves(double from, double toward) {
    double outside = outside(from);
    // A band with no width ends where it begins.
    if (!(outside < 0)) return Double.isNaN(outside) ? outside : from;
    double edge = Crossings.first(this::outside, from, toward, width);
    return Double.isNaN(edge) ? toward : edge;
  }
}
