package io.fluxfit.read.labelled;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.labelled.LabelledLine.Pair;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.Utf8;
import java.util.List;

/** The lines that have a label of the formula. The others are a device's chatter, and no rows. */
final class LabelledSplitter extends RowSplitter {
  private final ColumnSlots names;
  private final LabelledLine line;
  private final List<String> formulaNames;
  private final boolean isMessage;

  LabelledSplitter(LabelledDialect dialect, ColumnSlots names, int longestRow) {
    super(names.size(), longestRow);
    this.names = names;
    line = new LabelledLine(dialect.request().names());
    isMessage = dialect.header().isEmpty();
    formulaNames =
        dialect.request().formula().names().stream()
            .filter(name -> dialect.header().stream().anyMatch(name::equalsIgnoreCase))
            .toList();
  }

  @Override
  public boolean next() {
    for (int start; (start = takeLine()) >= 0; ) {
      if (!Utf8.isRemark(bytes, start, lineEnd) && read(start, lineEnd)) return true;
    }
    return false;
  }

  private boolean read(int start, int end) {
    line.cut(bytes, start, end);
    cells.clear();
    boolean isRow = isMessage && !line.pairs.isEmpty();
    for (int i = 0; i < line.pairs.size(); i++) {
      Pair pair = line.pairs.get(i);
      int slot = names.takesAll() ? names.find(pair.label()) : names.slot(pair.label());
      if (slot < 0) continue;
      if (cells.has(slot))
        cells.reject(
            "the label " + Utf8.quote(pair.label()) + " comes twice, as if lines ran together");
      cells.set(slot, pair.from(), pair.to());
      isRow = isRow || ((i > 0 || !line.stamped) && isInFormula(pair.label()));
    }
    return isRow;
  }

  private boolean isInFormula(String label) {
    for (String name : formulaNames) if (name.equalsIgnoreCase(label)) return true;
    return false;
  }
}
