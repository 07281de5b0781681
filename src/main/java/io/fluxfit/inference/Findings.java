package io.fluxfit.inference;

import io.fluxfit.fit.Status;
import io.fluxfit.fit.Warning;
import io.fluxfit.learn.Learner;
import io.fluxfit.solve.Residuals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the latest trial of a fit on its rows has shown. It costs more than the rest of a result.
 */
public final class Findings {
  List<Warning> warnings = List.of();

  /** Why the fit cannot be used, if so. */
  @Nullable String fault;

  void renew(Learner learner, FitStatistics statistics, Evidence evidence, boolean finished) {
    warnings = new ArrayList<>(0);
    boolean converged = learner.status() == Status.CONVERGED;
    fault = SampleCheck.fault(learner, evidence.sample());
    String edge = DomainEdge.describe(learner, evidence.sample());
    if (edge != null && finished && !converged && fault == null) fault = edge;
    if (edge != null) warnings.add(new Warning(Warning.Code.DOMAIN_EDGE, edge));
    if (converged && !learner.workspace.constraints.penalised && evidence.sample().size() > 0) {
      Residuals residuals =
          new Residuals(learner.workspace.linearizer, evidence.sample(), learner.parameters);
      List<Warning> patterns = ResidualDiagnostics.in(learner, statistics, evidence, residuals);
      // Wild rows bend the curve, and so leave a pattern that is not the formula's fault.
      Warning decisive = DecisiveRows.in(learner, evidence, residuals, !patterns.isEmpty());
      warnings.addAll(decisive == null ? patterns : List.of(decisive));
      ParameterDrift drift = statistics.choice.drift();
      if (drift == null) return;
      Warning moved =
          drift.warning(learner.problem.forgetting, decisive != null || !patterns.isEmpty());
      if (moved != null) warnings.add(moved);
    }
  }
}
