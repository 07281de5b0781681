package io.fluxfit.cli.wiring;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.read.spi.ReadRequest;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** One fit, from its options to its last event: source, fitter, {@link Feature}s and output. */
public final class FitJob extends Job {
  private final FitOptions options;
  private final List<Feature> features;
  private final Function<FitJob, FitSource> opener;
  private final Set<Event.Type> types = EnumSet.of(Event.Type.RESULT);
  private @Nullable Fitter fitter;
  private volatile @Nullable Session session;
  private int verdict = ExitStatus.OK;
  private boolean anyUsable;

  public FitJob(FitOptions options, ProcessContext process) {
    this(options, process, FitJob::openNamedSource);
  }

  /** A job whose rows come from elsewhere than the source that the options name. */
  public FitJob(FitOptions options, ProcessContext process, Function<FitJob, FitSource> opener) {
    super(process);
    this.options = options;
    this.opener = opener;
    features = options.mixins(Feature.class);
    types.addAll(options.emit());
  }

  @Override
  public FitOptions options() {
    return options;
  }

  @Override
  protected String name() {
    return options.name();
  }

  Formula formula() {
    String text = options.mixins(StateFeature.class).get(0).asStored(this, options.formula());
    return Formula.parse(text).fixing(options.fixed());
  }

  @Override
  protected ReadOptions readOptions() {
    return options.readOptions();
  }

  @Override
  protected ReadRequest request() {
    return ReadRequest.toFit(formula(), readOptions());
  }

  @Override
  protected Settings settings() {
    return fitter().settings();
  }

  @Override
  protected boolean predicts() {
    return options.emit().contains(Event.Type.PREDICTION);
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
    process().onExit(current);
    for (Feature feature : features) feature.attach(this, current);
    return current;
  }

  @Override
  @Nullable Map<String, String> marks() {
    return options.mixins(StateFeature.class).get(0).marks(this);
  }

  @Override
  protected int work() throws Exception {
    for (Feature feature : features) feature.prepare(this);
    connect();
    FitSource source = opener.apply(this);
    FitterBuilder builder =
        options.builder(source.model()).with(Setting.WORDING, options.wording());
    // The result that gives the exit status needs no errors.
    builder.with(Setting.STEPS_ONLY, options.emit().stream().allMatch(Event.Type.STEP::equals));
    for (Feature feature : features) feature.observe(this, builder);
    Outlet outlet = outlet();
    EventPublisher publisher = outlet == null ? null : new EventPublisher(this, outlet);
    if (publisher != null) builder.observedBy(publisher);
    // An observed fit keeps up with its rows, and so scores its predictions and detects changes.
    if (isLive()) builder.observedBy(new FitObserver() {});
    fitter = builder.build();
    Flux<Event> events = source.events(this);
    for (Feature feature : features) events = feature.events(this, events);
    if (publisher != null) events = publisher.pass(session(), events);
    if (!begin(() -> stop(source))) return ExitStatus.UNUSABLE;
    print(source, events);
    return verdict;
  }

  /** Whether the source never ends. */
  private boolean isLive() {
    return options.follow()
        || (FitOptions.isUrl(options.source()) && !PrometheusFeature.isMeant(options));
  }

  private void stop(FitSource source) {
    Session current = session;
    if (current != null) current.stop();
    source.stop();
  }

  private FitSource openNamedSource() {
    for (Feature feature : features) {
      FitSource source = feature.source(this);
      if (source != null) return source;
    }
    return open();
  }

  private void print(FitSource source, Flux<Event> events) throws Exception {
    Session current = session;
    ProgressReporter progress =
        current == null ? null : new ProgressReporter(this, source, current);
    try (EventPrinter output = new EventPrinter(this);
        progress) {
      events
          .doOnNext(
              event -> {
                judge(event);
                output.write(event);
              })
          .blockLast();
    }
    if (current == null || progress == null) return;
    progress.summarise(Objects.requireNonNull(current.ask(Engine::totals).block()));
  }

  private void judge(Event event) {
    if (event.type() != Event.Type.RESULT) return;
    anyUsable |= ((Result) event).usable();
    verdict = anyUsable ? ExitStatus.OK : ExitStatus.UNUSABLE;
  }
}
