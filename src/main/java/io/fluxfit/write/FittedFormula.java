package io.fluxfit.write;

import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A result's formula with numbers for its parameters. Each has as many digits as keep the curve
 * within a thousandth of the noise: with epoch seconds as an input, that is far more than its
 * standard error suggests.
 */
final class FittedFormula {
  private static final int POINTS = 33;
  private static final double SHARE_OF_NOISE = 1e-3;
  private static final double SHARE_OF_VALUE = 1e-12;
  private static final int RIGHT = 1;
  private static final int FIRST_DERIVATIVE = 2;

  private FittedFormula() {}

  static String of(Result result) {
    Model model = result.model();
    double[] values =
        model.parameters().stream()
            .mapToDouble(name -> result.parameters().getOrDefault(name, Double.NaN))
            .toArray();
    Evaluator evaluator = model.evaluator(IntStream.range(0, values.length).toArray());
    evaluator.run(acrossRanges(result), POINTS, values);
    double tolerance =
        Math.max(
            SHARE_OF_NOISE * result.rmse() / values.length,
            SHARE_OF_VALUE * largest(evaluator.output(RIGHT)));
    List<String> numbers = new ArrayList<>();
    for (int j = 0; j < values.length; j++) {
      double slope = largest(evaluator.output(FIRST_DERIVATIVE + j));
      double unit = slope > 0 && tolerance > 0 ? tolerance / slope : 0;
      // The points can miss a narrow peak, whose position the standard error still knows.
      double error = result.standardErrors().getOrDefault(model.parameters().get(j), Double.NaN);
      if (!model.isLinear(j) && error > 0)
        unit =
            Math.min(unit, Math.max(SHARE_OF_NOISE * error, SHARE_OF_VALUE * Math.abs(values[j])));
      int digits = Math.max(Display.USUAL_DIGITS, Display.digitsDownTo(values[j], unit));
      String number = Display.number(values[j], digits);
      // In C, 1/2 is zero.
      numbers.add(number.contains(".") || number.contains("e") ? number : number + ".0");
    }
    return model.substitute(numbers);
  }

  private static double[][] acrossRanges(Result result) {
    List<String> variables = result.model().variables();
    double[][] columns = new double[variables.size()][POINTS];
    for (int v = 0; v < columns.length; v++) {
      Range range = result.ranges().getOrDefault(variables.get(v), new Range(1, 1));
      for (int i = 0; i < POINTS; i++)
        columns[v][i] = range.low() + (range.high() - range.low()) * i / (POINTS - 1);
    }
    return columns;
  }

  private static double largest(double[] values) {
    double largest = 0;
    for (int i = 0; i < POINTS; i++) {
      if (Double.isFinite(values[i])) largest = Math.max(largest, Math.abs(values[i]));
    }
    return largest;
  }
}
