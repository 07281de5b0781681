package io.fluxfit.fit;

import java.util.Locale;

/**
 * Why a row was not learned. Every such row is counted under one reason, in {@link Totals} and in
 * its key's {@link Result#history}. Stored by position, so new reasons go at the end.
 */
public enum Skip {
  /** A value that the fit needs is empty or marked as missing. */
  MISSING,
  /** The row or one of its values cannot be read. */
  MALFORMED,
  /** The row does not meet the filter. */
  FILTERED,
  /** The formula has no value for it whatever the parameters, or a value is beyond 1e150. */
  DOMAIN,
  /** Its weight is zero or negative. */
  WEIGHT,
  /** Its time was already outside the window. */
  LATE,
  /** Its time is far ahead, and no later rows have confirmed the jump. */
  FUTURE,
  /** Its key is new, and the limit on keys is reached. */
  KEY_LIMIT,
  /** Its sequence number was seen before. */
  REPEATED,
  /** A broker replayed it as a retained message. */
  RETAINED,
  /** Its target found no fresh value of some input, or its span of an average lacks a column. */
  UNPAIRED,
  /** The heap has no room for its new key, or for a row that must be kept. */
  MEMORY,
  /** A value is a code for no reading, such as -9999, and far from the column's readings. */
  NO_READING,
  /** The formula has a lag, and the key has no value from that much earlier. */
  NO_HISTORY,
  /** It lies outside the runs that are fitted. */
  BETWEEN_RUNS,
  /** Under a join, it is the reading of an input that no target took. */
  NO_TARGET;

  /** The name in events and metrics. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
