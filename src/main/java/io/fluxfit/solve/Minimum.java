package io.fluxfit.solve;

import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a local descent over some rows ended.
 *
 * @param value the sum that was minimised; infinite if the formula overflows there
 * @param sum the same, except that an absolute loss keeps its corner
 * @param noise how much of the value may be rounding
 * @param before the iterate that it came from, if any
 */
public record Minimum(
    LinearizationPoint anchor,
    Summary summary,
    double value,
    double sum,
    double noise,
    boolean converged,
    @Nullable Iterate before) {
  /** Values that differ by less than this share count as the same minimum. */
  private static final double TIE = 1e-6;

  /** A point that a descent accepted. Only the parameters are kept, since summaries are large. */
  static final class Iterate {
    private final double[] parameters;
    private final @Nullable Iterate before;

    private Iterate(Minimum point) {
      parameters = point.parameters();
      before = point.before;
    }
  }

  public double[] parameters() {
    return anchor.parameters;
  }

  public Minimum withConverged(boolean reached) {
    return new Minimum(anchor, summary, value, sum, noise, reached, before);
  }

  /** This point, as the next iterate after another. */
  public Minimum after(Minimum previous) {
    return new Minimum(anchor, summary, value, sum, noise, converged, new Iterate(previous));
  }

  /** This point, as the end of the path that led to another. */
  Minimum inPlaceOf(Minimum other) {
    return new Minimum(anchor, summary, value, sum, noise, converged, other.before);
  }

  /** The iterates before this one, from the start on. */
  public List<double[]> iterates() {
    List<double[]> path = new ArrayList<>();
    for (Iterate point = before; point != null; point = point.before) path.add(point.parameters);
    Collections.reverse(path);
    return path;
  }

  public boolean isFinite() {
    return Double.isFinite(value);
  }

  boolean isClearlyBelow(Minimum other) {
    return value + TIE * Math.abs(value) + QuadraticModel.NOISE_MARGIN * noise < other.value;
  }
}
