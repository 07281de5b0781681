package io.fluxfit.view;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records the paths of one fit's optimizers. The first keys are followed from their start, as many
 * as there is room for; any other is followed from when someone looks at it.
 */
final class PathRecorders implements FitObserver {
  /** The doubles (16 MB) that the first keys' paths may take; the watched keys get as many. */
  private static final long ROOM = 2_000_000;

  private final Map<@Nullable String, Map<String, PathRecorder>> first = new HashMap<>();
  private final Map<@Nullable String, Map<String, PathRecorder>> watched = new LinkedHashMap<>();
  private long used;

  @Override
  public synchronized void onEvent(Event event) {
    if (!(event instanceof Step step)) return;
    Map<String, PathRecorder> recorders = find(step.key());
    if (recorders == null) {
      if (used >= ROOM) return;
      recorders = new HashMap<>();
      first.put(step.key(), recorders);
    }
    PathRecorder recorder = recorders.get(step.optimizer());
    if (recorder == null) {
      recorder = new PathRecorder(step.parameters().size());
      recorders.put(step.optimizer(), recorder);
      used += recorder.size;
    }
    recorder.add(step);
  }

  @Override
  public synchronized void onReset(String fit, @Nullable String key) {
    Map<String, PathRecorder> recorders = find(key);
    if (recorders != null) recorders.values().forEach(PathRecorder::restart);
  }

  @Override
  public synchronized void onRemove(String fit, @Nullable String key) {
    watched.remove(key);
    Map<String, PathRecorder> recorders = first.remove(key);
    if (recorders != null) recorders.values().forEach(recorder -> used -= recorder.size);
  }

  private @Nullable Map<String, PathRecorder> find(@Nullable String key) {
    Map<String, PathRecorder> recorders = first.get(key);
    return recorders == null ? watched.get(key) : recorders;
  }

  /** Copies the paths that lead to one key's results, and follows that key from now on. */
  synchronized List<OptimizerPath> paths(List<Result> results) {
    Result any = results.get(0);
    Map<String, PathRecorder> known = find(any.key());
    Map<String, PathRecorder> recorders = known == null ? watch(results) : known;
    return results.stream()
        .map(result -> OptimizerPath.of(result, recorders.get(result.optimizer())))
        .toList();
  }

  private Map<String, PathRecorder> watch(List<Result> results) {
    Map<String, PathRecorder> recorders = new HashMap<>();
    if (used < ROOM || results.get(0).n() == 0) return recorders;
    long size = 0;
    for (Result result : results) {
      PathRecorder recorder = new PathRecorder(result.model().parameters().size());
      recorders.put(result.optimizer(), recorder);
      size += recorder.size;
    }
    if (watched.size() * size >= ROOM) watched.remove(watched.keySet().iterator().next());
    watched.put(results.get(0).key(), recorders);
    return recorders;
  }
}
