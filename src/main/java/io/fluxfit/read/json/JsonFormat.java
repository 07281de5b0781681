package io.fluxfit.read.json;

import io.fluxfit.format.InputException;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.text.Utf8;

/** JSON objects on lines of their own or in an array. Each is a row, or an envelope of rows. */
public final class JsonFormat implements Format {
  @Override
  public String name() {
    return "json";
  }

  /** A row starts with an object that has a quoted name, or with an array of objects. */
  @Override
  public boolean startsLine(byte[] bytes, int from, int to) {
    if (!startsMessage(bytes, from, to)) return false;
    int next = Utf8.skipBlank(bytes, from + 1, to);
    String followers = bytes[from] == '{' ? "\"'}" : "{]";
    return next < to && followers.indexOf(bytes[next]) >= 0;
  }

  /** Refuses a source that is an array of arrays, which would pass for a broken table. */
  public static void refuseBareArrays(byte[] bytes, int from, int to) {
    int at = Utf8.skipBom(bytes, from, to);
    for (int depth = 0; depth < 2; depth++) {
      at = Utf8.skipBlank(bytes, at, to);
      if (at == to || bytes[at++] != '[') return;
    }
    at = Utf8.skipBlank(bytes, at, to);
    if (at < to && (Utf8.isDigit(bytes[at]) || bytes[at] == '"' || bytes[at] == '-')) {
      throw new InputException(
          "this is a JSON array of arrays; pipe it through jq -r '.[] | @csv', and if its first"
              + " array has no names, give them with `columns`");
    }
  }

  /** A bracket before a digit opens the time of a labelled line. */
  @Override
  public boolean startsMessage(byte[] bytes, int from, int to) {
    boolean stamp = to - from > 1 && Utf8.isDigit(bytes[from + 1]) && bytes[to - 1] != ']';
    return from < to && (bytes[from] == '{' || (bytes[from] == '[' && !stamp));
  }

  @Override
  public Dialect dialect(ReadRequest request) {
    return new JsonDialect(request);
  }
}
