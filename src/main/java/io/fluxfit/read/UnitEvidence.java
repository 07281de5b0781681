package io.fluxfit.read;

import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.text.Unit;
import io.fluxfit.text.Printable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The units in the cells of one column, and the one that the column is therefore read in. */
final class UnitEvidence {
  private static final int MOST_UNITS = 16;

  private final Map<Unit, Integer> counts = new LinkedHashMap<>();
  private int cells;
  private int scaled;
  private String scaledCell = "";

  void add(Unit unit, String cell) {
    cells++;
    if (counts.size() < MOST_UNITS || counts.containsKey(unit)) counts.merge(unit, 1, Integer::sum);
    if (unit.mayScale() && scaled++ == 0) scaledCell = cell;
  }

  /** Whether all its units are one usual one, but for prefixes, or they are too few to matter. */
  boolean isOneKnownBase(int plain) {
    Unit usual = commonest();
    return cells <= plain
        || (usual.known() && counts.keySet().stream().allMatch(u -> u.base().equals(usual.base())));
  }

  private Unit commonest() {
    return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  private boolean mixesPrefixes() {
    String base = commonest().base();
    return counts.keySet().stream().filter(unit -> unit.base().equals(base)).count() > 1;
  }

  /** The column's unit, given how many of its numbers have none and are not zero. */
  Unit unit(int plain) {
    if (cells <= plain || commonest().base().isEmpty()) return Unit.NONE;
    return mixesPrefixes() ? commonest().unprefixed() : commonest();
  }

  /** Why the cells cannot be put on one scale, or null. One odd cell may be a slip. */
  @Nullable String doubt(int plain, String column) {
    return plain > 0 && scaled > 1 ? ColumnConventions.mixedUnits(scaledCell, column) : null;
  }

  /** What the user must know to read the parameters, or null. */
  @Nullable String note(int plain, String column) {
    if (unit(plain).isNone() || !mixesPrefixes()) return null;
    return "%s mixes prefixes, and is read in %s"
        .formatted(Printable.excerpt(column), unit(plain).text());
  }
}
