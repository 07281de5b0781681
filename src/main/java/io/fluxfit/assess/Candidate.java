package io.fluxfit.assess;

import io.fluxfit.assess.SharedRows.RowRole;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RowVariables;
import io.fluxfit.ingest.RowVariables.Origin;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One formula of a comparison: its fit of each key, and how far those miss. */
final class Candidate {
  private static final class Fit {
    final Calibration curve;
    final double[] parameters;
    final double loss;
    final Misses fitted = new Misses();
    final Misses held = new Misses();

    Fit(Result result, List<String> names) {
      curve = result.calibration();
      parameters = names.stream().mapToDouble(result.parameters()::get).toArray();
      loss = result.loss();
    }
  }

  private static final int BLOCK = 256;

  final Settings settings;
  private final Model model;
  private final List<String> columns;
  private final RowVariables variables;
  private final Evaluator sides;
  private final Map<@Nullable String, Fit> fits = new HashMap<>();
  private String failure = "no row was left to fit";

  /** The place of the target, where misses are in its units and not in the left side's; else -1. */
  private int target = -1;

  /** Rows of one key whose left side has yet to be predicted, and their places in the batch. */
  private final double[][] block;

  private final int[] places = new int[BLOCK];
  private int blockSize;

  /** For each row of the latest batch: predicted less actual, and if held out, its estimate. */
  private double[] misses = {};

  private @Nullable Estimate[] estimates = {};

  /** For batches of these columns. */
  Candidate(Settings settings, List<String> columns) {
    this.settings = settings;
    this.columns = columns;
    model = settings.model();
    variables = new RowVariables(model, columns, key -> Origin.FRESH, true);
    sides = model.evaluator();
    block = new double[model.variables().size()][BLOCK];
  }

  /** The column that it predicts, as it is or by undoing its left side; null if there is none. */
  @Nullable String explained() {
    int place = Columns.explained(model);
    return place < 0 ? null : model.variables().get(place);
  }

  /** Makes it measure misses in the units of the column that it {@link #explained}. */
  void undoLeftSide() {
    String column = model.solvedTarget();
    if (column != null) target = model.variables().indexOf(column);
  }

  /** Fits the rows that the source gives to its argument. */
  void fit(Consumer<Consumer<Batch>> source) {
    int[] sources = model.columns().stream().mapToInt(columns::indexOf).toArray();
    // Codes were taken out for all formulas alike.
    KeyedEngine engine =
        new KeyedEngine(
            settings.with(Setting.KEEP_CODES, true), EnumSet.of(Event.Type.RESULT), List.of());
    try {
      source.accept(
          batch -> {
            Batch own = batch.select(sources, sources.length);
            own.setArrival(0);
            engine.accept(own);
            drain(engine);
          });
      engine.finish();
      drain(engine);
    } finally {
      engine.close();
    }
  }

  private void drain(KeyedEngine engine) {
    for (Event event = engine.poll(); event != null; event = engine.poll())
      if (event instanceof Result result) keep(result);
  }

  private void keep(Result result) {
    if (!result.usable()) {
      failure = result.reason();
      return;
    }
    Fit fit = new Fit(result, model.parameters());
    fits.merge(result.key(), fit, (one, other) -> other.loss < one.loss ? other : one);
  }

  boolean fits(@Nullable String key) {
    return fits.containsKey(key);
  }

  int keysFitted() {
    return fits.size();
  }

  /**
   * Predicts the rows that play a role. It must be shown every batch, for its lags.
   *
   * @param weighted whether the rows' weights are the source's own
   */
  void predict(Batch batch, RowRole[] roles, boolean weighted) {
    misses = new double[roles.length];
    estimates = new Estimate[roles.length];
    for (int row = 0; row < roles.length; row++) {
      double[] values = variables.next(batch, row);
      if (roles[row] == RowRole.NONE) continue;
      if (blockSize == BLOCK
          || (blockSize > 0 && !Objects.equals(batch.key(row), batch.key(places[0]))))
        predictBlock(batch);
      for (int v = 0; v < values.length; v++) block[v][blockSize] = values[v];
      places[blockSize++] = row;
      if (roles[row] != RowRole.HELD) continue;
      Calibration curve = fit(batch, row).curve;
      if (weighted) curve = curve.withWeight(batch.weight(row));
      estimates[row] = target < 0 ? curve.predict(values) : curve.predictTarget(values);
    }
    if (blockSize > 0) predictBlock(batch);
  }

  private void predictBlock(Batch batch) {
    sides.run(block, blockSize, fit(batch, places[0]).parameters);
    double[] actual = target < 0 ? sides.output(0) : block[target];
    double[] predicted = sides.output(1);
    for (int i = 0; i < blockSize; i++)
      misses[places[i]] = (target < 0 ? predicted[i] : undo(predicted[i], i)) - actual[i];
    blockSize = 0;
  }

  private double undo(double left, int row) {
    double[] values = new double[block.length];
    Arrays.setAll(values, v -> block[v][row]);
    return model.toTarget(values, left, left, left)[0];
  }

  private Fit fit(Batch batch, int row) {
    return Objects.requireNonNull(fits.get(batch.key(row)));
  }

  /** Whether it has a prediction for this row of the latest batch. */
  boolean hasPredicted(int row) {
    return Double.isFinite(misses[row]);
  }

  /** Counts the rows of the latest batch that still play a role. */
  void count(Batch batch, RowRole[] roles) {
    for (int row = 0; row < roles.length; row++) {
      if (roles[row] == RowRole.NONE) continue;
      Fit fit = fit(batch, row);
      Estimate estimate = estimates[row];
      if (estimate == null) fit.fitted.add(misses[row], batch.weight(row));
      else fit.held.add(estimate, estimate.predicted() - misses[row], batch.weight(row));
    }
  }

  /** Its figures over the keys that have counted rows. */
  Score score(Iterable<@Nullable String> keys) {
    Misses fitted = new Misses();
    Misses held = new Misses();
    double aicc = 0;
    for (String key : keys) {
      Fit fit = fits.get(key);
      if (fit == null || fit.fitted.n() == 0) continue;
      fitted.add(fit.fitted);
      held.add(fit.held);
      aicc += Misses.aicc(fit.fitted.n(), fit.fitted.rmse(), fit.parameters.length);
    }
    return new Score(
        model.formula().text(),
        fitted.n(),
        fitted.rmse(),
        fitted.n() == 0 ? Double.NaN : aicc,
        held.n(),
        held.rmse(),
        held.bias(),
        held.coverage(),
        null);
  }

  /** The line of a formula that takes no part. */
  Score unscored(int keys) {
    String extent =
        fits.isEmpty() ? "" : "only %d of %d keys have a usable fit: ".formatted(fits.size(), keys);
    return unscored(model.formula().text(), extent + failure);
  }

  static Score unscored(String formula, String problem) {
    double none = Double.NaN;
    return new Score(formula, 0, none, none, 0, none, none, none, problem);
  }
}
