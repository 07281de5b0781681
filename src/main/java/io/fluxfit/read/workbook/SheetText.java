package io.fluxfit.read.workbook;

import io.fluxfit.format.InputException;
import io.fluxfit.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook as CSV, with each row on the line of its own number. */
public final class SheetText extends InputStream {
  private static final int HEAD_ROWS = 1000;
  private static final int MOST_ROWS = 1 << 20;

  private final CellText cells = new CellText();
  private final Iterator<Row> rows;

  /** Every row gets the fields of the widest early one, since a sheet omits empty cells. */
  private int width = 1;

  private ByteBuffer line = ByteBuffer.allocate(0);
  private int lines;
  private long written;

  /**
   * Reads the workbook to its end, and takes the named sheet or the first that has the columns.
   *
   * @param notes is told if other sheets have them too
   */
  public static InputStream open(
      InputStream source, @Nullable String name, List<String> columns, Consumer<String> notes) {
    try {
      return new SheetText(choose(WorkbookArchive.open(source), name, columns, notes));
    } catch (IOException | RuntimeException broken) {
      throw refusal(broken);
    }
  }

  /** The library tells damage by all kinds of exception. */
  private static InputException refusal(Exception cause) {
    if (cause instanceof InputException worded) return worded;
    InputException refusal =
        new InputException(
            "the workbook is damaged, or is no .xlsx file; save it again, or as CSV");
    refusal.initCause(cause);
    return refusal;
  }

  private SheetText(Sheet sheet) throws IOException {
    try (Stream<Row> head = sheet.openStream()) {
      head.limit(HEAD_ROWS).flatMap(Row::stream).forEach(this::widen);
    }
    rows = sheet.openStream().iterator();
  }

  private void widen(@Nullable Cell cell) {
    if (cell != null && !cell.getText().isEmpty())
      width = Math.max(width, cell.getColumnIndex() + 1);
  }

  private static Sheet choose(
      ReadableWorkbook book, @Nullable String name, List<String> columns, Consumer<String> notes)
      throws IOException {
    List<Sheet> all = book.getSheets().toList();
    if (name != null) {
      for (Sheet sheet : all)
        if (name.strip().equalsIgnoreCase(sheet.getName().strip())) return sheet;
      throw new InputException("`sheet`: there is no such sheet; the workbook has " + names(all));
    }
    List<Sheet> shown =
        all.stream().filter(s -> s.getVisibility() == SheetVisibility.VISIBLE).toList();
    if (shown.size() < 2) return (shown.isEmpty() ? all : shown).get(0);
    List<Sheet> suitable = new ArrayList<>();
    for (Sheet sheet : shown) {
      try (Stream<Row> head = sheet.openStream()) {
        if (head.limit(HEAD_ROWS).anyMatch(row -> hasAll(row, columns))) suitable.add(sheet);
      }
    }
    if (suitable.isEmpty()) {
      throw new InputException(
          "no sheet has the column %s; choose one with `sheet` to see its columns. The workbook has %s"
              .formatted(String.join(" and ", columns), names(shown)));
    }
    if (suitable.size() > 1) {
      notes.accept(
          "the sheet %s is read; choose another with `sheet`: %s"
              .formatted(
                  names(suitable.subList(0, 1)), names(suitable.subList(1, suitable.size()))));
    }
    return suitable.get(0);
  }

  private static boolean hasAll(Row row, List<String> columns) {
    return columns.stream()
        .allMatch(
            name ->
                row.stream()
                    .anyMatch(c -> c != null && c.getText().strip().equalsIgnoreCase(name)));
  }

  private static String names(List<Sheet> sheets) {
    return String.join(
        ", ", sheets.stream().map(sheet -> Printable.excerpt(sheet.getName())).toList());
  }

  @Override
  public int read() {
    return hasLine() ? line.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (!hasLine()) return -1;
    int count = Math.min(length, line.remaining());
    line.get(into, offset, count);
    return count;
  }

  private boolean hasLine() {
    try {
      if (!line.hasRemaining() && rows.hasNext())
        line = StandardCharsets.UTF_8.encode(text(rows.next()));
      return line.hasRemaining();
    } catch (RuntimeException broken) {
      throw refusal(broken);
    }
  }

  private String text(Row row) {
    if (row.getRowNum() > MOST_ROWS)
      throw WorkbookArchive.tooLarge("has more rows than a sheet can");
    StringBuilder text = new StringBuilder();
    for (lines++; lines < row.getRowNum(); lines++) text.append('\n');
    for (int column = 0; column < width; column++) {
      if (column > 0) text.append(',');
      if (row.hasCell(column)) text.append(cells.of(row.getCell(column)));
    }
    written += text.length();
    if (written > WorkbookArchive.MOST_UNPACKED)
      throw WorkbookArchive.tooLarge("holds more than 1 GiB");
    return text.append('\n').toString();
  }
}
