package io.fluxfit.view;

import io.fluxfit.Engine;
import io.fluxfit.Session;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Result;
import io.fluxfit.inference.FitSnapshot;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Copies of keys' fits. All viewers of a key share one, which is renewed so seldom that it takes a
 * tenth of the engine's time at most. Those lately shown are kept, for a replay to hold on to.
 */
final class EngineCopies {
  private static final int SHARED = 8;
  private static final int KEPT = 32;
  private static final Duration SHORTEST_CACHING = Duration.ofMillis(100);

  /**
   * One key's fit at one moment.
   *
   * @param version changes whenever there is something new to draw
   */
  record Copy(FitSnapshot snapshot, List<OptimizerPath> paths, String version, Duration cost) {}

  /** A null version stands for the latest. */
  private record Name(Session session, @Nullable String key, @Nullable String version) {}

  private final PathRecorders recorders;
  private final Map<Name, Mono<Copy>> latest = recent(SHARED);

  /** Softly, since the copy of a fit with thousands of parameters is large. */
  private final Map<Name, SoftReference<Copy>> shown = recent(KEPT);

  EngineCopies(PathRecorders recorders) {
    this.recorders = recorders;
  }

  private static <T> Map<Name, T> recent(int most) {
    return new LinkedHashMap<>(most, 0.75f, true) {
      @Override
      protected boolean removeEldestEntry(Map.Entry<Name, T> eldest) {
        return size() > most;
      }
    };
  }

  /** The copy of this version if it is still kept, else the latest. */
  synchronized Mono<Copy> shared(Session session, @Nullable String key, @Nullable String version) {
    SoftReference<Copy> kept = shown.get(new Name(session, key, version));
    Copy held = kept == null ? null : kept.get();
    if (held != null) return Mono.just(held);
    return latest.computeIfAbsent(
        new Name(session, key, null),
        absent ->
            own(session, key)
                .doOnNext(copy -> keep(new Name(session, key, copy.version), copy))
                .cache(
                    copy -> SHORTEST_CACHING.plus(copy.cost.multipliedBy(9)),
                    error -> Duration.ZERO,
                    () -> Duration.ZERO));
  }

  private synchronized void keep(Name name, Copy copy) {
    shown.put(name, new SoftReference<>(copy));
  }

  /** A copy that no one else has. */
  Mono<Copy> own(Session session, @Nullable String key) {
    return session.ask(engine -> copy(engine, key));
  }

  private Copy copy(Engine engine, @Nullable String key) {
    long began = System.nanoTime();
    FitSnapshot snapshot = KeyedEngine.of(engine).snapshot(key);
    List<Result> results = snapshot.results();
    List<OptimizerPath> paths = recorders.paths(results);
    return new Copy(snapshot, paths, version(results), Duration.ofNanos(System.nanoTime() - began));
  }

  private static String version(List<Result> results) {
    int hash = 0;
    for (Result now : results) {
      hash =
          Objects.hash(
              hash, now.steps(), now.n(), now.reason(), now.loss(), now.history().skipped());
    }
    return results.get(0).history().observations() + "." + Integer.toHexString(hash);
  }
}
