package io.fluxfit.http;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import reactor.core.Disposable;

/** A server with one fit, named fit, that takes posts. */
final class Served implements AutoCloseable {
  final MemoryStore store = new MemoryStore();
  final Fits fits;
  final ServedFit fit;
  final Session session;
  final Server server;
  final Client client;
  private final Disposable running;

  Served() {
    this(Limits.USUAL);
  }

  Served(Limits limits) {
    this(line(), ReadOptions.defaults(), limits, null);
  }

  Served(FitterBuilder builder, ReadOptions options, Limits limits, String token) {
    fits = new Fits(limits);
    fit = fits.add("fit");
    Fitter fitter = builder.observedBy(fit.observer()).build();
    session = fitter.session(Set.of(Event.Type.RESULT), store, Map.of());
    fit.attach(session);
    fit.takePosts(options);
    running = fit.fitPosts().subscribe();
    server =
        new Server(
            new Access("127.0.0.1", 0, token, false), fits, () -> "up 1\n", message -> message);
    client = new Client(server.port());
  }

  static FitterBuilder line() {
    return Fitter.of(Line.FORMULA, "x");
  }

  static Served keyed() {
    return new Served(line(), ReadOptions.builder().key("unit").build(), Limits.USUAL, null);
  }

  long n() throws IOException, InterruptedException {
    return client.result().get("n").asLong();
  }

  Wire wire() throws IOException {
    return new Wire(server.port());
  }

  @Override
  public void close() {
    running.dispose();
    session.close();
    server.close();
  }
}
