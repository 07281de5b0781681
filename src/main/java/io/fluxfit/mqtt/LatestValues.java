package io.fluxfit.mqtt;

import io.fluxfit.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that wait for a target, by key. They are acknowledged before they are in a row, so
 * where state is kept each key's are saved as a mark: the name, text, time and use of each.
 */
final class LatestValues {
  /** The key of values that serve every key. */
  static final String SHARED = "";

  private static final String SOURCE = "mqtt-join:";

  /** Version 1 has no word for the use. */
  private static final int VERSION = 2;

  /** Longer than any number, and it bounds what is held. */
  private static final int LONGEST_TEXT = 200;

  /**
   * When a value was measured.
   *
   * @param known false for a message from a backlog that has no time but that of its arrival
   */
  record Moment(double seconds, boolean known) {}

  /**
   * What a target gets for an input.
   *
   * @param text null if it gets nothing
   * @param spent whether that is because the input, of unknown age, has served a target already
   */
  record Lookup(@Nullable String text, boolean spent) {}

  /** How far a value may be used. The names are stored. */
  private enum Use {
    WHILE_FRESH,
    ONCE,
    SPENT
  }

  /** A value of unknown age lists the keys whose target it has served. */
  private record Held(String text, double seconds, Use use, Set<String> served) {}

  private final double ageSeconds;
  private final int mostKeys;

  /** The key that has been silent longest comes first. */
  private final Map<String, Map<String, Held>> byKey = new LinkedHashMap<>();

  private @Nullable Set<String> unsaved;

  /** Takes up the saved marks, or if they are null, makes none. */
  LatestValues(double ageSeconds, int mostKeys, @Nullable Map<String, String> marks) {
    this.ageSeconds = ageSeconds;
    this.mostKeys = mostKeys;
    if (marks == null) return;
    marks.forEach(
        (source, mark) -> {
          if (source.startsWith(SOURCE)) restore(source.substring(SOURCE.length()), mark);
        });
    unsaved = new LinkedHashSet<>();
  }

  private void restore(String key, String mark) {
    MarkWords saved = MarkWords.parse(mark, VERSION);
    List<String> words = saved.words();
    boolean hasUse = saved.version() > 1;
    for (int i = 0; i < words.size(); i += hasUse ? 4 : 3) {
      Use use = hasUse ? Use.valueOf(words.get(i + 3)) : Use.WHILE_FRESH;
      hold(key, words.get(i), words.get(i + 1), Double.parseDouble(words.get(i + 2)), use);
    }
  }

  void hold(String key, String name, String text, Moment moment) {
    hold(key, name, text, moment.seconds(), moment.known() ? Use.WHILE_FRESH : Use.ONCE);
  }

  private void hold(String key, String name, String text, double seconds, Use use) {
    if (key.length() > Engine.MAX_KEY_LENGTH) return;
    Map<String, Held> values = Objects.requireNonNullElseGet(byKey.remove(key), HashMap::new);
    String kept = text.length() > LONGEST_TEXT ? "..." : text;
    values.put(name, new Held(kept, seconds, use, new HashSet<>()));
    if (byKey.size() > mostKeys) forget(byKey.keySet().iterator().next());
    byKey.put(key, values);
    noteChange(key);
  }

  /**
   * For a target of this key: its own value, or else the shared one, if that is close enough in
   * time. A value of unknown age serves only each key's next target.
   */
  Lookup take(String key, String name, Moment target) {
    String owner = byKey.getOrDefault(key, Map.of()).containsKey(name) ? key : SHARED;
    Held held = byKey.getOrDefault(owner, Map.of()).get(name);
    if (held == null) return new Lookup(null, false);
    boolean fresh = Math.abs(target.seconds() - held.seconds()) <= ageSeconds;
    if (held.use() == Use.WHILE_FRESH) return new Lookup(fresh ? held.text() : null, false);
    if (held.use() == Use.SPENT || held.served().size() > mostKeys || !held.served().add(key))
      return new Lookup(null, true);
    noteChange(owner);
    // Within a backlog, the time between two arrivals tells only how fast it is read.
    return new Lookup(fresh || !target.known() ? held.text() : null, false);
  }

  /** The keys that have values of their own. */
  List<String> keys() {
    return byKey.keySet().stream().filter(key -> !key.equals(SHARED)).toList();
  }

  void forget(String key) {
    byKey.remove(key);
    noteChange(key);
  }

  private void noteChange(String key) {
    if (unsaved != null) unsaved.add(key);
  }

  /** Adds the marks that have changed since the last call. */
  void takeMarks(Map<String, String> into) {
    if (unsaved == null) return;
    for (String key : unsaved) into.put(SOURCE + key, mark(byKey.get(key)));
    unsaved.clear();
  }

  private static String mark(@Nullable Map<String, Held> values) {
    if (values == null) return "";
    List<String> words = new ArrayList<>();
    values.forEach(
        (name, held) -> {
          Use use = held.served().isEmpty() ? held.use() : Use.SPENT;
          words.addAll(List.of(name, held.text(), Double.toString(held.seconds()), use.name()));
        });
    return new MarkWords(VERSION, words).text();
  }
}
