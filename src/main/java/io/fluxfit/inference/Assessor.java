package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.fit.Warning;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.ingest.EventOrigin;
import io.fluxfit.learn.Learner;
import io.fluxfit.learn.SearchSchedule;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts together what is reported of the learners of one engine. For one thread. */
public final class Assessor {
  /**
   * What a key's fit knows besides its learners.
   *
   * @param finished whether the source has ended and the last descent is over
   * @param malformedShare the share of its rows that could not be read
   * @param code the latest no-reading code that was skipped and its column, in words, if any was
   * @param staleSeconds for how long at least a stale fit has heard nothing; NaN if it is not stale
   */
  public record Circumstances(
      @Nullable String key,
      EventOrigin latest,
      Result.History history,
      boolean finished,
      double malformedShare,
      @Nullable String code,
      double staleSeconds) {}

  /** Past this share of malformed rows, those that are left cannot stand for the source. */
  private static final double MOST_MALFORMED = 2 / 3.0;

  private final Settings settings;
  private final String fit;
  private final UnaryOperator<String> wording;
  private final Problem problem;
  private final ColumnOrder order;
  private final Map<String, Integer> places = new HashMap<>();
  private final Map<String, DerivedQuantity> quantities = new LinkedHashMap<>();
  private final @Nullable ReachForecast forecast;
  private @Nullable Predictor predictor;

  public Assessor(Settings settings, Problem problem) {
    this.settings = settings;
    this.problem = problem;
    fit = settings.name();
    wording = settings.get(Setting.WORDING);
    order = new ColumnOrder(settings.model());
    for (String name : problem.model.parameters()) places.put(name, places.size());
    settings
        .get(Setting.DERIVE)
        .forEach((name, text) -> quantities.put(name, new DerivedQuantity(problem.model, text)));
    Double value = settings.find(Setting.REACH);
    forecast =
        value == null
            ? null
            : new ReachForecast(problem.model, new Predictor(problem.model), value);
  }

  /** A copy of these values, by parameter name. */
  public Map<String, Double> named(double[] values) {
    return new NamedValues(problem.model.parameters(), places, values.clone());
  }

  public Predictor predictor() {
    if (predictor == null) predictor = new Predictor(problem.model);
    return predictor;
  }

  public Step step(Learner learner, @Nullable String key, boolean stale, EventOrigin latest) {
    return new Step(
        fit,
        key,
        learner.name,
        learner.steps(),
        learner.count(),
        learner.knownLoss(),
        learner.lossExcess(),
        named(learner.parameters),
        learner.gradientNorm(),
        stale ? Status.STALE : learner.status(),
        latest.row(),
        latest.time(),
        latest.run());
  }

  /** A weight of NaN stands for the usual one, and row 0 for a question. */
  public Prediction prediction(
      Learner learner,
      @Nullable String key,
      double[] variables,
      double weight,
      EventOrigin origin) {
    Predictor.Evaluation point =
        predictor()
            .at(
                variables,
                learner.status() == Status.WARMING_UP ? problem.unknown() : learner.parameters);
    Covariance covariance =
        origin.row() > 0
            ? RowIntervals.covariance(learner)
            : new FitStatistics(learner).uncertainty;
    Calibration.Estimate estimate =
        point.estimate(covariance, covariance.varianceAt(weight), isOutside(learner, variables));
    return new Prediction(
        fit,
        key,
        learner.name,
        origin.row(),
        estimate.predicted(),
        estimate.low(),
        estimate.high(),
        point.actual(),
        estimate.extrapolated(),
        predictor().toTarget(variables, estimate),
        origin.time(),
        origin.run());
  }

  private boolean isOutside(Learner learner, double[] variables) {
    Memory memory = learner.memory();
    if (memory == null || !memory.isAnchored()) return false;
    double[] extremes = memory.summary().extremes;
    for (int i = 0; i < problem.inputs.length; i++) {
      double value = variables[problem.inputs[i]];
      if (value < extremes[2 * i] || value > extremes[2 * i + 1]) return true;
    }
    return false;
  }

  /**
   * The result as things stand.
   *
   * @param findings those of this learner; they are renewed first if there is {@code evidence}
   */
  public Result result(
      Learner learner, Circumstances now, Findings findings, @Nullable Evidence evidence) {
    FitStatistics statistics = new FitStatistics(learner);
    Status status = learner.status();
    if (evidence != null) findings.renew(learner, statistics, evidence, now.finished);
    List<Warning> warnings = Explanation.warnings(learner, statistics);
    if (now.code != null)
      warnings.add(
          new Warning(
              Warning.Code.NO_READING,
              now.code
                  + " is far from the readings, and was skipped as a code for no reading; `keep-codes` learns it"));
    warnings.addAll(findings.warnings);
    warnings.addAll(statistics.warnings());
    String fault = fault(learner, statistics, now, findings);
    boolean stale = !Double.isNaN(now.staleSeconds);
    String reason =
        stale
            ? "no row has arrived for over "
                + Math.round(now.staleSeconds)
                + " s; before that it was "
                + status.label().replace('_', ' ')
            : fault != null ? fault : Explanation.reason(learner, statistics);
    boolean usable =
        fault == null
            && (status == Status.CONVERGED
                || (status == Status.CONVERGING && learner.isUsableUnconverged(now.finished)));
    SearchSchedule searches = learner.searches();
    double[] parameters = learner.count() == 0 ? problem.unknown() : learner.parameters;
    return new FitResult(
        fit,
        now.key,
        learner.name,
        now.latest.time(),
        now.latest.run(),
        settings.model(),
        stale ? Status.STALE : status,
        wording.apply(reason),
        usable,
        learner.count(),
        statistics.effectiveCount,
        learner.steps(),
        learner.convergedSince(),
        learner.knownLoss(),
        learner.lossExcess(),
        learner.gradientNorm(),
        withFixed(named(parameters)),
        named(statistics.uncertainty.standardErrors()),
        statistics.uncertainty,
        statistics.chiSquared,
        statistics.chiSquaredFreedom,
        statistics.rmse,
        learner.predictionRmse(),
        learner.halfLife(),
        derived(parameters, statistics.uncertainty),
        forecast == null
            ? null
            : usable ? forecast.of(learner, statistics, now) : forecast.unknown(),
        statistics.r2,
        order.toDeclared(statistics.ranges()),
        searches == null ? 0 : searches.starts(),
        searches == null ? 0 : searches.agreed(),
        now.history,
        warnings.isEmpty() ? List.of() : warnings.stream().map(this::worded).toList());
  }

  private Map<String, Double> withFixed(Map<String, Double> fitted) {
    if (problem.model.fixed().isEmpty()) return fitted;
    Map<String, Double> all = new LinkedHashMap<>(fitted);
    all.putAll(problem.model.fixed());
    return Collections.unmodifiableMap(all);
  }

  private Map<String, Derived> derived(double[] parameters, Covariance covariance) {
    if (quantities.isEmpty()) return Map.of();
    Map<String, Derived> values = new LinkedHashMap<>();
    quantities.forEach((name, quantity) -> values.put(name, quantity.of(parameters, covariance)));
    return Collections.unmodifiableMap(values);
  }

  private Warning worded(Warning warning) {
    return new Warning(warning.code(), wording.apply(warning.text()));
  }

  /** Why the result cannot be used whatever its status, or null. */
  private @Nullable String fault(
      Learner learner, FitStatistics statistics, Circumstances now, Findings findings) {
    if (now.malformedShare > MOST_MALFORMED && learner.count() > 0)
      return Math.round(100 * now.malformedShare)
          + "% of the rows were malformed, so the others may not stand for them; mend those rows, or leave them out with `where`";
    if (learner.count() == 0
        && now.history.skipped().getOrDefault(Skip.NO_HISTORY, 0L) > Lookback.MOST_ROWS)
      return "a lag reaches back at most a million rows, and so many have passed without a value for it;"
          + " shorten the lag, or give `average` for fewer rows";
    if (statistics.r2 < 0 && learner.status() == Status.CONVERGED) {
      String captured = Explanation.capturedParameter(problem.model);
      if (captured != null) return "the fit is worse than the mean, and " + captured;
    }
    return findings.fault;
  }

  public FitSnapshot snapshot(List<Result> results, Rows sample, Learner learner) {
    return new FitSnapshot(settings, order, results, sample, learner);
  }
}
