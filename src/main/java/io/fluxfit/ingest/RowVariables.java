package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Range;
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
   * @param unwraps the first and the latest value of each unwrap; none to start afresh
   */
  public record Origin(long nextRow, double firstTime, List<List<Double>> unwraps) {
    public static final Origin FRESH = new Origin(0, Double.NaN, List.of());
  }

  private final class Counters {
    final @Nullable RowHistory history = RowHistory.of(model);
    final ReadingRange[] ranges =
        new ReadingRange[history == null || keepsCodes ? 0 : sources.length];
    long nextRow;
    double firstTime;

    Counters(Origin origin) {
      Arrays.setAll(ranges, column -> new ReadingRange());
      nextRow = origin.nextRow;
      firstTime = origin.firstTime;
      if (history != null) history.carryOn(origin.unwraps);
    }
  }

  private final Model model;
  private final Function<@Nullable String, Origin> origins;
  private final Map<@Nullable String, Counters> byKey = new HashMap<>();
  private final int[] sources;
  private final double[] variables;
  private final boolean keepsCodes;
  private final int rowVariable;
  private final int elapsedVariable;

  /**
   * For batches of these columns. One of the model's that is not among them is NaN.
   *
   * @param keepsCodes whether {@link NoReadingCodes} are readings, or were taken out before
   */
  public RowVariables(
      Model model,
      List<String> columns,
      Function<@Nullable String, Origin> origins,
      boolean keepsCodes) {
    this.keepsCodes = keepsCodes;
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
    readColumns(batch, row);
    boolean lent = RowHistory.isLent(batch, row);
    if (variables.length == sources.length || !(lent || counts(batch.skipped(row))))
      return variables;
    Counters counters =
        byKey.computeIfAbsent(batch.key(row), key -> new Counters(origins.apply(key)));
    if (lent) {
      Arrays.fill(variables, sources.length, variables.length, Double.NaN);
      blankCodes(counters.ranges);
      if (counters.history != null) counters.history.lend(variables, batch.time(row));
      return variables;
    }
    double time = model.needsTime() ? batch.time(row) : 0;
    boolean readable = batch.skipped(row) == null && DomainCheck.isUsable(time);
    if (readable && Double.isNaN(counters.firstTime)) counters.firstTime = time;
    if (rowVariable >= 0) variables[rowVariable] = (double) counters.nextRow++;
    if (elapsedVariable >= 0) variables[elapsedVariable] = time - counters.firstTime;
    if (counters.history == null) return variables;
    if (readable) {
      blankCodes(counters.ranges);
      counters.history.advance(variables, time);
      readColumns(batch, row);
    } else {
      counters.history.skipRow();
      Arrays.fill(variables, sources.length, variables.length, Double.NaN);
    }
    return variables;
  }

  private void readColumns(Batch batch, int row) {
    for (int v = 0; v < sources.length; v++)
      variables[v] = sources[v] < 0 ? Double.NaN : batch.get(sources[v], row);
  }

  /** A code for no reading must not enter the lags and unwraps. */
  private void blankCodes(ReadingRange[] ranges) {
    for (int v = 0; v < ranges.length; v++) {
      if (ranges[v].rejects(variables[v])) variables[v] = Double.NaN;
      else ranges[v].note(variables[v]);
    }
  }

  /** The first of these places at which the latest row has no usable value, or -1. */
  int unusableAmong(int[] places) {
    for (int v : places) if (!DomainCheck.isUsable(variables[v])) return v;
    return -1;
  }

  /** What is wrong at such a place. */
  Skip reason(int place) {
    if (!Double.isNaN(variables[place])) return Skip.DOMAIN;
    return model.isLag(place) ? Skip.NO_HISTORY : Skip.MISSING;
  }

  /**
   * What is wrong with the latest row at any of these places, in words; null if nothing is.
   *
   * @param fitted the span of each variable that was fitted
   */
  public @Nullable String problem(int[] places, List<Range> fitted) {
    int unusable = unusableAmong(places);
    if (unusable >= 0) return describe(unusable);
    for (int v : places) {
      String code = code(v, fitted.get(v).low(), fitted.get(v).high());
      if (code != null) return code;
    }
    return null;
  }

  /**
   * Says so if the latest row has a code here, and readings within these limits are far from it.
   */
  public @Nullable String code(int place, double low, double high) {
    if (keepsCodes || !ReadingRange.isCode(variables[place], low, high)) return null;
    return "%s in %s is a code for no reading"
        .formatted(NoReadingCodes.text(variables[place]), model.variables().get(place));
  }

  private String describe(int place) {
    String name = place == elapsedVariable ? "the time" : model.variables().get(place);
    return switch (reason(place)) {
      case DOMAIN -> name + " is too large";
      case NO_HISTORY -> "there is no earlier value for " + name;
      default -> name + " is missing";
    };
  }
}
