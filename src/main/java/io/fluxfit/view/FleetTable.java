package io.fluxfit.view;

import io.fluxfit.history.FitMoment;
import io.fluxfit.view.Trouble.Concern;
import io.fluxfit.write.Display;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The keys of a fleet side by side, to be searched and sorted. Immutable. */
final class FleetTable {
  /**
   * A key among the others.
   *
   * @param errorRatio its RMSE over the fleet's median; NaN if either is unknown
   * @param troubles its own, and those that only the others reveal; the gravest first
   */
  record Entry(KeyStanding standing, double errorRatio, List<Trouble> troubles) {
    /** A bit for each concern, so that the gravest decides and the next ones break ties. */
    private int gravity() {
      int bits = 0;
      for (Trouble trouble : troubles) bits |= (1 << 30) >> trouble.concern().ordinal();
      return bits;
    }
  }

  /** With fewer rows, an RMSE is too uncertain to judge a key by. */
  private static final int FEWEST_ROWS = 30;

  private static final double NOISY = 3;

  /** The median RMSE, of the keys that have rows enough if there are such; NaN if there is none. */
  final double medianError;

  /** How many keys have each concern as their gravest. */
  final Map<Concern, Integer> concerns = new EnumMap<>(Concern.class);

  private final List<Entry> byName;

  FleetTable(Collection<KeyStanding> standings) {
    double settled = medianError(standings, FEWEST_ROWS);
    medianError = Double.isNaN(settled) ? medianError(standings, 0) : settled;
    byName =
        standings.stream()
            .sorted(
                Comparator.comparing((KeyStanding each) -> each.sortable)
                    .thenComparing(each -> each.key))
            .map(this::entry)
            .toList();
    for (Entry entry : byName) {
      if (!entry.troubles.isEmpty())
        concerns.merge(entry.troubles.get(0).concern(), 1, Integer::sum);
    }
  }

  private static double medianError(Collection<KeyStanding> standings, int fewestRows) {
    double[] errors =
        standings.stream()
            .filter(each -> each.rows >= fewestRows && Double.isFinite(each.rmse))
            .mapToDouble(each -> each.rmse)
            .sorted()
            .toArray();
    return errors.length == 0 ? Double.NaN : errors[(errors.length - 1) / 2];
  }

  private Entry entry(KeyStanding standing) {
    double ratio = medianError > 0 ? standing.rmse / medianError : Double.NaN;
    if (!(ratio >= NOISY && standing.rows >= FEWEST_ROWS))
      return new Entry(standing, ratio, standing.troubles);
    List<Trouble> troubles = new ArrayList<>(standing.troubles);
    String text = "its RMSE is " + Display.number(ratio, 2) + " times the fleet's";
    FitMoment since = standing.history.noisySince(medianError, NOISY * medianError);
    troubles.add(Trouble.since(since, Concern.NOISY, text));
    troubles.sort(Comparator.comparing(Trouble::concern));
    return new Entry(standing, ratio, troubles);
  }

  int size() {
    return byName.size();
  }

  /**
   * The keys that contain this text, whatever its case and accents. One that is this very text
   * comes first, and unknown values come last in either direction.
   *
   * @param column {@code key}, {@code heard}, {@code rows}, {@code error}, {@code limit}, or {@code
   *     p0} for the first parameter and so on. Any other puts the troubled keys first.
   */
  List<Entry> select(String text, String column, boolean descending) {
    String sought = KeyNames.folded(text.strip());
    return byName.stream()
        .filter(entry -> entry.standing.folded.contains(sought))
        .sorted(
            Comparator.comparing((Entry entry) -> entry.standing.folded.length() > sought.length())
                .thenComparing(order(column, descending)))
        .toList();
  }

  private static Comparator<Entry> order(String column, boolean descending) {
    if (column.matches("p\\d{1,2}")) {
      int place = Integer.parseInt(column.substring(1));
      return by(each -> place < each.values.length ? each.values[place] : Double.NaN, descending);
    }
    return switch (column) {
      case "key" -> directed(Comparator.comparing(entry -> entry.standing.sortable), descending);
      case "heard" -> by(KeyStanding::lastSeconds, descending);
      case "rows" -> by(each -> (double) each.rows, descending);
      case "error" -> by(each -> each.rmse, descending);
      case "limit" -> by(each -> each.distanceToLimit, descending);
      default ->
          directed(Comparator.comparingInt(Entry::gravity), !descending)
              .thenComparing(by(each -> each.distanceToLimit, false));
    };
  }

  private static Comparator<Entry> directed(Comparator<Entry> order, boolean descending) {
    return descending ? order.reversed() : order;
  }

  /** NaN is above every number, and stays NaN when its sign is turned. */
  private static Comparator<Entry> by(ToDoubleFunction<KeyStanding> value, boolean descending) {
    int sign = descending ? -1 : 1;
    return Comparator.comparingDouble(entry -> sign * value.applyAsDouble(entry.standing));
  }
}
