package io.fluxfit.read.lineprotocol;

import io.fluxfit.formula.Formula;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import org.jspecify.annotations.Nullable;

/** InfluxDB line protocol: {@code measurement,tag=a field=1.5,count=3i 1772615700000000000}. */
public final class LineProtocolFormat implements Format, Dialect {
  static final String MEASUREMENT = "measurement";
  static final String TIME = "time";

  private static final int EPOCH_DIGITS = 10;

  /** So many lines in a row show the protocol even if they lack the formula's fields. */
  private static final int SURE_LINES = 3;

  /**
   * Whether the line here has the outline of the protocol: a word, a space, and a name=. Labelled
   * values such as {@code x=1 y=2} do not, since they have an = in the word or after another space.
   */
  private static boolean startsAt(byte[] bytes, int from, int to) {
    boolean inTags = false;
    boolean inFields = false;
    for (int at = from; at < to && !Utf8.isLineEnd(bytes[at]); at++) {
      byte c = bytes[at];
      if (c == '\\') at++;
      else if (c == '=' && (inFields || !inTags)) return inFields && !hasLaterName(bytes, at, to);
      else if (inFields && (c == ' ' || c == ',')) return false;
      else if (c == ' ') inFields = true;
      else if (c == ',') inTags = true;
    }
    return false;
  }

  private static boolean hasLaterName(byte[] bytes, int at, int to) {
    // Most messages end in a timestamp, which spares them this scan.
    int stamp = to;
    while (stamp > at && Utf8.isDigit(bytes[stamp - 1])) stamp--;
    if (to - stamp >= EPOCH_DIGITS && bytes[stamp - 1] == ' ') return false;
    boolean quoted = false;
    boolean spaced = false;
    for (; at < to && !Utf8.isLineEnd(bytes[at]); at++) {
      byte c = bytes[at];
      if (c == '\\') at++;
      else if (c == '"') quoted = !quoted;
      else if (c == ' ' && !quoted) spaced = true;
      else if (c == '=' && spaced) return true;
    }
    return false;
  }

  @Override
  public String name() {
    return "line-protocol";
  }

  @Override
  public boolean startsMessage(byte[] bytes, int from, int to) {
    return startsAt(bytes, from, to);
  }

  @Override
  public Dialect dialect(ReadRequest request) {
    return this;
  }

  /** One line is no proof in a file: {@code Settings x=1} may stand above a table. */
  @Override
  public Sniffer sniffer(ReadRequest request, byte[] bytes, int from, int to, boolean ended) {
    return new Sniffer() {
      private int linesInARow;
      private boolean passedRows;

      @Override
      public @Nullable Dialect look(int lineStart, int end, int lineNumber) {
        int start = Utf8.skipBlank(bytes, lineStart, end);
        boolean fits = !Utf8.isRemark(bytes, start, end) && startsAt(bytes, start, end);
        linesInARow = fits ? linesInARow + 1 : 0;
        boolean named = fits && hasFieldOf(request.formula(), Utf8.of(bytes, start, end));
        passedRows |= named || linesInARow >= SURE_LINES;
        int next = Utf8.afterLineEnd(bytes, end, to);
        return named && (next == to || startsAt(bytes, next, to)) ? conclude() : null;
      }

      @Override
      public boolean ownsLine() {
        return linesInARow > 0;
      }

      @Override
      public boolean hasPassedRows() {
        return passedRows;
      }

      @Override
      public Dialect conclude() {
        return LineProtocolFormat.this;
      }
    };
  }

  private static boolean hasFieldOf(Formula formula, String line) {
    for (String name : formula.names()) {
      if (line.contains(" " + name + "=") || line.contains("," + name + "=")) return true;
    }
    return false;
  }

  @Override
  public RowSplitter splitter(ColumnSlots names, int longestRow) {
    return new LineProtocolSplitter(names, longestRow);
  }

  @Override
  public String timestampColumn() {
    return TIME;
  }

  @Override
  public boolean hasTags() {
    return true;
  }
}
