package io.fluxfit.view;

import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Span;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.history.Chronicle;
import io.fluxfit.history.FitMoment;
import io.fluxfit.history.Mark;
import io.fluxfit.history.ParameterShift;
import io.fluxfit.history.ResidualStretch;
import io.fluxfit.view.Trouble.Concern;
import io.fluxfit.write.Display;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with one key, from its result and its history. */
final class Troubles {
  /**
   * Changes and anomalies count in the latest quarter of the rows, or in so many if that is more.
   */
  private static final int RECENT_ROWS = 1_000;

  /** Noise alone gives one anomaly in 24,000 rows. */
  private static final int ROWS_TO_A_SPIKE = 2_000;

  /**
   * What counts as a shift, in half-widths of its interval. Alone it takes about six standard
   * errors, since a large fleet makes millions of comparisons. Where the fit has found a drift by
   * itself, and widened its intervals for it, a shift only says which parameter it is and since
   * when.
   */
  private static final double SHIFT = 3;

  private static final double SHIFT_OF_A_DRIFT = 1;

  private static final int FEWEST_SPIKES = 3;
  private static final double MOST_LOST = 0.1;

  /** Rows that are skipped for a fault of their own, and not by design. */
  private static final Set<Skip> FAULTS =
      EnumSet.of(
          Skip.MISSING,
          Skip.MALFORMED,
          Skip.DOMAIN,
          Skip.WEIGHT,
          Skip.LATE,
          Skip.FUTURE,
          Skip.MEMORY,
          Skip.NO_READING);

  private final Result result;
  private final Chronicle history;
  private final List<FitMoment> moments;
  private final List<Trouble> found = new ArrayList<>(0);

  private Troubles(Result result, Chronicle history) {
    this.result = result;
    this.history = history;
    moments = history.comparable();
  }

  /** The gravest first. */
  static List<Trouble> of(Settings settings, Result result, Chronicle history) {
    Troubles search = new Troubles(result, history);
    search.findInStatus();
    search.findLimit();
    search.findShift(Span.AUTO.equals(settings.find(Setting.HALF_LIFE)));
    search.findRecentEvents();
    search.findLostRows();
    search.findWarnings();
    search.found.sort(Comparator.comparing(Trouble::concern));
    return List.copyOf(search.found);
  }

  private void findInStatus() {
    switch (result.status()) {
      case STALE ->
          found.add(
              new Trouble(
                  Concern.STALE, "no reading has arrived", 0, result.history().lastArrival()));
      case DIVERGED -> addStatus(Concern.DIVERGED);
      case UNDETERMINED -> addStatus(Concern.UNDETERMINED);
      case CONVERGED -> {
        if (!result.usable()) found.add(new Trouble(Concern.UNUSABLE, result.reason()));
      }
      case WARMING_UP, CONVERGING -> {}
    }
  }

  private void addStatus(Concern concern) {
    int first = moments.size();
    Status status = result.status();
    while (first > 0 && moments.get(first - 1).status == status) first--;
    add(concern, result.reason(), first < moments.size() ? moments.get(first) : null);
  }

  private void add(Concern concern, String text, @Nullable FitMoment since) {
    found.add(Trouble.since(since, concern, text));
  }

  private void findLimit() {
    Reach reach = result.reach();
    if (reach == null || !reach.isTimed() || !(reach.at() <= reach.latest())) return;
    Instant time = reach.time();
    String text = "the curve has reached " + Display.number(reach.value(), 17);
    found.add(
        new Trouble(
            Concern.AT_LIMIT, text, 0, time == null ? Double.NaN : time.toEpochMilli() / 1e3));
  }

  /** The fit's own word of a drift, or null. */
  private @Nullable String drift(boolean picksHalfLife) {
    for (Warning warning : result.codedWarnings())
      if (warning.code() == Warning.Code.DRIFT) return warning.text();
    if (!(picksHalfLife && result.halfLife() > 0)) return null;
    return "its latest rows predict best, so the fit forgets with a half-life of "
        + Display.count(Math.round(result.halfLife()), "row");
  }

  private void findShift(boolean picksHalfLife) {
    String drift = drift(picksHalfLife);
    ParameterShift shift = ParameterShift.in(history, drift == null ? SHIFT : SHIFT_OF_A_DRIFT);
    if (shift == null) {
      if (drift != null) found.add(new Trouble(Concern.DRIFTED, drift));
      return;
    }
    int parameter = shift.parameter();
    double from = shift.from().value(parameter);
    double to = shift.to().value(parameter);
    double unit = Math.abs(to - from);
    String text =
        "%s has moved from %s to %s"
            .formatted(
                history.parameters().get(parameter),
                Display.measured(from, unit),
                Display.measured(to, unit));
    Mark change = changeJustAfter(shift.since());
    if (change == null) add(Concern.DRIFTED, text, shift.since());
    else found.add(new Trouble(Concern.DRIFTED, text, change.row(), change.seconds()));
  }

  /** One before the next moment, which dates a shift far more closely than the moments can. */
  private @Nullable Mark changeJustAfter(FitMoment moment) {
    long next = moments.get(moments.indexOf(moment) + 1).row;
    return changesAfter(moment.row).filter(mark -> mark.row() <= next).findFirst().orElse(null);
  }

  private Stream<Mark> changesAfter(long row) {
    return history.marks().stream()
        .filter(mark -> mark.cause() == Mark.Cause.CHANGE && mark.row() > row);
  }

  /** The rows that lead up to a change are anomalies too, so a change speaks for them. */
  private void findRecentEvents() {
    long all = moments.stream().mapToLong(moment -> moment.stretch.rows()).sum();
    long rows = 0;
    long spikes = 0;
    int first = moments.size();
    while (first > 0 && rows < Math.max(RECENT_ROWS, all / 4)) {
      first--;
      rows += moments.get(first).stretch.rows();
      spikes += moments.get(first).stretch.anomalies();
    }
    long after = first == 0 ? history.freshAfter() : moments.get(first - 1).row;
    List<Mark> changes = changesAfter(after).toList();
    if (!changes.isEmpty()) {
      String text = "the readings left the fit" + (changes.size() > 1 ? ", more than once" : "");
      found.add(new Trouble(Concern.CHANGED, text, changes.get(0).row(), changes.get(0).seconds()));
    } else if (spikes >= FEWEST_SPIKES && spikes * ROWS_TO_A_SPIKE >= rows) {
      String text =
          Display.count(spikes) + " anomalies in its latest " + Display.count(rows, "row");
      add(Concern.SPIKING, text, firstWithAnomalies(first));
    }
  }

  /** Goes back from the recent moments for as long as their like had anomalies too. */
  private FitMoment firstWithAnomalies(int recent) {
    int first = recent;
    while (moments.get(first).stretch.anomalies() == 0) first++;
    long quiet = 0;
    for (int earlier = first - 1; earlier >= 0 && quiet < ROWS_TO_A_SPIKE; earlier--) {
      ResidualStretch stretch = moments.get(earlier).stretch;
      quiet += stretch.rows();
      if ((long) stretch.anomalies() * ROWS_TO_A_SPIKE < quiet) continue;
      first = earlier;
      quiet = 0;
    }
    return moments.get(first);
  }

  private void findLostRows() {
    Map<Skip, Long> lost = new EnumMap<>(Skip.class);
    lost.putAll(result.history().skipped());
    lost.keySet().retainAll(FAULTS);
    long count = lost.values().stream().mapToLong(Long::longValue).sum();
    long all = count + result.history().observations();
    if (count <= MOST_LOST * all) return;
    String text = "of " + Display.count(all, "row") + ", " + Display.skipped(lost);
    found.add(new Trouble(Concern.LOSING_ROWS, text));
  }

  private void findWarnings() {
    for (Warning warning : result.codedWarnings()) {
      if (warning.code() != Warning.Code.DRIFT)
        found.add(new Trouble(Concern.WARNING, warning.text()));
    }
  }
}
