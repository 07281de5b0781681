package io.fluxfit.prometheus;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.prometheus.Pager.StepPage;
import io.fluxfit.prometheus.SeriesMatcher.Match;
import io.fluxfit.read.MessageReader;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.rows.Aligner;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes rows of pages: one for each step of each set of matching series. For one thread. */
final class RowAssembler {
  static final String TIME = "time";

  private record Claim(TimeSeries target, @Nullable String key) {}

  private final List<String> queries;
  private final List<String> columns;
  private final MessageReader reader;
  private final SeriesMatcher matcher;
  private final Consumer<String> notices;
  private final @Nullable String key;

  /** The column behind each name that the formula or an option reads. */
  private final Map<String, String> read = new HashMap<>();

  /** Whether a join or an average follows, which is to get each new sample and no repeat. */
  private final boolean partial;

  private final boolean[] isTarget;
  private final Map<String, String> fields = new HashMap<>();
  private final @Nullable TimeSeries[] row;
  private List<Match> matches = List.of();
  private Grid grid = new Grid(0, 1, 0);
  private boolean unattended;
  private boolean checked;

  /** Whether a series of a target is in several matches, and which has used it at this step. */
  private boolean sharesTargets;

  private final Map<Claim, TimeSeries> claims = new HashMap<>();

  /** {@code columns} are the time, the labels and the queries. */
  RowAssembler(
      List<String> queries,
      List<String> columns,
      Settings settings,
      ReadOptions options,
      Consumer<String> notices) {
    this.queries = queries;
    this.columns = columns;
    this.notices = notices;
    Model model = settings.model().inReadingOrder();
    Header header = new Header(columns);
    for (String name : ReadRequest.toFit(model, options).names())
      read.put(name, header.findIgnoringCase(name).orElse(name));
    key = read.get(options.key());
    partial = Aligner.serves(settings);
    reader =
        new MessageReader(
            settings.model(), options.toBuilder().partial(partial).build(), settings.needsTime());
    List<String> targets =
        model.formula().targets().stream()
            .map(name -> header.findIgnoringCase(name).orElse(name))
            .toList();
    isTarget = new boolean[queries.size()];
    for (int query = 0; query < isTarget.length; query++)
      isTarget[query] = targets.contains(queries.get(query));
    // Inputs lead, so that one with no target can be predicted.
    matcher =
        new SeriesMatcher(
            key,
            IntStream.range(0, isTarget.length)
                .boxed()
                .sorted(Comparator.comparing(query -> isTarget[query]))
                .toList());
    row = new TimeSeries[queries.size()];
  }

  /** From now on series that do not match cost their rows, and do not end the reading. */
  void runUnattended() {
    unattended = true;
  }

  /** Takes up the next page. */
  void turnTo(StepPage page) {
    grid = page.grid();
    matches = matcher.match(page.answers());
    if (matches.isEmpty()) return;
    for (int query = 0; query < queries.size(); query++)
      checkMatched(query, page.answers().get(query));
    if (checked || page.answers().contains(List.<TimeSeries>of())) return;
    checked = true;
    checkLabels(page);
    if (key == null && matches.size() > 1) {
      notices.accept(
          "several series share one fit, such as %s and %s; for a fit of each, name a label with `key`"
              .formatted(matches.get(0).leader(), matches.get(1).leader()));
    }
  }

  private void checkLabels(StepPage page) {
    Set<String> labels = new HashSet<>();
    for (List<TimeSeries> answer : page.answers())
      for (TimeSeries series : answer) labels.addAll(series.labels.keySet());
    if (key != null && !labels.contains(key) && !queries.contains(key))
      object("no series has the label '" + key + "'; one is " + matches.get(0).leader());
  }

  private void checkMatched(int query, List<TimeSeries> answer) {
    Set<TimeSeries> matched = new HashSet<>();
    for (Match match : matches) {
      for (TimeSeries series : match.partners().get(query))
        sharesTargets |= !matched.add(series) && isTarget[query];
    }
    TimeSeries left =
        answer.stream().filter(series -> !matched.contains(series)).findFirst().orElse(null);
    if (left == null) return;
    String name = queries.get(query);
    if (matched.isEmpty() && !checked && differsBeyondKey(left)) {
      object(
          ("the series of %s, such as %s, match none of the other queries', such as %s; drop the"
                  + " labels that differ, as with max without (job, instance) (...)")
              .formatted(name, left, matches.get(0).leader()));
    } else {
      notices.accept(
          "%s%s matches no series of the other queries, and is left out".formatted(name, left));
    }
  }

  /** Whether it has no partner although its key is there. */
  private boolean differsBeyondKey(TimeSeries series) {
    String value = series.labels.get(key);
    return value == null
        || matches.stream().anyMatch(match -> value.equals(match.leader().labels.get(key)));
  }

  private void object(String problem) {
    if (!unattended) throw new InputException(problem);
    notices.accept(problem);
  }

  /** Appends the rows of one of the page's steps, and if asked, the text of their columns. */
  void append(int step, Batch into, @Nullable List<List<String>> texts) {
    long millis = grid.time(step);
    reader.setDefaultTime(millis / 1e3);
    claims.clear();
    for (Match match : matches) {
      String ambiguity = gather(match, step);
      for (int query = 0; partial && query < row.length; query++) {
        TimeSeries series = row[query];
        if (series != null && !series.fresh.get(step)) row[query] = null;
      }
      if (!hasValue()) continue;
      if (ambiguity == null && sharesTargets) ambiguity = claimTargets(match, step);
      if (ambiguity != null) {
        object(ambiguity);
        reader.skip(Skip.UNPAIRED, ambiguity, key(match, step), into);
      } else if (isFresh(step)) {
        read.forEach((name, column) -> fields.put(name, text(column, match, step)));
        // In a part, an empty field would be a reading that failed.
        if (partial) fields.values().removeIf(String::isEmpty);
        reader.append(fields, null, into);
      } else {
        reader.skip(
            Skip.REPEATED,
            "Prometheus has no new sample since the step before",
            key(match, step),
            into);
      }
      if (texts != null)
        texts.add(columns.stream().map(column -> text(column, match, step)).toList());
    }
  }

  /** Finds each query's series at this step, and says what is wrong if one has several. */
  private @Nullable String gather(Match match, int step) {
    for (int query = 0; query < row.length; query++) {
      row[query] = null;
      for (TimeSeries series : match.partners().get(query)) {
        if (!series.present.get(step)) continue;
        TimeSeries other = row[query];
        if (other != null && match.leader().present.get(step))
          return ambiguous(match.leader(), other, series);
        row[query] = series;
      }
    }
    // A series that is shared with others makes no row where this one is absent.
    if (!match.leader().present.get(step) && !isOnlyPartner(match)) Arrays.fill(row, null);
    return null;
  }

  /** One fit must not learn a target's sample twice, with different inputs. */
  private @Nullable String claimTargets(Match match, int step) {
    for (int query = 0; query < row.length; query++) {
      TimeSeries target = row[query];
      if (target == null || !isTarget[query]) continue;
      TimeSeries rival = claims.put(new Claim(target, key(match, step)), match.leader());
      if (rival != null) return ambiguous(target, rival, match.leader());
    }
    return null;
  }

  private static String ambiguous(TimeSeries one, TimeSeries first, TimeSeries second) {
    return ("the series %s matches both %s and %s of another query; tell them apart with `key`,"
            + " select one, or aggregate them as with avg by (...)")
        .formatted(one, first, second);
  }

  private boolean isOnlyPartner(Match match) {
    for (TimeSeries series : row)
      if (series != null && !series.labels.keySet().containsAll(match.leader().labels.keySet()))
        return false;
    return true;
  }

  private boolean hasValue() {
    for (TimeSeries series : row) if (series != null) return true;
    return false;
  }

  /** A row is new if its target is, or where it has none, if anything is. */
  private boolean isFresh(int step) {
    boolean hasTarget = false;
    boolean anyFresh = false;
    for (int query = 0; query < row.length; query++) {
      TimeSeries series = row[query];
      if (series == null) continue;
      if (isTarget[query] && series.fresh.get(step)) return true;
      hasTarget |= isTarget[query];
      anyFresh |= series.fresh.get(step);
    }
    return anyFresh && !hasTarget;
  }

  private @Nullable String key(Match match, int step) {
    String text = key == null ? "" : text(key, match, step);
    return text.isEmpty() ? null : text;
  }

  /** A query's name hides a label's. What the row lacks is empty, as a label that is not set is. */
  private String text(String column, Match match, int step) {
    int query = queries.indexOf(column);
    if (query >= 0) {
      TimeSeries series = row[query];
      return series == null ? "" : NumberOutput.toString(series.values[step], true);
    }
    if (column.equals(TIME)) return Instant.ofEpochMilli(grid.time(step)).toString();
    String label = match.leader().labels.get(column);
    for (int other = 0; other < row.length && label == null; other++) {
      TimeSeries series = row[other];
      if (series != null) label = series.labels.get(column);
    }
    return label == null ? "" : label;
  }
}
