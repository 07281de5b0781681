package io.fluxfit.fit;

import io.fluxfit.loss.LossFunction;
import io.fluxfit.loss.Losses;
import org.jspecify.annotations.Nullable;

/**
 * What a fit minimises, for {@code FitterBuilder.loss}: the squared error, or a robust or quantile
 * loss. Every loss but {@link #SSE} is a mean over the rows. Immutable.
 */
public final class Loss {
  /** The mean of squared residuals. */
  public static final Loss MSE = parse("mse");

  /** The sum of squared residuals. */
  public static final Loss SSE = parse("sse");

  /** Squared near zero and linear beyond a threshold that is estimated from the residuals. */
  public static final Loss HUBER = parse("huber");

  /** Squared near zero and logarithmic beyond a scale that is estimated from the residuals. */
  public static final Loss CAUCHY = parse("cauchy");

  /** The mean of absolute residuals. */
  public static final Loss MAE = parse("mae");

  private final LossFunction function;

  private Loss(LossFunction function) {
    this.function = function;
  }

  /** Huber's loss with a threshold in the units of the target. */
  public static Loss huber(double delta) {
    return new Loss(HUBER.function.with(delta));
  }

  /** The Cauchy loss with a scale in the units of the target. */
  public static Loss cauchy(double scale) {
    return new Loss(CAUCHY.function.with(scale));
  }

  /** The pinball loss, which leaves this share of the readings below the curve. */
  public static Loss quantile(double share) {
    return new Loss(MAE.function.with(share));
  }

  /** Reads a loss as the command line takes it, such as {@code huber} or {@code quantile:0.9}. */
  public static Loss parse(String text) {
    return new Loss(Losses.parse(text));
  }

  boolean hasCorner() {
    return function.hasCorner();
  }

  // By its text, since the first use of a record's equals would add a tenth to a short run.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Loss loss && toString().equals(loss.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** The text that {@link #parse} reads. */
  @Override
  public String toString() {
    double argument = function.argument();
    return Double.isNaN(argument) ? function.name() : function.name() + ":" + argument;
  }
}
