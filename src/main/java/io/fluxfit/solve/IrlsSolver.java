package io.fluxfit.solve;

import io.fluxfit.loss.LossFunction;
import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Takes a point near a minimum all the way there, under any loss, by iteratively reweighted least
 * squares (IRLS). A robust loss has a scale that depends on the answer, so it descends and
 * estimates the scale again until both have settled.
 */
public final class IrlsSolver {
  private static final int SCALE_SAMPLE = 50_000;

  /** The most iterations of a descent to every digit, and of one on a stream. */
  private static final int EXACT_STEPS = 500;

  private static final int STREAM_STEPS = 30;

  /** The relative change below which the scale has settled, likewise. */
  private static final double EXACT_SCALE = 1e-7;

  private static final double STREAM_SCALE = 1e-2;

  /** While the scale still moves, a descent stops this many standard errors from its minimum. */
  private static final double ROUGH = 0.1;

  /** A corner's rounding shrinks by this factor in each round, down to a share of the noise. */
  private static final int SHARPENING = 5;

  private static final double SHARPEST = 1e-9;

  private final Workspace workspace;
  private final LossFunction loss;
  private final KeptRows rows;
  public final LevenbergMarquardt descent;
  private @Nullable Rows sample;
  private double step = Double.NaN;

  public IrlsSolver(Workspace workspace, KeptRows rows, double @Nullable [] floors) {
    this.workspace = workspace;
    this.loss = workspace.problem.loss;
    this.rows = rows;
    descent = new LevenbergMarquardt(workspace, rows, floors);
  }

  /**
   * Settles from an evaluated point.
   *
   * @param exact to every digit, and not just to a small part of a standard error
   */
  public Minimum settle(Minimum start, boolean exact) {
    double tolerance = exact ? LevenbergMarquardt.EXACT : LevenbergMarquardt.NEAR;
    int steps = exact ? EXACT_STEPS : STREAM_STEPS;
    if (!start.isFinite() || loss.isSquared()) return descent.descend(start, tolerance, steps);
    if (loss.hasCorner()) return sharpen(start, exact);
    Minimum here = start;
    boolean cold = Double.isNaN(start.anchor().scale);
    if (cold || Double.isNaN(loss.argument())) {
      for (int round = 0; round < steps / 2; round++) {
        double scale = estimatedScale(here.parameters());
        double change = Math.abs(scale / here.anchor().scale - 1);
        // A given scale is reached from above, so that a poor start does not pick the outliers.
        if (change < (exact ? EXACT_SCALE : STREAM_SCALE) || scale < loss.argument()) break;
        double enough =
            Double.isNaN(change) ? ROUGH : Math.max(tolerance, Math.min(ROUGH, change / 4));
        here = descent.descend(descent.resume(here, scale), enough, steps);
      }
    }
    if (cold && !Double.isNaN(loss.argument())) here = descent.resume(here, loss.argument());
    return descent.descend(here, tolerance, steps);
  }

  /** Rounds the corner of an absolute loss less and less. */
  private Minimum sharpen(Minimum start, boolean exact) {
    Residuals residuals = residuals(start.parameters());
    double spread = residuals.spread();
    // On a stream the corner stays as round as the fit is uncertain, so that new rows can move it.
    double finest =
        Math.max(
            residuals.rounding, exact ? SHARPEST * spread : spread / (10 * Math.sqrt(rows.size())));
    double scale = Double.isNaN(start.anchor().scale) ? SHARPENING * spread : start.anchor().scale;
    Minimum here = start;
    do {
      scale = Math.max(finest, scale / SHARPENING);
      here = descent.descend(descent.resume(here, scale), 0.1 / Math.sqrt(rows.size()), 100);
    } while (scale > finest && here.isFinite());
    return here;
  }

  /** Whether the first is clearly the lower minimum; robust ones are compared at one scale. */
  public boolean isClearlyLower(Minimum first, Minimum second) {
    double scale = Math.min(first.anchor().scale, second.anchor().scale);
    if (Double.isNaN(scale)) return first.isClearlyBelow(second);
    return descent.resume(first, scale).isClearlyBelow(descent.resume(second, scale));
  }

  /** The scale of a robust loss at these parameters; NaN for a squared loss. */
  public double scale(double[] parameters) {
    if (loss.isSquared()) return Double.NaN;
    return Double.isNaN(loss.argument()) ? estimatedScale(parameters) : loss.argument();
  }

  private double estimatedScale(double[] parameters) {
    Residuals residuals = residuals(parameters);
    if (Double.isNaN(step)) step = residuals.step();
    return loss.tuningConstant() * residuals.noise(step);
  }

  private Residuals residuals(double[] parameters) {
    if (sample == null) sample = rows.sample(SCALE_SAMPLE);
    descent.work += 4L * sample.size();
    return new Residuals(workspace.linearizer, sample, parameters);
  }
}
