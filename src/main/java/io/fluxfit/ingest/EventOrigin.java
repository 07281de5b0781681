package io.fluxfit.ingest;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where in its source an event belongs.
 *
 * @param row counts the source's data rows from 1; 0 if there is none
 * @param seconds since 1970, or NaN
 * @param run counts a key's runs from 1; 0 if there are none
 */
public record EventOrigin(long row, double seconds, long run) {
  /** The years 1 and 10000, between which ISO 8601 has one spelling. */
  private static final double EARLIEST = -62_135_596_800.0;

  private static final double LATEST = 253_402_300_800.0;

  /** To the microsecond, below which a double holds no digits of a present date. */
  public @Nullable Instant time() {
    if (!(seconds >= EARLIEST && seconds < LATEST)) return null;
    double whole = Math.floor(seconds);
    return Instant.ofEpochSecond((long) whole, 1000 * Math.round((seconds - whole) * 1e6));
  }
}
