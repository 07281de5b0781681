package io.fluxfit.read.csv;

import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks ahead through the whole lines at hand, without using them up. It is not fast. */
final class LineScanner {
  private static final int MOST_CELLS = 20_000;
  private static final int FEWEST_LINES = 8;

  private final CsvTokenizer tokens = CsvTokenizer.keepingAll();
  private final FieldKinds fieldKinds;
  private final byte[] bytes;
  private final int to;
  private final boolean last;
  private final byte separator;
  private final int width;

  /** {@code width} is that of the table, beyond which single spaces do not separate. */
  LineScanner(
      byte[] bytes, int to, boolean last, byte separator, int width, FieldKinds fieldKinds) {
    this.bytes = bytes;
    this.to = to;
    this.last = last;
    this.separator = separator;
    this.width = width;
    this.fieldKinds = fieldKinds;
  }

  /** Whether no more bytes can follow, so that a null line is the end of the input. */
  boolean hasAll() {
    return last;
  }

  /** The first whole line from here that is neither blank nor a comment, or null. */
  @Nullable TableLine at(int from, int lineNumber) {
    boolean afterBlank = false;
    while (from < to) {
      int start = Utf8.skipBom(bytes, from, to);
      boolean remark = Utf8.startsWith(bytes, start, to, "# ");
      int end =
          remark
              ? Utf8.lineEnd(bytes, start, to)
              : tokens.cutRow(bytes, start, to, last, separator, width);
      if (end == to && !last) return null;
      int next = Utf8.afterLineEnd(bytes, end, to);
      int nextNumber = lineNumber + 1 + (remark ? 0 : tokens.innerLines);
      if (!remark && tokens.filled > 0) {
        List<String> fields = tokens.texts();
        StringBuilder kinds = new StringBuilder();
        for (String field : fields) kinds.append(fieldKinds.of(field));
        return new TableLine(
            from,
            next,
            lineNumber,
            nextNumber,
            fields,
            kinds.toString(),
            tokens.filled,
            afterBlank,
            bytes[start] == '"',
            isSpaced(start, end),
            CsvTokenizer.afterStamp(bytes, start, end) > start);
      }
      afterBlank |= !remark;
      from = next;
      lineNumber = nextNumber;
    }
    return null;
  }

  @Nullable TableLine after(TableLine line) {
    return at(line.next(), line.nextNumber());
  }

  /** Up to so many lines from here, and fewer if they are very wide. */
  List<TableLine> lines(int from, int lineNumber, int most) {
    List<TableLine> lines = new ArrayList<>();
    int cells = 0;
    for (TableLine line = at(from, lineNumber); line != null; line = after(line)) {
      lines.add(line);
      cells += line.count();
      if (lines.size() == most || (cells > MOST_CELLS && lines.size() >= FEWEST_LINES)) break;
    }
    return lines;
  }

  private boolean isSpaced(int start, int end) {
    while (start < end && bytes[start] != separator) start++;
    return start + 1 < end && bytes[start + 1] == ' ';
  }
}
