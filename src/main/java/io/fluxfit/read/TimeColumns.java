package io.fluxfit.read;

import io.fluxfit.format.InputException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Chooses the columns of a file or a pipe that hold its rows' time. */
final class TimeColumns {
  /** Stored fingerprints depend on these names. */
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(?i)_?(t|ts|(date|unix)?[ _]?time([ _]?stamp)?|date|epoch|millis)([ _(\\[].*)?");

  /** Names under which a large number may as well count from the start of a device. */
  private static final Set<String> COUNTERS = Set.of("t", "millis");

  /** InfluxDB gives the range of the query too, as two more columns of timestamps. */
  private static final String INFLUX_TIME = "_time";

  private final ReadRequest request;
  private final Dialect dialect;
  private final ColumnTypeInference types;
  private final List<String> names;

  TimeColumns(ReadRequest request, Dialect dialect, ColumnTypeInference types, List<String> names) {
    this.request = request;
    this.dialect = dialect;
    this.types = types;
    this.names = names;
  }

  /** For a fit that needs the time; none where it is the time of arrival. */
  List<String> needed() {
    List<String> stated = stated();
    if (!stated.isEmpty()) return stated;
    if (dialect.receiptColumn() != null) return List.of(dialect.receiptColumn());
    List<String> found = types.timestampColumns();
    if (found.contains(INFLUX_TIME)) return List.of(INFLUX_TIME);
    if (found.isEmpty() && request.recorded()) found = types.clockColumns();
    if (found.size() > 1) {
      throw new InputException(
          "the data has several timestamp columns (%s); choose one with `time`"
              .formatted(String.join(", ", found.stream().map(Printable::excerpt).toList())));
    }
    if (found.isEmpty() && request.recorded()) found = counts();
    if (found.size() == 1) return withClock(found);
    if (!request.recorded() || types.rows() == 0) return List.of();
    throw new InputException(
        "this fit needs each row's time, and no column holds timestamps; name"
            + " one with `time`, such as a column of seconds, or of serial days with `time-format excel`");
  }

  /** For the events of a fit that needs no time; none where that would be a guess. */
  List<String> forStamps() {
    List<String> stated = stated();
    if (!stated.isEmpty()) return stated;
    List<String> dated = types.timestampColumns();
    if (dated.isEmpty()) return withClock(counts());
    return withClock(dated.size() == 1 ? dated : namedAsTime(dated));
  }

  /** For fingerprints, to which any count of time will do. */
  List<String> forSerials() {
    List<String> stated = stated();
    if (!stated.isEmpty()) return stated;
    List<String> dated = types.timestampColumns();
    return withClock(dated.size() == 1 ? dated : namedAsTime(dated.isEmpty() ? names : dated));
  }

  private List<String> stated() {
    List<String> named = request.timeColumns(names);
    // Files that are merged need not agree on the name of their time.
    if (request.options().partial()
        && !named.isEmpty()
        && request.recorded()
        && new Header(names).findIgnoringCase(named.get(0)).isEmpty()) named = List.of();
    return named.isEmpty() && dialect.timestampColumn() != null ? List.of(Dialect.OWN_TIME) : named;
  }

  /** The columns whose name and size both say that they count from 1970. */
  private List<String> counts() {
    List<String> large = names.stream().filter(types::countsSince1970).toList();
    return namedAsTime(large).stream()
        .filter(name -> !COUNTERS.contains(name.toLowerCase(Locale.ROOT)))
        .toList();
  }

  private static List<String> namedAsTime(List<String> columns) {
    return columns.stream().filter(TIME_NAME.asMatchPredicate()).toList();
  }

  /** The only candidate, with the times of day that it lacks; none if there is a choice. */
  private List<String> withClock(List<String> candidates) {
    if (candidates.size() != 1) return List.of();
    String clock = types.clockFor(candidates.get(0));
    return clock == null ? candidates : List.of(candidates.get(0), clock);
  }
}
