package io.fluxfit.inference;

import io.fluxfit.learn.Learner;
import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.IrlsSolver;
import io.fluxfit.solve.Minimum;
import io.fluxfit.solve.MultiStart;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.SearchBudget;
import io.fluxfit.solve.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The best fit to some rows, beside a learner's.
 *
 * @param lowest the sum of the loss at the best parameters
 * @param learners the same at the learner's
 * @param totalSquares the target's sum of squares about its mean
 * @param free the rows less the parameters
 */
record SampleFit(
    List<Double> parameters, double lowest, double learners, double totalSquares, double free) {
  /**
   * Null if the formula has no value on these rows.
   *
   * @param afresh whether to search for the minimum, and not only descend to it from the learner's
   */
  static @Nullable SampleFit of(Learner learner, Rows sample, boolean afresh) {
    Workspace workspace = learner.workspace;
    Problem problem = learner.problem;
    KeptRows rows = KeptRows.of(problem, sample);
    IrlsSolver irls = new IrlsSolver(workspace, rows, null);
    LinearizationPoint anchor =
        problem.curved ? new LinearizationPoint(learner.parameters, Double.NaN) : problem.origin;
    if (afresh && !problem.model.isLinear())
      anchor =
          MultiStart.run(
                  workspace,
                  rows,
                  learner.parameters,
                  workspace.starts.limit,
                  SearchBudget.after(sample.size()))
              .minimum()
              .anchor();
    Minimum start = irls.descent.evaluate(anchor);
    Minimum end = problem.curved ? irls.settle(start, false) : start;
    if (!end.isFinite()) return null;
    QuadraticModel quadratic = workspace.quadratic(end.summary(), end.anchor());
    double[] best = end.parameters().clone();
    if (!problem.curved) workspace.solver().minimise(best, null, null);
    double lowest = quadratic.sum(best);
    double here =
        problem.curved
            ? irls.descent.evaluate(end.anchor().movedTo(learner.parameters)).sum()
            : quadratic.sum(learner.parameters);
    return new SampleFit(
        Arrays.stream(best).boxed().toList(),
        lowest,
        here,
        end.summary().totalSquares(),
        end.summary().effectiveCount() - problem.parameters);
  }
}
