package io.fluxfit.cli.wiring;

import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.console.Messages;
import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.threads.Daemons;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work on the rows of one source, on a thread of its own: a fit, predictions or a comparison. */
public abstract class Job {
  private final ProcessContext process;
  private final CloseableStack resources = new CloseableStack();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private volatile Supplier<Optional<String>> outage = Optional::empty;
  private @Nullable Outlet outlet;
  private @Nullable Runnable stopper;
  private String place = "";

  protected Job(ProcessContext process) {
    this.process = process;
  }

  public abstract JobOptions options();

  /** The name of the fit. */
  protected abstract String name();

  /** What the source is to read. */
  protected abstract ReadRequest request();

  /** What the rows are read for. It is known once the source has its model. */
  protected abstract Settings settings();

  /** Does the work and gives the exit status. It calls {@link #begin} once rows can flow. */
  protected abstract int work() throws Exception;

  /** Whether a row without its target is of use. */
  protected abstract boolean predicts();

  protected ReadOptions readOptions() {
    return request().options();
  }

  /** How far each source was read by earlier runs; null unless state is kept. */
  @Nullable Map<String, String> marks() {
    return null;
  }

  public final ProcessContext process() {
    return process;
  }

  /** Names the file and line that a failure is to point at. */
  public final Job definedAt(String fileAndLine) {
    place = fileAndLine + ": ";
    return this;
  }

  /** Has the connectors check their options and reach the address of {@code --publish}. */
  protected final void connect() {
    List<Connector> connectors = options().mixins(Connector.class);
    String url = options().publish();
    if (url != null && connectors.stream().noneMatch(connector -> connector.publishesTo(url)))
      throw new IllegalArgumentException(
          "--publish takes an mqtt[s]://, ws[s]:// or kafka:// address");
    for (Connector connector : connectors) connector.connect(this);
  }

  /** Opens the source that the options name. It may wait for a header. */
  protected final RowSource open() {
    for (Connector connector : options().mixins(Connector.class)) {
      RowSource source = connector.open(this);
      if (source != null) return source;
    }
    return new InputSource(this);
  }

  final void publishThrough(Outlet way) {
    outlet = way;
  }

  protected final @Nullable Outlet outlet() {
    return outlet;
  }

  /** Closes this when the work has ended, the last one given first. */
  protected final void onEnd(AutoCloseable resource) {
    resources.add(resource);
  }

  /** Runs this if the job fails, or has failed. */
  final void onFailure(Runnable action) {
    var unused =
        status.thenAccept(
            exit -> {
              if (exit == ExitStatus.WRONG) action.run();
            });
  }

  /** Sets what tells, on any thread, why the source delivers nothing at present. */
  final void watchOutage(Supplier<Optional<String>> reason) {
    outage = reason;
  }

  final Optional<String> outage() {
    return outage.get();
  }

  /** Tells the user something, on standard error. */
  public final void say(String message) {
    String worded = options().wording().apply(message);
    process.console().say(process.hasSeveralFits() ? name() + ": " + worded : worded);
  }

  /** Runs the job, and gives its exit status. */
  final CompletableFuture<Integer> start() {
    Daemons.newThread("job-" + name(), () -> status.complete(run())).start();
    return status;
  }

  private int run() {
    try (resources) {
      return work();
    } catch (Throwable failure) {
      say(place + Messages.describe(failure));
      return ExitStatus.WRONG;
    }
  }

  /** Sets what ends the work with its results so far. Returns false if it was stopped already. */
  protected final synchronized boolean begin(Runnable orderlyStop) {
    stopper = orderlyStop;
    return !status.isDone();
  }

  /** Ends the job with its results so far. One that still waits for its header just ends. */
  final synchronized void stop() {
    if (stopper == null) status.complete(ExitStatus.UNUSABLE);
    else stopper.run();
  }
}
