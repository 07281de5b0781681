package io.fluxfit.http;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.view.FitView;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One fit as the server knows it. Build the fit with its {@link #observer}, then attach it. */
public final class ServedFit {
  final String name;
  final Subscribers subscribers;
  private final Limits limits;
  private final DecoderBudget decoders;
  private final UploadQueue queue;
  private final FitView view = new FitView();
  private @Nullable BodyDecoder firstDecoder;
  private volatile @Nullable ReadOptions posts;
  private volatile @Nullable Session session;
  private volatile @Nullable String failure;
  private volatile String absence = "the fit is waiting for its source";
  private volatile boolean awaited;
  private volatile Supplier<Optional<String>> outage = Optional::empty;

  ServedFit(String name, Limits limits, DecoderBudget decoders) {
    this.decoders = decoders;
    this.name = name;
    this.limits = limits;
    subscribers = new Subscribers(limits.subscribers());
    queue = new UploadQueue(limits.backlog(), this::trouble);
  }

  /** Lets clients post to it, and gives their rows, which are for its session's events. */
  public Flux<Batch> takePosts(ReadOptions options) {
    posts = options;
    return queue.batches();
  }

  Mono<Void> post(Exchange exchange) {
    Settings settings = session().settings();
    ReadOptions options = posts;
    if (options == null)
      throw new HttpError(409, "this fit reads another source; to post to a fit, give it http");
    BodyDecoder decoder = nextDecoder(settings, options);
    return new Upload(exchange, queue, decoders, limits, settings, decoder).run();
  }

  /** Posts are one stream as far as the order of their times goes. */
  private synchronized BodyDecoder nextDecoder(Settings settings, ReadOptions options) {
    if (firstDecoder == null)
      firstDecoder = new BodyDecoder(settings.model(), options, settings.needsTime());
    return firstDecoder.following().refuseMisspeltColumns();
  }

  /** What feeds the event streams. */
  public FitObserver observer() {
    return subscribers;
  }

  /** What the page shows of it. Build the fit with the view's observer too. */
  public FitView view() {
    return view;
  }

  /** Answers from this session from now on. Until then the fit answers 503. */
  public void attach(Session running) {
    running.saveFailures().subscribe(queue::suspend, error -> queue.end(), queue::end);
    session = running;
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
    return session != null;
  }

  /** Why it is not learning, or null. */
  @Nullable String trouble() {
    Session running = session;
    if (failure != null) return failure;
    return (running == null ? outage.get() : running.saveFailure().or(outage)).orElse(null);
  }

  boolean isHealthy() {
    return trouble() == null && (isAttached() || !awaited);
  }

  Session session() {
    Session running = session;
    if (running != null) return running;
    String reason = failure;
    throw new HttpError(503, reason != null ? reason : absence);
  }

  /** See {@link Session#ask}. */
  <T> Mono<T> ask(Function<Engine, T> question) {
    return session().ask(question);
  }

  void close() {
    subscribers.close();
  }
}
