package io.fluxfit.mqtt;

import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.datatypes.MqttTopicFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The filters that a fit subscribes to, and what a message's topic says of its rows. */
final class Topics {
  private static final String WHOLE = "topic";
  private static final String LEVEL = "topic:";
  private static final int MOST_REMEMBERED = 100_000;
  private static final int MOST_SUBSCRIPTION_ID = (1 << 28) - 1;

  /** The number of filters that match a topic doubles with each level. */
  private static final int MOST_VARIED_LEVELS = 8;

  /**
   * What a topic says.
   *
   * @param key null if keys do not come from topics, and empty if this one has no such level
   * @param names what the topic may be called in a formula, the likeliest first
   * @param sole whether no other topic feeds the same key
   */
  record TopicMatch(@Nullable String key, List<String> names, boolean sole) {
    /** Which of these fields is called after the topic, if any. */
    @Nullable String field(List<String> fields) {
      for (String name : names) {
        for (String field : fields) if (field.equalsIgnoreCase(name)) return field;
      }
      return null;
    }
  }

  private final List<MqttTopicFilter> filters = new ArrayList<>();
  private final Set<Integer> subscriptionIds = new HashSet<>();
  private final Map<String, TopicMatch> matches = new HashMap<>();
  private final boolean keyIsWhole;

  /** From 0, or -1. */
  private final int keyLevel;

  Topics(@Nullable String key) {
    keyIsWhole = WHOLE.equals(key);
    keyLevel = key != null && key.startsWith(LEVEL) ? level(key) : -1;
  }

  private static int level(String key) {
    if (key.matches(LEVEL + "[1-9]\\d{0,3}"))
      return Integer.parseInt(key.substring(LEVEL.length())) - 1;
    throw new IllegalArgumentException(
        "'" + key + "' names no level of the topic; they count from 1, as in topic:2");
  }

  /** Whether this key option means the topic or a level of it, and not a field. */
  static boolean isKey(@Nullable String key) {
    return key != null && (key.equals(WHOLE) || key.startsWith(LEVEL));
  }

  void add(String text) {
    MqttTopicFilter filter;
    try {
      filter = MqttTopicFilter.of(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is not a topic filter: + stands for one whole level, and # for all at the end"
              .formatted(text));
    }
    for (MqttTopicFilter other : filters) {
      if (overlap(filter.getLevels(), other.getLevels())) {
        throw new IllegalArgumentException(
            "the topics %s and %s overlap, so a message could be learned twice"
                .formatted(other, filter));
      }
    }
    filters.add(filter);
    subscriptionIds.add(subscriptionId(filter.toString()));
  }

  /** The identifier of the subscription to a filter, which is the same in every process. */
  static int subscriptionId(String filter) {
    return 1 + Math.floorMod(filter.hashCode(), MOST_SUBSCRIPTION_ID);
  }

  /** Whether one of these filters has that identifier. */
  boolean isOwn(int subscriptionId) {
    return subscriptionIds.contains(subscriptionId);
  }

  /**
   * The filters that match a topic; for a very deep one, those whose wildcards are in its first
   * levels.
   */
  static List<String> filtersMatching(String topic) {
    List<String> matching = new ArrayList<>(List.of("#"));
    List<String> stems = List.of("");
    List<String> levels = MqttTopic.of(topic).getLevels();
    for (int i = 0; i < levels.size(); i++) {
      List<String> longer = new ArrayList<>();
      for (String stem : stems) {
        String parent = i == 0 ? "" : stem + "/";
        longer.add(parent + levels.get(i));
        if (i < MOST_VARIED_LEVELS) longer.add(parent + "+");
      }
      stems = longer;
      if (i < MOST_VARIED_LEVELS) stems.forEach(stem -> matching.add(stem + "/#"));
    }
    matching.addAll(stems);
    return matching;
  }

  private static boolean overlap(List<String> first, List<String> second) {
    for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
      String a = i < first.size() ? first.get(i) : null;
      String b = i < second.size() ? second.get(i) : null;
      if ("#".equals(a) || "#".equals(b)) return true;
      if (a == null || b == null || !(a.equals(b) || a.equals("+") || b.equals("+"))) return false;
    }
    return true;
  }

  /** Refuses a key level that no message can have. */
  void check() {
    for (MqttTopicFilter filter : filters) {
      if (filter.containsMultiLevelWildcard() || keyLevel < filter.getLevels().size()) return;
    }
    throw new IllegalArgumentException(
        "the key is level %d of the topic, but %s has fewer"
            .formatted(keyLevel + 1, filters.get(0)));
  }

  List<String> filters() {
    return filters.stream().map(MqttTopicFilter::toString).toList();
  }

  /** Null for a topic that only an earlier run with the same session subscribed to. */
  @Nullable TopicMatch match(String topic) {
    TopicMatch match = matches.get(topic);
    if (match != null) return match;
    MqttTopic parsed = MqttTopic.of(topic);
    for (MqttTopicFilter filter : filters) {
      if (!filter.matches(parsed)) continue;
      if (matches.size() == MOST_REMEMBERED) matches.clear();
      match = match(topic, parsed.getLevels(), filter.getLevels());
      matches.put(topic, match);
      break;
    }
    return match;
  }

  private TopicMatch match(String topic, List<String> levels, List<String> pattern) {
    // Only the levels that vary can tell one topic of a key from another.
    List<String> varying = new ArrayList<>();
    List<String> fixed = new ArrayList<>();
    for (int i = levels.size() - 1; i >= 0; i--) {
      String wanted = pattern.get(Math.min(i, pattern.size() - 1));
      if (i != keyLevel)
        (wanted.equals("+") || wanted.equals("#") ? varying : fixed).add(levels.get(i));
    }
    List<String> names = new ArrayList<>(List.of(topic));
    names.addAll(varying.isEmpty() ? fixed : varying);
    if (keyIsWhole) return new TopicMatch(topic, names, true);
    String key = keyLevel < 0 ? null : keyLevel < levels.size() ? levels.get(keyLevel) : "";
    return new TopicMatch(key, names, varying.isEmpty() && filters.size() == 1);
  }
}
