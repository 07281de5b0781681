package io.fluxfit.prometheus;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * Tells new samples from repeats. A range query gives the latest sample at every step for five
 * minutes, and learning it each time would shrink the errors. So the server is also asked when the
 * newest sample behind each series was taken. Where it cannot say, an unchanged value is a repeat.
 */
final class Freshness {
  private final List<String> timeQueries;
  private boolean answerable;

  Freshness(String query) {
    timeQueries = Selectors.sampleTimes(query);
    answerable = !timeQueries.isEmpty();
  }

  /**
   * Sets {@link TimeSeries#fresh}, from the grid's second step on.
   *
   * @param learned samples up to this time are in earlier rows
   */
  void mark(List<TimeSeries> answer, QueryApi server, Grid grid, long learned) {
    Map<Map<String, String>, TimeSeries> groups = new HashMap<>();
    Set<Set<String>> groupings = new HashSet<>();
    for (TimeSeries group : sampleTimes(answer, server, grid)) {
      groups.put(group.labels, group);
      groupings.add(group.labels.keySet());
    }
    for (TimeSeries series : answer) {
      List<TimeSeries> behind = new ArrayList<>();
      for (Set<String> names : groupings) {
        Map<String, String> labels = new HashMap<>(series.labels);
        labels.keySet().retainAll(names);
        TimeSeries group = groups.get(labels);
        if (group != null) behind.add(group);
      }
      for (int at = series.present.nextSetBit(1); at > 0; at = series.present.nextSetBit(at + 1))
        if (isFresh(series, behind, at, Math.max(learned, grid.time(at - 1)))) series.fresh.set(at);
    }
  }

  private static boolean isFresh(TimeSeries series, List<TimeSeries> behind, int at, long after) {
    boolean known = false;
    for (TimeSeries times : behind) {
      if (!times.present.get(at)) continue;
      if (Math.round(times.values[at] * 1e3) > after) return true;
      known = true;
    }
    return !known
        && (!series.present.get(at - 1)
            || Double.compare(series.values[at], series.values[at - 1]) != 0);
  }

  private List<TimeSeries> sampleTimes(List<TimeSeries> answer, QueryApi server, Grid grid) {
    if (!answerable || answer.isEmpty()) return List.of();
    Set<String> labels = new TreeSet<>();
    for (TimeSeries series : answer) labels.addAll(series.labels.keySet());
    StringJoiner by = new StringJoiner(", ", "max by (", ") (");
    for (String label : labels)
      by.add(
          label.matches("[A-Za-z_]\\w*")
              ? label
              : '"' + label.replaceAll("[\\\\\"]", "\\\\$0") + '"');
    // The label keeps "or" from dropping a later selector's series that has the same labels.
    StringJoiner query = new StringJoiner(" or ", by.toString(), ")");
    for (int i = 0; i < timeQueries.size(); i++) {
      String times = timeQueries.get(i);
      query.add(
          i == 0 ? times : "label_replace(" + times + ", 'fluxfit_selector', '" + i + "', '', '')");
    }
    try {
      return server.range(query.toString(), grid);
    } catch (QueryFailure failure) {
      if (failure.why != QueryFailure.Obstacle.INVALID) throw failure;
      // As for a selector of several metrics, whose series timestamp() cannot tell apart.
      answerable = false;
      return List.of();
    }
  }
}
