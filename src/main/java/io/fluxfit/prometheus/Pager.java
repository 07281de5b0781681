package io.fluxfit.prometheus;

import io.fluxfit.prometheus.QueryFailure.Obstacle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Reads a long range in pages that both the server and the heap can take. */
final class Pager {
  /**
   * For one series; Prometheus refuses over 11,000. For {@code timestamp()}, older servers such as
   * 2.42 take time in proportion to the series times the steps squared.
   */
  private static final int MOST_STEPS = 2_000;

  private static final int USUAL_POINTS = 250_000;

  /** After so many pages, one that was too large may have been so only for the moment. */
  private static final int PAGES_BEFORE_GROWTH = 8;

  /**
   * Some steps of every query.
   *
   * @param grid begins one step early, which is only there to compare with
   * @param answers the series of each query
   */
  record StepPage(Grid grid, List<List<TimeSeries>> answers) {}

  private final QueryApi server;
  private final List<String> queries;
  private final List<Freshness> freshness;
  private final long step;
  private int series;
  private int mostSteps = MOST_STEPS;
  private int pages;

  /** {@code series} is about how many the queries have together. */
  Pager(QueryApi server, Collection<String> queries, long step, int series) {
    this.server = server;
    this.queries = List.copyOf(queries);
    this.step = step;
    this.series = series;
    freshness = queries.stream().map(Freshness::new).toList();
  }

  /** The first step after this moment. Steps are aligned to the clock. */
  long stepAfter(long millis) {
    return (Math.floorDiv(millis, step) + 1) * step;
  }

  /** The steps that follow {@code learned}, up to {@code end} or fewer; there must be one. */
  StepPage read(long learned, long end) {
    long first = stepAfter(learned);
    if (++pages % PAGES_BEFORE_GROWTH == 0) mostSteps = Math.min(MOST_STEPS, 2 * mostSteps);
    while (true) {
      int affordable = Math.max(1, Math.min(mostSteps, usualSteps(Math.max(1, series))));
      int steps = (int) Math.min(affordable, (end - first) / step + 1);
      try {
        return read(new Grid(first, step, steps).withStepBefore(), learned);
      } catch (QueryFailure failure) {
        boolean shrinks = failure.why == Obstacle.TOO_LARGE || failure.why == Obstacle.TIMED_OUT;
        if (!shrinks || steps == 1) throw failure;
        mostSteps = (steps + 3) / 4;
      }
    }
  }

  private static int usualSteps(int series) {
    return Math.min(USUAL_POINTS / series, (int) (MOST_STEPS / Math.sqrt(series)));
  }

  private StepPage read(Grid grid, long learned) {
    List<List<TimeSeries>> answers = new ArrayList<>();
    for (int query = 0; query < queries.size(); query++) {
      List<TimeSeries> answer = server.range(queries.get(query), grid);
      freshness.get(query).mark(answer, server, grid, learned);
      answers.add(answer);
    }
    series = Math.max(series / 2, answers.stream().mapToInt(List::size).sum());
    return new StepPage(grid, answers);
  }
}
