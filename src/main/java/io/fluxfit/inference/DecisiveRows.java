package io.fluxfit.inference;

import io.fluxfit.fit.Warning;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnExtremes.Extreme;
import io.fluxfit.ingest.NoReadingCodes;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a few rows, or one repeated value, that decide a fit. A value is suspect if it lies far
 * outside its column's others, or far off the curve. Suspects decide the fit if it suits the other
 * rows much worse than a fit of those alone does.
 */
final class DecisiveRows {
  /** Tukey's fences, at so many interquartile ranges of a column's distinct values. */
  private static final int FENCE = 5;

  /** A residual is wild beyond so many robust standard deviations. */
  private static final int WILD = 8;

  /** Suspects are few if they have at most so many values, or one part in so many of the sample. */
  private static final int FEW = 5;

  private static final int FEW_PARTS = 100;

  /** The least rise of the other rows' loss that matters. */
  private static final double LEAST_RISE = 0.2;

  private static final int CONCENTRATION_STEPS = 4;
  private static final double TIGHTER = 0.7;

  private static final int MOST_NAMED = 3;
  private static final int MOST_PARAMETERS_SHOWN = 4;
  private static final int HALF_LIVES = 50;

  /** A value in a column, and where it is, in words. */
  private record Suspect(int column, double value, Supplier<String> where) {}

  private final Learner learner;
  private final Problem problem;
  private final Rows sample;
  private final List<Suspect> suspects = new ArrayList<>(0);
  private final boolean[] out;
  private final long firstLine;

  private DecisiveRows(Learner learner, Evidence evidence) {
    this.learner = learner;
    sample = evidence.sample();
    problem = learner.problem;
    // A window keeps its rows in the order of their times.
    firstLine = problem.forgetting.windowed() ? 0 : evidence.extremes().firstLine(sample.size());
    out = new boolean[sample.size()];
  }

  /**
   * Null if there are none.
   *
   * @param bent whether the residuals have a pattern, as they do where wild rows have pulled the
   *     curve to themselves
   */
  static @Nullable Warning in(
      Learner learner, Evidence evidence, Residuals residuals, boolean bent) {
    if (evidence.sample().size() < learner.parameters.length + 3) return null;
    DecisiveRows fenced = new DecisiveRows(learner, evidence);
    List<Extreme> extremes = evidence.extremes().list();
    Model model = learner.problem.model;
    // A column that is read only in a lag does its harm there, and not in its own row.
    IntStream.concat(Arrays.stream(model.rightSidePlaces()), Arrays.stream(model.leftSidePlaces()))
        .filter(v -> v < model.columns().size() || model.isLag(v))
        .distinct()
        .sorted()
        .forEach(v -> fenced.fence(v, extremes));
    Warning outside = fenced.judge();
    if (outside != null) return outside;
    DecisiveRows check = new DecisiveRows(learner, evidence);
    boolean masked = bent || largest(residuals) > WILD / 2.0 * residuals.spread();
    if (!masked) return null;
    check.findWild(check.resistant(residuals), extremes);
    return check.judge();
  }

  private void fence(int column, List<Extreme> extremes) {
    double[] values = Arrays.copyOf(sample.values[column], sample.size());
    Arrays.sort(values);
    int distinct = 1;
    for (double value : values) if (value != values[distinct - 1]) values[distinct++] = value;
    if (distinct < 3) return;
    double lower = values[(distinct + 1) / 4];
    double upper = values[distinct - 1 - (distinct + 1) / 4];
    if (distinct == 3) {
      // Two levels and a third value: the nearer two are the levels.
      boolean lowPair = values[1] - values[0] < values[2] - values[1];
      lower = values[lowPair ? 0 : 1];
      upper = values[lowPair ? 1 : 2];
    }
    double low = lower - FENCE * (upper - lower);
    double high = upper + FENCE * (upper - lower);
    double horizon = problem.forgetting.horizon(HALF_LIVES);
    for (Extreme extreme : extremes) {
      boolean outside = extreme.value() < low || extreme.value() > high;
      if (extreme.column() == column && outside && extreme.age() < horizon)
        suspect(column, extreme.value(), where(extreme));
    }
    for (int row = 0; row < sample.size(); row++) {
      double value = sample.values[column][row];
      if (value >= low && value <= high) continue;
      out[row] = true;
      suspect(column, value, beside(column, row));
    }
  }

  private static double largest(Residuals residuals) {
    double largest = 0;
    for (double value : residuals.values) largest = Math.max(largest, Math.abs(value));
    return largest;
  }

  /**
   * The residuals of a fit that wild rows do not bend: concentration steps of least trimmed
   * squares, from the learner's fit, and from one without the target's most repeated value.
   */
  private Residuals resistant(Residuals own) {
    Residuals best = concentrated(own);
    double[] targets = sample.values[problem.model.columns().size() - 1];
    double repeated = mode(targets);
    Residuals unstuck = Double.isNaN(repeated) ? null : refitted(row -> targets[row] != repeated);
    return unstuck != null && unstuck.spread() < best.spread() ? unstuck : best;
  }

  private Residuals concentrated(Residuals start) {
    Residuals best = start;
    for (int step = 0; step < CONCENTRATION_STEPS; step++) {
      double[] sizes = Arrays.stream(best.values).map(Math::abs).toArray();
      double limit = Arrays.stream(sizes).sorted().toArray()[(3 * sizes.length - 1) / 4];
      Residuals next = refitted(row -> sizes[row] <= limit);
      // A fit that is only a little tighter has merely picked its rows.
      if (next == null || next.spread() > TIGHTER * best.spread()) break;
      best = next;
    }
    return best;
  }

  /** The value that most rows share, or NaN if none is repeated. */
  private double mode(double[] values) {
    double[] sorted = Arrays.copyOf(values, sample.size());
    Arrays.sort(sorted);
    double mode = Double.NaN;
    for (int i = 0, longest = 1; i + longest < sorted.length; i++) {
      for (; i + longest < sorted.length && sorted[i + longest] == sorted[i]; longest++)
        mode = sorted[i];
    }
    return mode;
  }

  /** The residuals of the whole sample under the best fit to some of it. */
  private @Nullable Residuals refitted(IntPredicate taken) {
    Rows rows = rows(taken);
    SampleFit fit =
        rows.size() < 2 * problem.parameters + 2 ? null : SampleFit.of(learner, rows, false);
    if (fit == null) return null;
    double[] parameters = fit.parameters().stream().mapToDouble(Double::doubleValue).toArray();
    return new Residuals(learner.workspace.linearizer, sample, parameters);
  }

  private Rows rows(IntPredicate taken) {
    Rows rows = new Rows(problem.variables, sample.size());
    for (int row = 0; row < sample.size(); row++)
      if (taken.test(row)) rows.append(sample, row, row + 1);
    return rows;
  }

  private void findWild(Residuals residuals, List<Extreme> extremes) {
    double limit = WILD * residuals.noise();
    int target = problem.model.columns().size() - 1;
    for (int row = 0; row < sample.size(); row++) {
      if (!(Math.abs(residuals.values[row]) > Math.max(limit, 1e6 * residuals.rounding))) continue;
      out[row] = true;
      double value = sample.values[target][row];
      for (Extreme extreme : extremes)
        if (extreme.column() == target && extreme.value() == value)
          suspect(target, value, where(extreme));
      suspect(target, value, beside(target, row));
    }
  }

  private void suspect(int column, double value, Supplier<String> where) {
    if (suspects.size() > most()) return;
    for (Suspect known : suspects) if (known.column == column && known.value == value) return;
    suspects.add(new Suspect(column, value, where));
  }

  private int most() {
    return Math.max(FEW, sample.size() / FEW_PARTS);
  }

  private static Supplier<String> where(Extreme extreme) {
    return () -> place(extreme);
  }

  private static String place(Extreme extreme) {
    String place =
        extreme.place() > 0 ? "line " + extreme.place() : "the fit's row " + -extreme.place();
    return extreme.count() == 1
        ? place
        : String.format(Locale.ROOT, "%,d rows, from %s", extreme.count(), place);
  }

  /** A sample has no lines, so unless it is the whole file, another value tells the row. */
  private Supplier<String> beside(int column, int row) {
    if (firstLine > 0) return () -> "line " + (firstLine + row);
    int other =
        column == problem.inputs[0] ? problem.model.columns().size() - 1 : problem.inputs[0];
    return () ->
        "where "
            + problem.model.variables().get(other)
            + " = "
            + NoReadingCodes.text(sample.values[other][row]);
  }

  private @Nullable Warning judge() {
    if (suspects.isEmpty()) return null;
    Rows others = rows(row -> !out[row]);
    if (suspects.size() > most() || others.size() < problem.parameters + 2) return null;
    if (!isMuchBetter(SampleFit.of(learner, others, false))) return null;
    SampleFit without = SampleFit.of(learner, others, true);
    return without == null
        ? null
        : new Warning(Warning.Code.DECISIVE_ROWS, words(without.parameters()));
  }

  private boolean isMuchBetter(@Nullable SampleFit best) {
    if (best == null || !(best.free() > 0)) return false;
    double rise = Math.max(LEAST_RISE, 2 * problem.chanceGain() / best.free());
    return best.learners() > best.lowest() * (1 + rise) + 1e-12 * best.totalSquares();
  }

  private String words(List<Double> without) {
    List<Suspect> named = suspects.subList(0, Math.min(MOST_NAMED, suspects.size()));
    boolean whole = sample.size() == learner.count();
    MathContext digits = new MathContext(whole ? 5 : 3);
    String values =
        named.stream()
            .map(
                one ->
                    problem.model.variables().get(one.column)
                        + " = "
                        + NoReadingCodes.text(one.value)
                        + " ("
                        + one.where.get()
                        + ")")
            .collect(Collectors.joining(", "));
    String fit =
        IntStream.range(0, Math.min(MOST_PARAMETERS_SHOWN, without.size()))
            .filter(j -> Double.isFinite(without.get(j)))
            .mapToObj(
                j ->
                    problem.model.parameters().get(j)
                        + " = "
                        + NoReadingCodes.text(
                            BigDecimal.valueOf(without.get(j)).round(digits).doubleValue()))
            .collect(Collectors.joining(", "));
    String codes =
        suspects.stream()
            .map(one -> "`missing " + NoReadingCodes.text(one.value) + "`")
            .distinct()
            .collect(Collectors.joining(" "));
    return "the fit is decided by "
        + values
        + (named.size() < suspects.size()
            ? " and " + (suspects.size() - named.size()) + " more"
            : whole || suspects.size() == 1 ? "" : " and perhaps more")
        + "; the other rows give "
        + (whole ? "" : "about ")
        + fit
        + ". If those are not readings, add "
        + codes;
  }
}
