package io.fluxfit.read.lineprotocol;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.TimestampParser;
import io.fluxfit.read.text.Utf8;
import java.util.Arrays;

/** The rows of line protocol. Tags, fields, the measurement and the time are all columns. */
final class LineProtocolSplitter extends RowSplitter {
  private static final int REMEMBERED_NAMES = 1024;
  private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
  private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};

  private final ColumnSlots names;
  private final int measurement;
  private final int[] times;

  /** Lines mostly repeat their names, so each place remembers its latest name and that slot. */
  private final byte[][] nameAt = new byte[REMEMBERED_NAMES][];

  private final int[] slotAt = new int[REMEMBERED_NAMES];
  private final boolean[] exactAt = new boolean[REMEMBERED_NAMES];
  private int place;
  private boolean escaped;

  LineProtocolSplitter(ColumnSlots names, int longestRow) {
    super(names.size() + 2, longestRow);
    this.names = names;
    measurement = names.slot(LineProtocolFormat.MEASUREMENT);
    times =
        new int[] {
          names.slot(LineProtocolFormat.TIME), names.find("timestamp"), names.find(Dialect.OWN_TIME)
        };
  }

  @Override
  public boolean next() {
    for (int start; (start = takeLine()) >= 0; ) {
      if (Utf8.isRemark(bytes, start, lineEnd)) continue;
      cells.clear();
      if (!read(start, lineEnd))
        cells.reject("the row is not line protocol, as in: room,unit=a temp=21.5,rh=40i");
      return true;
    }
    return false;
  }

  private boolean read(int start, int end) {
    place = 0;
    int at = wordEnd(start, end, false);
    if (at == start) return false;
    keep(measurement, start, at);
    while (at >= 0 && at < end && bytes[at] == ',') at = pair(at + 1, end, false);
    if (at < 0 || at == end) return false;
    at = Utf8.skipBlank(bytes, at, end) - 1;
    do at = pair(at + 1, end, true);
    while (at >= 0 && at < end && bytes[at] == ',');
    if (at < 0) return false;
    return at == end || (bytes[at] == ' ' && timestamp(Utf8.skipBlank(bytes, at, end), end));
  }

  private boolean timestamp(int from, int to) {
    for (int at = bytes[from] == '-' ? from + 1 : from; at < to; at++) {
      if (!Utf8.isDigit(bytes[at])) return false;
    }
    for (int slot : times) {
      if (slot < 0 || cells.has(slot)) continue;
      cells.set(
          slot, from, to, TimestampParser.bySize(NumberParser.plain(bytes, from, to, (byte) '.')));
    }
    return true;
  }

  /** Reads {@code name=value} and returns where it ends, or -1. */
  private int pair(int start, int end, boolean isField) {
    int equals = wordEnd(start, end, true);
    if (equals == start || equals + 1 >= end || bytes[equals] != '=') return -1;
    int slot = slot(start, equals);
    int from = equals + 1;
    if (isField && bytes[from] == '"') return quoted(slot, from + 1, end);
    int to = wordEnd(from, end, false);
    if (to == from) return -1;
    keep(slot, from, to);
    if (isField && slot >= 0 && !escaped) {
      byte suffix = bytes[to - 1];
      if (to - from > 1 && (suffix == 'i' || suffix == 'u')) cells.set(slot, from, to - 1);
      cells.readPlainNumber(slot);
      if (to - from == 1 && (suffix | 0x20) == 't') cells.copy(slot, TRUE);
      if (to - from == 1 && (suffix | 0x20) == 'f') cells.copy(slot, FALSE);
    }
    return to;
  }

  private int quoted(int slot, int from, int end) {
    escaped = false;
    for (int at = from; at < end; at++) {
      if (bytes[at] == '"') {
        keep(slot, from, at);
        return at + 1;
      }
      if (bytes[at] == '\\') {
        escaped = true;
        at++;
      }
    }
    return -1;
  }

  private int wordEnd(int at, int end, boolean isName) {
    escaped = false;
    for (; at < end; at++) {
      byte c = bytes[at];
      if (c == ',' || c == ' ' || (isName && c == '=')) return at;
      if (c == '\\') {
        escaped = true;
        at++;
      }
    }
    return end;
  }

  private int slot(int from, int to) {
    int here = place++ % REMEMBERED_NAMES;
    byte[] known = nameAt[here];
    if (known == null || !Arrays.equals(known, 0, known.length, bytes, from, to)) {
      String name = Utf8.of(bytes, from, to);
      if (escaped) name = name.replaceAll("\\\\([ ,=\\\\])", "$1");
      slotAt[here] = names.slot(name);
      exactAt[here] = slotAt[here] == names.find(name);
      nameAt[here] = to - from > REMEMBERED_NAMES ? null : Arrays.copyOfRange(bytes, from, to);
      cells.ensureSlot(slotAt[here]);
    }
    int slot = slotAt[here];
    return slot >= 0 && (exactAt[here] || !cells.has(slot)) ? slot : -1;
  }

  private void keep(int slot, int from, int to) {
    if (slot < 0) return;
    if (!escaped) {
      cells.set(slot, from, to);
      return;
    }
    cells.startCopy(slot, to - from);
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\\' && at + 1 < to && " ,=\"\\".indexOf(bytes[at + 1]) >= 0) at++;
      cells.append(slot, bytes[at]);
    }
  }
}
