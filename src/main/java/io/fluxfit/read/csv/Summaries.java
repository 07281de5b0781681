package io.fluxfit.read.csv;

import java.util.List;
import java.util.Set;

/**
 * What arithmetic on a table's first rows shows, where labels alone would mislead.
 *
 * @param categories labels such as Average or Total that name a kind of reading
 * @param hasSubtotals whether a row such as "East Total" sums up those above it
 * @param unlabelled closing rows of statistics that have no label
 */
record Summaries(Set<String> categories, boolean hasSubtotals, List<TableLine> unlabelled) {
  static final Summaries NONE = new Summaries(Set.of(), false, List.of());

  /** Whether there are statistics that the start of a line does not give away. */
  boolean areHidden() {
    return hasSubtotals || !unlabelled.isEmpty();
  }

  /** How many rows from this one on are such statistics. */
  int hiddenAt(TableLine row) {
    if (hasSubtotals && SummaryLabels.endsInCertain(row.label())) return 1;
    boolean starts = !unlabelled.isEmpty() && unlabelled.get(0).fields().equals(row.fields());
    return starts ? unlabelled.size() : 0;
  }
}
