package io.fluxfit.write;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
public final class TextTable {
  /** One long cell must not widen a hundred thousand rows. */
  private static final int WIDEST_COLUMN = 48;

  private final StringBuilder alignments = new StringBuilder();
  private final List<Integer> widths = new ArrayList<>();

  /** A row is kept as one string, with tabs between its cells, which takes a fifth of the room. */
  private final List<String> rows = new ArrayList<>();

  private final List<String> cells = new ArrayList<>();

  public TextTable left(String cell) {
    return add('l', cell);
  }

  public TextTable right(String cell) {
    return add('r', cell);
  }

  private TextTable add(char alignment, String cell) {
    int column = cells.size();
    if (column == widths.size()) {
      widths.add(0);
      alignments.append(alignment);
    }
    String shown = Display.printable(cell);
    widths.set(column, Math.max(widths.get(column), Math.min(WIDEST_COLUMN, shown.length())));
    cells.add(shown);
    return this;
  }

  public void endRow() {
    rows.add(String.join("\t", cells));
    cells.clear();
  }

  /** Sorts the rows after the first, by their places among those. */
  void sortBelowHeading(Comparator<Integer> order) {
    List<String> body = rows.subList(1, rows.size());
    List<String> sorted =
        IntStream.range(0, body.size()).boxed().sorted(order).map(body::get).toList();
    Collections.copy(body, sorted);
  }

  public void print(Writer out, String indent) throws IOException {
    for (String row : rows) {
      StringBuilder line = new StringBuilder(indent);
      String[] texts = row.split("\t", -1);
      for (int column = 0; column < texts.length; column++) {
        String padding = " ".repeat(Math.max(0, widths.get(column) - texts[column].length()));
        if (alignments.charAt(column) == 'l') line.append(texts[column]).append(padding);
        else line.append(padding).append(texts[column]);
        line.append("  ");
      }
      out.write(line.toString().stripTrailing() + "\n");
    }
  }
}
