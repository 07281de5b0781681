package io.fluxfit.read.cell;

import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The markers for "no reading". Immutable. */
public final class MissingMarkers {
  private static final List<String> USUAL =
      List.of("", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "unavailable", "unknown");

  private final String[] words;
  private final double[] numbers;
  private final int longest;

  public MissingMarkers(List<String> markers) {
    List<String> texts = new ArrayList<>(USUAL);
    double[] values = new double[markers.size()];
    int count = 0;
    for (String marker : markers) {
      byte[] bytes = marker.strip().getBytes(StandardCharsets.UTF_8);
      double value = NumberParser.plain(bytes, 0, bytes.length, (byte) '.');
      if (Double.isNaN(value)) value = NumberParser.plain(bytes, 0, bytes.length, (byte) ',');
      if (Double.isNaN(value)) texts.add(Utf8.asWord(bytes));
      else values[count++] = value;
    }
    int most = 0;
    for (String text : texts) most = Math.max(most, text.length());
    longest = most;
    words = texts.toArray(new String[0]);
    numbers = Arrays.copyOf(values, count);
  }

  public boolean hasNumbers() {
    return numbers.length > 0;
  }

  public boolean matches(double number) {
    for (double marker : numbers) if (marker == number) return true;
    return false;
  }

  public boolean matches(RowCells cells, int slot) {
    return matches(cells.bytes(slot), cells.start(slot), cells.end(slot));
  }

  public boolean matches(byte[] bytes, int from, int to) {
    return to - from <= longest && Utf8.isOneOf(bytes, from, to, words);
  }

  public boolean matches(byte[] text) {
    return matches(text, 0, text.length);
  }
}
