package io.fluxfit.prometheus;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which series of different queries belong in one row: those that agree on every label that
 * both have. A label that has had only one value in each query, such as the {@code mode} that each
 * selects, tells nothing apart and is left out, unless it is the key.
 */
final class SeriesMatcher {
  /**
   * A series of the leading query and what it goes with.
   *
   * @param partners for each query, the series that match it, at whatever times
   */
  record Match(TimeSeries leader, List<List<TimeSeries>> partners) {}

  /** No label has the empty value. */
  private static final String VARIES = "";

  private final @Nullable String key;
  private final List<Integer> preference;

  /** For each query, the one value that each label has had. */
  private final List<Map<String, String>> constants = new ArrayList<>();

  /** {@code preference} lists all queries, first those that should lead where others are equal. */
  SeriesMatcher(@Nullable String key, List<Integer> preference) {
    this.key = key;
    this.preference = preference;
    for (int query = 0; query < preference.size(); query++) constants.add(new HashMap<>());
  }

  /** One match for each series of the query that is finest: it has the key, and the most series. */
  List<Match> match(List<List<TimeSeries>> answers) {
    int leading = preference.get(0);
    for (int query : preference) {
      for (TimeSeries series : answers.get(query))
        series.labels.forEach((name, value) -> note(query, name, value));
      if (fineness(query, answers) > fineness(leading, answers)) leading = query;
    }
    List<Match> matches = new ArrayList<>();
    for (TimeSeries leader : answers.get(leading))
      matches.add(new Match(leader, new ArrayList<>()));
    for (int query = 0; query < answers.size(); query++) {
      Index index = new Index(answers.get(query), ignored(leading, query));
      for (Match match : matches)
        match.partners.add(query == leading ? List.of(match.leader) : index.find(match.leader));
    }
    return matches;
  }

  private void note(int query, String name, String value) {
    constants.get(query).merge(name, value, (old, now) -> old.equals(now) ? old : VARIES);
  }

  private long fineness(int query, List<List<TimeSeries>> answers) {
    int count = answers.get(query).size();
    return count > 0 && constants.get(query).containsKey(key)
        ? count + (1L << Integer.SIZE)
        : count;
  }

  private Set<String> ignored(int first, int second) {
    Set<String> names = new HashSet<>();
    constants
        .get(first)
        .forEach(
            (name, value) -> {
              String other = constants.get(second).get(name);
              if (!value.equals(VARIES) && !VARIES.equals(other)) names.add(name);
            });
    names.remove(key);
    return names;
  }

  /** Finds partners by hashing. A query's series nearly always have the same label names. */
  private static final class Index {
    private record Layouts(Set<String> own, Set<String> leaders) {}

    private final Map<Set<String>, List<TimeSeries>> byLayout = new LinkedHashMap<>();
    private final Map<Layouts, Map<Map<String, String>, List<TimeSeries>>> tables = new HashMap<>();
    private final Set<String> ignored;

    Index(List<TimeSeries> answer, Set<String> ignored) {
      this.ignored = ignored;
      for (TimeSeries series : answer)
        byLayout.computeIfAbsent(series.labels.keySet(), names -> new ArrayList<>()).add(series);
    }

    List<TimeSeries> find(TimeSeries leader) {
      List<TimeSeries> found = new ArrayList<>();
      for (Set<String> layout : byLayout.keySet()) {
        found.addAll(
            tables
                .computeIfAbsent(new Layouts(layout, leader.labels.keySet()), this::table)
                .getOrDefault(shared(leader, layout), Collections.emptyList()));
      }
      return found;
    }

    private Map<Map<String, String>, List<TimeSeries>> table(Layouts layouts) {
      Map<Map<String, String>, List<TimeSeries>> table = new HashMap<>();
      for (TimeSeries series : byLayout.getOrDefault(layouts.own, List.of()))
        table
            .computeIfAbsent(shared(series, layouts.leaders), labels -> new ArrayList<>())
            .add(series);
      return table;
    }

    private Map<String, String> shared(TimeSeries series, Set<String> others) {
      Map<String, String> labels = new HashMap<>(series.labels);
      labels.keySet().removeIf(name -> ignored.contains(name) || !others.contains(name));
      return labels;
    }
  }
}
