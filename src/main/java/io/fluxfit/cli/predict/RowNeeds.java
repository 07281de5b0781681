package io.fluxfit.cli.predict;

import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.rows.Wanted;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What is asked of each row, and what the row must have for that. */
final class RowNeeds {
  /** The place of the variable to solve for, or -1. */
  final int solved;

  /** The places of the variables that a row must have. */
  final int[] variables;

  /** The columns that the source must have. */
  final List<String> columns;

  /** The rows that a join or an average is to make. */
  final Wanted wanted;

  private RowNeeds(int solved, int[] variables, List<String> columns, Wanted wanted) {
    this.wanted = wanted;
    this.solved = solved;
    this.variables = variables;
    this.columns = columns;
  }

  static RowNeeds toPredict(Model model) {
    List<String> columns = new ArrayList<>(model.inReadingOrder().columns());
    columns.removeIf(name -> !model.inputs().contains(name) && !isLagged(model, name));
    return new RowNeeds(-1, model.rightSidePlaces(), columns, Wanted.INPUTS);
  }

  /** Whether a lag on the right side loses its value without this column. */
  private static boolean isLagged(Model model, String column) {
    int place = model.variables().indexOf(column);
    double[] with = steadyRow(model, place, 1);
    double[] without = steadyRow(model, place, Double.NaN);
    return IntStream.of(model.rightSidePlaces())
        .anyMatch(v -> Double.isNaN(without[v]) && !Double.isNaN(with[v]));
  }

  /** The variables of rows that are all alike, with this value in one column and 1 in the rest. */
  private static double[] steadyRow(Model model, int place, double value) {
    double[] row = new double[model.variables().size()];
    Arrays.fill(row, 1);
    row[place] = value;
    for (Lookback lookback : model.lookbacks())
      row[lookback.place()] = lookback.argument().applyAsDouble(row);
    return row;
  }

  static RowNeeds toScore(Model model) {
    return new RowNeeds(
        -1, bothSides(model).toArray(), model.inReadingOrder().columns(), Wanted.PAIRS);
  }

  static RowNeeds toSolve(Model model, String input) {
    List<String> inputs =
        IntStream.of(model.rightSidePlaces()).mapToObj(model.variables()::get).toList();
    String name =
        new Header(inputs)
            .findIgnoringCase(input)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "--solve: '%s' is not an input of %s; there are %s"
                            .formatted(input, model, String.join(", ", inputs))));
    int place = model.variables().indexOf(name);
    List<String> columns = new ArrayList<>(model.inReadingOrder().columns());
    columns.remove(name);
    return new RowNeeds(
        place, bothSides(model).filter(v -> v != place).toArray(), columns, Wanted.TARGETS);
  }

  private static IntStream bothSides(Model model) {
    return IntStream.concat(
        IntStream.of(model.rightSidePlaces()), IntStream.of(model.leftSidePlaces()));
  }
}
