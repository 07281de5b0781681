package io.fluxfit.rows;

import io.fluxfit.ingest.NoReadingCodes;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.HeldRecord;
import io.fluxfit.state.schema.OpenSpanRecord;
import io.fluxfit.state.schema.OpenSpansRecord;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The means of the spans that have not yet become rows, for an average. */
final class OpenSpans extends HeldReadings {
  /** A reading is known to be late if its span is one of so many latest rows. */
  private static final int REMEMBERED_ROWS = 16;

  /** One span's readings. */
  static final class Means {
    final double start;
    private double[] means = {};
    private double[] counts = {};

    /** Whether a run's condition held all through it, and at its latest reading. */
    @Nullable Boolean inRun;

    @Nullable Boolean endsInRun;

    /** Whether it is in some key's row. */
    boolean used;

    private Means(double start) {
      this.start = start;
    }

    void add(Part part) {
      means = resized(means, part.values.length, part.firstOperand(), 0);
      counts = resized(counts, part.values.length, part.firstOperand(), 0);
      for (int quantity = 0; quantity < means.length; quantity++) {
        double value = part.values[quantity];
        // A running mean of equal values is exact, as a filter on them expects.
        if (!Double.isNaN(value)) means[quantity] += (value - means[quantity]) / ++counts[quantity];
      }
    }

    /** NaN where it has no reading. */
    double of(int quantity) {
      return quantity < counts.length && counts[quantity] > 0 ? means[quantity] : Double.NaN;
    }

    boolean isEmpty() {
      return Arrays.stream(counts).allMatch(count -> count == 0);
    }
  }

  final NavigableMap<Double, Means> open = new TreeMap<>();

  /** The span of the latest reading, while that is open. */
  @Nullable Means current;

  /** How many readings for all keys had come when it was last searched for whole spans. */
  long sharedSeen;

  private final double[] closed = new double[REMEMBERED_ROWS];
  private int nextClosed;
  private final double[] lowest;
  private final double[] highest;

  OpenSpans(@Nullable String key, int columns) {
    super(key);
    lowest = new double[columns];
    highest = new double[columns];
    Arrays.fill(closed, Double.NaN);
    Arrays.fill(lowest, Double.POSITIVE_INFINITY);
    Arrays.fill(highest, Double.NEGATIVE_INFINITY);
  }

  /** Whether the value is a code for no reading. If not, it widens the column's range. */
  boolean isCode(int column, double value) {
    if (value >= lowest[column] && value <= highest[column]) return false;
    if (NoReadingCodes.standsOut(value, lowest[column], highest[column])) return true;
    lowest[column] = Math.min(lowest[column], value);
    highest[column] = Math.max(highest[column], value);
    return false;
  }

  /** Adds a part to the span that starts here. */
  void add(Part part, double start) {
    if (part.inRun != null) inRun = part.inRun;
    if (current == null || current.start != start)
      current = open.computeIfAbsent(start, Means::new);
    current.add(part);
    current.endsInRun = inRun;
    if (!Boolean.FALSE.equals(current.inRun)) current.inRun = inRun;
  }

  void remove(Means span) {
    open.remove(span.start);
    if (current != null && current.start == span.start) current = null;
  }

  void noteRow(double start) {
    closed[nextClosed] = start;
    nextClosed = (nextClosed + 1) % closed.length;
  }

  boolean isRow(double start) {
    for (double known : closed) if (known == start) return true;
    return false;
  }

  private int quantities() {
    return open.values().stream().mapToInt(span -> span.means.length).max().orElse(0);
  }

  @Override
  public long bytes() {
    return 300 + (open.size() + 1) * (150 + 16L * lowest.length);
  }

  @Override
  void write(HeldRecord.Builder saved) {
    int quantities = quantities();
    OpenSpansRecord.Builder spans =
        OpenSpansRecord.newBuilder().setLowest(Doubles.of(lowest)).setHighest(Doubles.of(highest));
    for (int i = 0; i < closed.length; i++)
      spans.addClosed(closed[(nextClosed + i) % closed.length]);
    for (Means span : open.values()) {
      OpenSpanRecord.Builder one =
          OpenSpanRecord.newBuilder()
              .setStart(span.start)
              .setMeans(Doubles.of(Arrays.copyOf(span.means, quantities)))
              .setCounts(Doubles.of(Arrays.copyOf(span.counts, quantities)))
              .setUsed(span.used);
      if (span.inRun != null) one.setInRun(span.inRun);
      if (span.endsInRun != null) one.setEndsInRun(span.endsInRun);
      spans.addOpen(one);
    }
    saved.setQuantities(quantities).setSpans(spans);
  }

  @Override
  void read(HeldRecord saved) {
    if (!saved.hasSpans()) return;
    OpenSpansRecord spans = saved.getSpans();
    Doubles.read(spans.getLowest(), lowest);
    Doubles.read(spans.getHighest(), highest);
    spans.getClosedList().forEach(this::noteRow);
    for (OpenSpanRecord one : spans.getOpenList()) {
      Means span = new Means(one.getStart());
      span.means = Doubles.read(one.getMeans(), saved.getQuantities());
      span.counts = Doubles.read(one.getCounts(), saved.getQuantities());
      span.inRun = one.hasInRun() ? one.getInRun() : null;
      span.endsInRun = one.hasEndsInRun() ? one.getEndsInRun() : null;
      span.used = one.getUsed();
      open.put(span.start, span);
    }
  }
}
