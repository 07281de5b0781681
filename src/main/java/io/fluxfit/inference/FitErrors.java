package io.fluxfit.inference;

import io.fluxfit.fit.Errors;
import io.fluxfit.learn.Learner;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.memory.Blocks;
import io.fluxfit.memory.Inflation;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.ResidualMoments;
import io.fluxfit.memory.Summary;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.QuadraticSolver;
import io.fluxfit.solve.Workspace;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Works out the covariance of a fit, of the kind that its settings and its residuals call for. */
final class FitErrors {
  private final Workspace workspace;
  private final Problem problem;
  private final Memory memory;
  private final double[] parameters;

  /** By parameter: those whose error has no meaning. */
  private final boolean[] unknown;

  /** The parameters that the rows decide. */
  private final int free;

  /** What the latest {@link #covariance} chose. */
  ErrorChoice choice = ErrorChoice.CLASSICAL;

  FitErrors(Learner learner, Memory memory, boolean[] unknown, int free) {
    workspace = learner.workspace;
    problem = learner.problem;
    parameters = learner.parameters;
    this.memory = memory;
    this.unknown = unknown;
    this.free = free;
  }

  /**
   * The covariance, given the sum of the squared residuals and the solver's latest solution.
   *
   * @param minimum where that solution is
   * @param chosen a recent choice to go by, which spares the blocks
   */
  Covariance covariance(double squares, double[] minimum, @Nullable ErrorChoice chosen) {
    if (problem.loss.hasCorner()) return ofQuantile();
    Summary summary = memory.summary();
    QuadraticModel quadratic = workspace.quadratic(memory);
    double spare = summary.effectiveCount() - free;
    double least = Blocks.fewestSpare(problem);
    if (chosen != null) {
      choice = chosen;
    } else if (problem.errors != Errors.CLASSICAL && spare >= least) {
      double lowest = problem.loss.isSquared() ? quadratic.value(minimum) : squares;
      // Residuals that are mere rounding have patterns, which say nothing.
      if (lowest > QuadraticModel.NOISE_MARGIN * quadratic.noise(minimum))
        choose(memory.blocks(), summary, quadratic, lowest, minimum);
    }
    if (!problem.knowsNoise()) return estimated(summary, quadratic, squares);
    Covariance known = known(summary, quadratic);
    if (choice.inflation() == null) return known;
    Covariance robust = estimated(summary, quadratic, squares);
    // Residuals may show that the sigmas leave something out, but never that they are too large.
    return problem.errors == Errors.ROBUST || robust.hasErrorAbove(known) ? robust : known;
  }

  /** The covariance where the weights tell the size of the noise. */
  private Covariance known(Summary summary, QuadraticModel quadratic) {
    double variance = 1 / summary.meanWeight();
    double certain = Double.POSITIVE_INFINITY;
    return new Covariance(
        problem.layout.order,
        Errors.KNOWN,
        information(summary, quadratic),
        variance,
        summary.meanWeight(),
        new DegreesOfFreedom(certain, certain),
        unknown);
  }

  /** Rows past the limit on kept rows are left out, which errs on the safe side. */
  private Covariance ofQuantile() {
    double rows = Math.min(memory.keptRows(), memory.summary().effectiveCount());
    double width = QuantileBandwidth.of(workspace.linearizer, memory.kept(), memory.anchor(), rows);
    if (Double.isNaN(width) || problem.isWide()) return Covariance.none(problem.layout);
    Linearizer kernel = workspace.linearizer.withKernel();
    LinearizationPoint point = new LinearizationPoint(memory.anchor().parameters, width);
    Blocks blocks = memory.keptBlocks(kernel, point);
    Summary summary = blocks.total(kernel);
    QuadraticModel quadratic = workspace.quadratic(summary, point);
    double[] minimum = parameters.clone();
    workspace.solver().minimise(minimum, null, null);
    if (problem.errors != Errors.CLASSICAL) choose(blocks, summary, quadratic, Double.NaN, minimum);
    return estimated(summary, quadratic, Double.NaN);
  }

  private void choose(
      Blocks blocks, Summary summary, QuadraticModel quadratic, double squares, double[] minimum) {
    double[] anchor = quadratic.anchor();
    int[] order = problem.layout.order;
    double[] shift = new double[order.length];
    Arrays.setAll(shift, j -> minimum[order[j]] - anchor[order[j]]);
    double rows = summary.effectiveCount();
    double meanSquare =
        problem.loss.isSquared()
            ? squares / summary.mass()
            : summary.sums().scoreSquares() / summary.sums().weight();
    QuadraticSolver solver = workspace.solver();
    BlockScores scores =
        new BlockScores(
            blocks.summaries(),
            problem.layout,
            solver.reduced(),
            quadratic.softening(),
            shift,
            meanSquare * rows / (rows - free),
            summary.massSquares() / summary.mass());
    if (problem.loss.hasCorner()) scores.weighLevelsByRows();
    ResidualMoments moments = blocks.moments();
    choice =
        ErrorChoice.of(
            problem, scores, moments == null ? null : moments.read(anchor, minimum), rows);
  }

  /** The covariance where the residuals tell the size of the noise. */
  private Covariance estimated(Summary summary, QuadraticModel quadratic, double squares) {
    double rows = summary.effectiveCount();
    double freedom = rows - free;
    double variance =
        (problem.loss.isSquared() ? squares : robustSquares(summary))
            / summary.mass()
            * rows
            / freedom
            / summary.meanWeight();
    if (!(freedom > 0 && Double.isFinite(variance))) return Covariance.none(problem.layout);
    QrFactor information = information(summary, quadratic);
    Inflation inflation = choice.inflation();
    // A quantile says nothing of how far single readings stray.
    double readingFreedom = problem.loss.hasCorner() ? 0 : freedom;
    if (inflation == null)
      return new Covariance(
          problem.layout.order,
          Errors.CLASSICAL,
          information,
          variance,
          summary.meanWeight(),
          new DegreesOfFreedom(freedom, readingFreedom),
          unknown);
    inflation.applyTo(information);
    // The curve follows dependent noise, so a new reading strays further than the residuals do.
    double widening = 1 + inflation.extraParameters() / rows;
    information.fade(widening);
    double fewest = Collections.min(inflation.freedoms());
    readingFreedom = Math.min(readingFreedom, Math.max(fewest, 2 * inflation.independentRows()));
    return new Covariance(
        problem.layout.order,
        Errors.ROBUST,
        information,
        variance * widening,
        summary.meanWeight(),
        new DegreesOfFreedom(fewest, readingFreedom, inflation.freedoms()),
        unknown);
  }

  /** Rows that have faded count for less than their weights say, and a robust loss weighs down. */
  private QrFactor information(Summary summary, QuadraticModel quadratic) {
    QrFactor information = workspace.solver().reduced().copy();
    information.fade(
        summary.mass()
            / summary.massSquares()
            / summary.meanWeight()
            * (problem.loss.isSquared()
                ? 1
                : summary.mass() / (summary.sums().weight() * quadratic.softening())));
    return information;
  }

  /**
   * What stands in for the sum of squares in Huber's formula for the covariance of a robust fit.
   */
  private static double robustSquares(Summary summary) {
    double stiffness = summary.sums().curvature() / summary.mass();
    return stiffness > 0 ? summary.sums().scoreSquares() / (stiffness * stiffness) : Double.NaN;
  }
}
