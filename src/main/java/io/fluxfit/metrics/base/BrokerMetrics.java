package io.fluxfit.metrics.base;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Shows one fit's brokers as Micrometer meters. What it is given is read on any thread. */
public final class BrokerMetrics {
  private final MeterRegistry registry;
  private final Tags tags;
  private final MeterGroup meters;

  /** For the fit with this name. */
  public BrokerMetrics(MeterRegistry registry, String fit) {
    this.registry = registry;
    tags = Tags.of("fit", fit);
    meters = new MeterGroup(registry, tags);
  }

  /** Shows whether the source, of whatever kind, can deliver rows. */
  public void watchSource(BooleanSupplier up) {
    meters.gauge(Metric.SOURCE_UP, () -> up.getAsBoolean() ? 1 : 0);
  }

  /** Shows the connection and the session of an {@code MqttSource}. */
  public void watchSubscriber(Supplier<BrokerStatus> status) {
    watchConnection("source", status);
    meters.gauge(Metric.SESSION_EXPIRY, () -> status.get().expirySeconds());
    meters.gauge(Metric.SESSION_EXPIRY_ASKED, () -> status.get().askedExpirySeconds());
    count(Metric.SESSIONS_LOST, () -> status.get().sessionsLost());
  }

  /** Shows the connection of an {@code MqttSink}. */
  public void watchPublisher(Supplier<BrokerStatus> status) {
    watchConnection("publish", status);
  }

  /** Shows how many events a sink could not publish. */
  public void watchDropped(LongSupplier events) {
    count(Metric.EVENTS_DROPPED, events);
  }

  private void watchConnection(String role, Supplier<BrokerStatus> status) {
    meters.gauge(Metric.BROKER_CONNECTED, () -> status.get().connected() ? 1 : 0, "role", role);
    meters.gauge(Metric.BROKER_QOS, () -> status.get().qos(), "role", role);
  }

  private void count(Metric metric, LongSupplier total) {
    // The counter holds its object weakly and its function strongly, so the function has the total.
    FunctionCounter.builder(metric.id, registry, unused -> total.getAsLong())
        .description(metric.help)
        .tags(tags)
        .register(registry);
  }
}
