package io.fluxfit.assess;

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
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One formula of a comparison: its fit of each key, and how far those miss. */
final class Candidate {
  private record Fit(
      Calibration curve, double[] parameters, double loss, Misses fitted, Misses held) {}

  final Settings settings;
  private final Model model;
  private final List<String> columns;
  private final RowVariables variables;
  private final Evaluator sides;
  private final Map<@Nullable String, Fit> fits = new HashMap<>();
  private String failure = "no row was left to fit";

  /** The place of the target, where misses are in its units and not in the left side's; else -1. */
  private int target = -1;

  private double[] values = {};
  private Estimate estimate = new Estimate(Double.NaN, Double.NaN, Double.NaN);
  private double actual;

  /** For batches of these columns. */
  Candidate(Settings settings, List<String> columns) {
    this.settings = settings;
    this.columns = columns;
    model = settings.model();
    variables = new RowVariables(model, columns, key -> Origin.FRESH);
    sides = model.evaluator();
  }

  /** The column that it predicts, as it is or by undoing its left side; null if there is none. */
  @Nullable String explained() {
    int plain = sides.variableOf(0);
    return plain >= 0 ? model.variables().get(plain) : model.solvedTarget();
  }

  /** Makes it measure misses in the units of the column that it {@link #explained}. */
  void undoLeftSide() {
    String column = model.solvedTarget();
    if (column != null) target = model.variables().indexOf(column);
  }

  /** Fits the rows that the source gives to its argument. */
  void fit(Consumer<Consumer<Batch>> source) {
    int[] places = model.columns().stream().mapToInt(columns::indexOf).toArray();
    // Codes were taken out for all formulas alike.
    KeyedEngine engine =
        new KeyedEngine(
            settings.with(Setting.KEEP_CODES, true), EnumSet.of(Event.Type.RESULT), List.of());
    try {
      source.accept(
          batch -> {
            Batch own = batch.select(places, places.length);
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
    double[] parameters =
        model.parameters().stream().mapToDouble(result.parameters()::get).toArray();
    Fit fit = new Fit(result.calibration(), parameters, result.loss(), new Misses(), new Misses());
    fits.merge(result.key(), fit, (one, other) -> other.loss < one.loss ? other : one);
  }

  boolean fits(@Nullable String key) {
    return fits.containsKey(key);
  }

  int keysFitted() {
    return fits.size();
  }

  /** Takes the next row. It must be shown every one, for its lags. */
  void see(Batch batch, int row) {
    values = variables.next(batch, row);
  }

  /** Predicts the row that it has seen, and returns whether it could. */
  boolean predict(Batch batch, int row, boolean held, boolean weighted) {
    Fit fit = Objects.requireNonNull(fits.get(batch.key(row)));
    double[] both = sides.evaluateRow(values, fit.parameters);
    actual = target < 0 ? both[0] : values[target];
    estimate = new Estimate(both[1], Double.NaN, Double.NaN);
    if (held) {
      Calibration curve = weighted ? fit.curve.withWeight(batch.weight(row)) : fit.curve;
      estimate = curve.predict(values);
    }
    if (target >= 0) {
      double[] undone =
          model.toTarget(values, estimate.predicted(), estimate.low(), estimate.high());
      estimate = new Estimate(undone[0], undone[1], undone[2]);
    }
    return Double.isFinite(estimate.predicted());
  }

  /** Counts the row that it has predicted. */
  void count(Batch batch, int row, boolean held) {
    Fit fit = Objects.requireNonNull(fits.get(batch.key(row)));
    (held ? fit.held : fit.fitted).add(estimate, actual, batch.weight(row));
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
