package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows that no fit learns the variables that an {@link Intake} would: their columns, {@code
 * row}, {@code elapsed}, lags and unwraps. Show it every row in order. For one thread.
 */
public final class RowVariables {
  /**
   * Where a key's counters stand.
   *
   * @param firstTime where {@code elapsed} counts from; NaN for the next row's time
   */
  public record Origin(long nextRow, double firstTime) {
    public static final Origin FRESH = new Origin(0, Double.NaN);
  }

  private final class Counters {
    final @Nullable RowHistory history = RowHistory.of(model);
    long nextRow;
    double firstTime;

    Counters(Origin origin) {
      nextRow = origin.nextRow;
      firstTime = origin.firstTime;
    }
  }

  private final Model model;
  private final Function<@Nullable String, Origin> origins;
  private final Map<@Nullable String, Counters> byKey = new HashMap<>();
  private final int[] sources;
  private final double[] variables;
  private final int rowVariable;
  private final int elapsedVariable;

  /** For batches of these columns. One of the model's that is not among them is NaN. */
  public RowVariables(
      Model model, List<String> columns, Function<@Nullable String, Origin> origins) {
    this.model = model;
    this.origins = origins;
    sources = model.columns().stream().mapToInt(columns::indexOf).toArray();
    variables = new double[model.variables().size()];
    rowVariable = model.builtIn(Model.ROW);
    elapsedVariable = model.builtIn(Model.ELAPSED);
  }

  /** Whether a row with this mark from its source is one of its key's rows, if only a bad one. */
  public static boolean counts(@Nullable Skip mark) {
    return mark == null || mark == Skip.MISSING || mark == Skip.MALFORMED;
  }

  /** The row's values of {@link Model#variables}, valid until the next call. */
  public double[] next(Batch batch, int row) {
    for (int v = 0; v < sources.length; v++)
      variables[v] = sources[v] < 0 ? Double.NaN : batch.get(sources[v], row);
    if (variables.length == sources.length || !counts(batch.skipped(row))) return variables;
    Counters counters =
        byKey.computeIfAbsent(batch.key(row), key -> new Counters(origins.apply(key)));
    double time = model.needsTime() ? batch.time(row) : 0;
    boolean readable = batch.skipped(row) == null && DomainCheck.isUsable(time);
    if (readable && Double.isNaN(counters.firstTime)) counters.firstTime = time;
    if (rowVariable >= 0) variables[rowVariable] = (double) counters.nextRow++;
    if (elapsedVariable >= 0) variables[elapsedVariable] = time - counters.firstTime;
    if (counters.history == null) return variables;
    if (readable) counters.history.advance(variables, time);
    else counters.history.skipRow();
    if (!readable) Arrays.fill(variables, sources.length, variables.length, Double.NaN);
    return variables;
  }

  /** The first of these places at which the latest row has no usable value, or -1. */
  public int unusableAmong(int[] places) {
    for (int v : places) if (!DomainCheck.isUsable(variables[v])) return v;
    return -1;
  }

  /** What is wrong at such a place. */
  public Skip reason(int place) {
    if (!Double.isNaN(variables[place])) return Skip.DOMAIN;
    return model.isLag(place) ? Skip.NO_HISTORY : Skip.MISSING;
  }

  /** The same in words. */
  public String problem(int place) {
    String name = place == elapsedVariable ? "the time" : model.variables().get(place);
    return switch (reason(place)) {
      case DOMAIN -> name + " is too large";
      case NO_HISTORY -> "there is no earlier value for " + name;
      default -> name + " is missing";
    };
  }
}
