package io.fluxfit.inference;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.hipparchus.analysis.solvers.BrentSolver;

/**
 * Finds where a function of one input crosses zero, in the order that a walk meets the places.
 *
 * <p>Brent's method needs a bracket with one root. The walk finds it with steps that grow while the
 * function is nearly straight, and shrink where it bends near zero, so that a daily cycle on a
 * trend is met at its first peak. For one search on one thread.
 */
final class Crossings {
  /** Where a step is probed. They are uneven, so that no cycle hides between them. */
  private static final double[] PROBES = {0, 0.2361, 0.4495, 0.7321, 1};

  private static final int LAST = PROBES.length - 1;

  /** How far a function may bend within a step, as a share of its distance from zero. */
  private static final double BEND = 0.05;

  /** The same in a step that crosses, as a share of its rise. */
  private static final double BEND_AT_CROSSING = 1e-3;

  /** In widths of the data: the longest step within it, the shortest, and the end of a walk. */
  private static final double LONGEST = 1 / 32.0;

  private static final double SHORTEST = 1e-10;
  private static final double HORIZON = 1e9;

  /** Down to this many widths from zero, the shortest step shrinks too, as a logarithm needs. */
  private static final double NEAR_ZERO = 1e-15;

  /** After so many steps none shrinks, which bounds the cost of a function that never calms. */
  private static final int CAREFUL_STEPS = 5_000;

  /**
   * So many steps have shown how far a cycle swings, and one that is further from zero may leap.
   */
  private static final int STEPS_TO_SEE_SWING = 50;

  private static final double CLEARANCE = 1.5;
  private static final int MOST_BRENT_STEPS = 10_000;

  private final DoubleUnaryOperator function;
  private final double width;
  private final double[] places = new double[PROBES.length];
  private final double[] values = new double[PROBES.length];
  private final List<Double> found = new ArrayList<>(1);
  private double firstValue;
  private double widestBend;

  private Crossings(DoubleUnaryOperator function, double width) {
    this.function = function;
    this.width = width;
  }

  /** Every crossing from {@code low} to {@code high}, in rising order. */
  static List<Double> within(DoubleUnaryOperator function, double low, double high) {
    Crossings crossings = new Crossings(function, high - low);
    crossings.walk(low, high, true);
    return List.copyOf(crossings.found);
  }

  /**
   * The first crossing on the way to {@code to}, which may be infinite; NaN if there is none before
   * the function ends or has a pole.
   *
   * @param width the span of the input in the data, which is the scale to look on
   */
  static double first(DoubleUnaryOperator function, double from, double to, double width) {
    Crossings crossings = new Crossings(function, width);
    crossings.walk(
        from, Double.isFinite(to) ? to : from + Math.copySign(HORIZON * width, to), false);
    return crossings.found.isEmpty() ? Double.NaN : crossings.found.get(0);
  }

  private void walk(double from, double to, boolean all) {
    if (!(width > 0 && Double.isFinite(to - from))) return;
    places[0] = from;
    values[0] = at(from);
    firstValue = values[0];
    if (values[0] == 0) found.add(from);
    double step = LONGEST * width;
    for (int steps = 0; places[0] != to && (all || found.isEmpty()); steps++) {
      if (!all && Double.isNaN(values[0])) return;
      double scale = Math.min(width, Math.max(Math.abs(places[0]), NEAR_ZERO * width));
      double shortest = Math.max(SHORTEST * scale, 16 * Math.ulp(places[0]));
      double left = Math.abs(to - places[0]);
      step = Math.min(Math.max(step, shortest), left);
      probe(step == left ? to : places[0] + Math.copySign(step, to - from));
      double excess = steps < CAREFUL_STEPS ? excess(steps >= STEPS_TO_SEE_SWING) : 0;
      if (step > shortest && !(excess <= 1)) {
        step /= 4;
        continue;
      }
      for (int i = 0; i < LAST; i++) {
        if (!crosses(values[i], values[i + 1])) continue;
        double root = root(i);
        if (!Double.isNaN(root)) found.add(root);
        if (!all) return;
      }
      places[0] = places[LAST];
      values[0] = values[LAST];
      // A bend grows with the square of the step.
      step *= excess <= 1 ? Math.min(4, 0.9 / Math.sqrt(excess)) : 4;
      if (all) step = Math.min(step, LONGEST * width);
    }
  }

  private double at(double place) {
    double value = function.applyAsDouble(place);
    return Double.isFinite(value) ? value : Double.NaN;
  }

  private void probe(double end) {
    for (int i = 1; i <= LAST; i++) {
      places[i] = i == LAST ? end : places[0] + PROBES[i] * (end - places[0]);
      values[i] = at(places[i]);
    }
  }

  private static boolean crosses(double from, double to) {
    return from > 0 ? to <= 0 : from < 0 && to >= 0;
  }

  /** This step's bend over what is allowed. Up to 1, the probes show all that the function does. */
  private double excess(boolean swingIsKnown) {
    int undefined = 0;
    boolean crossing = false;
    double nearest = Double.POSITIVE_INFINITY;
    for (int i = 0; i <= LAST; i++) {
      if (Double.isNaN(values[i])) undefined++;
      crossing |= i > 0 && crosses(values[i - 1], values[i]);
      nearest = Math.min(nearest, Math.abs(values[i]));
    }
    if (undefined > 0) return undefined == PROBES.length ? 0 : Double.POSITIVE_INFINITY;
    double bend = bend(value -> value);
    widestBend = Math.max(widestBend, bend);
    if (bend == 0) return 0;
    if (crossing) return bend / (BEND_AT_CROSSING * Math.abs(values[LAST] - values[0]));
    if (swingIsKnown && nearest >= CLEARANCE * widestBend) return 0;
    double share = bend / nearest;
    // Growth and decay are straight in the logarithm.
    if (share > BEND / 16 && nearest > 0)
      share = Math.min(share, bend(value -> Math.log(Math.abs(value))));
    return share / BEND;
  }

  /** How far the probes are from the chord, on this scale. */
  private double bend(DoubleUnaryOperator scale) {
    double start = scale.applyAsDouble(values[0]);
    double rise = scale.applyAsDouble(values[LAST]) - start;
    double bend = 0;
    for (int i = 1; i < LAST; i++)
      bend = Math.max(bend, Math.abs(scale.applyAsDouble(values[i]) - start - PROBES[i] * rise));
    return bend;
  }

  /** The crossing after this probe; NaN if it is a pole, or an asymptote that rounding has met. */
  private double root(int probe) {
    double before = values[probe];
    double after = values[probe + 1];
    double root = places[probe + 1];
    if (after == 0) return isAsymptote(root, root - places[probe]) ? Double.NaN : root;
    double low = Math.min(places[probe], root);
    double high = Math.max(places[probe], root);
    root =
        new BrentSolver(Math.ulp(1.0), Math.ulp(high - low), 0)
            .solve(MOST_BRENT_STEPS, function::applyAsDouble, low, high);
    return Math.abs(at(root)) <= 2 * Math.max(Math.abs(before), Math.abs(after))
        ? root
        : Double.NaN;
  }

  /**
   * Whether the function stays at zero, having crept there. A clipped line arrives with a slope.
   */
  private boolean isAsymptote(double zero, double direction) {
    double step = Math.copySign(1e-3 * width, direction);
    return at(zero + step) == 0 && Math.abs(at(zero - step)) <= 1e-9 * Math.abs(firstValue);
  }
}
