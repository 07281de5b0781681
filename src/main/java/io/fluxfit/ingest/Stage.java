package io.fluxfit.ingest;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;

/**
 * The rows on their way from a batch into a fit. One buffer serves all keys of an engine: an {@link
 * Intake} fills it, and its fit learns it before any other is offered rows.
 */
public final class Stage {
  public final Rows rows;
  final Problem problem;
  final DomainCheck domain;
  final Tally tally;
  final boolean needsTime;
  final boolean keepsCodes;

  /** The places of the built-in variables, or -1. */
  final int rowVariable;

  final int elapsedVariable;

  /** The place of each row in its batch, unless they are consecutive from {@link #from} on. */
  private final int[] places = new int[Rows.BLOCK];

  private int from;

  public Stage(Linearizer linearizer, Tally tally, Settings settings) {
    this.tally = tally;
    needsTime = settings.needsTime();
    keepsCodes = settings.get(Setting.KEEP_CODES);
    problem = linearizer.problem;
    rows = new Rows(problem.variables, 1);
    domain = new DomainCheck(linearizer);
    rowVariable = problem.model.builtIn(Model.ROW);
    elapsedVariable = problem.model.builtIn(Model.ELAPSED);
  }

  /** The place in its batch of a staged row. */
  public int place(int staged) {
    return from >= 0 ? from + staged : places[staged];
  }

  /** Says that the rows that were written are so many consecutive ones from this place on. */
  void setRun(int first, int count) {
    from = first;
    rows.setSize(count);
  }

  /** Keeps the row that was written after the last. */
  void add(int place) {
    from = -1;
    places[rows.size()] = place;
    rows.setSize(rows.size() + 1);
  }

  /** Drops the rows that the latest {@link DomainCheck#check} found outside. */
  void dropOutsideDomain() {
    int kept = 0;
    for (int i = 0; i < rows.size(); i++) {
      if (domain.isOutside(i)) continue;
      rows.copy(rows, i, kept, 1);
      places[kept++] = place(i);
    }
    from = -1;
    rows.setSize(kept);
  }
}
