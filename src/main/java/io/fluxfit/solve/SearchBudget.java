package io.fluxfit.solve;

import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Summary;

/**
 * How much work one search may take, in rows evaluated times parameters. It is counted and not
 * timed, so that the outcome does not depend on the machine.
 *
 * @param onNoise while no attempt has explained more than chance could
 * @param onSignal once one has
 */
public record SearchBudget(long onNoise, long onSignal) {
  /** For a source that has ended, where nothing waits for the search. */
  public static final SearchBudget UNLIMITED = new SearchBudget(Long.MAX_VALUE, Long.MAX_VALUE);

  /** About a second of one core. */
  private static final long MOST = 40_000_000;

  private static final long LEAST = 600_000;
  private static final long EARNED_BY_A_ROW = 500;

  /** A fit to noise explains fewer variances than this for each parameter, even after a search. */
  private static final int CHANCE = 10;

  boolean isUnlimited() {
    return onNoise == UNLIMITED.onNoise;
  }

  /** For a stream, whose other keys wait meanwhile, and which has had so many new rows. */
  public static SearchBudget after(long rows) {
    return new SearchBudget(Math.min(MOST / 4, LEAST + EARNED_BY_A_ROW * rows), MOST);
  }

  /** Whether a fit that leaves this sum of squares explains no more than chance could. */
  public static boolean isNoise(Problem problem, Summary summary, double squares) {
    double free = summary.mass() * (1 - problem.parameters / summary.effectiveCount());
    double chance = CHANCE * problem.parameters * Math.min(squares, summary.flatSquares()) / free;
    return problem.hasFewRows(summary.effectiveCount())
        || Math.abs(summary.flatSquares() - squares) <= chance
        || Math.abs(summary.totalSquares() - squares) <= chance;
  }
}
