package io.fluxfit.view;

import io.fluxfit.Engine;
import io.fluxfit.Session;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps the standing of every key of a session. A round reads the keys that have changed, a few
 * milliseconds at a time, so that rows are learned in between.
 */
final class FleetSurvey {
  /**
   * What belongs to no one key.
   *
   * @param keys how many there are, read or not
   * @param refused the rows of new keys that there was no room for
   */
  record Census(int keys, long rowsWithoutKey, long refused) {}

  private static final long SLICE_NANOS = 5_000_000;
  private static final Duration SHORTEST_REST = Duration.ofMillis(100);
  private static final Duration LONGEST_REST = Duration.ofSeconds(10);

  final Session session;
  private final Map<String, KeyStanding> standings = new ConcurrentHashMap<>();
  private final Mono<Duration> round;
  private volatile Census census = new Census(0, 0, 0);

  /** The keys that wait for the next round, and since when the first of them has. */
  private Set<String> changed = new LinkedHashSet<>();

  private long changedNanos;

  /** When the oldest change that the round under way has to read was made; null between rounds. */
  private @Nullable Long readingNanos;

  private boolean begun;
  private volatile boolean renewed;
  private FleetTable table = new FleetTable(List.of());

  FleetSurvey(Session session) {
    this.session = session;
    round =
        session
            .ask(this::takeChanged)
            .flatMap(this::read)
            .cache(FleetSurvey::rest, error -> Duration.ZERO, () -> Duration.ZERO);
  }

  /** So that rounds take a tenth of the engine's time, unless that leaves the table far behind. */
  private static Duration rest(Duration cost) {
    Duration rest = SHORTEST_REST.plus(cost.multipliedBy(9));
    return rest.compareTo(LONGEST_REST) < 0 ? rest : LONGEST_REST;
  }

  /** Notes a key that is new, has changed or is gone. */
  synchronized void note(String key) {
    if (changed.isEmpty()) changedNanos = System.nanoTime();
    changed.add(key);
  }

  /** Ends with the round that is under way or has just been, or else with a new one. */
  Mono<Void> renew() {
    return round.then();
  }

  private synchronized Queue<String> takeChanged(Engine engine) {
    Queue<String> keys = new ArrayDeque<>(begun ? changed : engine.keys());
    readingNanos = changed.isEmpty() ? System.nanoTime() : changedNanos;
    changed = new LinkedHashSet<>();
    begun = true;
    return keys;
  }

  /** Gives the engine's time that it took. */
  private Mono<Duration> read(Queue<String> keys) {
    return session
        .ask(engine -> readSome(KeyedEngine.of(engine), keys))
        .repeat(() -> !keys.isEmpty())
        .reduce(Duration::plus)
        .doOnTerminate(() -> endRound(keys));
  }

  private Duration readSome(KeyedEngine engine, Queue<String> keys) {
    long began = System.nanoTime();
    while (!keys.isEmpty() && System.nanoTime() - began < SLICE_NANOS) {
      String key = keys.remove();
      if (!engine.has(key)) standings.remove(key);
      else standings.put(key, KeyStanding.read(engine, key));
      renewed = true;
    }
    Totals totals = engine.totals();
    Map<Skip, Long> skipped = totals.skipped();
    census =
        new Census(
            totals.keys() - (engine.has(null) ? 1 : 0),
            engine.rowsWithoutKey(),
            skipped.getOrDefault(Skip.KEY_LIMIT, 0L) + skipped.getOrDefault(Skip.MEMORY, 0L));
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private synchronized void endRound(Queue<String> unread) {
    readingNanos = null;
    unread.forEach(this::note);
  }

  Census census() {
    return census;
  }

  /** For how long a change has been waiting to be read. */
  synchronized Duration lag() {
    long now = System.nanoTime();
    long since = readingNanos != null ? readingNanos : changed.isEmpty() ? now : changedNanos;
    return Duration.ofNanos(now - since);
  }

  /** Of the keys that have been read. For one thread at a time, and not the engine's. */
  FleetTable table() {
    if (renewed) {
      renewed = false;
      table = new FleetTable(List.copyOf(standings.values()));
    }
    return table;
  }
}
