package io.fluxfit.cli.predict;

import io.fluxfit.cli.console.Console;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Calibration.Solution;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.write.RowWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each row with its answer. One that has none is written too, with the reason. */
final class AnswerTable implements RowReport {
  private static final Estimate NONE = new Estimate(Double.NaN, Double.NaN, Double.NaN);

  private final SavedFitCursor cursor;
  private final int solved;
  private final boolean undoesLeftSide;
  private final OwnColumns own;
  private final Console console;
  private final RowWriter writer;
  private final @Nullable AnswerPublisher publisher;

  AnswerTable(
      SavedFitCursor cursor,
      RowNeeds needs,
      OwnColumns own,
      Console console,
      RowWriter.Syntax syntax,
      @Nullable AnswerPublisher publisher)
      throws IOException {
    this.cursor = cursor;
    this.own = own;
    this.console = console;
    this.publisher = publisher;
    solved = needs.solved;
    undoesLeftSide = solved < 0 && cursor.model().solvedTarget() != null;
    writer = RowWriter.of(syntax, console.output(), header());
  }

  private List<String> header() {
    List<String> added =
        new ArrayList<>(
            List.of(solved < 0 ? "predicted" : "solved", "low", "high", "extrapolated", "problem"));
    if (undoesLeftSide) added.addAll(List.of("target", "target_low", "target_high"));
    List<String> header = new ArrayList<>(own.names());
    for (String name : added) {
      String unique = name;
      while (header.contains(unique)) unique = "fluxfit_" + unique;
      header.add(unique);
    }
    return header;
  }

  @Override
  public RowFate add(BatchWithCells rows, int row, @Nullable String known) throws IOException {
    String problem = known;
    Estimate answer = NONE;
    if (problem == null && solved >= 0) {
      Solution solution = cursor.solve(solved);
      answer =
          new Estimate(solution.solved(), solution.low(), solution.high(), solution.extrapolated());
      problem = cursor.problem(solution, solved);
    } else if (problem == null) {
      answer = cursor.predict();
      if (Double.isNaN(answer.predicted())) problem = "the formula has no value for these inputs";
    }
    if (problem != null) answer = NONE;
    Estimate target =
        undoesLeftSide && problem == null
            ? cursor.calibration().predictTarget(cursor.variables())
            : null;
    own.write(rows, row, writer);
    write(answer);
    if (problem == null) writer.flag(answer.extrapolated());
    else writer.text(null);
    writer.text(problem == null ? null : console.worded(problem));
    if (undoesLeftSide) write(target == null ? NONE : target);
    writer.endRow();
    if (publisher != null && problem == null) publisher.send(rows.batch(), row, answer, target);
    return new RowFate(answer.extrapolated(), problem);
  }

  private void write(Estimate estimate) throws IOException {
    writer.number(estimate.predicted());
    writer.number(estimate.low());
    writer.number(estimate.high());
  }

  @Override
  public void flush() throws IOException {
    writer.flush();
    if (publisher != null) publisher.awaitConfirmation();
  }

  @Override
  public void finish() throws IOException {
    flush();
  }
}
