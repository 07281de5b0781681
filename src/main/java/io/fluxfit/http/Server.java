package io.fluxfit.http;

import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpRequestDecoderSpec;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** One server for any number of fits. */
public final class Server implements AutoCloseable {
  static final String HEALTH = "/healthz";
  private static final int HEADER_BYTES = 16 << 10;
  private static final int CHUNK_BYTES = 128 << 10;
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(3);

  private static final AttributeKey<Boolean> ADMITTED = AttributeKey.valueOf("fluxfit.admitted");

  final List<Endpoint> endpoints = new ArrayList<>();
  private final Access access;
  private final Limits limits;
  private final Fits fits;
  private final UnaryOperator<String> wording;
  private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final DisposableServer listener;

  /**
   * Starts to listen.
   *
   * @param metrics gives the text of /metrics, on a thread that may take its time
   * @param wording rewrites each message that goes to a client, to name the program's options
   * @throws IllegalArgumentException if the address cannot be had
   */
  public Server(Access access, Fits fits, Supplier<String> metrics, UnaryOperator<String> wording) {
    this.wording = wording;
    this.access = access;
    this.fits = fits;
    limits = fits.limits;
    endpoints.add(Endpoint.get(HEALTH, this::health));
    endpoints.add(Endpoint.get("/metrics", exchange -> metrics(exchange, metrics)));
    endpoints.addAll(new FitRoutes(fits).endpoints());
    endpoints.addAll(new PageRoutes(fits).endpoints());
    listener = listen();
  }

  private DisposableServer listen() {
    try {
      return HttpServer.create()
          .bindAddress(() -> access.address)
          .childOption(ChannelOption.SO_KEEPALIVE, true)
          .childOption(
              ChannelOption.RECVBUF_ALLOCATOR,
              new AdaptiveRecvByteBufAllocator(64, 2_048, CHUNK_BYTES))
          .channelGroup(connections)
          // Those past the limit are told so, which takes a connection too.
          .maxConnections(2 * limits.connections())
          .idleTimeout(limits.idle())
          .httpRequestDecoder(Server::decoding)
          .handle(this::answer)
          .bindNow();
    } catch (ChannelBindException e) {
      throw new IllegalArgumentException(
          "cannot serve on "
              + NetUtil.toSocketAddressString(access.address)
              + ": the port is in use or not allowed; choose another with `serve`",
          e);
    }
  }

  @SuppressWarnings("deprecation") // Without it, a body comes in pieces too small to fit quickly.
  private static HttpRequestDecoderSpec decoding(HttpRequestDecoderSpec decoder) {
    return decoder
        .maxInitialLineLength(HEADER_BYTES)
        .maxHeaderSize(HEADER_BYTES)
        .maxChunkSize(CHUNK_BYTES);
  }

  private Mono<Void> answer(HttpServerRequest request, HttpServerResponse response) {
    response.header("X-Content-Type-Options", "nosniff");
    response.header(HttpHeaderNames.CACHE_CONTROL, "no-store");
    Exchange refused = new Exchange(request, response, "", Map.of(), wording);
    return Mono.defer(() -> dispatch(request, response))
        .onErrorResume(
            error -> !response.hasSentHeaders(),
            error -> refused.refuse(HttpError.of(error), json -> {}));
  }

  /** A connection is judged once, so that newcomers past the limit cost nobody their place. */
  private boolean admits(HttpServerRequest request) {
    AtomicBoolean admitted = new AtomicBoolean();
    request.withConnection(
        connection -> {
          Attribute<Boolean> verdict = connection.channel().attr(ADMITTED);
          verdict.setIfAbsent(connections.size() <= limits.connections());
          admitted.set(verdict.get());
        });
    return admitted.get();
  }

  private Mono<Void> dispatch(HttpServerRequest request, HttpServerResponse response) {
    if (!admits(request)) {
      response.keepAlive(false);
      throw new HttpError(429, "more than " + limits.connections() + " connections are open");
    }
    QueryStringDecoder uri =
        new QueryStringDecoder(request.uri(), StandardCharsets.UTF_8, true, HEADER_BYTES, true);
    if (STRAY_PERCENT.matcher(request.uri()).find())
      throw new HttpError(400, "the URL has a % that starts no escape; write it as %25");
    // Undecoded, so that a fit's name may hold a slash.
    String path = uri.rawPath();
    access.check(request.method(), path, request.requestHeaders());
    HttpMethod method =
        request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method();
    List<String> allowed = new ArrayList<>();
    for (Endpoint endpoint : endpoints) {
      Matcher matcher = endpoint.pattern().matcher(path);
      if (!matcher.matches()) continue;
      String name =
          matcher.groupCount() == 0 ? "" : new QueryStringDecoder(matcher.group(1)).path();
      if (endpoint.method().equals(method))
        return endpoint
            .handler()
            .apply(new Exchange(request, response, name, uri.parameters(), wording));
      allowed.add(endpoint.method().name());
    }
    if (allowed.isEmpty()) throw new HttpError(404, "no such path; /api/fits lists the fits");
    response.header(HttpHeaderNames.ALLOW, String.join(", ", allowed));
    throw new HttpError(405, "this path takes " + String.join(" or ", allowed));
  }

  /** It needs no token, so it names neither the fit nor the cause. */
  private Mono<Void> health(Exchange exchange) {
    for (ServedFit fit : fits.all()) {
      if (!fit.isHealthy())
        throw new HttpError(
            503,
            "a fit is starting, has failed, cannot save or cannot read its source; see /api/fits");
    }
    return exchange.json(json -> json.writeRaw("{\"status\":\"ok\"}"));
  }

  private static Mono<Void> metrics(Exchange exchange, Supplier<String> metrics) {
    return Mono.fromSupplier(() -> metrics.get().getBytes(StandardCharsets.UTF_8))
        .subscribeOn(Schedulers.boundedElastic())
        .flatMap(text -> exchange.send("text/plain; version=0.0.4; charset=utf-8", text));
  }

  /** The port on which it listens. */
  public int port() {
    return listener.port();
  }

  /** Where a browser on this machine finds it, with no slash at the end. */
  public String url() {
    boolean everywhere = access.address.getAddress().isAnyLocalAddress();
    String host = everywhere ? "localhost" : access.address.getHostString();
    return "http://" + NetUtil.toSocketAddressString(host, port());
  }

  /** Ends the event streams, gives other requests a moment to be answered, and stops. */
  @Override
  public void close() {
    fits.all().forEach(ServedFit::close);
    try {
      listener.disposeNow(SHUTDOWN_GRACE);
    } catch (IllegalStateException stillBusy) {
      connections.close().awaitUninterruptibly(SHUTDOWN_GRACE.toMillis());
    }
  }
}
