package io.fluxfit.time;

/**
 * Follows one series through the hour that a zone repeats when it sets its clocks back, and tells
 * the second pass from the first by the order of the readings.
 */
public final class RepeatedHour {
  /** A step back of so many seconds is disorder, and not the start of the other pass. */
  private static final double DISORDER = 300;

  /** So many seconds apart, two readings of an hourly series show the same time. */
  private static final double JITTER = 60;

  private final double change;
  private final double length;
  private double latest = Double.NaN;
  private double step;
  private boolean newestFirst;

  /** How many readings in a row have had the latest time, and the time before it. */
  private int ties;

  private int earlierTies;

  /** For the hour that first passes in the {@code length} seconds before {@code change}. */
  public RepeatedHour(double change, double length) {
    this.change = change;
    this.length = length;
  }

  public double change() {
    return change;
  }

  /**
   * The time of the next reading, in seconds since 1970.
   *
   * @param first its time if it belongs to the first pass
   * @param hint a time that it may be close to, for a series that starts inside the hour
   */
  public double resolve(double first, double hint) {
    double time = isRepeated(first) && isSecond(first, hint) ? first + length : first;
    if (Math.abs(time - latest) <= JITTER) {
      ties++;
    } else {
      step = Double.isNaN(latest) ? 0 : time - latest;
      earlierTies = ties;
      ties = 1;
    }
    if (!isRepeated(first)) newestFirst = first > change && step <= 0;
    latest = time;
    return time;
  }

  private boolean isRepeated(double first) {
    return first >= change - length && first < change;
  }

  private boolean isSecond(double first, double hint) {
    double second = first + length;
    boolean startsAnew = latest >= change + length + DISORDER && !newestFirst;
    if (Double.isNaN(latest) || startsAnew) return Math.abs(second - hint) <= DISORDER;
    // An hourly series shows one time twice, for as many rows as it has shown each before.
    boolean hourIsFull = Math.abs(Math.abs(step) - length) <= JITTER && ties >= earlierTies;
    if (newestFirst)
      return second <= latest + DISORDER && !(hourIsFull && Math.abs(second - latest) <= JITTER);
    return first < latest - DISORDER || (hourIsFull && Math.abs(first - latest) <= JITTER);
  }
}
