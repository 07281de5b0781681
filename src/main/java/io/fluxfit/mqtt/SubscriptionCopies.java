package io.fluxfit.mqtt;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Recognises the extra copies of a message. A session keeps the subscriptions of earlier runs, and
 * a broker may send one copy for each that matches. They come in a row, and under MQTT 5 each names
 * its subscription.
 */
final class SubscriptionCopies {
  private final Topics topics;
  private final Consumer<String> strays;

  /** The subscriptions by which the latest message has come. */
  private final Set<Integer> served = new HashSet<>();

  private long latest;

  /** Whether the latest message came twice by one subscription, as a steady sensor's do. */
  private boolean steady;

  /** Tells {@code strays} of each topic that seems to come by a subscription of an earlier run. */
  SubscriptionCopies(Topics topics, Consumer<String> strays) {
    this.topics = topics;
    this.strays = strays;
  }

  boolean isCopy(Message message, long fingerprint) {
    if (message.envelope().retained()) return false;
    int subscription = message.envelope().subscription();
    boolean same = fingerprint == latest;
    // Where a steady sensor's messages pass from an old subscription to a new one, none is a copy.
    boolean copy = same && !steady && served.add(subscription);
    if (copy || (same && !topics.isOwn(subscription)) || topics.match(message.topic()) == null)
      strays.accept(message.topic());
    if (copy) return true;
    steady = same && served.size() == 1 && served.contains(subscription);
    served.clear();
    served.add(subscription);
    latest = fingerprint;
    return false;
  }

  /** Notes that the broker's queue has run empty, so the next message is no copy. */
  void separate() {
    latest = 0;
  }
}
