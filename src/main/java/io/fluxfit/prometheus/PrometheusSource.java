package io.fluxfit.prometheus;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.prometheus.Retries.Patience;
import io.fluxfit.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * The series that a Prometheus server stores, as batches for a {@code Session}. Each query is a
 * column, and so are {@code time} and the labels.
 *
 * <pre>{@code
 * Fitter fitter = Fitter.of("free ~ elapsed").build();
 * PrometheusSource source =
 *     new PrometheusSource("prometheus://localhost:9090", System.getenv())
 *         .query("free", "node_filesystem_avail_bytes")
 *         .since(Duration.ofDays(7));
 * ReadOptions options = ReadOptions.builder().key("device").build();
 * try (Session session = fitter.session(EnumSet.of(Event.Type.RESULT))) {
 *   session.events(source.batches(fitter.settings(), options)).blockLast();
 * }
 * }</pre>
 *
 * <p>A failure of the server is an {@link IllegalStateException}, and queries that do not suit each
 * other an {@link IllegalArgumentException}; both have messages for the user.
 */
public final class PrometheusSource {
  private static final long MOST_STEPS = 100_000_000;
  private static final Duration LONGEST_SPAN = Duration.ofDays(36_500);

  /** A sample has the time at which its scrape began, and a scrape may take ten seconds. */
  private static final long SHORTEST_DELAY_MILLIS = 15_000;

  private static final long LONGEST_DELAY_MILLIS = 300_000;

  private static final int SURVEYED_MOMENTS = 300;
  private static final int MOST_NOTICES = 10;

  /** What a first look at the server shows. */
  private record Survey(long now, Set<String> labels, int series) {}

  private final QueryApi server;
  private final Map<String, String> queries = new LinkedHashMap<>();
  private final Set<String> said = new HashSet<>();
  private Consumer<String> notices = notice -> {};
  private final Retries retries = new Retries(notice -> notices.accept(notice));
  private long since = Duration.ofDays(1).toMillis();
  private long step = Duration.ofMinutes(1).toMillis();
  private @Nullable Duration delay;
  private boolean follows;
  private Patience firstContact = Patience.BRIEF;
  private @Nullable Map<String, String> marks;
  private @Nullable Survey survey;

  /**
   * A source for {@code prometheus[s]://host:port}, which a path prefix may follow.
   *
   * @param environment may hold {@code FLUXFIT_PROMETHEUS_TOKEN}, or {@code _USERNAME} and {@code
   *     _PASSWORD}, and {@code _TENANT}
   */
  public PrometheusSource(String url, Map<String, String> environment) {
    server = new QueryApi(url, new Credentials(environment), this::sayOnce);
  }

  /** Adds a column. */
  public PrometheusSource query(String name, String promql) {
    if (name.isBlank() || promql.isBlank())
      throw new IllegalArgumentException("a query needs a name and PromQL, as in `query y=up`");
    if (name.strip().equalsIgnoreCase(RowAssembler.TIME))
      throw new IllegalArgumentException(
          "the column time is each row's time; give the query another name");
    if (queries.putIfAbsent(name.strip(), promql) != null)
      throw new IllegalArgumentException("two queries are named " + name);
    return this;
  }

  /** How far back the history begins; a day if not set. */
  public PrometheusSource since(Duration span) {
    since = millis("since", span, 0);
    return this;
  }

  /** The time between rows; a minute if not set. A step with no new sample is skipped. */
  public PrometheusSource step(Duration span) {
    step = millis("step", span, 1);
    return this;
  }

  /**
   * How old a step must be to be read, since samples reach the server late. If not set, it is one
   * step, but from 15 s to 5 minutes; and none for a reading that is neither followed nor resumed.
   */
  public PrometheusSource delay(Duration span) {
    millis("delay", span, 0);
    delay = span;
    return this;
  }

  private static long millis(String setting, Duration span, int least) {
    if (span.compareTo(Duration.ofMillis(least)) >= 0 && span.compareTo(LONGEST_SPAN) <= 0)
      return span.toMillis();
    throw new IllegalArgumentException(
        "`" + setting + "` must be from " + least + " ms to 100 years");
  }

  /** Goes on after the history for ever, and through every outage. */
  public PrometheusSource follow() {
    follows = true;
    return this;
  }

  /** Waits for a server that is away at the start, too. */
  public PrometheusSource waitForServer() {
    firstContact = Patience.ENDLESS;
    return this;
  }

  /** For a session with a store: goes on after the last step that its marks show as learned. */
  public PrometheusSource resumeFrom(Map<String, String> saved) {
    marks = saved;
    return this;
  }

  /** Tells of outages, the server's warnings and series that are left out. */
  public PrometheusSource notices(Consumer<String> listener) {
    notices = listener;
    return this;
  }

  private synchronized void sayOnce(String notice) {
    if (said.size() < MOST_NOTICES && said.add(notice)) notices.accept(notice);
  }

  /** Why the server gives nothing, while it does. Any thread may ask. */
  public Optional<String> outage() {
    return retries.outage();
  }

  /** The time, the labels, and the queries. The first call asks the server, and so blocks. */
  public List<String> columns() {
    Set<String> columns = new LinkedHashSet<>(List.of(RowAssembler.TIME));
    columns.addAll(survey().labels);
    columns.removeAll(queries.keySet());
    columns.addAll(queries.keySet());
    return List.copyOf(columns);
  }

  private Survey survey() {
    if (queries.isEmpty()) {
      throw new IllegalArgumentException(
          "Prometheus needs a query for each column, as in `query y=node_load1`");
    }
    if (since / step > MOST_STEPS)
      throw new IllegalArgumentException("`since` is more than 100 million times `step`");
    while (survey == null) {
      try {
        survey = askForSurvey();
        retries.succeeded();
      } catch (QueryFailure failure) {
        pause(retries.after(failure, firstContact));
      }
    }
    return survey;
  }

  private Survey askForSurvey() {
    long now = server.now();
    long span = Math.max(1, Math.min(since, now));
    Set<String> labels = new TreeSet<>();
    int count = 0;
    for (Map.Entry<String, String> query : queries.entrySet()) {
      List<TimeSeries> found = sample(query.getValue(), now, span);
      for (TimeSeries series : found) labels.addAll(series.labels.keySet());
      count += found.size();
      if (found.isEmpty())
        sayOnce(
            "the query of %s shows no series: %s"
                .formatted(query.getKey(), Printable.of(query.getValue())));
    }
    return new Survey(now, labels, count);
  }

  /** The series of the present, or if there are none, those at moments all through the history. */
  private List<TimeSeries> sample(String query, long now, long span) {
    List<TimeSeries> present = server.range(query, new Grid(now, step, 1));
    if (!present.isEmpty()) return present;
    long gap = Math.max(step, span / SURVEYED_MOMENTS);
    try {
      return server.range(query, new Grid(now - span, gap, (int) (span / gap) + 1));
    } catch (QueryFailure failure) {
      if (failure.why != QueryFailure.Obstacle.TOO_LARGE) throw failure;
      return server.range(query, new Grid(now - span, step, 1));
    }
  }

  private static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("stopped while waiting for Prometheus", stopped);
    }
  }

  /**
   * The rows for a fit with these settings, oldest first, read on demand on a thread that may
   * block. Subscribe once. Each batch holds whole steps and has a {@link Batch#position}; an empty
   * one may only tell of an outage.
   */
  public Flux<Batch> batches(Settings settings, ReadOptions options) {
    return read(settings, options, false, (batch, texts) -> batch);
  }

  /** The same, with the text of each row's {@link #columns}, combined by this function. */
  public <T> Flux<T> batches(
      Settings settings, ReadOptions options, BiFunction<Batch, List<List<String>>, T> withText) {
    return read(settings, options, true, withText);
  }

  private <T> Flux<T> read(
      Settings settings,
      ReadOptions options,
      boolean keepsText,
      BiFunction<Batch, List<List<String>>, T> combiner) {
    int width = settings.model().columns().size();
    return Flux.generate(
            () -> cursor(settings, options),
            (StepCursor cursor, SynchronousSink<T> sink) -> {
              Batch batch = new Batch(width, 1);
              List<List<String>> texts = new ArrayList<>();
              try {
                if (cursor.fill(batch, keepsText ? texts : null))
                  sink.next(combiner.apply(batch, texts));
                else sink.complete();
              } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
                sink.complete();
              }
              return cursor;
            })
        .subscribeOn(Schedulers.boundedElastic());
  }

  private StepCursor cursor(Settings settings, ReadOptions options) {
    Survey seen = survey();
    ReadOptions ownTime = options.toBuilder().time(null).timeFormat(null).build();
    RowAssembler rows =
        new RowAssembler(
            List.copyOf(queries.keySet()), columns(), settings, ownTime, this::sayOnce);
    String mark = marks == null ? null : marks.get(StepCursor.MARK);
    if (mark != null && follows) rows.runUnattended();
    long lag =
        delay != null
            ? delay.toMillis()
            : follows || marks != null
                ? Math.max(SHORTEST_DELAY_MILLIS, Math.min(step, LONGEST_DELAY_MILLIS))
                : 0;
    long after = mark != null ? Long.parseLong(mark) : Math.max(0, seen.now - since - 1);
    return new StepCursor(
        server,
        new Pager(server, queries.values(), step, seen.series),
        rows,
        retries,
        new StepCursor.ReadingPlan(after, seen.now - lag, lag, follows));
  }
}
