package io.fluxfit.read;

import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.text.Utf8;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Some cells of each row, as they were written. They wait as bytes in one array, since a string for
 * each would be copied by the collector.
 */
final class CellTexts extends AbstractList<List<String>> {
  private final int[] slots;
  private byte[] bytes = {};

  /** Where each cell starts, and the last ends. */
  private int[] bounds = {0};

  private int rows;

  CellTexts(int[] slots) {
    this.slots = slots;
  }

  void addRow(RowCells cells) {
    int cell = rows++ * slots.length;
    if (cell + slots.length >= bounds.length)
      bounds = Arrays.copyOf(bounds, 2 * (cell + slots.length));
    for (int slot : slots) {
      int at = bounds[cell];
      int length = cells.end(slot) - cells.start(slot);
      if (at + length > bytes.length) bytes = Arrays.copyOf(bytes, 2 * (at + length));
      System.arraycopy(cells.bytes(slot), cells.start(slot), bytes, at, length);
      bounds[++cell] = at + length;
    }
  }

  @Override
  public List<String> get(int row) {
    List<String> texts = new ArrayList<>(slots.length);
    for (int cell = row * slots.length; texts.size() < slots.length; cell++)
      texts.add(Utf8.of(bytes, bounds[cell], bounds[cell + 1]));
    return texts;
  }

  @Override
  public int size() {
    return rows;
  }
}
