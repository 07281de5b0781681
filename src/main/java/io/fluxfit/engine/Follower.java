package io.fluxfit.engine;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/**
 * The events that wait for one subscriber of an {@link EventHub}. The fit's thread only queues
 * them.
 *
 * <p>A subscriber whose queue fills is lagging: until it has caught up, its steps and predictions
 * are dropped and counted, and it no longer makes the fit go row by row. The rarer events may fill
 * the queue to twice its capacity.
 */
final class Follower {
  private static final int MOST_EVENTS = 16_384;
  private static final int RUNS_OF_A_FULL_QUEUE = 256;
  private static final long SHORTEST_LAG_NANOS = 1_000_000_000;

  final @Nullable String key;
  private final Set<Event.Type> types;
  private final Settings settings;
  private final int capacity;

  /** Events, and counts of missed ones. */
  private final Queue<Object> queue = new ConcurrentLinkedQueue<>();

  private final AtomicInteger queued = new AtomicInteger();
  private final AtomicBoolean woken = new AtomicBoolean();
  private final Sinks.Many<Boolean> wakes = Sinks.many().replay().latest();

  /**
   * The rows learned so far, of its key if it has one. Only the fit's thread uses this and the
   * fields below.
   */
  long learned;

  private long learnedBefore;
  private boolean lagging;
  private boolean laggedAllBatch;
  private long lagBegan;
  private long missed;
  private long stepsDropped;
  private long predictionsDropped;
  private @Nullable Step latest;

  Follower(Settings settings, @Nullable String key, Set<Event.Type> types) {
    this.settings = settings;
    this.key = key;
    this.types = types;
    capacity = Math.max(4, MOST_EVENTS / Math.max(1, settings.model().parameters().size() / 8));
  }

  boolean needsEvery(Event.Type type) {
    return !lagging && types.contains(type);
  }

  void offer(Event event) {
    // No batch follows a last result, so this is the last chance to tell.
    if (event instanceof Result && lagging) reportMissed();
    if (!types.contains(event.type()) || (key != null && !key.equals(event.key()))) return;
    boolean frequent = event instanceof Step || event.type() == Event.Type.PREDICTION;
    if (!lagging && queued.get() >= capacity) {
      lagging = true;
      lagBegan = System.nanoTime();
    }
    if (!lagging || (!frequent && queued.get() < 2 * capacity)) {
      enqueue(event);
    } else if (event instanceof Step step) {
      latest = step;
      stepsDropped++;
    } else if (frequent) {
      predictionsDropped++;
    } else {
      missed++;
    }
  }

  void endBatch() {
    if (laggedAllBatch) countUnmade();
    learnedBefore = learned;
    countDropped();
    if (lagging && queued.get() == 0 && System.nanoTime() - lagBegan > SHORTEST_LAG_NANOS) {
      reportMissed();
      lagging = false;
    }
    laggedAllBatch = lagging;
  }

  /** Events that nobody needed were never made, but the rows tell how many there would be. */
  private void countUnmade() {
    if (types.contains(Event.Type.STEP)) {
      long descents =
          learned / settings.get(Setting.BATCH) - learnedBefore / settings.get(Setting.BATCH);
      stepsDropped = Math.max(stepsDropped, descents);
    }
    if (types.contains(Event.Type.PREDICTION)) {
      long predictions = (learned - learnedBefore) * settings.optimizers().size();
      predictionsDropped = Math.max(predictionsDropped, predictions);
    }
  }

  private void countDropped() {
    missed += stepsDropped + predictionsDropped;
    stepsDropped = 0;
    predictionsDropped = 0;
  }

  private void reportMissed() {
    if (queued.get() >= 2 * capacity) return;
    countDropped();
    if (latest != null) missed--;
    if (missed > 0) enqueue(missed);
    if (latest != null) enqueue(latest);
    missed = 0;
    latest = null;
  }

  private void enqueue(Object item) {
    queued.incrementAndGet();
    queue.add(item);
    if (!woken.get() && !woken.getAndSet(true)) wake();
  }

  private synchronized void wake() {
    wakes.tryEmitNext(true);
  }

  synchronized void end() {
    wakes.tryEmitComplete();
  }

  /** What is queued, in runs, until it has ended. */
  Flux<List<Object>> runs() {
    return wakes.asFlux().concatMap(wake -> drain());
  }

  private Flux<List<Object>> drain() {
    return Flux.generate(
        sink -> {
          if (queue.isEmpty()) {
            woken.set(false);
            // An event that slipped in just now has woken nobody.
            if (queue.isEmpty() || woken.getAndSet(true)) {
              sink.complete();
              return;
            }
          }
          sink.next(nextRun());
        });
  }

  private List<Object> nextRun() {
    List<Object> run = new ArrayList<>();
    int longest = Math.max(1, capacity / RUNS_OF_A_FULL_QUEUE);
    for (Object item; run.size() < longest && (item = queue.poll()) != null; ) run.add(item);
    queued.addAndGet(-run.size());
    return run;
  }
}
