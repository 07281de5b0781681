package io.fluxfit.cli.predict;

import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What is asked of each row, and what the row must have for that. */
final class Question {
  /** The place of the variable to solve for, or -1. */
  final int solved;

  /** The places of the variables that a row must have. */
  final int[] variables;

  /** The columns that the source must have. */
  final List<String> columns;

  private Question(int solved, int[] variables, List<String> columns) {
    this.solved = solved;
    this.variables = variables;
    this.columns = columns;
  }

  static Question toPredict(Model model) {
    return new Question(-1, model.rightSidePlaces(), model.inReadingOrder().inputs());
  }

  static Question toScore(Model model) {
    return new Question(-1, bothSides(model).toArray(), model.inReadingOrder().columns());
  }

  static Question toSolve(Model model, String input) {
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
    return new Question(place, bothSides(model).filter(v -> v != place).toArray(), columns);
  }

  private static IntStream bothSides(Model model) {
    return IntStream.concat(
        IntStream.of(model.rightSidePlaces()), IntStream.of(model.leftSidePlaces()));
  }
}
