package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.time.RepeatedHour;
import io.fluxfit.time.Rollover;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settles the times that only the order of a key's rows can tell: the hour that a zone repeats, a
 * time of day that passes midnight, and a counter that wraps. Chunks are parsed in any order, so it
 * comes after them and must see a source's batches in theirs.
 */
public final class RowOrder {
  private static final int DAY = 86_400;

  /** Rows so many seconds around the repeated hour show from which side a series enters it. */
  private static final int NEAR = 4 * 3600;

  private static final double LATEST_TIME = 1e12;
  private static final int MOST_SERIES = 200_000;

  private record Series(@Nullable String key, int place) {}

  private final ZoneId zone;
  private final Map<Series, RepeatedHour> hours = recent();
  private final Map<Series, Rollover> rollovers = recent();

  /** The zone's next change after {@link #from}, and by how much it sets clocks back. */
  private double from = Double.POSITIVE_INFINITY;

  private double change;
  private double setBack;
  private double latestOfAnyKey = Double.NaN;

  public RowOrder(ZoneId zone) {
    this.zone = zone;
  }

  private static <T> Map<Series, T> recent() {
    return new LinkedHashMap<>(16, 0.75f, true) {
      @Override
      protected boolean removeEldestEntry(Map.Entry<Series, T> eldest) {
        return size() > MOST_SERIES;
      }
    };
  }

  /** Corrects the batch's times. Posts share one order, so any thread may call it. */
  synchronized void settle(ClockMarks marks, Batch batch) {
    int[] pairs = marks.local.pairs;
    for (int i = 0; i < marks.local.length; i += 2) choosePass(batch, pairs[i], pairs[i + 1]);
    pairs = marks.dateless.pairs;
    for (int i = 0; i < marks.dateless.length; i += 2)
      unwrap(batch, pairs[i], pairs[i + 1], DAY, true);
    double period = marks.counterPeriod;
    for (int row = marks.firstCounted; period > 0 && row < batch.size(); row++) {
      boolean due = isAboutToWrap(batch.stamp(row) / period);
      if ((due || !rollovers.isEmpty()) && batch.skipped(row) == null)
        unwrap(batch, row, ClockMarks.TIME, period, due);
    }
  }

  /** A signed counter wraps at half of its period. */
  private static boolean isAboutToWrap(double share) {
    return (share > 0.47 && share < 0.5) || (share > 0.94 && share < 1);
  }

  private void unwrap(Batch batch, int row, int place, double period, boolean mayStart) {
    double reading = get(batch, row, place);
    if (Double.isNaN(reading)) return;
    Series series = new Series(batch.key(row), place);
    Rollover rollover = rollovers.get(series);
    if (rollover != null) set(batch, row, place, rollover.unwrap(reading));
    else if (mayStart) rollovers.put(series, new Rollover(period, reading));
  }

  private void choosePass(Batch batch, int row, int place) {
    double first = get(batch, row, place);
    if (!(Math.abs(first) < LATEST_TIME)) return;
    if (first < from || first >= change + NEAR) findChange(first);
    if (setBack <= 0 || first < change - NEAR) return;
    Series series = new Series(batch.key(row), place);
    RepeatedHour hour = hours.get(series);
    if (hour == null || hour.change() != change) {
      hour = new RepeatedHour(change, setBack);
      hours.put(series, hour);
    }
    boolean alone = !(Math.abs(latestOfAnyKey - change) <= NEAR);
    latestOfAnyKey = hour.resolve(first, alone ? System.currentTimeMillis() / 1e3 : latestOfAnyKey);
    set(batch, row, place, latestOfAnyKey);
  }

  private void findChange(double time) {
    Instant earlier = Instant.ofEpochSecond((long) Math.floor(time) - NEAR);
    ZoneOffsetTransition next = zone.getRules().nextTransition(earlier);
    ZoneOffsetTransition last = zone.getRules().previousTransition(earlier.plusNanos(1));
    from = last == null ? Double.NEGATIVE_INFINITY : (double) (last.toEpochSecond() + NEAR);
    change = next == null ? Double.POSITIVE_INFINITY : (double) next.toEpochSecond();
    setBack = next == null ? 0 : (double) -next.getDuration().toSeconds();
  }

  private static double get(Batch batch, int row, int place) {
    return place == ClockMarks.TIME ? batch.stamp(row) : batch.get(place, row);
  }

  private static void set(Batch batch, int row, int place, double value) {
    if (place != ClockMarks.TIME) batch.set(place, row, value);
    else if (batch.isTimed()) batch.setTime(row, value);
    else batch.setStamp(row, value);
  }
}
