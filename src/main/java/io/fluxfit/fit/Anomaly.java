package io.fluxfit.fit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The event for one reading that is far from what the fit expected. A shift that lasts is a {@link
 * Change}.
 *
 * @param row counts the source's data rows from 1
 * @param score how many standard deviations away it is
 */
public record Anomaly(
    String fit,
    @Nullable String key,
    String optimizer,
    long row,
    double predicted,
    double actual,
    double score,
    @Nullable Instant time,
    long run)
    implements Event {
  @Override
  public Type type() {
    return Type.ANOMALY;
  }
}
