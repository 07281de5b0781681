package io.fluxfit.rows;

import io.fluxfit.fit.Skip;
import io.fluxfit.rows.OpenSpans.Means;
import io.fluxfit.time.ClockSpans;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Averages each column over spans of the clock. A span that has every column becomes a row when its
 * key's readings move on to a later one. Others stay open until a later span is a row, since a
 * reference that is a mean comes only after its span.
 */
final class Average implements Pairing {
  private static final int MOST_OPEN = 256;

  /** Null for spans of no length, which are rows as soon as they are whole. */
  private final @Nullable ClockSpans clock;

  private final boolean keepsCodes;
  private final WholeRows rows;
  private final Part part;
  private long sharedReadings;

  /** The span of the latest part. */
  private double start = Double.NaN;

  private double end = Double.NaN;

  Average(@Nullable ClockSpans clock, boolean keepsCodes, WholeRows rows) {
    this.clock = clock;
    this.keepsCodes = keepsCodes;
    this.rows = rows;
    part = rows.part;
  }

  @Override
  public HeldReadings open(@Nullable String key) {
    return new OpenSpans(key, part.columns);
  }

  @Override
  public void take(HeldReadings held, HeldReadings sharedHeld) {
    OpenSpans own = (OpenSpans) held;
    OpenSpans shared = (OpenSpans) sharedHeld;
    Means before = own.current;
    if (!add(own)) return;
    rows.atPart = clock == null;
    boolean movedOn = before == null || before.start != start;
    if (clock == null || movedOn || own.sharedSeen != sharedReadings)
      closeWhole(own, shared, own.open.headMap(start, clock == null));
    own.sharedSeen = sharedReadings;
    if (own.open.size() > MOST_OPEN) close(own, shared, farthest(own));
  }

  @Override
  public void share(
      HeldReadings sharedHeld, Iterable<HeldReadings> keys, Consumer<HeldReadings> changed) {
    OpenSpans shared = (OpenSpans) sharedHeld;
    if (!add(shared)) return;
    rows.atPart = false;
    sharedReadings++;
    if (shared.open.size() <= MOST_OPEN) return;
    // Half of them go at once, since keys that have fallen silent must have their turn first.
    for (HeldReadings held : keys) {
      OpenSpans own = (OpenSpans) held;
      if (closeWhole(own, shared, own.open.headMap(start, false))) changed.accept(own);
    }
    while (shared.open.size() > MOST_OPEN / 2) drop(shared, farthest(shared));
  }

  /** Adds the part to its span, or counts why not. */
  private boolean add(OpenSpans spans) {
    if (!(part.time >= start && part.time < end)) {
      start = clock == null ? part.time : clock.start(part.time);
      end = clock == null ? part.time : clock.end(part.time);
    }
    Skip reason = screen(spans);
    if (reason == null) spans.add(part, start);
    else rows.skip(spans.key, reason, reason == Skip.LATE ? "its span is a row already" : null);
    return reason == null;
  }

  /** Takes out the values that would spoil a mean, and says why if none is left. */
  private @Nullable Skip screen(OpenSpans spans) {
    boolean opens = spans.current == null || spans.current.start != start;
    if (clock != null && opens && spans.isRow(start)) return Skip.LATE;
    Skip reason = null;
    boolean kept = part.inRun != null;
    for (int column = 0; column < part.columns; column++) {
      if (!part.has(column)) continue;
      Skip fault = fault(spans, column, part.values[column]);
      kept |= fault == null;
      if (fault == null) continue;
      reason = fault;
      part.values[column] = Double.NaN;
    }
    return kept ? null : reason;
  }

  private @Nullable Skip fault(OpenSpans spans, int column, double value) {
    if (Double.isNaN(value)) return Skip.MISSING;
    if (Double.isInfinite(value)) return Skip.DOMAIN;
    return clock != null && !keepsCodes && spans.isCode(column, value) ? Skip.NO_READING : null;
  }

  private Means farthest(OpenSpans spans) {
    boolean first = start - spans.open.firstKey() >= spans.open.lastKey() - start;
    return (first ? spans.open.firstEntry() : spans.open.lastEntry()).getValue();
  }

  /** Closes the latest of these spans that is whole, and all before it. Returns whether one is. */
  private boolean closeWhole(OpenSpans own, OpenSpans shared, NavigableMap<Double, Means> spans) {
    for (Means span : spans.descendingMap().values()) {
      gather(span, shared);
      if (rows.lacking() >= 0) continue;
      while (!own.open.isEmpty() && own.open.firstKey() <= span.start)
        close(own, shared, own.open.firstEntry().getValue());
      return true;
    }
    return false;
  }

  /** Puts a span's row together, and returns the span of the same time that serves all keys. */
  private @Nullable Means gather(Means span, OpenSpans shared) {
    Means common = shared.open.isEmpty() ? null : shared.open.get(span.start);
    for (int quantity = 0; quantity < rows.values.length; quantity++) {
      double mean = span.of(quantity);
      rows.values[quantity] = Double.isNaN(mean) && common != null ? common.of(quantity) : mean;
    }
    return common;
  }

  private void close(OpenSpans own, OpenSpans shared, Means span) {
    own.remove(span);
    Means common = gather(span, shared);
    Boolean inRun = span.inRun;
    if (inRun == null) inRun = inRunAt(span.start, shared);
    int lacking = rows.lacking();
    if (lacking < 0) {
      rows.add(own.key, span.start, inRun);
      own.noteRow(span.start);
      if (common != null) common.used = true;
    } else if (!span.isEmpty() || Boolean.FALSE.equals(inRun)) {
      rows.unpaired(own.key, lacking, span.start, inRun);
    }
  }

  /** What the readings for all keys last said of a run's condition, up to this span. */
  private static @Nullable Boolean inRunAt(double time, OpenSpans shared) {
    Map.Entry<Double, Means> latest = shared.inRun == null ? null : shared.open.floorEntry(time);
    if (latest == null) return null;
    return latest.getKey() == time ? latest.getValue().inRun : latest.getValue().endsInRun;
  }

  private void drop(OpenSpans shared, Means span) {
    shared.remove(span);
    if (!span.used && !span.isEmpty())
      rows.skip(shared.key, Skip.UNPAIRED, "no key has a reading in this span");
  }

  @Override
  public void end(HeldReadings held, HeldReadings shared) {
    OpenSpans own = (OpenSpans) held;
    for (Means span : List.copyOf(own.open.values())) {
      if ("".equals(own.key)) drop(own, span);
      else close(own, (OpenSpans) shared, span);
    }
  }
}
