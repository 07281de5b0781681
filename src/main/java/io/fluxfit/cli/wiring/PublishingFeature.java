package io.fluxfit.cli.wiring;

import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Event;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** A feature that can be the address of {@code --publish}. */
abstract class PublishingFeature implements Feature {
  /** Set while preparing, if the address is this feature's. */
  @Nullable EventPublisher publisher;

  /** How many events could not be published. Set with the publisher. */
  LongSupplier dropped = () -> 0;

  @Override
  public void observe(FitJob job, FitterBuilder builder) {
    if (publisher == null) return;
    builder.observedBy(publisher);
    MetricsFeature.brokers(job).ifPresent(meters -> meters.watchDropped(dropped));
  }

  @Override
  public Flux<Event> events(FitJob job, Flux<Event> events) {
    return publisher == null ? events : publisher.pass(job.session(), events);
  }
}
