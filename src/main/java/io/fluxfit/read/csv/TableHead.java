package io.fluxfit.read.csv;

import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.text.Utf8;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The first bytes of a source that may be a table, and what is wanted from it. */
final class TableHead {
  /** How far down the table may start. */
  static final int MOST_LINES = 1000;

  final ReadRequest request;
  final byte[] bytes;
  final int from;
  final int to;
  final boolean last;
  final FieldKinds kinds;
  private final Set<String> read = new HashSet<>();

  TableHead(ReadRequest request, byte[] bytes, int from, int to, boolean last) {
    this.request = request;
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.last = last;
    kinds = new FieldKinds(request.options().missing());
    for (String name : request.names()) read.add(name.toLowerCase(Locale.ROOT));
  }

  /** Whether the formula or an option has this name. */
  boolean isRead(String name) {
    return read.contains(name.toLowerCase(Locale.ROOT));
  }

  LineScanner scanner(byte separator, int width) {
    return new LineScanner(bytes, to, last, separator, width, kinds);
  }

  TableStart start(LineScanner lines, List<String> names) {
    return new TableStart(
        this, lines, names, field -> field < names.size() && isRead(names.get(field)));
  }

  /** The table whose rows start here, after so many lines of names and units. */
  CsvDialect table(
      byte separator,
      List<String> names,
      TableShape shape,
      int dataAt,
      int dataLine,
      int headerLines) {
    Set<String> preamble = new HashSet<>();
    int at = Utf8.skipBom(bytes, from, to);
    boolean bareReturns = false;
    int others = -headerLines;
    while (at < dataAt) {
      int end = Utf8.lineEnd(bytes, at, to);
      String text = Utf8.of(bytes, at, end).strip();
      preamble.add(text);
      if (text.chars().anyMatch(Character::isLetterOrDigit) && !Utf8.isRemark(bytes, at, end))
        others++;
      at = Utf8.afterLineEnd(bytes, end, to);
      bareReturns = at < to && bytes[at - 1] == '\r';
    }
    return new CsvDialect(
        request,
        separator,
        names,
        shape,
        preamble,
        bareReturns,
        dataAt - from,
        dataLine,
        Math.max(0, others));
  }
}
