package io.fluxfit.solve;

import io.fluxfit.formula.Evaluator;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds out by trial which parameters set how fast a sine turns and which set its phase. A loss has
 * a minimum for every cycle that the data spans, too many to find by chance, so these are scanned.
 */
final class FrequencyScan {
  /** A parameter that gives an angle {@code cyclesAtOne * value^power} cycles over the data. */
  record Frequency(int parameter, int angle, double cyclesAtOne, int power) {
    double valueFor(double cycles) {
      return Math.pow(cycles / cyclesAtOne, power);
    }
  }

  private final Problem problem;
  private final Constraints constraints;
  private final double[] given;
  private final Rows rows;
  private final Evaluator angles;

  FrequencyScan(Problem problem, Constraints constraints, double[] given, Rows rows) {
    this.problem = problem;
    this.constraints = constraints;
    this.given = given;
    this.rows = rows;
    angles = problem.model.angleEvaluator();
  }

  boolean exist() {
    return angles.outputs() > 0;
  }

  List<Frequency> find(double[] at) {
    List<Frequency> found = new ArrayList<>();
    for (int k = problem.layout.linear; k < problem.parameters; k++) {
      int parameter = problem.layout.order[k];
      for (int angle = 0; angle < angles.outputs(); angle++) {
        double atOne = cycles(angle, with(at, parameter, 1));
        double ratio = cycles(angle, with(at, parameter, 2)) / atOne;
        if (Math.abs(ratio - 2) < 0.01 || Math.abs(ratio - 0.5) < 0.01) {
          found.add(new Frequency(parameter, angle, atOne, ratio > 1 ? 1 : -1));
          break;
        }
      }
    }
    return found;
  }

  /** Turns this frequency's angle by a quarter of a cycle, if a parameter sets its phase. */
  void quarterTurn(Frequency frequency, double[] at) {
    for (int k = problem.layout.linear; k < problem.parameters; k++) {
      int parameter = problem.layout.order[k];
      if (parameter == frequency.parameter) continue;
      double before = first(frequency.angle, at);
      double nudge = Math.max(1e-3 * Math.abs(at[parameter]), 1e-3);
      double slope =
          (first(frequency.angle, with(at, parameter, at[parameter] + nudge)) - before) / nudge;
      if (slope != 0) {
        at[parameter] = constraints.clamp(parameter, at[parameter] + Math.PI / 2 / slope);
        return;
      }
    }
  }

  /** The change of this parameter that turns an angle by half a cycle; 0 unless it is a phase. */
  double halfTurn(int parameter, double[] at) {
    if (problem.model.isLinear(parameter)) return 0;
    double nudge = Math.max(Math.abs(at[parameter]), 1);
    double[] moved = with(at, parameter, at[parameter] + nudge);
    for (int angle = 0; angle < angles.outputs(); angle++) {
      double slope = (first(angle, moved) - first(angle, at)) / nudge;
      if (slope != 0 && Math.abs(cycles(angle, moved) / cycles(angle, at) - 1) < 1e-6)
        return Math.PI / slope;
    }
    return 0;
  }

  /** The cycles of all angles together. Of two fits that match the samples, the slower is meant. */
  double totalCycles(double[] at) {
    double total = 0;
    for (int angle = 0; angle < angles.outputs(); angle++) total += cycles(angle, at);
    return total;
  }

  /**
   * Takes whole turns out of each phase, where that brings it nearer to zero and stays in bounds.
   */
  double[] unwound(double[] at) {
    double[] result = at.clone();
    for (int k = problem.layout.linear; k < problem.parameters; k++) {
      int parameter = problem.layout.order[k];
      if (!Double.isNaN(given[parameter])) continue;
      for (int angle = 0; angle < angles.outputs(); angle++) {
        double[] zeroed = with(result, parameter, 0);
        double turns = (first(angle, result) - first(angle, zeroed)) / (2 * Math.PI);
        boolean phase = Math.abs(cycles(angle, zeroed) / cycles(angle, result) - 1) < 1e-6;
        if (!phase || !(Math.abs(turns) > 0.5)) continue;
        result[parameter] =
            constraints.clamp(parameter, result[parameter] * (1 - Math.rint(turns) / turns));
        break;
      }
    }
    return result;
  }

  private double first(int angle, double[] at) {
    angles.run(rows.values, 1, at);
    return angles.output(angle)[0];
  }

  private double cycles(int angle, double[] at) {
    angles.run(rows.values, rows.size(), at);
    double[] values = angles.output(angle);
    double low = values[0];
    double high = values[0];
    for (int i = 1; i < rows.size(); i++) {
      low = Math.min(low, values[i]);
      high = Math.max(high, values[i]);
    }
    return (high - low) / (2 * Math.PI);
  }

  private static double[] with(double[] at, int parameter, double value) {
    double[] changed = at.clone();
    changed[parameter] = value;
    return changed;
  }
}
