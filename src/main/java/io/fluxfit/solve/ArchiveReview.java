package io.fluxfit.solve;

import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the summaries of rows that are no longer kept are not holding a fit at a wrong
 * minimum.
 */
public final class ArchiveReview {
  private ArchiveReview() {}

  /**
   * Fits an even sample of all rows, archived or not. If that contradicts the memory's anchor or
   * its loss by more than sampling explains, it rebuilds the archive and anchors the memory at the
   * sample's minimum.
   *
   * @param search what a search for that minimum may take; null to only descend to it
   */
  public static boolean rebuilds(
      Workspace workspace, Memory memory, @Nullable SearchBudget search) {
    if (memory.archived() == 0 || !memory.isAnchored() || memory.borrowed()) return false;
    Problem problem = workspace.problem;
    KeptRows history = memory.kept().history();
    if (history.size() <= 2 * problem.parameters) return false;
    IrlsSolver irls = new IrlsSolver(workspace, history, null);
    Minimum best = irls.settle(irls.descent.evaluate(memory.anchor()), false);
    if (search != null && !problem.model.isLinear()) {
      LinearizationPoint found =
          MultiStart.run(
                  workspace, history, memory.anchor().parameters, workspace.starts.limit, search)
              .minimum()
              .anchor();
      Minimum rival = irls.settle(irls.descent.evaluate(found), false);
      if (irls.isClearlyLower(rival, best)) best = rival;
    }
    if (!best.isFinite()) return false;
    double gain =
        irls.descent.evaluate(best.anchor().movedTo(memory.anchor().parameters)).value()
            - best.value();
    double chance = problem.chanceGain();
    boolean regainsLoss = !workspace.knowsLoss(memory) && memory.hasAmpleSample();
    if (!regainsLoss
        && gain
            <= chance * workspace.quadratic(best.summary(), best.anchor()).variance()
                + QuadraticModel.NOISE_MARGIN * best.noise()) return false;
    memory.kept().archive.rebuild(workspace.linearizer, best.anchor());
    memory.anchorAt(best.anchor(), memory.kept().summarise(workspace.linearizer, best.anchor()));
    return true;
  }
}
