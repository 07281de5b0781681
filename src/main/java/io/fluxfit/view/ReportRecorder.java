package io.fluxfit.view;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Totals;
import io.fluxfit.write.OutlierTable;
import io.fluxfit.write.ResultTable;
import io.fluxfit.write.ResultTable.ResultRow;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps for a report what the engine no longer has at the end: the outliers, the results of
 * finished runs and of expired keys, and how many rows came from saved state.
 */
final class ReportRecorder implements FitObserver {
  private static final int MOST_RESULTS = 100_000;

  private record FitName(@Nullable String key, String optimizer) {}

  private record Kept(FitName name, long run, long observations, ResultRow row) {}

  private final OutlierTable outliers = new OutlierTable();

  /** The oldest first. */
  private final Set<Kept> results = new LinkedHashSet<>();

  private final Map<FitName, Kept> latest = new HashMap<>();
  private long leftOut;
  private boolean periodic;
  private boolean restoring;
  private long restoredRows;

  /** Null where every result is still there at the end. */
  private @Nullable ResultTable table;

  @Override
  public synchronized FitObserver forEngine(Settings settings) {
    periodic = settings.find(Setting.EVERY) != null;
    if (settings.hasRuns() || settings.find(Setting.EXPIRE_AFTER) != null)
      table = new ResultTable(settings, true);
    return this;
  }

  @Override
  public void onEvent(Event event) {
    if (event instanceof Anomaly anomaly) keep(anomaly);
    else if (event instanceof Result result) keep(result);
  }

  @Override
  public synchronized void onRestored() {
    restoring = true;
  }

  @Override
  public synchronized void onCaughtUp(Totals totals) {
    if (restoring) restoredRows = totals.rows();
    restoring = false;
  }

  private synchronized void keep(Anomaly anomaly) {
    outliers.add(anomaly);
  }

  private synchronized void keep(Result result) {
    if (table == null) return;
    FitName name = new FitName(result.key(), result.optimizer());
    Kept kept = new Kept(name, result.run(), result.history().observations(), table.row(result));
    Kept before = latest.put(name, kept);
    // A key that comes back after it expired counts its observations anew.
    if (periodic
        && before != null
        && before.run == kept.run
        && before.observations <= kept.observations) results.remove(before);
    results.add(kept);
    if (results.size() <= MOST_RESULTS) return;
    Kept oldest = results.iterator().next();
    results.remove(oldest);
    latest.remove(oldest.name, oldest);
    leftOut++;
  }

  /** The results in the order of their coming, without the latest of each of these keys. */
  synchronized List<ResultRow> resultsBut(Set<@Nullable String> keys) {
    List<ResultRow> rows = new ArrayList<>();
    for (Kept kept : results)
      if (!keys.contains(kept.name.key) || !kept.equals(latest.get(kept.name))) rows.add(kept.row);
    return rows;
  }

  /** How many earlier results there was no room for. */
  synchronized long leftOut() {
    return leftOut;
  }

  synchronized long restoredRows() {
    return restoredRows;
  }

  synchronized String outliers(ZoneId zone) {
    return outliers.markup(zone);
  }
}
