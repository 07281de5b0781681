package io.fluxfit.time;

/** Keeps one series running when its clock starts again from zero, as at midnight. */
public final class Rollover {
  /** After a longer silence, as a share of the period, a step back is taken as it stands. */
  private static final double LONGEST_GAP = 1.0 / 8;

  private final double period;
  private final double first;
  private double latest;
  private double passed;

  public Rollover(double period, double first) {
    this.period = period;
    this.first = first;
    latest = first;
  }

  /** The next reading, plus the whole periods that have passed. */
  public double unwrap(double reading) {
    double drop = latest - reading;
    double wide = period * (1 - LONGEST_GAP);
    // A second series of durations starts where the first did, and is no next day.
    if (drop >= wide && latest < period && (passed > 0 || reading != first)) passed += period;
    else if (-drop >= wide && passed > 0) passed -= period;
    latest = reading;
    return reading + passed;
  }
}
