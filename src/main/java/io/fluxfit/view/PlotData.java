package io.fluxfit.view;

import io.fluxfit.formula.Model;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.write.OptimizerRank;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the plots of one key are drawn from: a snapshot and the optimizers' paths. It shares nothing
 * with the engine, and is for one thread at a time.
 */
final class PlotData {
  final FitSnapshot snapshot;
  final String version;
  final Model model;
  final List<OptimizerPath> paths;

  /** The parameters that simulated data was made with; else null. */
  final double @Nullable [] truth;

  /** The optimizer that {@link OptimizerRank} puts first. */
  final OptimizerPath best;

  /** The values at which a surface holds the parameters that are not on its axes. */
  final double @Nullable [] held;

  /** The minimum where that is known, else the best point so far. */
  final double @Nullable [] optimum;

  PlotData(EngineCopies.Copy copy, Map<String, Double> trueValues) {
    snapshot = copy.snapshot();
    version = copy.version();
    model = snapshot.settings().model();
    paths = copy.paths().stream().map(path -> path.fromStart(snapshot)).toList();
    truth =
        trueValues.keySet().containsAll(model.parameters())
            ? model.parameters().stream()
                .mapToDouble(name -> trueValues.getOrDefault(name, Double.NaN))
                .toArray()
            : null;
    best = OptimizerRank.best(paths, path -> OptimizerRank.of(path.result()));
    List<PathPoint> points = best.points();
    if (points.isEmpty()) held = null;
    else if (!best.diverged()) held = points.get(points.size() - 1).parameters;
    else
      held = points.stream().min(Comparator.comparingDouble(p -> p.loss)).orElseThrow().parameters;
    double[] minimum = snapshot.minimum();
    optimum = minimum == null ? held : minimum;
  }

  /** The optimizer of this name, or the first. */
  OptimizerPath path(@Nullable String optimizer) {
    return paths.stream()
        .filter(path -> path.result().optimizer().equals(optimizer))
        .findFirst()
        .orElse(paths.get(0));
  }

  /** A parameter's place, or {@code otherwise} if there is no such name. */
  int place(@Nullable String parameter, int otherwise) {
    int place = parameter == null ? -1 : model.parameters().indexOf(parameter);
    return place < 0 ? otherwise : place;
  }
}
