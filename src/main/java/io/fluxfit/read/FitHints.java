package io.fluxfit.read;

import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Notes on a formula that can be read against the data, and is unlikely to be what was meant. */
final class FitHints {
  private static final int FEWEST_ROWS = 3;
  private static final int MOST_NAMED = 3;

  private FitHints() {}

  /** Whether a column of this name says where each reading comes from. */
  static boolean namesSeries(String column) {
    return SeriesNames.PATTERN.matcher(column).matches();
  }

  private static final class SeriesNames {
    static final Pattern PATTERN =
        Pattern.compile(
            "(?i)(.*[._])?((entity|sensor|device|station|node|probe|channel|topic|series|metric"
                + "|measurement|field|variable|parameter|tag|host)([ _]?(id|name))?|id|name)");
  }

  /**
   * Names a column that sorts the rows into several series, which one fit would pool.
   *
   * @param end the source's last rows, since an export lists one series after another
   */
  static List<String> pooledSeries(
      ReadRequest request,
      List<String> columns,
      ColumnTypeInference head,
      Supplier<ColumnTypeInference> end) {
    if (request.options().key() != null) return List.of();
    for (String column : columns) {
      Map<String, Integer> labels = head.labels(column);
      if (labels.isEmpty() || request.names().stream().anyMatch(column::equalsIgnoreCase)) continue;
      boolean named = namesSeries(column);
      Set<String> series = recurring(labels);
      if (named && series.size() == 1) series.addAll(recurring(end.get().labels(column)));
      if (series.size() < 2 || !(named || head.takesTurns(column))) continue;
      String shown =
          String.join(", ", series.stream().limit(MOST_NAMED).map(Printable::excerpt).toList());
      return List.of(
          "the column %1$s has several series (%2$s%3$s), which are fitted as one; `key %1$s` fits each"
              .formatted(
                  Printable.excerpt(column), shown, series.size() > MOST_NAMED ? ", ..." : ""));
    }
    return List.of();
  }

  private static Set<String> recurring(Map<String, Integer> labels) {
    Set<String> series = new TreeSet<>();
    labels.forEach(
        (label, rows) -> {
          if (rows >= FEWEST_ROWS) series.add(label);
        });
    return series;
  }

  /** Names a timestamp in an exponent, where its seconds since 1970 swamp any rate. */
  static List<String> datesInExponents(ReadRequest request, List<String> dates) {
    if (dates.isEmpty()) return List.of();
    for (String name : request.formula().unshiftedExponents()) {
      if (dates.stream().anyMatch(name::equalsIgnoreCase)) {
        return List.of(
            "%s holds dates, which count from 1970 and so swamp an exponential; write elapsed in its place, the seconds since the first row"
                .formatted(Printable.excerpt(name)));
      }
    }
    return List.of();
  }
}
