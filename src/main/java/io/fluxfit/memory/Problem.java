package io.fluxfit.memory;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import io.fluxfit.loss.LossFunction;
import io.fluxfit.loss.Losses;
import java.util.Arrays;

/**
 * What a memory must know to summarise rows: the formula, the loss and the forgetting. Immutable.
 */
public final class Problem {
  private static final int MOST_NARROW_PARAMETERS = 64;
  private static final double FEW_ROWS_PER_PARAMETER = 3;

  /** In reading order, as is every row inside a fit. */
  public final Model model;

  public final int parameters;
  public final int variables;
  public final Layout layout;
  public final LossFunction loss;
  public final Forgetting forgetting;

  public final Errors errors;

  /** Whether anything reads its errors, its error of prediction or its warnings. */
  public final boolean assessed;

  /** Whether each row's weight is one over the known variance of its reading. */
  public final boolean absoluteWeights;

  /** The variables that the right side reads. */
  public final int[] inputs;

  /**
   * Whether the loss is other than quadratic in the parameters, so that it matters where rows are
   * linearised.
   */
  public final boolean curved;

  /** Where a loss that is not curved is always linearised. */
  public final LinearizationPoint origin;

  public Problem(Settings settings) {
    model = settings.model().inReadingOrder();
    parameters = model.parameters().size();
    variables = model.variables().size();
    layout = new Layout(model, false);
    loss = Losses.parse(settings.get(Setting.LOSS).toString());
    forgetting = Forgetting.of(settings);
    // A half-life that picks itself, and a reset on change, steer the steps by statistics.
    assessed =
        !settings.get(Setting.STEPS_ONLY)
            || forgetting.auto()
            || settings.get(Setting.RESET_ON_CHANGE);
    errors = assessed ? settings.get(Setting.ERRORS) : Errors.CLASSICAL;
    absoluteWeights = settings.get(Setting.ABSOLUTE_WEIGHTS);
    inputs = model.rightSidePlaces();
    curved = !model.isLinear() || !loss.isSquared();
    origin = new LinearizationPoint(new double[parameters], Double.NaN);
  }

  /** The same with another forgetting. */
  Problem(Problem original, Forgetting forgetting) {
    model = original.model;
    parameters = original.parameters;
    variables = original.variables;
    layout = original.layout;
    loss = original.loss;
    this.forgetting = forgetting;
    assessed = original.assessed;
    errors = original.errors;
    absoluteWeights = original.absoluteWeights;
    inputs = original.inputs;
    curved = original.curved;
    origin = original.origin;
  }

  /** Whether errors can rest on the weights. Under a robust loss they depend on the outliers. */
  public boolean knowsNoise() {
    return absoluteWeights && loss.isSquared() && errors != Errors.CLASSICAL;
  }

  /** Whether a window has to let rows go, or a curved loss to linearise them again. */
  public boolean keepsRows() {
    return curved || forgetting.windowed();
  }

  /** Whether whole summaries of {@link Blocks} would cost too much time and heap. */
  public boolean isWide() {
    return parameters > MOST_NARROW_PARAMETERS;
  }

  /** Whether so few rows are to spare that a fit can make its residuals as small as it likes. */
  public boolean hasFewRows(double rows) {
    return rows < FEW_ROWS_PER_PARAMETER * parameters;
  }

  /** What a sum over rows is divided by to give the loss. */
  public double divisor(double rows) {
    return loss.isSum() ? 1 : rows;
  }

  /**
   * The most that fitting noise lowers a sum of squares by, in variances: six standard deviations
   * above the mean of chi-squared.
   */
  public double chanceGain() {
    return parameters + 6 * Math.sqrt(2.0 * parameters) + 4;
  }

  /** About what one summary takes of the heap. */
  public long summaryBytes() {
    long width = layout.width();
    return 400 + 8 * width * (width + 7);
  }

  /** NaN for each parameter. */
  public double[] unknown() {
    double[] values = new double[parameters];
    Arrays.fill(values, Double.NaN);
    return values;
  }
}
