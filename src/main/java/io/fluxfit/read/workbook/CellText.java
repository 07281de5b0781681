package io.fluxfit.read.workbook;

import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Writes a cell as a field of CSV. A date is a number there, which only its format gives away. */
final class CellText {
  private enum Shown {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    DURATION
  }

  /** The serial day of the year 10000. */
  private static final double LAST_DAY = 2_958_466;

  private static final long DAY_MILLIS = 86_400_000;

  private final Map<Integer, Shown> byFormat = new HashMap<>();

  String of(Cell cell) {
    if (!(cell.getValue() instanceof BigDecimal number)) {
      String text = cell.getText().replace('\n', ' ').replace('\r', ' ');
      return text.isEmpty() ? "" : '"' + text.replace("\"", "\"\"") + '"';
    }
    Integer format = cell.getDataFormatId();
    Shown shown =
        format == null
            ? Shown.NUMBER
            : byFormat.computeIfAbsent(format, id -> shown(id, cell.getDataFormatString()));
    double days = number.doubleValue();
    if (shown == Shown.NUMBER || days < 0 || days >= LAST_DAY) return cell.getRawValue().strip();
    // A timestamp may be shown as its time of day alone, but no duration lasts decades.
    if (shown == Shown.DURATION && days < 10_000) {
      long millis = Math.round(days * DAY_MILLIS);
      return String.format(
          Locale.ROOT,
          "%d:%02d:%02d.%03d",
          millis / 3_600_000,
          millis / 60_000 % 60,
          millis / 1000 % 60,
          millis % 1000);
    }
    boolean dateOnly = shown == Shown.DATE && days % 1 == 0;
    return (dateOnly ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
        .format(cell.asDate());
  }

  private static Shown shown(int id, @Nullable String format) {
    // The built-in formats of East Asian dates come with no pattern.
    if (format == null)
      return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Shown.DATE : Shown.NUMBER;
    String letters =
        format
            .toLowerCase(Locale.ROOT)
            .replaceAll("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+\\])[^\\]]*\\]", "");
    if (letters.contains("#") || letters.contains("general")) return Shown.NUMBER;
    boolean clock = letters.contains("h") || letters.contains("s");
    if (letters.contains("d") || letters.contains("y"))
      return clock ? Shown.DATE_AND_TIME : Shown.DATE;
    return clock ? Shown.DURATION : Shown.NUMBER;
  }
}
