package io.fluxfit.fit;

import io.fluxfit.export.Export;
import io.fluxfit.formula.Model;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known of one optimizer's fit for one key: its {@link #parameters} with their
 * {@link #intervals}, how well it fits, and its {@link #warnings}. {@code Fitter.results} and
 * {@code LiveFit.latest} give one.
 *
 * <p>Check {@link #usable} before relying on it, and apply it to new readings with {@link
 * #calibration}. It is immutable, and a number that is unknown is NaN.
 */
public non-sealed interface Result extends Event {
  /**
   * What has happened to a key since it was first seen, resets and forgotten rows included.
   *
   * @param observations the rows learned
   * @param skipped the rows not learned, for each reason that has any
   * @param nextRow the value that {@code row} takes next
   * @param firstTime where {@code elapsed} counts from, in seconds since 1970
   * @param lastArrival when a live source last delivered a row, in seconds since 1970
   * @param unwraps the first and the latest value of each column that the formula unwraps
   */
  record History(
      long observations,
      Map<Skip, Long> skipped,
      long anomalies,
      long changes,
      long nextRow,
      double firstTime,
      double lastArrival,
      List<List<Double>> unwraps) {}

  /** The formula, bound to its columns. */
  Model model();

  /** Where it stands. */
  Status status();

  /** Why it has this status or is not usable, in words. */
  String reason();

  /** Whether the parameters can be relied on, given what was asked for. */
  boolean usable();

  /** The rows used; with a window, those in it. */
  long n();

  /** What n amounts to under a half-life. */
  double effectiveN();

  /** All its steps. */
  long steps();

  /** The step since which it has been converged; 0 if it is not. */
  long stepsToConverge();

  /** The loss at these parameters. */
  double loss();

  /** How far the loss is above its minimum. */
  double lossExcess();

  /** The length of the loss's gradient. */
  double gradientNorm();

  /** In the formula's order, and then those that are {@linkplain Model#fixed fixed}. */
  Map<String, Double> parameters();

  /** For each parameter that is fitted. */
  Map<String, Double> standardErrors();

  /** The 95% interval of each of those, with ends of NaN where there is none. */
  Map<String, Range> intervals();

  /**
   * Which errors these are, and never {@link Errors#AUTO}. The covariance and every interval follow
   * it.
   */
  Errors errors();

  /** The sum of the squared residuals, each over its known sigma; NaN without such. */
  double chi2();

  /** The degrees of freedom of {@link #chi2}; NaN without it. */
  double dof();

  /**
   * The covariance of the fitted parameters, in their order, with NaN for one that has no standard
   * error. It has no rows if none has one.
   */
  double[][] covariance();

  /** The root mean squared residual. */
  double rmse();

  /**
   * The same in predicting each row before it was learned, over about the latest 150. NaN unless
   * the fit is live or gives its steps or predictions.
   */
  double predictionRmse();

  /** The half-life in use, in rows; NaN if there is none, or it is a time. */
  double halfLife();

  /** Each expression of the parameters that the fitter was given to derive, by its name. */
  Map<String, Derived> derived();

  /** Where the curve gets to the value that the fitter was given to reach; null if it has none. */
  @Nullable Reach reach();

  /** The share of the target's variance that it explains. */
  double r2();

  /** The span of each variable of the right side, over the rows in memory. */
  Map<String, Range> ranges();

  /** How many starting points the latest search tried; 0 if none was needed. */
  int starts();

  /** How many of them reached this minimum. */
  int startsAgreed();

  /** The key's counts. */
  History history();

  /**
   * The source code of a function {@code predict} of the inputs, as {@code fluxfit export} writes
   * it.
   *
   * @param language {@code c} or {@code python}
   * @throws IllegalArgumentException for another language, or a formula with a function of your own
   * @throws IllegalStateException if the result is not {@link #usable}
   */
  default String export(String language) {
    if (!usable()) throw new IllegalStateException("the fit is not usable: " + status().label());
    return Export.to(
        language, model(), List.of(new Export.KeyedFit(null, parameters(), history().firstTime())));
  }

  /** What to distrust, in words. */
  default List<String> warnings() {
    return codedWarnings().stream().map(Warning::text).toList();
  }

  /** The same, each with its code. */
  List<Warning> codedWarnings();

  /** Applies this result to new inputs. */
  Calibration calibration();

  @Override
  default Type type() {
    return Type.RESULT;
  }
}
