package io.fluxfit.mqtt;

import static io.fluxfit.mqtt.LatestValues.SHARED;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.mqtt.LatestValues.Lookup;
import io.fluxfit.mqtt.LatestValues.Moment;
import io.fluxfit.mqtt.Topics.TopicMatch;
import io.fluxfit.read.MessageReader;
import io.fluxfit.read.cell.WeightRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows from values that come on different topics: when the target arrives, it takes the
 * latest value of each input. In a fit with keys, a message without one counts for every key.
 */
final class Join {
  private final MessageReader rows;

  /** Reads the parts of rows, with their times and without the filter. */
  private final MessageReader parts;

  private final Batch clock;
  private final List<String> columns;
  private final String target;

  /** The fields that wait for a target: inputs, the weight and what the filter reads. */
  private final List<String> awaited;

  private final @Nullable String keyField;
  private final LatestValues latest;
  private final Consumer<String> notices;
  private boolean explained;

  Join(
      Settings settings,
      ReadOptions options,
      MessageReader rows,
      LatestValues latest,
      Consumer<String> notices) {
    this.notices = notices;
    this.latest = latest;
    this.rows = rows;
    columns = settings.model().inReadingOrder().columns();
    target = columns.get(columns.size() - 1);
    awaited = new ArrayList<>(columns);
    WeightRule weight = WeightRule.from(options);
    if (weight != null) awaited.addAll(weight.fields());
    if (options.where() != null) awaited.addAll(Condition.parse(options.where()).names());
    List<String> further = new ArrayList<>(awaited);
    for (String name : awaited) {
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1))
        further.add(name.substring(dot + 1));
    }
    parts =
        new MessageReader(settings.model(), options.toBuilder().where(null).build(), true, further);
    clock = new Batch(settings.model().columns().size(), 1);
    keyField = options.key();
  }

  /** Appends a row for each target in the message, and holds its inputs. */
  void read(Message message, TopicMatch match, boolean backlog, Batch into) {
    into.markJoined();
    parts.setDefaultTime(message.arrivalMillis() / 1e3);
    String bareName = Objects.requireNonNullElse(match.field(awaited), "");
    try {
      for (Map<String, String> part : parts.fields(message.payload(), bareName)) {
        nameAfterTopic(part, match);
        take(part, message, match, backlog, into);
      }
    } catch (InputException e) {
      rows.skip(Skip.MALFORMED, e.getMessage(), match.key(), into);
    }
  }

  /** On the topic {@code lab/probe}, the field {@code t} is also {@code probe.t}. */
  private void nameAfterTopic(Map<String, String> part, TopicMatch match) {
    for (String name : awaited) {
      for (String prefix : match.names()) {
        int dot = prefix.length();
        if (!name.startsWith(".", dot) || !name.regionMatches(true, 0, prefix, 0, dot)) continue;
        String text = part.get(name.substring(dot + 1));
        if (text != null) part.put(name, text);
      }
    }
  }

  private void take(
      Map<String, String> part, Message message, TopicMatch match, boolean backlog, Batch into) {
    String key = keyField != null ? part.getOrDefault(keyField, SHARED) : match.key();
    if (awaited.stream().noneMatch(part::containsKey)) {
      rows.skip(Skip.MISSING, "no field of the formula on " + message.topic(), key, into);
      return;
    }
    Moment moment = moment(part, message, backlog);
    for (String name : awaited) {
      String text = part.get(name);
      if (text != null && !name.equals(target))
        latest.hold(Objects.requireNonNullElse(key, SHARED), name, text, moment);
    }
    if (!part.containsKey(target)) return;
    List<String> sharers = SHARED.equals(key) ? latest.keys() : List.of();
    if (sharers.isEmpty()) pair(part, key, moment, into);
    // A key that cannot be paired is let go, so that a silent sensor's fit turns stale.
    for (String sharer : sharers) if (!pair(part, sharer, moment, into)) latest.forget(sharer);
  }

  private Moment moment(Map<String, String> part, Message message, boolean backlog) {
    clock.clear();
    parts.append(part, null, clock);
    double arrival = message.arrivalMillis() / 1e3;
    boolean timed = !Double.isNaN(clock.time(0)) && clock.time(0) != arrival;
    return new Moment(timed ? clock.time(0) : arrival, timed || !backlog);
  }

  /** Appends the target's row, and returns whether every input was at hand. */
  private boolean pair(Map<String, String> part, @Nullable String key, Moment moment, Batch into) {
    Map<String, String> row = new HashMap<>(part);
    String lacking = null;
    for (String name : awaited) {
      if (row.containsKey(name)) continue;
      Lookup input = latest.take(Objects.requireNonNullElse(key, SHARED), name, moment);
      if (input.text() != null) {
        row.put(name, input.text());
      } else if (input.spent() || columns.contains(name)) {
        lacking = name;
        if (input.spent() || !moment.known()) explainBacklog();
      }
    }
    if (lacking == null) rows.append(row, key, into);
    else rows.skip(Skip.UNPAIRED, "no fresh value of " + lacking, key, into);
    return lacking == null;
  }

  private void explainBacklog() {
    if (explained) return;
    explained = true;
    notices.accept(
        "the messages of a backlog have no known age, so there an input serves only the next target"
            + " and other targets are counted as unpaired; `time` recovers them, where messages"
            + " carry their time");
  }
}
