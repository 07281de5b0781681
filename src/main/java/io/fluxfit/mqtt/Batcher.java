package io.fluxfit.mqtt;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.mqtt.Incoming.Transition;
import io.fluxfit.mqtt.Topics.TopicMatch;
import io.fluxfit.read.MessageReader;
import io.fluxfit.rows.Aligner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns messages into a batch of rows. For one thread at a time. */
final class Batcher {
  static final int LARGEST_MESSAGE = 16 << 20;

  /** A target of this name takes a bare number from any topic. */
  private static final String ANY_VALUE = "value";

  private final Topics topics;
  private final Predicate<Message> ignored;
  private final List<String> columns;
  private final int width;
  private final MessageReader decoder;
  private final boolean joins;
  private final boolean keyed;
  private final DeliveryLog log;
  private final SubscriptionCopies copies;
  private final boolean stored;

  /** The store's marks, until the first batch has taken up the inputs among them. */
  private Map<String, String> opening;

  /** Whether the broker is away or has a backlog, as it may until the connection says otherwise. */
  private boolean behind = true;

  /**
   * Takes up a store's marks, or if they are null, makes none.
   *
   * @param strays see {@link SubscriptionCopies}
   */
  Batcher(
      Settings settings,
      ReadOptions options,
      Topics topics,
      @Nullable Map<String, String> marks,
      Predicate<Message> ignored,
      Consumer<String> strays) {
    this.topics = topics;
    this.ignored = ignored;
    joins = Aligner.serves(settings);
    keyed = options.key() != null;
    opening = marks == null || !joins ? Map.of() : marks;
    stored = marks != null;
    log = new DeliveryLog(marks == null ? Map.of() : marks);
    copies = new SubscriptionCopies(topics, strays);

    width = settings.model().columns().size();
    ReadOptions.Builder fields = options.toBuilder().partial(joins);
    if (Topics.isKey(options.key())) fields.key(null);
    decoder = new MessageReader(settings.model(), fields.build(), settings.needsTime());
    columns = decoder.quantities();
  }

  /** The rows, which may be none, and the marks that must be saved with them. */
  Batch batch(List<Incoming> incoming) {
    Batch batch = new Batch(width, incoming.size());
    Map<String, String> marks = new HashMap<>();
    JoinMarks.convert(opening, decoder, keyed, batch, marks);
    opening = Map.of();
    long arrival = System.currentTimeMillis();
    for (Incoming next : incoming) {
      if (next instanceof Message message) {
        arrival = Math.min(arrival, message.arrivalMillis());
        read(message, batch);
      } else if (next instanceof Transition transition) {
        follow(transition);
      } else if (next instanceof Incoming.Marks given) {
        marks.putAll(given.texts());
      }
    }
    batch.setArrival(arrival);
    if (behind) batch.markBacklog();
    if (stored) {
      log.takeMarks(marks);

      batch.setMarks(marks);
    }
    return batch;
  }

  private void follow(Transition transition) {
    behind = transition == Transition.BEHIND || transition == Transition.RESUMED;
    if (!behind) copies.separate();
    if (transition == Transition.RESUMED) log.resume();
    if (transition == Transition.STARTED) log.clear();
  }

  private void read(Message message, Batch into) {
    long fingerprint = message.fingerprint();
    boolean copy = copies.isCopy(message, fingerprint);
    boolean repeated = log.isRepeat(message.envelope(), fingerprint) || copy;
    TopicMatch match = topics.match(message.topic());
    if (match == null || ignored.test(message)) return;
    decoder.setDefaultTime(message.arrivalMillis() / 1e3);
    if (repeated) {
      decoder.skip(Skip.REPEATED, "the broker sent it again", match.key(), into);
    } else if (message.envelope().retained()) {
      decoder.skip(Skip.RETAINED, "on " + message.topic(), match.key(), into);
    } else if (message.payload().length > LARGEST_MESSAGE) {
      String detail = "the message is larger than " + (LARGEST_MESSAGE >> 20) + " MiB";
      decoder.skip(Skip.MALFORMED, detail, match.key(), into);
    } else {
      decoder.setBehind(behind);
      decoder.decode(message.payload(), match.key(), bareName(match), match.names(), into);
    }
  }

  /** Under a wildcard, a number on a topic that the formula does not name is another sensor's. */
  private String bareName(TopicMatch match) {
    String named = match.field(columns);
    if (named != null) return named;
    if (joins) return "";
    String target = columns.get(columns.size() - 1);
    return match.sole() || target.equals(ANY_VALUE) ? target : "";
  }
}
