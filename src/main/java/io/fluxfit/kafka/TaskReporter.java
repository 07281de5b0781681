package io.fluxfit.kafka;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Skip;
import io.fluxfit.write.LossNotices;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The way from the tasks of one process, on their several threads, to whoever runs it. */
final class TaskReporter {
  private static final int MOST_PROBLEMS = 5;

  private final Consumer<Event> listener;
  private final Consumer<String> notices;
  private final AtomicInteger problems = new AtomicInteger();
  private final LossNotices losses;
  private final AtomicLong missed = new AtomicLong();
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  /** Whether tasks close because the process stops, and not because they move. */
  volatile boolean stopping;

  TaskReporter(Consumer<Event> listener, Consumer<String> notices) {
    this.listener = listener;
    this.notices = notices;
    losses = new LossNotices(notices);
  }

  synchronized void event(Event event) {
    listener.accept(event);
  }

  /** Only the first few bad rows are named. */
  boolean wantsProblem() {
    return problems.get() < MOST_PROBLEMS;
  }

  void problem(String description) {
    if (problems.getAndIncrement() < MOST_PROBLEMS) notices.accept(description);
  }

  /** Takes a task's reasons for skipping, and the change in its missed sequence numbers. */
  void lost(Set<Skip> reasons, long moreMissed) {
    losses.update(reasons, missed.addAndGet(moreMissed));
  }

  /** A task that moves takes its count along. */
  void closed(long itsMissed) {
    if (!stopping) missed.addAndGet(-itsMissed);
  }

  void summarise() {
    losses.summarise(Set.of(), missed.get());
  }

  void once(String notice) {
    if (said.add(notice)) notices.accept(notice);
  }
}
