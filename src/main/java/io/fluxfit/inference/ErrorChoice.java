package io.fluxfit.inference;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Warning;
import io.fluxfit.learn.Digits;
import io.fluxfit.memory.Inflation;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.ResidualMoments.Reading;
import org.jspecify.annotations.Nullable;

/**
 * Whether a fit's errors are robust, and what its rows are too few for.
 *
 * @param inflation null if they are not robust. Known errors that are wider still take their place.
 * @param drift null unless the rows are dependent
 */
record ErrorChoice(
    @Nullable Inflation inflation, @Nullable Warning warning, @Nullable ParameterDrift drift) {
  static final ErrorChoice CLASSICAL = new ErrorChoice(null, null);

  /** Dependent rows that amount to fewer independent ones show too little of their wander. */
  private static final int FEWEST_INDEPENDENT = 20;

  /** Above this, dependence plainly lasts longer than a block. */
  private static final double MOST_NEIGHBOUR_CORRELATION = 0.5;

  /** Rows that came without blocks are not vouched for until this many have followed. */
  private static final int FEWEST_CHECKED = 100;

  ErrorChoice(@Nullable Inflation inflation, @Nullable Warning warning) {
    this(inflation, warning, null);
  }

  /** Chooses for a fit of so many rows. */
  static ErrorChoice of(
      Problem problem, BlockScores scores, @Nullable Reading reading, double rows) {
    Warning unchecked = unchecked(scores);
    if (!(scores.longRunFreedom() >= 0.99)) return new ErrorChoice(null, unchecked);
    IndependenceTests tests = new IndependenceTests(scores, reading);
    boolean dependent = tests.findsCorrelation() || tests.findsDisagreement();
    // Known sigmas have said how uneven the noise is, and chi-squared tests them.
    boolean uneven =
        !problem.knowsNoise()
            && (tests.findsNoisyRows() || (problem.loss.isSquared() && tests.findsNoisyBlocks()));
    boolean robust =
        dependent
            || uneven
            || problem.errors == Errors.ROBUST
            || problem.loss.hasCorner()
            || problem.forgetting.lags();
    if (!robust) return new ErrorChoice(null, unchecked);
    Inflation inflation =
        new Sandwich(scores, tests.correlation(), rows).inflation(problem.forgetting.lags());
    if (unchecked != null) return new ErrorChoice(inflation, unchecked);
    boolean brief =
        dependent
            && (inflation.independentRows() < FEWEST_INDEPENDENT
                || scores.neighbourCorrelation() > MOST_NEIGHBOUR_CORRELATION);
    double correlation =
        reading == null || Double.isNaN(reading.correlation()) ? 0 : reading.correlation();
    return new ErrorChoice(
        inflation,
        brief ? brief(inflation) : null,
        dependent ? new ParameterDrift(scores, correlation) : null);
  }

  private static Warning brief(Inflation inflation) {
    return new Warning(
        Warning.Code.SHORT_DATA,
        "the residuals wander so slowly that the rows amount to about "
            + Digits.rough(Math.max(1, Math.rint(inflation.independentRows())))
            + " independent ones: the data is too short to show all of that wander,"
            + " so even robust errors may be too small");
  }

  /** Rows that were saved without blocks, or summarised again, make one block together. */
  private static @Nullable Warning unchecked(BlockScores scores) {
    double oldest = scores.blocks.get(0).mass;
    double later = -oldest;
    for (BlockScores.ScoredBlock block : scores.blocks) later += block.mass;
    if (later >= FEWEST_CHECKED || oldest < Math.max(FEWEST_CHECKED, later)) return null;
    return new Warning(
        Warning.Code.SHORT_DATA,
        "the older rows survive only as one summary, and too few have come since to tell"
            + " whether rows are independent; if they are not, the errors may be too small");
  }
}
