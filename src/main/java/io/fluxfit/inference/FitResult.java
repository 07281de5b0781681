package io.fluxfit.inference;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.formula.Model;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Result}, which explains the components. */
record FitResult(
    String fit,
    @Nullable String key,
    String optimizer,
    @Nullable Instant time,
    long run,
    Model model,
    Status status,
    String reason,
    boolean usable,
    long n,
    double effectiveN,
    long steps,
    long stepsToConverge,
    double loss,
    double lossExcess,
    double gradientNorm,
    Map<String, Double> parameters,
    Map<String, Double> standardErrors,
    Covariance uncertainty,
    double chi2,
    double dof,
    double rmse,
    double predictionRmse,
    double halfLife,
    Map<String, Derived> derived,
    @Nullable Reach reach,
    double r2,
    Map<String, Range> ranges,
    int starts,
    int startsAgreed,
    History history,
    List<Warning> codedWarnings)
    implements Result {
  @Override
  public Map<String, Range> intervals() {
    double[] quantiles = uncertainty.quantiles();
    Map<String, Range> intervals = new LinkedHashMap<>();
    standardErrors.forEach(
        (name, error) -> {
          double value = parameters.getOrDefault(name, Double.NaN);
          double margin = quantiles[intervals.size()] * error;
          intervals.put(name, new Range(value - margin, value + margin));
        });
    return Collections.unmodifiableMap(intervals);
  }

  @Override
  public Errors errors() {
    return uncertainty.basis();
  }

  @Override
  public double[][] covariance() {
    return uncertainty.covariance();
  }

  @Override
  public Calibration calibration() {
    return new FittedCurve(model).sibling(parameters, uncertainty, ranges);
  }
}
