package io.fluxfit.fit;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The event for a lasting shift in the relationship, as when a sensor is moved or fails. With
 * {@code FitterBuilder.resetOnChange} the fit then starts again.
 *
 * @param row the source's data row, counted from 1, at which the shift became certain
 * @param parameters the fit before the change
 */
public record Change(
    String fit,
    @Nullable String key,
    String optimizer,
    long row,
    Map<String, Double> parameters,
    @Nullable Instant time,
    long run)
    implements Event {
  @Override
  public Type type() {
    return Type.CHANGE;
  }
}
