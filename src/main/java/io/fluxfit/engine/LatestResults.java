package io.fluxfit.engine;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps each key's latest result, of the first optimizer, where any thread can read it. */
final class LatestResults implements FitObserver {
  private final Map<String, Result> results = new ConcurrentHashMap<>();
  private final String optimizer;

  LatestResults(Settings settings) {
    optimizer = settings.optimizers().get(0);
  }

  @Nullable Result of(@Nullable String key) {
    return results.get(Slot.nameOf(key));
  }

  @Override
  public boolean watches(String fit, @Nullable String key) {
    return true;
  }

  @Override
  public void onState(Result state) {
    if (state.optimizer().equals(optimizer)) results.put(Slot.nameOf(state.key()), state);
  }

  @Override
  public void onRemove(String fit, @Nullable String key) {
    results.remove(Slot.nameOf(key));
  }
}
