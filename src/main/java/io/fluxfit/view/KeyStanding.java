package io.fluxfit.view;

import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Status;
import io.fluxfit.formula.Model;
import io.fluxfit.history.Chronicle;
import io.fluxfit.write.AnswerText;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the fleet's table knows of one key, all as of one moment. It is far smaller than a result,
 * and shares its history's moments with the fit. NaN stands for what is not known.
 */
final class KeyStanding {
  final String key;
  final String folded;
  final String sortable;
  final Status status;
  final List<Trouble> troubles;
  final long rows;

  /** When a live source last delivered a row, and the time of its latest row. */
  final double heardSeconds;

  final double latestSeconds;

  /** Of the parameters that its history has, with half the widths of their 95% intervals. */
  final double[] values;

  final double[] margins;
  final Chronicle history;

  /** NaN unless there are rows to spare, and zero if it is mere rounding. */
  final double rmse;

  /** Its reach in words, and how far off that is or else where. */
  final @Nullable String limit;

  final double distanceToLimit;

  /** That of the first optimizer. For the engine's thread. */
  static KeyStanding read(KeyedEngine engine, @Nullable String key) {
    return new KeyStanding(engine.settings(), engine.results(key).get(0), engine.history(key));
  }

  private KeyStanding(Settings settings, Result result, Chronicle history) {
    this.history = history;
    key = Objects.toString(result.key(), "");
    folded = KeyNames.folded(key);
    sortable = KeyNames.sortable(folded);
    status = result.status();
    troubles = Troubles.of(settings, result, history);
    rows = result.n();
    heardSeconds = result.history().lastArrival();
    Instant time = result.time();
    latestSeconds = time == null ? Double.NaN : time.toEpochMilli() / 1e3;
    List<String> names = history.parameters();
    boolean warm = status != Status.WARMING_UP;
    values = new double[names.size()];
    margins = new double[names.size()];
    List<Range> intervals = List.copyOf(result.intervals().values());
    for (int i = 0; i < values.length; i++) {
      values[i] = warm ? result.parameters().getOrDefault(names.get(i), Double.NaN) : Double.NaN;
      margins[i] = (intervals.get(i).high() - intervals.get(i).low()) / 2;
    }
    boolean spare = warm && rows > result.model().parameters().size();
    rmse = !spare ? Double.NaN : result.r2() == 1 ? 0 : result.rmse();
    limit = AnswerText.when(result);
    distanceToLimit = distance(result.reach(), result.model());
  }

  private static double distance(@Nullable Reach reach, Model model) {
    if (reach == null) return Double.NaN;
    boolean passes = reach.isTimed() || model.builtIn(Model.ROW) >= 0;
    return passes ? reach.remaining(reach.at()) : reach.at();
  }

  /** When it was last heard of: by arrival, or in a file by its latest row. */
  double lastSeconds() {
    return Double.isNaN(heardSeconds) ? latestSeconds : heardSeconds;
  }
}
