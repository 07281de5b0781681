package io.fluxfit.cli.wiring;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Session;
import io.fluxfit.engine.ChangedResults;
import io.fluxfit.fit.Event;
import io.fluxfit.write.EventJson;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Hands the events of {@code --emit} to a broker. A live source never comes to its results, so each
 * second the current result of every key that has changed goes out too.
 */
final class EventPublisher implements FitObserver {
  private final Set<Event.Type> chosen;
  private final Consumer<Event> broker;
  private final ChangedResults changed = new ChangedResults();
  private boolean ended;

  EventPublisher(FitJob job, Outlet outlet) {
    chosen = Set.copyOf(job.options().emit());
    broker = event -> outlet.sender().accept(event, EventJson.bytes(event));
    MetricsFeature.brokers(job).ifPresent(meters -> meters.watchDropped(outlet.dropped()));
  }

  /** It is asked at each change of a key, which is all that it needs to know. */
  @Override
  public boolean watches(String fit, @Nullable String key) {
    if (chosen.contains(Event.Type.RESULT)) changed.note(key);
    return false;
  }

  Flux<Event> pass(Session session, Flux<Event> events) {
    Mono<Boolean> round = session.ask(this::sendChanged).delaySubscription(Duration.ofSeconds(1));
    return Flux.using(
        () -> round.repeat().onErrorComplete().subscribe(),
        timer -> events.doOnNext(this::send).doOnTerminate(this::end),
        Disposable::dispose);
  }

  private synchronized void send(Event event) {
    if (chosen.contains(event.type())) broker.accept(event);
  }

  private synchronized boolean sendChanged(Engine engine) {
    if (!ended) changed.report(engine, broker);
    return ended;
  }

  private synchronized void end() {
    ended = true;
  }
}
