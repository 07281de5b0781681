package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.fit.Warning;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.learn.Learner;
import io.fluxfit.learn.SearchSchedule;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts together what is reported of the learners of one engine. For one thread. */
public final class Assessor {
  /**
   * What a key's fit knows besides its learners.
   *
   * @param finished whether the source has ended and the last descent is over
   * @param staleSeconds for how long at least a stale fit has heard nothing; NaN if it is not stale
   */
  public record Circumstances(
      @Nullable String key, Result.History history, boolean finished, double staleSeconds) {}

  private final Settings settings;
  private final String fit;
  private final Problem problem;
  private final ColumnOrder order;
  private final Map<String, Integer> places = new HashMap<>();
  private @Nullable Predictor predictor;

  public Assessor(Settings settings, Problem problem) {
    this.settings = settings;
    this.problem = problem;
    fit = settings.name();
    order = new ColumnOrder(settings.model());
    for (String name : problem.model.parameters()) places.put(name, places.size());
  }

  /** A copy of these values, by parameter name. */
  public Map<String, Double> named(double[] values) {
    return new NamedValues(problem.model.parameters(), places, values.clone());
  }

  public Predictor predictor() {
    if (predictor == null) predictor = new Predictor(problem.model);
    return predictor;
  }

  public Step step(Learner learner, @Nullable String key, boolean stale) {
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
        stale ? Status.STALE : learner.status());
  }

  /** A weight of NaN stands for the usual one. */
  public Prediction prediction(
      Learner learner, @Nullable String key, double[] variables, double weight, long row) {
    Predictor.Evaluation point =
        predictor()
            .at(
                variables,
                learner.status() == Status.WARMING_UP ? problem.unknown() : learner.parameters);
    Calibration.Estimate estimate = FitStatistics.estimate(learner, point, weight);
    return new Prediction(
        fit,
        key,
        learner.name,
        row,
        estimate.predicted(),
        estimate.low(),
        estimate.high(),
        point.actual());
  }

  /**
   * The result as things stand.
   *
   * @param sample rows on which to look for faults and patterns, if that is wanted
   */
  public Result result(Learner learner, Circumstances now, @Nullable Rows sample) {
    FitStatistics statistics = new FitStatistics(learner);
    Status status = learner.status();
    List<Warning> warnings = Explanation.warnings(learner, statistics);
    warnings.addAll(statistics.warnings());
    if (sample != null && status == Status.CONVERGED && !learner.workspace.constraints.penalised)
      warnings.addAll(
          ResidualDiagnostics.in(
              learner.workspace.linearizer,
              sample,
              learner.parameters,
              statistics.assumesIndependence()));
    String fault = sample == null ? null : SampleCheck.fault(learner, sample);
    boolean stale = !Double.isNaN(now.staleSeconds);
    String reason =
        stale
            ? "no row has arrived for over "
                + Math.round(now.staleSeconds)
                + " s; before that it was "
                + status.label()
            : fault != null ? fault : Explanation.reason(learner, statistics);
    boolean usable =
        fault == null
            && (status == Status.CONVERGED
                || (status == Status.CONVERGING && learner.isUsableUnconverged(now.finished)));
    SearchSchedule searches = learner.searches();
    return new FitResult(
        fit,
        now.key,
        learner.name,
        settings.model(),
        stale ? Status.STALE : status,
        reason,
        usable,
        learner.count(),
        statistics.effectiveCount,
        learner.steps(),
        learner.convergedSince(),
        learner.knownLoss(),
        learner.lossExcess(),
        learner.gradientNorm(),
        named(learner.count() == 0 ? problem.unknown() : learner.parameters),
        named(statistics.uncertainty.standardErrors()),
        statistics.uncertainty,
        statistics.chiSquared,
        statistics.chiSquaredFreedom,
        statistics.rmse,
        statistics.r2,
        order.toDeclared(statistics.ranges()),
        searches == null ? 0 : searches.starts(),
        searches == null ? 0 : searches.agreed(),
        now.history,
        List.copyOf(warnings));
  }

  public FitSnapshot snapshot(List<Result> results, Rows sample, Learner learner) {
    return new FitSnapshot(settings, order, results, sample, learner);
  }
}
