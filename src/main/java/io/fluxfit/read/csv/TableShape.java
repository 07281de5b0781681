package io.fluxfit.read.csv;

import org.jspecify.annotations.Nullable;

/**
 * What the first rows of a table look like.
 *
 * @param first the first row, or null if none fits the header
 * @param fewest how many fields a row must have, where rows leave out the header's last columns
 * @param spaced whether the header has spaces after its separators
 * @param isNumbered whether its first rows all start with a number or a timestamp
 * @param hasRowNames whether rows have a field before those of the header
 */
record TableShape(
    @Nullable TableLine first,
    int fewest,
    boolean spaced,
    boolean isNumbered,
    boolean hasRowNames,
    Summaries summaries) {
  /** How many fields the first row has, empty ones at its end included. */
  int firstRowWidth() {
    return first == null ? 0 : first.count();
  }

  /** Whether {@link CsvBlockScanner} can read its rows. */
  boolean isPlain() {
    return !summaries.areHidden() && (first == null || !first.stamped());
  }

  TableShape withRowNames() {
    return new TableShape(first, fewest, spaced, isNumbered, true, summaries);
  }
}
