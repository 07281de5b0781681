package io.fluxfit.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * The rows that a picture shows: an even sample of what the fit remembers, and beside it the
 * anomalies and extremes that a sample would miss. It is not saved, and no result depends on it.
 */
public final class DrawnSample {
  public static final int MOST_ROWS = 1_280;

  private static final int MOST_VALUES = 200_000;

  /** The latest rows of the even sample, which set the fences each time that half are new. */
  private static final int NEIGHBOURS = 32;

  /** Its multiples fill the unit interval evenly, and lock on to no period in the data. */
  private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

  private final Problem problem;
  private final Fences fences;
  private final List<DrawnRow> rows = new ArrayList<>();
  private final List<double[]> neighbours = new ArrayList<>();
  private final double[] values;
  private int capacity;
  private double lot;

  /** The even sample takes the rows whose lot is under this. */
  private double share = 1;

  /** The clock when it last let go of old rows. */
  private double swept = Double.NaN;

  /** The excesses that a row must beat, once there are more extremes than there is room for. */
  private double targetToBeat;

  private double inputToBeat;

  public DrawnSample(Problem problem, int mostRows) {
    this.problem = problem;
    fences = new Fences(problem.model);
    values = new double[problem.variables];
    allow(mostRows);
  }

  /** Lets it hold so many rows, or fewer if they are very long. */
  public void allow(int mostRows) {
    capacity = Math.max(20, Math.min(mostRows, MOST_VALUES / problem.variables));
    targetToBeat = inputToBeat = 0;
  }

  /** Begins with a sample of so many earlier rows, whose numbers are not known. */
  public void seed(Rows sample, long count) {
    double sampled = Math.min(1, (double) sample.size / Math.max(1, count));
    share = Math.min(1, (double) evenRows() / Math.max(1, count));
    for (int i = 0; i < sample.size; i++) {
      double time = problem.forgetting.timed() ? sample.clock(i) : Double.NaN;
      rows.add(
          new DrawnRow(
              sample.row(i),
              sample.clock(i),
              0,
              time,
              0,
              nextLot() * Math.min(share, sampled),
              fences));
    }
  }

  /**
   * Takes a row if it is wanted.
   *
   * @param anomaly see {@link DrawnRow#anomaly}
   */
  public void offer(Rows offered, int row, long number, double time, double anomaly) {
    boolean even = nextLot() < share;
    for (int v = 0; v < values.length; v++) values[v] = offered.values[v][row];
    if (!even
        && anomaly == 0
        && fences.targetExcess(values) <= targetToBeat
        && fences.inputExcess(values) <= inputToBeat) return;
    if (rows.size() >= capacity) thin();
    DrawnRow taken =
        new DrawnRow(values.clone(), offered.clock(row), number, time, anomaly, lot, fences);
    rows.add(taken);
    if (even) addNeighbour(taken.values);
  }

  private double nextLot() {
    lot += GOLDEN;
    if (lot >= 1) lot--;
    return lot;
  }

  private void addNeighbour(double[] row) {
    neighbours.add(row);
    if (neighbours.size() % (NEIGHBOURS / 2) > 0) return;
    fences.set(neighbours);
    // The first rows came before there were any fences.
    if (neighbours.size() < NEIGHBOURS) {
      int from = Math.max(0, rows.size() - neighbours.size());
      rows.subList(from, rows.size()).replaceAll(early -> early.judgedBy(fences));
    }
    neighbours.subList(0, neighbours.size() - NEIGHBOURS / 2).clear();
  }

  /** Lets go of what a fit no longer remembers, and samples more densely if that leaves room. */
  public void forget(Forgetting forgetting, double now) {
    double horizon = forgetting.horizon(RowSample.HALF_LIVES_SHOWN);
    if (Double.isInfinite(horizon) || Math.abs(now - swept) < horizon / 8) return;
    swept = now;
    if (!rows.removeIf(row -> row.clock <= now - horizon)) return;
    targetToBeat = inputToBeat = 0;
    if (rows.size() < evenRows() / 2) share = Math.min(1, 2 * share);
  }

  private int evenRows() {
    return capacity * 3 / 5;
  }

  /** Leaves four fifths of its capacity at most. */
  private void thin() {
    double[] lots = rows.stream().mapToDouble(row -> row.lot).sorted().toArray();
    share = Math.min(share, lots[evenRows()]);
    rows.removeIf(row -> row.lot >= share && !row.standsOut());
    Set<DrawnRow> kept = new HashSet<>();
    keepGreatest(row -> row.anomaly, capacity / 10, kept);
    targetToBeat = keepGreatest(row -> row.targetExcess, capacity * 3 / 40, kept);
    inputToBeat = keepGreatest(row -> row.inputExcess, capacity / 40, kept);
    rows.removeIf(row -> row.lot >= share && !kept.contains(row));
  }

  /** Returns the size of the greatest that there is no room for, or 0. */
  private double keepGreatest(ToDoubleFunction<DrawnRow> size, int most, Set<DrawnRow> kept) {
    List<DrawnRow> ranked =
        rows.stream()
            .filter(row -> row.lot >= share && size.applyAsDouble(row) > 0 && !kept.contains(row))
            .sorted(Comparator.comparingDouble(size).reversed())
            .toList();
    kept.addAll(ranked.subList(0, Math.min(most, ranked.size())));
    return ranked.size() > most ? size.applyAsDouble(ranked.get(most)) : 0;
  }

  /** The rows that a fit still remembers, in the order they came. */
  public List<DrawnRow> remembered(Forgetting forgetting, double now) {
    double edge = now - forgetting.horizon(RowSample.HALF_LIVES_SHOWN);
    return rows.stream().filter(row -> row.clock > edge).toList();
  }
}
