package io.fluxfit.learn;

import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.ScoresRecord;

/**
 * Follows the leader among half-lives, by faded sums of their losses on each next row. The last of
 * them never forgets.
 *
 * <p>A difference of two sums, over the usual loss of a row, is twice a log likelihood ratio. So a
 * handicap of h is overcome by chance about once in e^(h/2) times.
 */
final class Scoreboard {
  /** What forgetting must gain to be worth its wider errors. */
  private static final double FORGETTING_HANDICAP = 4;

  /** What any other must gain on the leader, which keeps near ties from taking turns. */
  private static final double CHALLENGE_HANDICAP = 2;

  private final double[] sums;
  private final int first;
  private final double decay;
  private double mass;
  int leader;

  /** Among those from {@code first} on, over about so many rows. */
  Scoreboard(int first, int count, double rows) {
    this.first = first;
    sums = new double[count];
    decay = 1 - 1 / rows;
    leader = count - 1;
  }

  /** The leader's mean loss. */
  double level() {
    return mass > 0 ? sums[leader] / mass : 0;
  }

  /** Adds one row's losses. The handicaps are in multiples of {@code unit}. */
  void add(double[] losses, double unit) {
    mass = decay * mass + 1;
    double lowest = Double.POSITIVE_INFINITY;
    int best = leader;
    for (int j = sums.length - 1; j >= first; j--) {
      sums[j] = decay * sums[j] + losses[j];
      double handicap =
          (j < sums.length - 1 ? FORGETTING_HANDICAP : 0) + (j == leader ? 0 : CHALLENGE_HANDICAP);
      if (sums[j] + handicap * unit < lowest) {
        lowest = sums[j] + handicap * unit;
        best = j;
      }
    }
    if (unit > 0) leader = best;
  }

  ScoresRecord save() {
    return ScoresRecord.newBuilder()
        .setSums(Doubles.of(sums))
        .setMass(mass)
        .setLeader(leader)
        .build();
  }

  void restore(ScoresRecord saved) {
    Doubles.read(saved.getSums(), sums);
    mass = saved.getMass();
    leader = saved.getLeader();
  }
}
