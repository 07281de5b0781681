package io.fluxfit.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** A zone's offset at times on its own clock, looked up only when it may differ. For one thread. */
public final class ZoneOffsets {
  /** Every zone changes its offset at a multiple of this many seconds on its own clock. */
  private static final int SPAN = 900;

  /** A day, and more than any offset. */
  private static final int NEAR = 2 * 86_400;

  private final ZoneRules rules;

  /** The times for which the answer stands. */
  private long from = Long.MAX_VALUE;

  private long to;
  private int offset;
  private boolean changing;

  public ZoneOffsets(ZoneId zone) {
    rules = zone.getRules();
  }

  /** In seconds; in an hour that is repeated, that of the first pass. */
  public int at(long shown) {
    if (shown < from || shown >= to) lookUp(shown);
    return offset;
  }

  /** Whether the offset may change within a day of the latest time. */
  public boolean isChanging() {
    return changing;
  }

  private void lookUp(long shown) {
    offset =
        rules.getOffset(LocalDateTime.ofEpochSecond(shown, 0, ZoneOffset.UTC)).getTotalSeconds();
    Instant about = Instant.ofEpochSecond(shown);
    ZoneOffsetTransition last = rules.previousTransition(about.plusNanos(1));
    ZoneOffsetTransition next = rules.nextTransition(about);
    from = last == null ? Long.MIN_VALUE : last.toEpochSecond() + NEAR;
    to = next == null ? Long.MAX_VALUE : next.toEpochSecond() - NEAR;
    changing = shown < from || shown >= to;
    if (!changing) return;
    from = shown - Math.floorMod(shown, SPAN);
    to = from + SPAN;
  }
}
