package io.fluxfit.ingest;

/** The span of a column's readings, by which {@link NoReadingCodes} are told from them. */
public final class ReadingRange {
  private double lowest = Double.POSITIVE_INFINITY;
  private double highest = Double.NEGATIVE_INFINITY;

  /** Widens it, unless the value could be a code. */
  public void note(double value) {
    if (value >= lowest && value <= highest) return;
    if (!DomainCheck.isUsable(value) || NoReadingCodes.standsOut(value, 0, 0)) return;
    lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
  }

  /** Whether the value is a code, and far from the readings. */
  public boolean rejects(double value) {
    return isCode(value, lowest, highest);
  }

  /** The same for readings within these limits; false if those are unknown. */
  public static boolean isCode(double value, double lowest, double highest) {
    return lowest <= highest && NoReadingCodes.standsOut(value, lowest, highest);
  }
}
