package io.fluxfit.view;

import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import java.util.Arrays;
import java.util.Map;

/** An optimizer's parameters and loss after a step. The array is never written to. */
final class PathPoint {
  /** Counted from the latest start of the fit, which is step 0. */
  final long step;

  final long n;

  /** The number of the latest row that was learned; 0 if that is the latest of all. */
  final long row;

  final Status status;
  final double loss;
  final double excess;
  final double[] parameters;

  PathPoint(
      long step, long n, long row, Status status, double loss, double excess, double[] parameters) {
    this.step = step;
    this.n = n;
    this.row = row;
    this.status = status;
    this.loss = loss;
    this.excess = excess;
    this.parameters = parameters;
  }

  boolean isFinite() {
    return Arrays.stream(parameters).allMatch(Double::isFinite);
  }

  /** Those that are fitted, which come before any that are fixed. */
  static double[] fitted(Result result) {
    return Arrays.copyOf(values(result.parameters()), result.model().parameters().size());
  }

  static double[] values(Map<String, Double> parameters) {
    double[] values = new double[parameters.size()];
    int next = 0;
    for (double value : parameters.values()) values[next++] = value;
    return values;
  }
}
