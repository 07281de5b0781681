package io.fluxfit.http;

import io.fluxfit.Engine;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.write.EventJson;
import io.netty.handler.codec.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The routes under /api/fits. */
final class FitRoutes {
  private static final int PAGE = 100;
  private static final int LARGEST_PAGE = 1_000;

  private final Fits fits;

  FitRoutes(Fits fits) {
    this.fits = fits;
  }

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.get("/api/fits", this::list),
        Endpoint.get("/api/fits/{name}", this::result),
        Endpoint.of(HttpMethod.DELETE, "/api/fits/{name}", this::reset),
        Endpoint.of(
            HttpMethod.POST,
            "/api/fits/{name}/observations",
            exchange -> fits.named(exchange.name()).post(exchange)),
        question("predict", CurveQuestion::predict),
        question("solve", CurveQuestion::solve),
        Endpoint.of(HttpMethod.POST, "/api/fits/{name}/score", this::score),
        Endpoint.get(
            "/api/fits/{name}/events", exchange -> fits.named(exchange.name()).stream(exchange)));
  }

  private Mono<Void> list(Exchange exchange) {
    return Flux.fromIterable(fits.all())
        .flatMapSequential(fit -> describe(fit, exchange))
        .collectList()
        .flatMap(
            descriptions ->
                exchange.json(
                    json -> {
                      json.writeStartArray();
                      for (Exchange.JsonBody description : descriptions) description.write(json);
                      json.writeEndArray();
                    }));
  }

  private static Mono<Exchange.JsonBody> describe(ServedFit fit, Exchange exchange) {
    Mono<Exchange.JsonBody> details =
        fit.isAttached()
            ? fit.live().ask(engine -> details(engine, exchange))
            : Mono.just(json -> {});
    return details.map(
        fields ->
            json -> {
              json.writeStartObject();
              json.writeStringField("name", fit.name);
              json.writeStringField("trouble", exchange.worded(fit.trouble()));
              fields.write(json);
              json.writeEndObject();
            });
  }

  private static Exchange.JsonBody details(Engine engine, Exchange exchange) {
    Settings settings = engine.settings();
    Totals totals = engine.totals();
    int keys = engine.has(null) ? totals.keys() - 1 : totals.keys();
    return json -> {
      json.writeStringField("formula", settings.model().formula().text());
      EventJson.field(json, "inputs", settings.model().inputs());
      EventJson.field(json, "params", settings.model().parameters());
      EventJson.field(json, "optimizers", settings.optimizers());
      json.writeNumberField("keys", keys);
      json.writeNumberField("observations", totals.observations());
      json.writeObjectFieldStart("skipped");
      for (Map.Entry<Skip, Long> skipped : totals.skipped().entrySet())
        json.writeNumberField(skipped.getKey().label(), skipped.getValue());
      json.writeEndObject();
      EventJson.field(
          json, "problems", totals.problems().stream().map(exchange.wording()).toList());
    };
  }

  private Mono<Void> result(Exchange exchange) {
    String key = exchange.key();
    return answer(
        exchange,
        engine -> {
          int optimizer = Query.optimizer(exchange, engine.settings());
          if (key == null && isKeyed(engine)) return page(exchange, engine, optimizer);
          Result result = engine.results(checked(key, engine)).get(optimizer);
          return json -> EventJson.write(result, json);
        });
  }

  private static Exchange.JsonBody page(Exchange exchange, Engine engine, int optimizer) {
    List<String> keys = engine.keys();
    List<Result> results =
        keys.stream()
            .skip(Query.count(exchange, "offset", 0, Integer.MAX_VALUE))
            .limit(Query.count(exchange, "limit", PAGE, LARGEST_PAGE))
            .map(key -> engine.results(key).get(optimizer))
            .toList();
    return json -> {
      json.writeStartObject();
      json.writeStringField("type", "results");
      json.writeStringField("fit", exchange.name());
      json.writeNumberField("keys", keys.size());
      json.writeArrayFieldStart("results");
      for (Result result : results) EventJson.write(result, json);
      json.writeEndArray();
      json.writeEndObject();
    };
  }

  private Endpoint question(String verb, Function<CurveQuestion, Exchange.JsonBody> asked) {
    return Endpoint.get(
        "/api/fits/{name}/" + verb,
        exchange -> {
          String key = exchange.key();
          return answer(
              exchange,
              engine -> asked.apply(new CurveQuestion(exchange, engine, required(key, engine))));
        });
  }

  private Mono<Void> score(Exchange exchange) {
    ServedFit fit = fits.named(exchange.name());
    String key = exchange.key();
    return fit.live()
        .ask(
            engine ->
                engine
                    .results(required(key, engine))
                    .get(Query.optimizer(exchange, engine.settings())))
        .publishOn(Schedulers.parallel())
        .flatMap(result -> fit.score(exchange, result));
  }

  private static @Nullable String required(@Nullable String key, Engine engine) {
    if (key == null && isKeyed(engine))
      throw new HttpError(400, "there is one fit for each key; add key=");
    return checked(key, engine);
  }

  /** Asks on the fit's thread, and writes the answer on another. */
  private Mono<Void> answer(Exchange exchange, Function<Engine, Exchange.JsonBody> question) {
    return fits.named(exchange.name())
        .live()
        .ask(question)
        .publishOn(Schedulers.parallel())
        .flatMap(exchange::json);
  }

  private Mono<Void> reset(Exchange exchange) {
    ServedFit fit = fits.named(exchange.name());
    String key = exchange.key();
    boolean all = exchange.query().equals(Map.of("all", List.of("true")));
    if (!exchange.query().keySet().equals(key == null ? Set.of() : Set.of("key")) && !all)
      throw new HttpError(400, "DELETE takes either key= or all=true; nothing was reset");
    String trouble = fit.trouble();
    if (trouble != null) throw new HttpError(503, trouble);
    return (all ? fit.live().resetAll() : resetOne(fit, key))
        .flatMap(
            count -> {
              if (key != null && count == 0) throw new HttpError(404, "that key has no fit");
              return exchange.json(json -> json.writeRaw("{\"reset\":" + count + "}"));
            });
  }

  private static Mono<Integer> resetOne(ServedFit fit, @Nullable String key) {
    if (key != null) return fit.live().reset(key);
    return fit.live()
        .ask(fit::isFleet)
        .flatMap(
            fleet -> {
              if (!fleet) return fit.live().reset("");
              throw new HttpError(
                  400, "there is one fit for each key; add key=, or all=true to reset them all");
            });
  }

  static boolean isKeyed(Engine engine) {
    return engine.totals().keys() > 0 && !engine.has(null);
  }

  private static @Nullable String checked(@Nullable String key, Engine engine) {
    if (key != null && engine.has(null))
      throw new HttpError(400, "this fit has no keys; leave key out");
    return key;
  }
}
