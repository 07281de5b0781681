package io.fluxfit.cli.predict;

import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.rows.Wanted;
import java.util.ArrayList;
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
    return new RowNeeds(
        -1, model.rightSidePlaces(), model.inReadingOrder().inputs(), Wanted.INPUTS);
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
