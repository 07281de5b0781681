package io.fluxfit.cli.commands;

import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.text.Printable;
import io.fluxfit.write.Display;
import io.fluxfit.write.RowWriter;
import io.fluxfit.write.SavedResults;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies saved results to rows. A row that cannot be predicted is written too, with the reason.
 */
final class RowPredictor {
  private static final int MOST_PROBLEMS_NAMED = 5;
  private static final Estimate NONE = new Estimate(Double.NaN, Double.NaN, Double.NaN);

  private final SavedResults saved;
  private final Console console;
  private final Model model;
  private final double[] variables;
  private final int[] read;
  private final int rowVariable;
  private final int elapsedVariable;
  private final IdentityHashMap<SavedResults.SavedFit, Long> rowsSeen = new IdentityHashMap<>();
  private long predicted;
  private long extrapolated;
  private long failed;

  RowPredictor(SavedResults saved, Console console) {
    this.saved = saved;
    this.console = console;
    model = saved.model();
    variables = new double[model.variables().size()];
    read = model.rightSidePlaces();
    rowVariable = model.builtIn(Model.ROW);
    elapsedVariable = model.builtIn(Model.ELAPSED);
  }

  void write(BatchWithCells records, int width, RowWriter writer) throws IOException {
    Batch batch = records.batch();
    for (int row = 0; row < batch.size(); row++) {
      if (batch.skipped(row) == Skip.FILTERED) continue;
      List<String> cells = records.cells().get(row);
      for (int column = 0; column < width; column++)
        writer.text(column < cells.size() ? cells.get(column) : null);
      predict(batch, row, writer);
      writer.endRow();
    }
    writer.flush();
  }

  private void predict(Batch batch, int row, RowWriter writer) throws IOException {
    SavedResults.SavedFit fit = saved.fit(batch.key(row));
    if (fit != null) load(fit, batch, row);
    String problem = problem(fit, batch, row);
    Estimate estimate =
        fit == null || problem != null ? NONE : fit.calibration().predict(variables);
    if (problem == null && Double.isNaN(estimate.predicted()))
      problem = "the formula has no value for these inputs";
    writer.number(estimate.predicted());
    writer.number(estimate.low());
    writer.number(estimate.high());
    if (fit != null && problem == null) {
      boolean outside = isOutside(fit.ranges());
      writer.flag(outside);
      predicted++;
      if (outside) extrapolated++;
    } else {
      writer.text(null);
      if (failed++ < MOST_PROBLEMS_NAMED) console.say("line " + batch.line(row) + ": " + problem);
    }
    writer.text(problem == null ? null : console.worded(problem));
  }

  private void load(SavedResults.SavedFit fit, Batch batch, int row) {
    for (int v = 0; v < batch.columnCount(); v++) variables[v] = batch.get(v, row);
    if (rowVariable >= 0)
      variables[rowVariable] = (double) (fit.nextRow() + rowsSeen.merge(fit, 1L, Long::sum) - 1);
    if (elapsedVariable >= 0) variables[elapsedVariable] = batch.time(row) - fit.firstTime();
  }

  private @Nullable String problem(SavedResults.@Nullable SavedFit fit, Batch batch, int row) {
    Skip skip = batch.skipped(row);
    if (skip != null) return Objects.requireNonNullElse(batch.detail(row), skip.label());
    String key = batch.key(row);
    if (fit == null)
      return key == null
          ? "the key is missing"
          : "there is no fit for the key " + Printable.excerpt(key);
    if (!fit.usable()) return "the saved fit is not usable: " + fit.status();
    for (int v : read) {
      if (Double.isNaN(variables[v]))
        return (v == elapsedVariable ? "the time" : model.variables().get(v)) + " is missing";
    }
    return null;
  }

  private boolean isOutside(List<Range> ranges) {
    for (int v : read) if (!ranges.get(v).contains(variables[v])) return true;
    return false;
  }

  /** Says what needs attention, and gives the exit status. */
  int summarise() {
    if (extrapolated > 0 || failed > 0) {
      console.say(
          Display.count(predicted, "row")
              + " predicted"
              + (extrapolated > 0
                  ? ", " + Display.count(extrapolated) + " of them outside the fitted range"
                  : "")
              + (failed > 0 ? "; " + Display.count(failed) + " could not be" : ""));
    }
    return predicted == 0 && failed > 0 ? ExitStatus.UNUSABLE : ExitStatus.OK;
  }
}
