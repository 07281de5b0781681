package io.fluxfit.inference;

import io.fluxfit.fit.Range;
import io.fluxfit.fit.Reach;
import io.fluxfit.formula.Model;
import io.fluxfit.learn.Learner;
import java.util.Arrays;
import java.util.function.DoubleFunction;

/** Finds where the curves of one formula of one input reach a value. Immutable. */
final class ReachForecast {
  /** Those in which a column may count time since 1970. */
  private static final double[] UNITS = {1, 1e-3, 1e-6, 1e-9};

  /**
   * How nearly the highest input must be the latest row's time, given that rows come out of order.
   */
  private static final double SAME_TIME = 1e-3;

  /**
   * Rows further back than this many times their effective number have under 2% of their weight.
   */
  private static final double WEIGHING = 2;

  /** The share by which the value is raised, to see which way the left side goes. */
  private static final double NUDGE = 1e-4;

  private final Model model;
  private final Predictor predictor;
  private final double value;
  private final int input;

  /** The one variable that only the left side reads; -1 if the value is the whole left side's. */
  private final int target;

  /**
   * @param model in reading order
   */
  ReachForecast(Model model, Predictor predictor, double value) {
    this.model = model;
    this.predictor = predictor;
    this.value = value;
    input = model.rightSidePlaces()[0];
    int[] targets = Arrays.stream(model.leftSidePlaces()).filter(v -> v != input).toArray();
    target = targets.length == 1 ? targets[0] : -1;
  }

  /** For a fit that cannot be relied on. */
  Reach unknown() {
    double unit = input == model.builtIn(Model.ELAPSED) ? 1 : Double.NaN;
    return new Reach(
        value, Double.NaN, Double.NaN, Double.NaN, Double.NaN, false, unit, Double.NaN);
  }

  Reach of(Learner learner, FitStatistics statistics, Assessor.Circumstances now) {
    Range data = statistics.ranges().get(model.variables().get(input));
    if (data == null) return unknown();
    boolean elapsed = input == model.builtIn(Model.ELAPSED);
    double unit = elapsed ? 1 : unit(data.high(), now.latest().seconds());
    // Rows that have faded say nothing of where the curve was in their time.
    double recentShare = WEIGHING * statistics.effectiveCount / learner.count();
    if (recentShare < 1 && (unit > 0 || input == model.builtIn(Model.ROW)))
      data = new Range(data.high() - recentShare * (data.high() - data.low()), data.high());
    Band band = new Band(curve(learner.parameters, value), statistics.uncertainty, 0, data);
    double at = band.passage();
    Range interval = band.passageInterval(at);
    double origin = elapsed ? now.history().firstTime() : 0;
    return new Reach(
        value,
        at,
        interval.low(),
        interval.high(),
        data.high(),
        isAbove(learner.parameters, data.high()),
        unit,
        origin);
  }

  /** The formula along its input, with this value for the target. */
  private DoubleFunction<Predictor.Evaluation> curve(double[] parameters, double level) {
    double[] row = new double[model.variables().size()];
    if (target >= 0) row[target] = level;
    return place -> {
      row[input] = place;
      Predictor.Evaluation point = predictor.at(row, parameters);
      return target >= 0 ? point : point.withLeft(level);
    };
  }

  private boolean isAbove(double[] parameters, double place) {
    Predictor.Evaluation point = curve(parameters, value).apply(place);
    if (model.solvedTarget() != null) {
      double[] row = new double[model.variables().size()];
      row[input] = place;
      return model.toTarget(row, point.right(), Double.NaN, Double.NaN)[0] > value;
    }
    // A left side such as log((100 - y)/y) falls as the target rises, and so turns the gap over.
    double gap = point.gap();
    double higher =
        curve(parameters, value + NUDGE * Math.max(Math.abs(value), NUDGE)).apply(place).gap();
    // Where the left side has no value, this one is beyond all that the target can be.
    if (!Double.isFinite(gap)) return value <= 0;
    return higher > gap ? gap < 0 : gap > 0;
  }

  /** The seconds in a unit of an input that is the rows' time; NaN for any other. */
  private double unit(double latest, double time) {
    if (input == model.builtIn(Model.ROW)) return Double.NaN;
    for (double unit : UNITS)
      if (Math.abs(latest * unit - time) <= SAME_TIME * Math.abs(time)) return unit;
    return Double.NaN;
  }
}
