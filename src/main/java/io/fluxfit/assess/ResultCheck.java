package io.fluxfit.assess;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RowVariables;
import io.fluxfit.ingest.RowVariables.Origin;
import java.util.List;
import java.util.Objects;

/** Scores one result on new rows, which have its model's columns. For one thread at a time. */
public final class ResultCheck {
  private static final Range EVERYWHERE =
      new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  private final Result result;
  private final Calibration fit;
  private final RowVariables variables;
  private final Scorer scorer;
  private final List<Range> ranges;
  private final int[] inputs;
  private final Misses misses = new Misses();

  public ResultCheck(Result result) {
    this.result = result;
    fit = result.calibration();
    Model model = result.model();
    Result.History past = result.history();
    Origin origin = new Origin(past.nextRow(), past.firstTime(), past.unwraps());
    variables = new RowVariables(model, model.columns(), key -> origin, false);
    scorer = new Scorer(model, variables);
    ranges =
        model.variables().stream()
            .map(name -> result.ranges().getOrDefault(name, EVERYWHERE))
            .toList();
    inputs = model.rightSidePlaces();
  }

  /** Passes over the rows that cannot be scored, and those of another key than the result's. */
  public void add(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      String key = batch.key(row);
      if (key != null && result.key() != null && !Objects.equals(key, result.key())) continue;
      double[] values = variables.next(batch, row);
      if (batch.skipped(row) != null || variables.problem(inputs, ranges) != null) continue;
      boolean weighted = batch.isWeighted() && batch.weight(row) > 0;
      scorer.score(weighted ? fit.withWeight(batch.weight(row)) : fit, values, misses);
    }
  }

  public Score score() {
    String formula = result.model().formula().text();
    if (!result.usable()) return Candidate.unscored(formula, result.reason());
    return new Score(
        formula,
        result.n(),
        result.rmse(),
        Misses.aicc(result.n(), result.rmse(), result.model().parameters().size()),
        misses.n(),
        misses.rmse(),
        misses.bias(),
        misses.coverage(),
        null);
  }
}
