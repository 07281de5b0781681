package io.fluxfit.read.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Finds a table's {@link Summaries} by checking which rows are the sum or mean of those above. */
final class SummarySearch {
  private static final int FEWEST_SUMMED = 5;

  /** Each check goes through all the rows above, so only so many are made for a label. */
  private static final int MOST_CHECKS = 8;

  private final List<TableLine> rows;
  private final FieldKinds kinds;
  private final IntPredicate isRead;

  SummarySearch(List<TableLine> lines, FieldKinds kinds, IntPredicate isRead) {
    rows = lines.stream().filter(TableLine::hasValue).toList();
    this.kinds = kinds;
    this.isRead = isRead;
  }

  Summaries find() {
    if (rows.isEmpty()) return Summaries.NONE;
    Map<String, List<Integer>> places = new HashMap<>();
    boolean coded = false;
    for (int i = 0; i < rows.size(); i++) {
      TableLine row = rows.get(i);
      if (row.labelKind() != TableLine.WORD) coded = true;
      else if (!isRead.test(row.labelField()))
        places.computeIfAbsent(row.label(), label -> new ArrayList<>()).add(i);
    }
    boolean hasSubtotals =
        places.entrySet().stream()
            .filter(label -> SummaryLabels.endsInCertain(label.getKey()))
            .limit(MOST_CHECKS)
            .anyMatch(label -> sumsUp(label.getValue()));
    places.entrySet().removeIf(e -> e.getValue().size() < 2 || !SummaryLabels.isLikely(e.getKey()));
    boolean areCategories =
        !coded && places.values().stream().limit(MOST_CHECKS).noneMatch(this::sumsUp);
    return new Summaries(
        areCategories ? Set.copyOf(places.keySet()) : Set.of(), hasSubtotals, unlabelled());
  }

  /** Whether most of these rows sum up a run of rows right above them, in a column that is read. */
  private boolean sumsUp(List<Integer> places) {
    List<Integer> checked = places.subList(0, Math.min(places.size(), MOST_CHECKS));
    long sums =
        checked.stream()
            .filter(at -> numbers(at).anyMatch(field -> sumsUp(at, field, at, false)))
            .count();
    return 2 * sums > checked.size();
  }

  /** The closing rows, if they stand out and one of them sums up all the rest. */
  private List<TableLine> unlabelled() {
    int least = Math.max(FEWEST_SUMMED, rows.size() - TableEnd.MOST_STATISTICS);
    for (int top = least; top < rows.size(); top++) {
      if (!standsOut(top)) continue;
      for (int at = top; at < rows.size() && !rows.get(at).isText(rows.get(at).labelField()); at++)
        if (sumsUpAll(at, top) && isNew(top, top)) return rows.subList(top, rows.size());
    }
    return List.of();
  }

  /** By a gap above it, by lacking the label of all others, or by being larger than any. */
  private boolean standsOut(int at) {
    TableLine row = rows.get(at);
    List<TableLine> above = rows.subList(0, at);
    IntPredicate isLargest =
        field -> above.stream().noneMatch(other -> size(other, field) >= size(row, field));
    return row.afterBlank()
        || above.stream().allMatch(other -> other.labelField() < row.labelField())
        || (at == rows.size() - 1 && numbers(at).allMatch(isLargest));
  }

  private double size(TableLine row, int field) {
    return Math.abs(kinds.number(row, field));
  }

  /** One number alone may do so by chance, and a row with its own time or number is a reading. */
  private boolean sumsUpAll(int at, int end) {
    boolean unlabelled = rows.get(at).labelField() > 0;
    return numbers(at).count() >= (unlabelled ? 1 : 2)
        && (unlabelled || sumsUp(at, 0, end, true))
        && numbers(at).allMatch(field -> sumsUp(at, field, end, true))
        && isNew(at, end);
  }

  /** Whether it differs from all rows before the end. Any row of a steady signal is its mean. */
  private boolean isNew(int at, int end) {
    TableLine row = rows.get(at);
    return rows.subList(0, end).stream()
        .allMatch(r -> numbers(at).anyMatch(f -> kinds.number(r, f) != kinds.number(row, f)));
  }

  private IntStream numbers(int at) {
    TableLine row = rows.get(at);
    return IntStream.range(0, row.filled())
        .filter(field -> isRead.test(field) && !Double.isNaN(kinds.number(row, field)));
  }

  /** Whether a cell is, to its last digit, the sum or mean of some or all rows before the end. */
  private boolean sumsUp(int at, int field, int end, boolean all) {
    double value = kinds.number(rows.get(at), field);
    String decimals = rows.get(at).fields().get(field).replaceFirst("^[^.,]*[.,]?", "");
    double slack = 0.6 * Math.pow(10, -decimals.length()) + 1e-9 * Math.abs(value);
    double sum = 0;
    int count = 0;
    boolean equal = false;
    for (int above = end - 1; above >= 0 && (all || !equal); above--) {
      TableLine row = rows.get(above);
      double term = kinds.number(row, field);
      boolean isSummary =
          row.isText(row.labelField())
              && (SummaryLabels.isLikely(row.label()) || SummaryLabels.endsInCertain(row.label()));
      if (isSummary && count > 0 && !all) break;
      if (isSummary || Double.isNaN(term)) continue;
      sum += term;
      count++;
      equal = count > 1 && Math.min(Math.abs(sum - value), Math.abs(sum / count - value)) <= slack;
    }
    return equal;
  }
}
