package io.fluxfit.write;

import io.fluxfit.fit.Skip;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;

/** Says when good rows are lost to a limit or on their way, without flooding a log. */
public final class LossNotices {
  private static final long GAPS_EVERY_NANOS = 60_000_000_000L;

  private final Consumer<String> say;
  private final Set<Skip> named = EnumSet.noneOf(Skip.class);
  private long missedSaid;
  private long nextGapsNanos = System.nanoTime();

  public LossNotices(Consumer<String> say) {
    this.say = say;
  }

  /** Names each limit once, and a growing count of missed sequence numbers once a minute. */
  public synchronized void update(Set<Skip> reasons, long missed) {
    if (reasons.contains(Skip.KEY_LIMIT) && named.add(Skip.KEY_LIMIT))
      say.accept("new keys were refused at the limit; raise `max-keys` or set `expire-after`");
    if (reasons.contains(Skip.MEMORY) && named.add(Skip.MEMORY)) {
      say.accept(
          "rows were skipped because the heap has no room for them; give Java more, as in"
              + " JAVA_OPTS=-Xmx4g, or set `expire-after`");
    }
    // Rows that come late lower the count, and a later gap is news again.
    missedSaid = Math.min(missedSaid, missed);
    if (missed == missedSaid || System.nanoTime() - nextGapsNanos < 0) return;
    missedSaid = missed;
    nextGapsNanos = System.nanoTime() + GAPS_EVERY_NANOS;
    say.accept(gaps(missed) + " so far");
  }

  /** The last word, which gives the whole count. */
  public synchronized void summarise(Set<Skip> reasons, long missed) {
    update(reasons, 0);
    if (missed > 0) say.accept(gaps(missed));
  }

  private static String gaps(long missed) {
    return "gaps in `sequence`: " + Display.count(missed, "row") + " missed";
  }
}
