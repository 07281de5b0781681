package io.fluxfit.view;

import io.fluxfit.fit.Range;
import io.fluxfit.history.Chronicle;
import io.fluxfit.history.FitMoment;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One parameter of a history, framed so that a drift stands out and noise lies flat. */
final class ParameterTrace {
  private static final int WIDTH = 200;
  private static final int HEIGHT = 50;

  /** A frame is at least so many half-widths of the usual interval high. */
  private static final double FEWEST_MARGINS = 12;

  /** A fit is young until its interval is twice running within so many times the usual one. */
  private static final double YOUNG = 3;

  private final Chronicle history;
  private final int parameter;
  private final double usualMargin;

  /** The moments but for those of a young fit, whose wild estimates would flatten the rest. */
  private final List<FitMoment> settled = new ArrayList<>();

  ParameterTrace(Chronicle history, int parameter) {
    this.history = history;
    this.parameter = parameter;
    usualMargin = usualMargin();
    int settledSince = -1;
    List<FitMoment> moments = history.moments();
    for (int i = 0; i < moments.size(); i++) {
      FitMoment moment = moments.get(i);
      FitMoment next = moments.get(Math.min(i + 1, moments.size() - 1));
      if (isNarrow(moment) && (isNarrow(next) || next.restarts != moment.restarts))
        settledSince = moment.restarts;
      if (moment.restarts == settledSince && Double.isFinite(moment.value(parameter)))
        settled.add(moment);
    }
  }

  private boolean isNarrow(FitMoment moment) {
    return usualMargin == 0 || moment.margin(parameter) <= YOUNG * usualMargin;
  }

  /** The lower quartile, since youth and drift both widen intervals; 0 if there are none. */
  private double usualMargin() {
    double[] margins =
        history.moments().stream()
            .mapToDouble(moment -> moment.margin(parameter))
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    return margins.length == 0 ? 0 : margins[margins.length / 4];
  }

  /** What a chart should span, the latest interval included; ends of NaN if there is nothing. */
  Range frame() {
    Range values = values();
    if (settled.isEmpty()) return values;
    FitMoment last = settled.get(settled.size() - 1);
    double margin = last.margin(parameter) > 0 ? last.margin(parameter) : 0;
    return new Range(
        Math.min(values.low(), last.value(parameter) - margin),
        Math.max(values.high(), last.value(parameter) + margin));
  }

  private Range values() {
    DoubleSummaryStatistics values =
        settled.stream().mapToDouble(moment -> moment.value(parameter)).summaryStatistics();
    double middle = values.getMin() / 2 + values.getMax() / 2;
    double least = Math.max(FEWEST_MARGINS * usualMargin, 1e-9 * Math.abs(middle));
    double height = Math.max(values.getMax() - values.getMin() + 3 * usualMargin, least);
    return new Range(middle - height / 2, middle + height / 2);
  }

  /** An SVG path in a box of 200 by 50; empty if there are not two moments to join. */
  String sparkline() {
    ToDoubleFunction<FitMoment> place =
        history.goesByTime() ? moment -> moment.seconds : moment -> (double) moment.row;
    List<FitMoment> shown =
        settled.stream().filter(moment -> !Double.isNaN(place.applyAsDouble(moment))).toList();
    if (shown.size() < 2) return "";
    DoubleSummaryStatistics xs = shown.stream().mapToDouble(place).summaryStatistics();
    Range frame = values();
    double height = frame.high() - frame.low();
    StringBuilder path = new StringBuilder();
    for (FitMoment moment : shown) {
      double x = (place.applyAsDouble(moment) - xs.getMin()) / (xs.getMax() - xs.getMin());
      double y = height > 0 ? (frame.high() - moment.value(parameter)) / height : 0.5;
      path.append(path.isEmpty() ? 'M' : 'L').append(Math.round(WIDTH * x));
      path.append(' ').append(Math.round(HEIGHT * y));
    }
    return path.toString();
  }
}
