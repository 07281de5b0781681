package io.fluxfit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fluxfit.view.FitView.Selection;
import io.fluxfit.view.FleetView.Listing;
import io.fluxfit.view.Page;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The page at /, and under /page what it asks for. These paths are not part of the API. */
final class PageRoutes {
  private final Fits fits;

  PageRoutes(Fits fits) {
    this.fits = fits;
  }

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.get("/", PageRoutes::document),
        Endpoint.get("/page/fits", this::list),
        picture("keys", PageRoutes::keys),
        picture(
            "picture",
            (fit, exchange) ->
                fit.view()
                    .picture(fit.session(), selection(exchange), exchange.parameter("known"))),
        picture(
            "surface", (fit, exchange) -> fit.view().surface(fit.session(), selection(exchange))),
        picture("replay", (fit, exchange) -> fit.view().replay(fit.session(), selection(exchange))),
        picture(
            "fleet", (fit, exchange) -> fit.view().fleet().table(fit.session(), listing(exchange))),
        picture(
            "history",
            (fit, exchange) -> fit.view().fleet().history(fit.session(), exchange.key())),
        Endpoint.get("/page/{name}.js", PageRoutes::script));
  }

  // The first call reads the page's files, which is no work for an event loop.
  private static Mono<Void> document(Exchange exchange) {
    return Mono.fromSupplier(Page::live)
        .subscribeOn(Schedulers.boundedElastic())
        .flatMap(
            page -> {
              exchange.response().header("Content-Security-Policy", page.policy());
              return exchange.send("text/html; charset=utf-8", page.html().getBytes(UTF_8));
            });
  }

  private static Mono<Void> script(Exchange exchange) {
    return Mono.fromSupplier(() -> Page.script(exchange.name() + ".js"))
        .subscribeOn(Schedulers.boundedElastic())
        .switchIfEmpty(Mono.error(() -> new HttpError(404, "the page has no such script")))
        .flatMap(script -> exchange.send("text/javascript; charset=utf-8", script.getBytes(UTF_8)));
  }

  private Mono<Void> list(Exchange exchange) {
    return exchange.json(
        json -> {
          json.writeStartArray();
          for (ServedFit fit : fits.all()) {
            json.writeStartObject();
            json.writeStringField("name", fit.name);
            json.writeStringField("trouble", exchange.worded(fit.trouble()));
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  /** Whether the fit has keys, how many, and whether the one that is asked for is among them. */
  private static Mono<String> keys(ServedFit fit, Exchange exchange) {
    String key = exchange.key();
    return fit.session()
        .ask(
            engine ->
                JsonNodeFactory.instance
                    .objectNode()
                    .put("keyed", fit.isFleet(engine))
                    .put("total", engine.totals().keys())
                    .put("found", engine.has(key))
                    .toString());
  }

  private Endpoint picture(String name, BiFunction<ServedFit, Exchange, Mono<String>> drawing) {
    return Endpoint.get(
        "/page/" + name,
        exchange ->
            drawing
                .apply(fits.named(Objects.toString(exchange.parameter("fit"), "")), exchange)
                .flatMap(json -> exchange.send("application/json", json.getBytes(UTF_8))));
  }

  private static Listing listing(Exchange exchange) {
    return new Listing(
        Objects.toString(exchange.parameter("text"), ""),
        Objects.toString(exchange.parameter("sort"), ""),
        Query.count(exchange, "page", 0, Integer.MAX_VALUE));
  }

  private static Selection selection(Exchange exchange) {
    return new Selection(
        exchange.key(),
        exchange.parameter("optimizer"),
        exchange.parameter("x"),
        exchange.parameter("y"),
        exchange.parameter("extent"),
        exchange.parameter("against"),
        exchange.parameter("held"));
  }
}
