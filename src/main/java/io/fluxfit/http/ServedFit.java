package io.fluxfit.http;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.LiveFit;
import io.fluxfit.Session;
import io.fluxfit.engine.EventHub;
import io.fluxfit.engine.LiveSession;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.view.FitView;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** One fit as the server knows it. Build the fit with its {@link #observer}, then attach it. */
public final class ServedFit {
  final String name;
  private final EventHub hub = new EventHub(Schedulers.parallel());
  private final AtomicInteger subscribers = new AtomicInteger();
  private final Limits limits;
  private final DecoderBudget decoders;
  private final UploadQueue queue;
  private final FitView view = new FitView();
  private @Nullable BodyDecoder firstDecoder;
  private volatile @Nullable ReadOptions posts;
  private volatile @Nullable Attached attached;
  private volatile @Nullable String failure;
  private volatile String absence = "the fit is waiting for its source";
  private volatile boolean awaited;
  private volatile Supplier<Optional<String>> outage = Optional::empty;

  private record Attached(Session session, LiveSession live) {}

  ServedFit(String name, Limits limits, DecoderBudget decoders) {
    this.decoders = decoders;
    this.name = name;
    this.limits = limits;
    queue = new UploadQueue(limits.backlog(), this::live, this::trouble);
  }

  /** Lets clients post to it, once it is attached. Subscribe to {@link #fitPosts} then. */
  public void takePosts(ReadOptions options) {
    posts = options;
  }

  /** The events of its session, with the posted rows as the source. */
  public Flux<Event> fitPosts() {
    return attached().live.run().doFinally(signal -> queue.end());
  }

  Mono<Void> post(Exchange exchange) {
    Settings settings = live().settings();
    ReadOptions options = posts;
    if (options == null)
      throw new HttpError(409, "this fit reads another source; to post to a fit, give it http");
    BodyDecoder decoder = nextDecoder(settings, options);
    return new Upload(exchange, queue, decoders, limits, settings, decoder).run();
  }

  /** Scores this result on the posted rows, which are read as observations would be. */
  Mono<Void> score(Exchange exchange, Result result) {
    ReadOptions options = Objects.requireNonNullElse(posts, ReadOptions.defaults());
    return new ScoreRequest(exchange, result, options, decoders).run(limits);
  }

  /** Posts are one stream as far as the order of their times goes. */
  private synchronized BodyDecoder nextDecoder(Settings settings, ReadOptions options) {
    if (firstDecoder == null)
      firstDecoder = new BodyDecoder(settings.model(), options, settings.needsTime());
    return firstDecoder.following().refuseMisspeltColumns();
  }

  /** What feeds the event streams. */
  public FitObserver observer() {
    return hub;
  }

  /** What the page shows of it. Build the fit with the view's observer too. */
  public FitView view() {
    return view;
  }

  /** Answers from this session from now on. Until then the fit answers 503. */
  public void attach(Session running) {
    attached = new Attached(running, LiveSession.serving(running, hub));
  }

  /** Fails /healthz until it is attached, for a fit that waits for nothing but its own start. */
  public void awaitAttachment() {
    awaited = true;
  }

  /** Tells clients why it will never be attached. */
  public void explainAbsence(String reason) {
    absence = reason;
  }

  /** Marks the fit as failed, which fails /healthz. The reason is shown to clients. */
  public void fail(String reason) {
    failure = reason;
  }

  /** Fails /healthz while this gives a reason why the source delivers nothing. */
  public void watchOutage(Supplier<Optional<String>> reason) {
    outage = reason;
  }

  /** Whether it has a fit for each key, or will have once rows are posted. */
  boolean isFleet(Engine engine) {
    ReadOptions options = posts;
    return (options != null && options.key() != null) || FitRoutes.isKeyed(engine);
  }

  boolean isAttached() {
    return attached != null;
  }

  /** Why it is not learning, or null. */
  @Nullable String trouble() {
    Attached running = attached;
    if (failure != null) return failure;
    return (running == null ? outage.get() : running.live.saveFailure().or(outage)).orElse(null);
  }

  boolean isHealthy() {
    return trouble() == null && (isAttached() || !awaited);
  }

  private Attached attached() {
    Attached running = attached;
    if (running != null) return running;
    String reason = failure;
    throw new HttpError(503, reason != null ? reason : absence);
  }

  /** What the API's routes call. */
  LiveFit live() {
    return attached().live;
  }

  /** What the page's pictures are drawn from. */
  Session session() {
    return attached().session;
  }

  /** Sends its events until the client leaves or the fit ends. */
  Mono<Void> stream(Exchange exchange) {
    Flux<List<Object>> runs =
        hub.follow(live().settings(), exchange.key(), Query.eventTypes(exchange));
    if (subscribers.incrementAndGet() > limits.subscribers()) {
      subscribers.decrementAndGet();
      throw new HttpError(
          429, "this fit already has " + limits.subscribers() + " event subscribers");
    }
    return exchange
        .response()
        .sse()
        .header("X-Accel-Buffering", "no")
        .sendByteArray(EventStream.body(runs))
        .then()
        .doFinally(end -> subscribers.decrementAndGet());
  }

  void close() {
    hub.end(null);
  }
}
