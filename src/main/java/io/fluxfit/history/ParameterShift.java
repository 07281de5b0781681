package io.fluxfit.history;

import io.fluxfit.fit.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter that is no longer what it was, by more than its intervals allow. A fit that forgets
 * follows such a drift and stays converged, so only its history can tell.
 *
 * @param from the earlier moment that is furthest from the latest, in its own errors, since a vague
 *     one would date the shift late
 * @param since the last moment at which the parameter was still about that
 */
public record ParameterShift(int parameter, FitMoment from, FitMoment since, FitMoment to) {
  /** Fewer rows say too little of their noise for their intervals to be judged by. */
  private static final int FEWEST_ROWS = 30;

  /** Within so many half-widths of its interval, an estimate is still about the same. */
  private static final double ABOUT = 2;

  /** Exact data leaves intervals of mere rounding, of this size beside the largest parameter. */
  private static final double ROUNDING = 1e-9;

  /**
   * The largest shift in a history, or null if there is none.
   *
   * @param least in half-widths of the 95% interval of the difference
   */
  public static @Nullable ParameterShift in(Chronicle history, double least) {
    List<FitMoment> firm =
        history.comparable().stream()
            .filter(moment -> moment.status == Status.CONVERGED && moment.count >= FEWEST_ROWS)
            .toList();
    if (firm.isEmpty()) return null;
    FitMoment to = firm.get(firm.size() - 1);
    int parameters = history.parameters().size();
    double rounding = rounding(to, parameters);
    ParameterShift found = null;
    double furthest = ABOUT;
    for (int parameter = 0; parameter < parameters; parameter++) {
      for (FitMoment from : firm) {
        double margin = Math.hypot(from.margin(parameter), to.margin(parameter)) + rounding;
        double gap = Math.abs(to.value(parameter) - from.value(parameter));
        double distance = gap / (from.margin(parameter) + rounding);
        if (!(gap > least * margin && distance > furthest)) continue;
        furthest = distance;
        found = new ParameterShift(parameter, from, lastLike(from, firm, parameter, rounding), to);
      }
    }
    return found;
  }

  /** Zero unless every interval is that narrow, as parameters may differ vastly in size. */
  private static double rounding(FitMoment moment, int parameters) {
    double largest = 0;
    double widest = 0;
    for (int i = 0; i < parameters; i++) {
      largest = Math.max(largest, Math.abs(moment.value(i)));
      widest = Math.max(widest, moment.margin(i));
    }
    return widest < ROUNDING * largest ? ROUNDING * largest : 0;
  }

  private static FitMoment lastLike(
      FitMoment from, List<FitMoment> moments, int parameter, double rounding) {
    double near = ABOUT * from.margin(parameter) + rounding;
    int last = moments.size() - 1;
    while (Math.abs(moments.get(last).value(parameter) - from.value(parameter)) > near) last--;
    return moments.get(last);
  }
}
