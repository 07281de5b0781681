package io.fluxfit.engine;

import io.fluxfit.learn.Learner;
import org.jspecify.annotations.Nullable;

/** Says which of a key's learners steps next, so that a descent can stop after any step. */
final class DescentTurns {
  /** The steps of the descent under way, counted over all learners in turn. */
  private long turn;

  private long turns;

  /** Whose turn it is in the last descent. */
  private int lastTurn;

  /** The learner whose latest step has more iterates to report. */
  private @Nullable Learner iterating;

  /** Whether the learners have yet to hear that the source has ended. */
  private boolean ending;

  private boolean finishing;

  /** Whether the last descent is over, and no row has come since. */
  boolean finished;

  void begin(long steps) {
    turn = 0;
    turns = steps;
  }

  boolean isUnderWay() {
    return iterating != null || turn < turns;
  }

  /** Takes the next turn of a descent under way, and returns who has a step to report. */
  @Nullable Learner step(Learner[] learners) {
    if (iterating != null) return iterating;
    Learner learner = learners[learners.length == 1 ? 0 : (int) (turn % learners.length)];
    return learner.step(turn++ < learners.length) ? learner : null;
  }

  /** Moves the learner on to the iterate to report, and gives it another turn if it has more. */
  void showIterate(Learner learner, boolean wanted) {
    iterating = wanted && learner.showIterate() ? learner : null;
  }

  void beginLast(boolean sourceEnded) {
    ending = sourceEnded;
    lastTurn = 0;
    finishing = true;
  }

  /** Takes a step of the last descent, and returns whose it was; null if there is none to take. */
  @Nullable Learner lastStep(Learner[] learners) {
    if (ending) for (Learner learner : learners) learner.noteEnd();
    ending = false;
    if (!finishing) return null;
    for (int idle = 0; idle < learners.length; idle++) {
      Learner learner = learners[lastTurn];
      lastTurn = (lastTurn + 1) % learners.length;
      if (learner.finalStep()) return learner;
    }
    finishing = false;
    finished = true;
    return null;
  }

  void giveUpLast() {
    finishing = false;
  }

  void giveUpAll() {
    turns = 0;
    iterating = null;
    finishing = false;
    finished = false;
  }
}
