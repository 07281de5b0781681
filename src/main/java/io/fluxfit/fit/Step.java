package io.fluxfit.fit;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The event for one move of the parameters towards the least loss. By default each learned row
 * causes one, which ends at the best fit of the rows so far.
 *
 * @param step counts this optimizer's steps from 1
 * @param n the rows in memory
 * @param loss the loss at these parameters, over the data in memory
 * @param lossExcess how far the loss is above its minimum
 * @param row the latest row that was learned, counting the source's data rows from 1; 0 if none has
 *     been since a restart
 */
public record Step(
    String fit,
    @Nullable String key,
    String optimizer,
    long step,
    long n,
    double loss,
    double lossExcess,
    Map<String, Double> parameters,
    double gradientNorm,
    Status status,
    long row,
    @Nullable Instant time,
    long run)
    implements Event {
  @Override
  public Type type() {
    return Type.STEP;
  }
}
