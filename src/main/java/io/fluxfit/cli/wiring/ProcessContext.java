package io.fluxfit.cli.wiring;

import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.ProcessOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What the fits of one process share: the console, the server, and the moment to stop. */
public final class ProcessContext implements AutoCloseable {
  private final Console console;
  private final Map<Class<?>, Object> shared = new HashMap<>();
  private final CloseableStack resources = new CloseableStack();
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private ProcessOptions options = new ProcessOptions();
  private volatile List<? extends Job> jobs = List.of();

  public ProcessContext(Console console) {
    this.console = console;
    console.onClosed(this::stop);
  }

  public Console console() {
    return console;
  }

  /** The options that hold for the whole process. */
  ProcessOptions options() {
    return options;
  }

  /** Whether {@code --serve} was given. */
  boolean serves() {
    return options.serve() != null;
  }

  List<FitJob> jobs() {
    return jobs.stream().filter(FitJob.class::isInstance).map(FitJob.class::cast).toList();
  }

  boolean hasSeveralFits() {
    return jobs.size() > 1;
  }

  /** The process's one object of this type, made at the first call and closed at the exit. */
  synchronized <T> T shared(Class<T> type, Supplier<? extends T> maker) {
    Object known = shared.get(type);
    if (known != null) return type.cast(known);
    T made = maker.get();
    shared.put(type, made);
    if (made instanceof AutoCloseable resource) onExit(resource);
    return made;
  }

  /** Closes this when the process ends, the last one given first. */
  void onExit(AutoCloseable resource) {
    resources.add(resource);
  }

  /**
   * Runs the jobs side by side, and gives the worst of their exit statuses. When it serves, it goes
   * on until it is stopped, unless every job has failed.
   */
  public int run(ProcessOptions given, List<? extends Job> all) {
    options = given;
    jobs = all;
    List<CompletableFuture<Integer>> started = all.stream().map(Job::start).toList();
    if (isStopped()) all.forEach(Job::stop);
    int worst = ExitStatus.OK;
    boolean anyRan = false;
    for (CompletableFuture<Integer> status : started) {
      worst = Math.max(worst, status.join());
      anyRan |= status.join() != ExitStatus.WRONG;
    }
    if (serves() && anyRan && !isStopped()) {
      console.say("the data has ended; serving goes on until Ctrl-C");
      stopped.join();
    }
    return worst;
  }

  /** Whether stopping leaves results to wait for. */
  public boolean hasJobs() {
    return !jobs.isEmpty();
  }

  public boolean isStopped() {
    return stopped.isDone();
  }

  /** Ends every job with its results so far. Any thread may call it. */
  public void stop() {
    if (stopped.complete(true)) jobs.forEach(Job::stop);
  }

  @Override
  public void close() throws Exception {
    resources.close();
  }
}
