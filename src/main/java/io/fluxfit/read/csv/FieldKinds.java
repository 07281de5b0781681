package io.fluxfit.read.csv;

import io.fluxfit.read.cell.MissingMarkers;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.QuantityParser;
import io.fluxfit.read.text.TimestampParser;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;

/** Tells what kind of thing a field is, as {@link TableLine} lists them. For one thread. */
final class FieldKinds {
  private final NumberParser numbers = new NumberParser();
  private final QuantityParser quantities = new QuantityParser(numbers);
  private final TimestampParser timestamps =
      new TimestampParser(new TimeFormat(null), ZoneOffset.UTC);
  private final MissingMarkers missing;

  FieldKinds(List<String> missingMarkers) {
    missing = new MissingMarkers(missingMarkers);
  }

  char of(String field) {
    byte[] text = field.getBytes(StandardCharsets.UTF_8);
    if (missing.matches(text)) return TableLine.EMPTY;
    boolean digits = false;
    for (byte c : text) digits |= Utf8.isDigit(c) || c == (byte) 0xEF;
    if (!digits) return TableLine.WORD;
    return isValue(text) ? TableLine.VALUE : TableLine.LABEL;
  }

  /** A line's field as a plain number, or NaN. */
  double number(TableLine line, int field) {
    if (line.kind(field) != TableLine.VALUE) return Double.NaN;
    byte[] text = line.fields().get(field).getBytes(StandardCharsets.UTF_8);
    return numbers.written(text, 0, text.length, (byte) '.');
  }

  private boolean isValue(byte[] text) {
    return !Double.isNaN(numbers.written(text, 0, text.length, (byte) '.'))
        || !Double.isNaN(timestamps.read(text, 0, text.length, DateOrder.UNKNOWN))
        || timestamps.doubtful()
        || timestamps.ambiguousZone() != null
        || timestamps.isClock(text, 0, text.length)
        || !Double.isNaN(timestamps.duration(text, 0, text.length))
        || !Double.isNaN(quantities.read(text, 0, text.length, (byte) '.'));
  }
}
