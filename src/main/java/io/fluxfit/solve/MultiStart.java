package io.fluxfit.solve;

import io.fluxfit.memory.KeptRows;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Rows;
import io.fluxfit.memory.Summary;
import io.fluxfit.solve.FrequencyScan.Frequency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * A multi-start search for the lowest least-squares minimum of a nonlinear formula, on a sample of
 * the rows.
 *
 * <p>Each attempt ranks some draws, with the linear parameters solved exactly, and descends from
 * the best. Fresh attempts come first; later ones scan a frequency, or redraw one or two parameters
 * of the best fit so far. Every attempt has a seed of its own, so the cores do not change the
 * outcome.
 */
public final class MultiStart {
  /**
   * The winner.
   *
   * @param origin the best of the undescended points that lead there
   * @param confirmed whether it is the minimum that the incumbent leads to
   * @param shortcut whether the origin is much nearer to it than the incumbent is
   * @param lead how far, at the least, the next lowest minimum is above it, in variances
   * @param cost in the units of a {@link SearchBudget}
   * @param cutShort whether the budget left something untried
   */
  public record Outcome(
      Minimum minimum,
      LinearizationPoint origin,
      boolean confirmed,
      boolean shortcut,
      int starts,
      int agreed,
      double lead,
      long cost,
      boolean cutShort) {
    private Outcome unfinished() {
      return new Outcome(minimum, origin, confirmed, shortcut, starts, agreed, lead, cost, true);
    }
  }

  private record Attempt(LinearizationPoint origin, double rank, Minimum end, long cost) {}

  public static final int SAMPLE = 600;
  private static final int RANKING_SAMPLE = 150;
  private static final int MOST_CYCLES = 8_192;
  private static final int STEPS = 60;

  /** The rows on which a minimum from the search is refined, or close rivals are compared. */
  public static final int LARGE_SAMPLE = 20 * SAMPLE;

  /** An attempt stops this many standard errors from its minimum. */
  private static final double TOLERANCE = LevenbergMarquardt.CLOSE / 10;

  /** Draws for each attempt and fresh attempts grow with the nonlinear parameters, up to these. */
  private static final int MOST_DRAWS = 100;

  private static final int MOST_FRESH_ATTEMPTS = 40;

  /** A simple search ends if so many fresh attempts all confirm the first. */
  private static final int CONFIRMATIONS = 2;

  private static final int MOST_ROUNDS = 12;
  private static final int MOST_MUTATIONS = 24;
  private static final int MOST_CROSSOVERS = 16;
  private static final int DRAWS_PER_VARIATION = 40;

  /** Minima within this factor of the lowest are too close for the sample to rank. */
  private static final double CLOSE_RIVAL = 1.1;

  /** Curves that differ by less than this many variances in all count as one. */
  private static final int SAME_CURVE = 9;

  /** The budget is looked at after so many attempts, which share the cores. */
  private static final int WAVE = 4;

  private static final int FEWEST_STEPS = 8;

  private final Workspace workspace;
  private final Problem problem;
  private final KeptRows all;
  private final KeptRows sample;
  private final KeptRows ranking;
  private final Rows rows;
  private final StartSampler draws;
  private final FrequencyScan frequencies;
  private final int[] nonlinear;
  private final List<Attempt> attempts = new ArrayList<>();
  private final SplittableRandom seeds;
  private final SearchBudget budget;

  private MultiStart(Workspace workspace, KeptRows all, int size, SearchBudget budget) {
    this.budget = budget;
    this.workspace = workspace;
    this.problem = workspace.problem;
    this.all = all;
    rows =
        problem.loss.isSquared()
            ? all.sample(size)
            : HampelFilter.removed(workspace.linearizer, all.sample(size));
    sample = KeptRows.of(problem, rows);
    ranking = sample.thinned(size * RANKING_SAMPLE / SAMPLE);
    draws = new StartSampler(workspace.linearizer, workspace.constraints, rows);
    frequencies = new FrequencyScan(problem, workspace.constraints, workspace.starts.given, rows);
    nonlinear = Arrays.copyOfRange(problem.layout.order, problem.layout.linear, problem.parameters);
    seeds = new SplittableRandom(workspace.starts.seed);
  }

  /**
   * Searches the rows.
   *
   * @param incumbent tried first and preferred in a tie, with NaN where it has no value
   * @param limit the most attempts, or 0 for as many as needed
   */
  public static Outcome run(Workspace workspace, KeptRows rows, double[] incumbent, int limit) {
    return run(workspace, rows, incumbent, limit, SearchBudget.UNLIMITED);
  }

  /** The same within a budget, which a {@code limit} overrules. */
  public static Outcome run(
      Workspace workspace, KeptRows rows, double[] incumbent, int limit, SearchBudget budget) {
    SearchBudget allowed = limit > 0 ? SearchBudget.UNLIMITED : budget;
    Outcome outcome = new MultiStart(workspace, rows, SAMPLE, allowed).run(incumbent, limit);
    Summary found = outcome.minimum.summary();
    double explained = found.totalSquares() - outcome.minimum.value();
    // What a small sample explains no better than chance may be a faint signal or a narrow one.
    boolean faint =
        explained < 10.0 * workspace.problem.parameters * outcome.minimum.value() / found.mass();
    if (!faint || rows.size() < 2 * SAMPLE || limit == 1) return outcome;
    long wave =
        (long) WAVE
            * FEWEST_STEPS
            * Math.min(rows.size(), 10 * SAMPLE)
            * workspace.problem.parameters;
    if (allowed.onNoise() < 2 * wave) return outcome.unfinished();
    return new MultiStart(workspace, rows, 10 * SAMPLE, allowed).run(incumbent, limit);
  }

  private Outcome run(double[] incumbent, int limit) {
    int count = nonlinear.length;
    boolean given = Arrays.stream(nonlinear).anyMatch(j -> !Double.isNaN(incumbent[j]));
    int[] missing = Arrays.stream(nonlinear).filter(j -> Double.isNaN(incumbent[j])).toArray();
    double[] base = workspace.starts.orZero();
    for (int j = 0; j < base.length; j++) if (!Double.isNaN(incumbent[j])) base[j] = incumbent[j];
    int perAttempt = Math.min(MOST_DRAWS, 15 * count);
    // The first attempt may be the only one, so it ranks more draws and may take longer.
    List<double[]> first =
        redrawn(base, missing, missing.length == 0 ? 1 : 4 * perAttempt, seeds.split());
    int steps = affordable(10 * STEPS);
    attempts.add(attempt(workspace, first, steps));
    if (affordable(10 * STEPS) > steps && !best().end.converged())
      attempts.set(0, attempt(workspace, first, affordable(10 * STEPS)));
    if (given) attempts.set(0, nearer(attempts.get(0), base));
    int fresh = limit > 0 ? limit - 1 : Math.min(MOST_FRESH_ATTEMPTS, 2 + 5 * count);
    int early = limit == 0 && isSimple() ? CONFIRMATIONS : 0;
    attemptMore(early, (index, random) -> redrawn(base, nonlinear, perAttempt, random));
    if (early > 0 && isUnanimous()) return choose(given);
    attemptMore(fresh - early, (index, random) -> redrawn(base, nonlinear, perAttempt, random));
    if (limit == 0) improve();
    return choose(given);
  }

  /**
   * Whether the search is for one rate, whose minima are few and broad. The place of a peak or a
   * step has narrow ones, which several attempts can all miss. On a stream the search must also
   * find the rivals that later rows may favour.
   */
  private boolean isSimple() {
    return problem.model.hasOneRate() && budget.isUnlimited();
  }

  /** Whether every attempt has converged on one minimum, which explains more than chance. */
  private boolean isUnanimous() {
    Minimum lowest = best().end;
    return attempts.stream().allMatch(a -> a.end.converged() && !lowest.isClearlyBelow(a.end))
        && !SearchBudget.isNoise(problem, lowest.summary(), lowest.value());
  }

  /**
   * A bold descent may leap to a mirror image of the minimum that the start was meant for, or
   * astray.
   */
  private Attempt nearer(Attempt bold, double[] start) {
    if (bold.end.converged() && flips(bold.end, start) == 0) return bold;
    LevenbergMarquardt descent = new LevenbergMarquardt(workspace, sample, null);
    Minimum end =
        descent.descendCautiously(bold.origin.parameters, TOLERANCE, affordable(10 * STEPS));
    boolean better =
        end.isClearlyBelow(bold.end)
            || (!bold.end.isClearlyBelow(end) && flips(end, start) < flips(bold.end, start));
    return new Attempt(bold.origin, bold.rank, better ? end : bold.end, bold.cost + descent.cost());
  }

  private long flips(Minimum end, double[] start) {
    return Arrays.stream(nonlinear).filter(j -> end.parameters()[j] * start[j] < 0).count();
  }

  private void improve() {
    int count = nonlinear.length;
    int patience = count == 1 ? 1 : Math.min(4, count / 2 + (frequencies.exist() ? 1 : 0));
    for (int round = 0, idle = 0; idle < patience && round < MOST_ROUNDS; round++) {
      Minimum before = best().end;
      if (idle == 0)
        for (Frequency frequency : frequencies.find(before.parameters())) scan(frequency);
      double[] best = best().end.parameters();
      attemptMore(
          count == 1 ? 0 : Math.min(MOST_MUTATIONS, 4 * count),
          (index, random) -> {
            int[] pair = {nonlinear[index % count], nonlinear[random.nextInt(count)]};
            return redrawn(best, pair, index % 2 == 0 ? DRAWS_PER_VARIATION : 8, random);
          });
      List<Attempt> earlier = List.copyOf(attempts);
      attemptMore(
          count < 3 ? 0 : Math.min(MOST_CROSSOVERS, 2 * count),
          (index, random) -> crossed(earlier, random));
      idle = best().end.isClearlyBelow(before) ? 0 : idle + 1;
    }
  }

  /** Tries every third of a cycle up to what the rows can resolve, one attempt for each band. */
  private void scan(Frequency frequency) {
    double[] best = best().end.parameters();
    int points = 3 * Math.min(MOST_CYCLES, Math.max(4, all.size() / 2));
    List<List<double[]>> bands = new ArrayList<>();
    for (int from = 1, to = 12; from <= points; from = to, to += Math.min(2 * to, 2048)) {
      List<double[]> band = new ArrayList<>();
      for (int point = from; point < Math.min(to, points + 1); point++) {
        double[] draw = best.clone();
        draw[frequency.parameter()] =
            workspace.constraints.clamp(frequency.parameter(), frequency.valueFor(point / 3.0));
        band.add(draw);
        double[] turned = draw.clone();
        frequencies.quarterTurn(frequency, turned);
        if (!Arrays.equals(turned, draw)) band.add(turned);
      }
      bands.add(band);
    }
    // A sine looks like noise until its band is reached, so no budget cuts this short.
    attempts.addAll(inParallel(bands));
  }

  private List<double[]> redrawn(double[] base, int[] which, int count, SplittableRandom random) {
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      double[] point = base.clone();
      for (int parameter : which) point[parameter] = draws.draw(parameter, random);
      points.add(point);
    }
    return points;
  }

  /** Mixes what earlier attempts ended on, which by now shows the scale of each parameter. */
  private List<double[]> crossed(List<Attempt> earlier, SplittableRandom random) {
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < DRAWS_PER_VARIATION; i++) {
      double[] point = workspace.starts.orZero();
      for (int j : nonlinear) {
        double value = earlier.get(random.nextInt(earlier.size())).end.parameters()[j];
        point[j] = workspace.constraints.clamp(j, value * Math.exp(0.3 * random.nextGaussian()));
      }
      points.add(point);
    }
    return points;
  }

  /** Makes so many attempts, or as many as the budget allows. */
  private void attemptMore(
      int count, BiFunction<Integer, SplittableRandom, List<double[]>> points) {
    List<SplittableRandom> randoms = seeds.splits(count).map(SplittableRandom.class::cast).toList();
    int wave = budget.isUnlimited() ? count : WAVE;
    for (int from = 0; from < count && (attempts.size() == 1 || !isSpent()); from += wave) {
      attempts.addAll(
          inParallel(
              IntStream.range(from, Math.min(count, from + wave))
                  .mapToObj(i -> points.apply(i, randoms.get(i)))
                  .toList()));
    }
  }

  private List<Attempt> inParallel(List<List<double[]>> points) {
    int steps = affordable(STEPS);
    if (workspace.coresAreBusy)
      return points.stream().map(some -> attempt(workspace, some, steps)).toList();
    return points.parallelStream()
        .map(some -> attempt(new Workspace(workspace, workspace.linearizer.fork()), some, steps))
        .toList();
  }

  /** The budget in rows evaluated, by what the attempts so far have found. */
  private long allowed() {
    boolean noise =
        attempts.isEmpty()
            || SearchBudget.isNoise(problem, best().end.summary(), best().end.value());
    return (noise ? budget.onNoise() : budget.onSignal()) / problem.parameters;
  }

  private boolean isSpent() {
    return spent() >= allowed();
  }

  private long spent() {
    return attempts.stream().mapToLong(Attempt::cost).sum();
  }

  /** At most these steps, and few enough that the budget lasts for a wave of attempts. */
  private int affordable(int steps) {
    long step = 2L * (sample.size() + LevenbergMarquardt.SOLVE_ROWS);
    return (int) Math.max(FEWEST_STEPS, Math.min(steps, allowed() / step / (WAVE + 1)));
  }

  private Attempt attempt(Workspace tools, List<double[]> points, int steps) {
    LevenbergMarquardt ranker = new LevenbergMarquardt(tools, ranking, null);
    double[] origin = points.get(0);
    double lowest = Double.POSITIVE_INFINITY;
    for (double[] point : points) {
      double value = ranker.project(point);
      if (value < lowest) {
        lowest = value;
        origin = point;
      }
    }
    LevenbergMarquardt descent = new LevenbergMarquardt(tools, sample, null);
    Minimum end = descent.descendFromAfar(origin, TOLERANCE, steps);
    return new Attempt(
        new LinearizationPoint(origin, Double.NaN), lowest, end, ranker.cost() + descent.cost());
  }

  private Attempt best() {
    Attempt best = attempts.get(0);
    for (Attempt attempt : attempts) if (attempt.end.value() < best.end.value()) best = attempt;
    return best;
  }

  private Outcome choose(boolean given) {
    Minimum lowest = lowestOnMoreRows();
    List<Attempt> tied =
        attempts.stream()
            .filter(a -> !lowest.isClearlyBelow(a.end) && !a.end.isClearlyBelow(lowest))
            .toList();
    Attempt first = attempts.get(0);
    Attempt nearest = tied.stream().min(Comparator.comparingDouble(Attempt::rank)).orElseThrow();
    double slowest =
        tied.stream()
            .mapToDouble(a -> frequencies.totalCycles(a.end.parameters()))
            .min()
            .orElseThrow();
    // Evenly spaced rows fit a sine's aliases alike, and only the user may choose a faster one.
    boolean alias =
        !workspace.starts.anyGiven()
            && frequencies.totalCycles(first.end.parameters()) > slowest + 1;
    boolean confirmed = given && !alias && tied.get(0).equals(first);
    boolean shortcut = !confirmed || first.rank > 1.5 * nearest.rank;
    return new Outcome(
        (confirmed ? first : plainest(tied)).end,
        (shortcut ? nearest : first).origin,
        confirmed,
        shortcut,
        attempts.size(),
        tied.size(),
        lead(lowest),
        spent() * problem.parameters,
        isSpent() || affordable(STEPS) < STEPS);
  }

  /** Of equal minima, the one with the lowest frequency and the fewest negative parameters. */
  private Attempt plainest(List<Attempt> tied) {
    return tied.stream()
        .min(
            Comparator.<Attempt>comparingDouble(
                    a -> Math.rint(4 * frequencies.totalCycles(a.end.parameters())))
                .thenComparingLong(
                    a -> Arrays.stream(nonlinear).filter(j -> a.end.parameters()[j] < 0).count())
                .thenComparingLong(
                    a -> Arrays.stream(a.end.parameters()).filter(value -> value < 0).count())
                .thenComparingDouble(Attempt::rank))
        .orElseThrow();
  }

  private double lead(Minimum lowest) {
    QuadraticModel quadratic = workspace.quadratic(lowest.summary(), lowest.anchor());
    double rival = Double.POSITIVE_INFINITY;
    for (Attempt attempt : attempts) {
      Minimum end = attempt.end;
      // A kink makes a minimum between each two rows, all of them practically one curve.
      boolean twin =
          problem.model.hasKinks()
              && quadratic.distance(lowest.parameters(), end.parameters())
                  < SAME_CURVE * quadratic.variance();
      if (end.converged() && !twin && (lowest.isClearlyBelow(end) || end.isClearlyBelow(lowest)))
        rival = Math.min(rival, end.value());
    }
    double gap = Math.max(0, rival / lowest.value() - 1) * lowest.summary().effectiveCount();
    if (sample.size() == all.size() || !Double.isFinite(gap)) return gap;
    // On a sample, the gap has a standard deviation of about twice its root.
    return Math.max(0, gap - 4 * Math.sqrt(gap))
        * (problem.forgetting.fades() ? 1 : (double) all.size() / sample.size());
  }

  /** The lowest minimum; where a few are too close for the sample to judge, more rows decide. */
  private Minimum lowestOnMoreRows() {
    Minimum lowest = best().end;
    if (all.size() <= sample.size() || !problem.loss.isSquared() || isSpent()) return lowest;
    List<Minimum> rivals = new ArrayList<>();
    for (Minimum end :
        attempts.stream()
            .map(Attempt::end)
            .sorted(Comparator.comparingDouble(Minimum::value))
            .toList()) {
      boolean distinct = rivals.isEmpty() || rivals.get(rivals.size() - 1).isClearlyBelow(end);
      if (distinct && rivals.size() < 4 && end.value() < CLOSE_RIVAL * lowest.value())
        rivals.add(end);
    }
    if (rivals.size() < 2) return lowest;
    LevenbergMarquardt judge = new LevenbergMarquardt(workspace, all.thinned(LARGE_SAMPLE), null);
    Minimum winning = null;
    for (Minimum rival : rivals) {
      Minimum judged =
          judge.descendFromAfar(rival.parameters(), LevenbergMarquardt.CLOSE, STEPS / 2);
      if (winning == null || judged.isClearlyBelow(winning)) {
        winning = judged;
        lowest = rival;
      }
    }
    return lowest;
  }
}
