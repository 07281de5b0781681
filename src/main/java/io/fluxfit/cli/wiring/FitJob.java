package io.fluxfit.cli.wiring;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.console.Messages;
import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** One fit, from its options to its last event: source, fitter, {@link Feature}s and output. */
public final class FitJob {
  private final FitOptions options;
  private final ProcessContext process;
  private final List<Feature> features;
  private final Function<FitJob, FitSource> opener;
  private final Set<Event.Type> types = EnumSet.of(Event.Type.RESULT);
  private final CloseableStack resources = new CloseableStack();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private @Nullable Fitter fitter;
  private @Nullable Map<String, String> marks;
  private volatile @Nullable Session session;
  private @Nullable FitSource running;
  private volatile Supplier<Optional<String>> outage = Optional::empty;
  private String place = "";
  private int verdict = ExitStatus.OK;
  private boolean anyUsable;

  public FitJob(FitOptions options, ProcessContext process) {
    this(options, process, FitJob::openNamedSource);
  }

  /** A job whose rows come from elsewhere than the source that the options name. */
  public FitJob(FitOptions options, ProcessContext process, Function<FitJob, FitSource> opener) {
    this.options = options;
    this.process = process;
    this.opener = opener;
    features = options.mixins(Feature.class);
    types.addAll(options.emit());
  }

  /** Names the file and line that a failure is to point at. */
  public FitJob definedAt(String fileAndLine) {
    place = fileAndLine + ": ";
    return this;
  }

  public FitOptions options() {
    return options;
  }

  public ProcessContext process() {
    return process;
  }

  String name() {
    return options.name();
  }

  Formula formula() {
    return Formula.parse(options.formula());
  }

  ReadOptions readOptions() {
    return options.readOptions();
  }

  /**
   * The types of event that are made: those of {@code --emit}, and results. A feature may add to
   * them while it prepares; only those of {@code --emit} are printed.
   */
  public Set<Event.Type> types() {
    return types;
  }

  /** The fitter, once the features have added their observers. */
  Fitter fitter() {
    return Objects.requireNonNull(fitter, "the fitter is not built yet");
  }

  /** The session, made at the first call. It answers questions until the process ends. */
  public Session session() {
    Session current = session;
    if (current != null) return current;
    for (Feature feature : features) if (current == null) current = feature.session(this);
    if (current == null) current = fitter().session(types);
    session = current;
    process.onExit(current);
    for (Feature feature : features) feature.attach(this, current);
    return current;
  }

  /** How far each source was read by earlier runs; null unless state is kept. */
  @Nullable Map<String, String> marks() {
    return marks;
  }

  /** Makes a file resume from these marks. A store calls it when it is attached. */
  void resumeFrom(Map<String, String> saved) {
    marks = saved;
  }

  /** Closes this when the events have ended, the last one given first. */
  void onEnd(AutoCloseable resource) {
    resources.add(resource);
  }

  /** Runs this if the job fails, or has failed. */
  void onFailure(Runnable action) {
    var unused =
        status.thenAccept(
            exit -> {
              if (exit == ExitStatus.WRONG) action.run();
            });
  }

  /** Sets what tells, on any thread, why the source delivers nothing at present. */
  void watchOutage(Supplier<Optional<String>> reason) {
    outage = reason;
  }

  Optional<String> outage() {
    return outage.get();
  }

  /** Tells the user something, on standard error. */
  void say(String message) {
    String worded = options.wording().apply(message);
    process.console().say(process.hasSeveralFits() ? name() + ": " + worded : worded);
  }

  /** Runs the job on a thread of its own, and gives its exit status. */
  CompletableFuture<Integer> start() {
    Thread thread = new Thread(() -> status.complete(run()), "fluxfit-job-" + name());
    thread.setDaemon(true);
    thread.start();
    return status;
  }

  /** Ends the job with its results so far. One that still waits for its header just ends. */
  synchronized void stop() {
    if (running == null) {
      status.complete(ExitStatus.UNUSABLE);
      return;
    }
    Session current = session;
    if (current != null) current.stop();
    running.stop();
  }

  private int run() {
    try (resources) {
      prepare();
      FitSource source = opener.apply(this);
      FitterBuilder builder =
          options.builder(source.model()).with(Setting.WORDING, options.wording());
      for (Feature feature : features) feature.observe(this, builder);
      fitter = builder.build();
      Flux<Event> events = source.events(this);
      for (Feature feature : features) events = feature.events(this, events);
      synchronized (this) {
        running = source;
        if (status.isDone()) return ExitStatus.UNUSABLE;
      }
      print(source, events);
      return verdict;
    } catch (Throwable failure) {
      say(place + Messages.describe(failure));
      return ExitStatus.WRONG;
    }
  }

  private void prepare() {
    String url = options.publish();
    if (url != null && features.stream().noneMatch(feature -> feature.publishesTo(url)))
      throw new IllegalArgumentException(
          "--publish takes an mqtt[s]://, ws[s]:// or kafka:// address");
    for (Feature feature : features) feature.prepare(this);
  }

  private FitSource openNamedSource() {
    for (Feature feature : features) {
      FitSource source = feature.source(this);
      if (source != null) return source;
    }
    return new InputSource(this);
  }

  private void print(FitSource source, Flux<Event> events) throws Exception {
    Session current = session;
    ProgressReporter progress =
        current == null ? null : new ProgressReporter(this, source, current);
    try (EventPrinter output = new EventPrinter(this);
        progress) {
      events.doOnNext(this::judge).doOnNext(output::write).blockLast();
    }
    if (current == null || progress == null) return;
    progress.summarise(Objects.requireNonNull(current.ask(Engine::totals).block()));
  }

  private void judge(Event event) {
    if (!(event instanceof Result result)) return;
    anyUsable |= result.usable();
    verdict = anyUsable ? ExitStatus.OK : ExitStatus.UNUSABLE;
  }
}
