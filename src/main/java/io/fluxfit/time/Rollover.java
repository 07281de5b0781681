package io.fluxfit.time;

/** Keeps one series running when its clock starts again from zero, as at midnight. */
public final class Rollover {
  /** After a longer silence, as a share of the period, a step back is taken as it stands. */
  private static final double LONGEST_GAP = 1.0 / 8;

  /** A log goes forth or back by no more than these shares of the period from row to row. */
  private static final double LONGEST_STEP = 1.0 / 4;

  private static final double LONGEST_STEP_BACK = 1.0 / 16;

  /** After a wilder step, so many must be orderly: unsorted times do not pass midnight. */
  private static final int ORDERLY_STEPS = 4;

  private final double period;
  private final double first;
  private double latest;
  private double step;
  private double passed;
  private int orderly = ORDERLY_STEPS;
  private boolean isDuration;

  public Rollover(double period, double first) {
    this.period = period;
    this.first = first;
    latest = first;
  }

  /** The next reading, plus the whole periods that have passed. */
  public double unwrap(double reading) {
    isDuration |= latest > period;
    int turn = isDuration || orderly < ORDERLY_STEPS ? 0 : turn(reading);
    passed += turn * period;
    double moved = reading + turn * period - latest;
    if (moved != 0) {
      step = moved;
      boolean wild = step > LONGEST_STEP * period || -step > LONGEST_STEP_BACK * period;
      orderly = wild ? 0 : Math.min(ORDERLY_STEPS, orderly + 1);
    }
    latest = reading;
    return reading + passed;
  }

  /** 1 if the reading is in the next period, -1 if it is in the one before, and else 0. */
  private int turn(double reading) {
    double forth = reading + period - latest;
    double back = latest + period - reading;
    if (back <= LONGEST_GAP * period) return passed > 0 || step < 0 ? -1 : 0;
    boolean inStep = Math.abs(forth - step) <= step / 10;
    // A second series of durations starts where the first did, and is no next day.
    if (passed == 0 && reading == first)
      return inStep && (first > 0 || step <= LONGEST_STEP_BACK * period) ? 1 : 0;
    return inStep || forth <= LONGEST_GAP * period ? 1 : 0;
  }
}
