package io.fluxfit.inference;

import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.DrawnRow;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.memory.Summary;
import io.fluxfit.solve.QuadraticModel;
import io.fluxfit.solve.Workspace;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of what it takes to draw one key's fit, so that drawing never holds up the engine. It can
 * be handed to another thread, and is for one thread at a time.
 */
public final class FitSnapshot {
  /** Rows, and which of their variables were written as dates and which as durations. */
  public record Drawn(List<DrawnRow> rows, BitSet dates, BitSet durations) {}

  /** The most rows that the loss of a nonlinear or robust fit is computed over. */
  static final int MOST_LOSS_ROWS = 2_000;

  private final List<Result> results;
  private final Problem problem;
  private final LinearizationPoint anchor;
  private final long count;

  /** The whole memory where that is a summary; else rows. */
  private final @Nullable Summary summary;

  private final Rows lossRows;
  private final Settings settings;
  private final ColumnOrder order;
  private final Workspace workspace;
  private @Nullable QuadraticModel quadratic;
  private Drawn drawn = new Drawn(List.of(), new BitSet(), new BitSet());

  FitSnapshot(
      Settings settings, ColumnOrder order, List<Result> results, Rows sample, Learner learner) {
    this.settings = settings;
    this.order = order;
    workspace = new Workspace(learner.workspace, new Linearizer(learner.problem));
    this.results = results;
    problem = learner.problem;
    count = learner.count();
    Memory memory = learner.memory();
    anchor = memory == null ? problem.origin : memory.anchor();
    summary = memory == null || problem.curved ? null : memory.summary().copy();
    lossRows = memory != null && problem.curved ? memory.kept().sample(MOST_LOSS_ROWS) : sample;
  }

  /** What the fit was built with. */
  public Settings settings() {
    return settings;
  }

  /** One result for each optimizer. */
  public List<Result> results() {
    return results;
  }

  /** Takes the rows to draw, and returns itself. */
  public FitSnapshot showing(Drawn rows) {
    drawn = rows;
    return this;
  }

  /** The rows to draw, with their variables in reading order. */
  public Drawn drawn() {
    return drawn;
  }

  /** A drawn row, in the order of {@code Model.variables()}; NaN for an unread column. */
  public double[] sampleRow(int index) {
    return order.toDeclared(drawn.rows.get(index).values.clone());
  }

  /** Whether {@link #loss} runs over all the data in memory, and not over a sample of it. */
  public boolean isLossExact() {
    return summary != null || lossRows.size() == count;
  }

  /** How many rows each call of {@link #loss} passes over; 0 where it reads a summary. */
  public int lossRows() {
    return summary == null ? lossRows.size() : 0;
  }

  /** Whether {@link #loss} is a polynomial of the second degree in the parameters. */
  public boolean isLossQuadratic() {
    return !problem.curved && settings.get(Setting.L1) == 0;
  }

  /** Where first-order rules begin, or null if that is searched for. */
  public double @Nullable [] start() {
    return workspace.starts.allNonlinearGiven() ? workspace.starts.orZero() : null;
  }

  /** The parameters of the least loss, or null where only a descent can find them. */
  public double @Nullable [] minimum() {
    if (summary == null || count <= problem.parameters || !quadratic(summary).isFinite())
      return null;
    double[] parameters = workspace.starts.orZero();
    workspace.solver().minimise(parameters, null, null);
    return parameters;
  }

  private QuadraticModel quadratic(Summary whole) {
    if (quadratic == null) quadratic = workspace.quadratic(whole, anchor);
    return quadratic;
  }

  /** The loss at any parameters, given in the model's order; NaN where it has no value. */
  public double loss(double... parameters) {
    if (parameters.length != problem.parameters) {
      throw new IllegalArgumentException(
          "got " + parameters.length + " values for " + problem.model.parameters());
    }
    if (count == 0) return Double.NaN;
    if (summary != null) return quadratic(summary).loss(parameters);
    double scale = Double.isNaN(anchor.scale) ? problem.loss.scale(Double.NaN) : anchor.scale;
    double now = lossRows.clock(lossRows.size() - 1);
    double sum = workspace.linearizer.sum(lossRows, new LinearizationPoint(parameters, scale), now);
    double mass = 0;
    for (int i = 0; i < lossRows.size(); i++)
      mass += problem.forgetting.decay(now - lossRows.clock(i));
    double loss =
        problem.loss.isSum()
            ? sum * (problem.forgetting.fades() ? 1 : (double) count / lossRows.size())
            : sum / mass;
    loss +=
        workspace.constraints.squaredPenalty(parameters)
            + workspace.constraints.absolutePenalty(parameters);
    return Double.isFinite(loss) ? loss : Double.NaN;
  }
}
