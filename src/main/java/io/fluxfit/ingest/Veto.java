package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RowVariables.Origin;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a fit could not learn, without fitting. Show it every row in order. */
public final class Veto {
  private final RowVariables variables;
  private final DomainCheck domain;
  private final Rows block;
  private final int[] inputs;
  private final int[] targets;
  private final boolean needsTime;

  /** For batches of these columns. */
  public Veto(Settings settings, List<String> columns) {
    Problem problem = new Problem(settings);
    Model model = problem.model;
    variables = new RowVariables(model, columns, key -> Origin.FRESH, true);
    domain = new DomainCheck(new Linearizer(problem));
    block = new Rows(problem.variables, Rows.BLOCK);
    inputs = model.rightSidePlaces();
    targets = model.leftSidePlaces();
    needsTime = settings.needsTime();
  }

  /** Gives a reason to each row that it could not learn and that has none yet. */
  public void cast(Batch batch, @Nullable Skip[] reasons) {
    for (int from = 0; from < batch.size(); from += Rows.BLOCK) {
      int size = Math.min(Rows.BLOCK, batch.size() - from);
      for (int i = 0; i < size; i++) {
        double[] values = variables.next(batch, from + i);
        for (int v = 0; v < values.length; v++) block.values[v][i] = values[v];
        if (reasons[from + i] == null) reasons[from + i] = fault(batch, from + i);
      }
      block.setSize(size);
      if (domain.check(block) == 0) continue;
      for (int i = 0; i < size; i++)
        if (reasons[from + i] == null && domain.isOutside(i)) reasons[from + i] = Skip.DOMAIN;
    }
  }

  private @Nullable Skip fault(Batch batch, int row) {
    if (needsTime && !DomainCheck.isUsable(batch.time(row))) return Skip.MISSING;
    int place = variables.unusableAmong(inputs);
    if (place < 0) place = variables.unusableAmong(targets);
    if (place >= 0) return variables.reason(place);
    double weight = batch.weight(row);
    if (weight > 0 && DomainCheck.isUsable(weight)) return null;
    return Double.isNaN(weight) ? Skip.MISSING : Skip.WEIGHT;
  }
}
