package io.fluxfit.engine;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest results of some keys, of the first optimizer, where any thread can read them.
 *
 * <p>A result costs time at each batch and takes heap that no budget counts. So only the first keys
 * get a place, and a key that is asked for takes that of the one that has had it longest.
 */
final class LatestResults implements FitObserver {
  private static final int MOST_KEYS = 1_000;

  /** The entries of all the covariance matrices together. */
  private static final long MOST_ENTRIES = 1 << 18;

  private final Map<String, Result> results = new LinkedHashMap<>();
  private final String optimizer;
  private final long places;

  /** Whether a key that is not here has no fit. */
  private boolean complete = true;

  LatestResults(Settings settings) {
    optimizer = settings.optimizers().get(0);
    long parameters = Math.max(1, settings.model().parameters().size());
    places = Math.max(1, Math.min(MOST_KEYS, MOST_ENTRIES / (parameters * parameters)));
  }

  /** The key's result, from {@code elsewhere} if it may have one that is not kept. */
  Optional<Result> of(@Nullable String key, Supplier<Optional<Result>> elsewhere) {
    synchronized (this) {
      Result kept = results.get(Slot.nameOf(key));
      if (kept != null || complete) return Optional.ofNullable(kept);
    }
    return elsewhere.get();
  }

  /** Makes the key's result, and keeps it up to date from now on. For the engine's thread. */
  Optional<Result> admit(Engine engine, @Nullable String key) {
    if (!engine.has(key)) return Optional.empty();
    Result result = engine.results(key).get(0);
    synchronized (this) {
      results.put(Slot.nameOf(key), result);
      if (results.size() > places) {
        results.remove(results.keySet().iterator().next());
        complete = false;
      }
    }
    return Optional.of(result);
  }

  @Override
  public synchronized boolean watches(String fit, @Nullable String key) {
    return results.size() < places || results.containsKey(Slot.nameOf(key));
  }

  @Override
  public synchronized void onState(Result state) {
    if (state.optimizer().equals(optimizer)) results.put(Slot.nameOf(state.key()), state);
  }

  @Override
  public synchronized void onRemove(String fit, @Nullable String key) {
    results.remove(Slot.nameOf(key));
  }

  @Override
  public synchronized void onCaughtUp(Totals totals) {
    complete = results.size() == totals.keys();
  }
}
