package io.fluxfit.cli.predict;

import io.fluxfit.assess.Columns;
import io.fluxfit.assess.Scorer;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Calibration.Solution;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RowVariables;
import io.fluxfit.ingest.RowVariables.Origin;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.text.Printable;
import io.fluxfit.write.SavedResults;
import io.fluxfit.write.SavedResults.SavedFit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies saved results to rows, each by its key. {@link #load} every row in order, and ask about
 * those that have no problem. For one thread.
 */
final class SavedFitCursor {
  private final SavedResults saved;
  private final Model model;
  private final RowVariables supplier;
  private final Evaluator sides;
  private final int[] needed;
  private final int target;
  private final @Nullable WeightRule rule;

  /** The places of the variables that the weight reads; null if it reads other columns too. */
  private final int @Nullable [] operands;

  private double[] variables = {};
  private @Nullable SavedFit fit;
  private double weight;
  private long rows;

  /**
   * For batches of these columns.
   *
   * @param needed the places of the variables that a row must have
   */
  SavedFitCursor(
      SavedResults saved,
      List<String> columns,
      ReadOptions options,
      int[] needed,
      boolean keepsCodes) {
    this.saved = saved;
    this.needed = needed;
    model = saved.model();
    sides = model.evaluator();
    supplier = new RowVariables(model, columns, this::origin, keepsCodes);
    target = Columns.explained(model);
    rule = WeightRule.from(options);
    int[] places =
        rule == null
            ? new int[] {-1}
            : rule.fields().stream()
                .skip(rule.isColumn() ? 0 : 1)
                .mapToInt(model.variables()::indexOf)
                .toArray();
    operands = IntStream.of(places).allMatch(place -> place >= 0) ? places : null;
  }

  private Origin origin(@Nullable String key) {
    SavedFit own = Objects.requireNonNull(saved.fit(key));
    return new Origin(own.nextRow(), own.firstTime(), own.unwraps());
  }

  /** Moves to this row, and says why it cannot be answered, if it cannot. */
  @Nullable String load(Batch batch, int row) {
    rows++;
    String key = batch.key(row);
    SavedFit own = saved.fit(key);
    fit = own;
    if (own != null) variables = supplier.next(batch, row);
    weight = batch.isWeighted() ? batch.weight(row) : Double.NaN;
    Skip skip = batch.skipped(row);
    if (skip != null) return Objects.requireNonNullElse(batch.detail(row), skip.label());
    if (own == null)
      return key == null
          ? "the key is missing"
          : "there is no fit for the key " + Printable.excerpt(key);
    if (!own.usable()) return "the saved fit is not usable: " + own.status();
    return supplier.problem(needed, own.ranges());
  }

  Scorer scorer() {
    return new Scorer(model, supplier);
  }

  Model model() {
    return model;
  }

  /** Counts the source's rows from 1. */
  long rowNumber() {
    return rows;
  }

  /** The row's left side; NaN if it has no target. */
  double actual() {
    double left = sides.evaluateRow(variables, new double[model.parameters().size()])[0];
    return Double.isFinite(left) ? left : Double.NaN;
  }

  SavedFit fit() {
    return Objects.requireNonNull(fit);
  }

  /** The row's values of {@link Model#variables}. */
  double[] variables() {
    return variables;
  }

  /** The fit for a reading of the row's weight, or where it has none, of the mean weight. */
  Calibration calibration() {
    return weight > 0 ? fit().calibration().withWeight(weight) : fit().calibration();
  }

  /** The left side. Where the weight reads the target, as 1/y^2 does, the prediction stands in. */
  Estimate predict() {
    if (operands != null && Double.isNaN(weight)) {
      double expected = fit().calibration().predictTarget(variables).predicted();
      weighWith(
          model.leftSidePlaces().length == 1 || model.solvedTarget() != null
              ? expected
              : Double.NaN);
    }
    return calibration().predict(variables);
  }

  /** This input. Where the weight reads it, the solution stands in. */
  Solution solve(int input) {
    String name = model.variables().get(input);
    Solution solution = calibration().solve(name, variables);
    if (operands == null || !Double.isNaN(weight)) return solution;
    weighWith(solution.solved());
    return calibration().solve(name, variables);
  }

  /** Why this solution for this input is no answer; null if it is one. */
  @Nullable String problem(Solution solution, int input) {
    if (target < 0 || !solution.extrapolated()) return solution.problem();
    // A result has no range for its target, so the ends of the curve stand in.
    Range fitted = fit().ranges().get(input);
    double first = targetAt(input, fitted.low());
    double last = targetAt(input, fitted.high());
    String code = supplier.code(target, Math.min(first, last), Math.max(first, last));
    return code != null ? code : solution.problem();
  }

  private double targetAt(int input, double value) {
    double[] values = variables.clone();
    values[input] = value;
    return fit().calibration().predictTarget(values).predicted();
  }

  private void weighWith(double standIn) {
    double[] values =
        Arrays.stream(Objects.requireNonNull(operands))
            .mapToDouble(v -> Double.isNaN(variables[v]) ? standIn : variables[v])
            .toArray();
    WeightRule known = Objects.requireNonNull(rule);
    weight = known.isColumn() ? known.of(values[0]) : known.of(values);
  }
}
