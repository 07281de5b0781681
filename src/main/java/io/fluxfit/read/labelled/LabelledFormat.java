package io.fluxfit.read.labelled;

import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import java.util.List;

/** Lines such as {@code x:1.0,y:3.2}, with whatever else a device prints between them. */
public final class LabelledFormat implements Format {
  @Override
  public String name() {
    return "labelled";
  }

  /** The last line decides, since a table may have a labelled setting above it. */
  @Override
  public boolean startsMessage(byte[] bytes, int from, int to) {
    int start = to;
    boolean marked = false;
    for (; start > from && !Utf8.isLineEnd(bytes[start - 1]); start--)
      marked |= bytes[start - 1] == ':' || bytes[start - 1] == '=';
    if (!marked) return false;
    LabelledLine line = new LabelledLine(List.of());
    line.cut(bytes, start, to);
    return !line.followsFields
        && line.pairs.stream().skip(line.stamped ? 1 : 0).anyMatch(line::isReading);
  }

  @Override
  public Dialect dialect(ReadRequest request) {
    return new LabelledDialect(request, List.of(), false);
  }

  @Override
  public Sniffer sniffer(ReadRequest request, byte[] bytes, int from, int to, boolean ended) {
    return new LabelSearch(request, bytes, ended);
  }
}
