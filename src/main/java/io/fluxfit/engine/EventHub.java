package io.fluxfit.engine;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Scheduler;

/** Hands one fit's events to those who follow them, and never waits for one. */
public final class EventHub implements FitObserver {
  private final List<Follower> all = new CopyOnWriteArrayList<>();
  private final Scheduler scheduler;
  private boolean ended;
  private volatile @Nullable Throwable failure;

  /** Subscribers are called on this scheduler. */
  public EventHub(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /**
   * The events from the subscription on, in runs of those that are at hand. A {@code Long} among
   * them counts events that were missed.
   *
   * @param key the one key to follow, or null for all
   */
  public Flux<List<Object>> follow(Settings settings, @Nullable String key, Set<Event.Type> types) {
    return Flux.using(() -> join(new Follower(settings, key, types)), Follower::runs, all::remove)
        .concatWith(Mono.create(this::tellEnd))
        .publishOn(scheduler, 1);
  }

  private synchronized Follower join(Follower follower) {
    if (ended) follower.end();
    else all.add(follower);
    return follower;
  }

  private void tellEnd(MonoSink<List<Object>> sink) {
    Throwable error = failure;
    if (error == null) sink.success();
    else sink.error(error);
  }

  /** Ends the streams after what is queued, with this error if any. Only the first call counts. */
  public void end(@Nullable Throwable error) {
    synchronized (this) {
      if (ended) return;
      ended = true;
      failure = error;
    }
    all.forEach(Follower::end);
  }

  @Override
  public boolean needsEvery(Event.Type type) {
    for (Follower follower : all) if (follower.needsEvery(type)) return true;
    return false;
  }

  @Override
  public void onEvent(Event event) {
    for (Follower follower : all) follower.offer(event);
  }

  @Override
  public boolean watches(String fit, @Nullable String key) {
    for (Follower follower : all) if (key != null && key.equals(follower.key)) return true;
    return false;
  }

  @Override
  public void onState(Result state) {
    for (Follower follower : all) {
      if (follower.key != null && follower.key.equals(state.key()))
        follower.learned = state.history().observations();
    }
  }

  @Override
  public void onProgress(Totals totals, long busyNanos) {
    for (Follower follower : all) {
      if (follower.key == null) follower.learned = totals.observations();
      follower.endBatch();
    }
  }
}
