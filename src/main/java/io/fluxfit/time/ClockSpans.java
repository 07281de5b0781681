package io.fluxfit.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Spans of one length that are aligned to a zone's clock: hours begin on the hour, days at midnight
 * and weeks on Monday. Times are in seconds since 1970, and a span includes its start. Immutable.
 */
public final class ClockSpans {
  private static final double HOUR = 3_600;

  /** 5 January 1970 was a Monday. */
  private static final double FIRST_MONDAY = 4 * 86_400;

  /** No zone has rules beyond this. */
  private static final double FARTHEST = 1e12;

  private final double length;
  private final double origin;
  private final ZoneId zone;

  public ClockSpans(double lengthSeconds, ZoneId zone) {
    length = lengthSeconds;
    origin = length % (7 * 86_400) == 0 ? FIRST_MONDAY : 0;
    this.zone = zone;
  }

  /** The start of the span that holds this time. */
  public double start(double time) {
    return boundary(time, 0);
  }

  /** The start of the next span. */
  public double end(double time) {
    return boundary(time, 1);
  }

  private double boundary(double time, int ahead) {
    boolean dated = Math.abs(time) + length < FARTHEST;
    ZoneOffset offset =
        dated
            ? zone.getRules().getOffset(Instant.ofEpochSecond((long) Math.floor(time)))
            : ZoneOffset.UTC;
    double shift = offset.getTotalSeconds() - origin;
    double index = Math.floor((time + shift) / length);
    // A length such as 0.1 s has no exact multiples, so the quotient can be one out.
    if ((index + 1) * length - shift <= time) index++;
    else if (index * length - shift > time) index--;
    double boundary = (index + ahead) * length - shift;
    if (length <= HOUR || length != Math.rint(length) || !dated) return boundary;
    // Summer time may begin or end in between, which makes a day 23 or 25 hours long.
    LocalDateTime local = LocalDateTime.ofEpochSecond((long) boundary, 0, offset);
    double actual = (double) local.atZone(zone).toEpochSecond();
    return (ahead == 0) == (actual <= time) ? actual : boundary;
  }
}
