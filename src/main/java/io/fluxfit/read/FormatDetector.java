package io.fluxfit.read;

import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.csv.CsvFormat;
import io.fluxfit.read.json.JsonFormat;
import io.fluxfit.read.labelled.LabelledFormat;
import io.fluxfit.read.lineprotocol.LineProtocolFormat;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells which format a file, a stream, a post or a message has, and where its rows start. */
public final class FormatDetector {
  /** Whether further bytes can be expected. */
  public enum Supply {
    MORE,
    /** A live source has sent all that it has for now. */
    PAUSED,
    ENDED
  }

  /** Every format, in the order in which they are asked. The last is taken if none shows. */
  private static final List<Format> FORMATS =
      List.of(new JsonFormat(), new LineProtocolFormat(), new LabelledFormat(), new CsvFormat());

  private static final int MOST_LINES = 1000;

  private FormatDetector() {}

  /** All formats, or the one that the user has named. A workbook arrives as a table. */
  static List<Format> formats(ReadRequest request) {
    String named = request.options().format();
    if (named == null) return FORMATS;
    String name = named.equals("xlsx") ? "csv" : named;
    return FORMATS.stream().filter(format -> format.name().equals(name)).toList();
  }

  /**
   * The dialect of a source that starts with these bytes, or null if it takes more to tell.
   *
   * @throws IllegalArgumentException if there is no header that suits the request
   */
  public static @Nullable Dialect detect(
      byte[] bytes, int from, int to, Supply supply, ReadRequest request, int longestRow) {
    Dialect found = recognise(bytes, from, to, supply, request, longestRow);
    return found == null ? null : PivotDialect.of(found, request);
  }

  private static @Nullable Dialect recognise(
      byte[] bytes, int from, int to, Supply supply, ReadRequest request, int longestRow) {
    BinaryFiles.refuse(bytes, from, to);
    JsonFormat.refuseBareArrays(bytes, from, to);
    List<Format> formats = formats(request);
    List<Sniffer> sniffers = new ArrayList<>();
    for (Format format : formats) {
      Sniffer sniffer = format.sniffer(request, bytes, from, to, supply == Supply.ENDED);
      if (sniffer != null) sniffers.add(sniffer);
    }
    if (sniffers.isEmpty()) return Objects.requireNonNull(formats.get(0).dialect(request));
    Sniffer leader = null;
    int at = Utf8.skipBom(bytes, from, to);
    int line = 0;
    for (; at < to && line < MOST_LINES; line++) {
      int end = Utf8.lineEnd(bytes, at, to);
      int start = Utf8.skipBlank(bytes, at, end);
      for (int i = 0; leader == null && i < formats.size(); i++) {
        if (formats.get(i).startsLine(bytes, start, to)) return formats.get(i).dialect(request);
      }
      if (end - at > longestRow) throw InputLimits.tooLong(longestRow).atLine(line + 1L);
      if (end == to && supply != Supply.ENDED) break;
      if (start < end) {
        Dialect dialect = show(sniffers, at, end, line);
        if (dialect != null) return dialect;
        leader = leader(sniffers);
        if (leader != null && leader.isWaiting()) break;
      }
      at = Utf8.afterLineEnd(bytes, end, to);
    }
    boolean passedRows = false;
    for (Sniffer sniffer : sniffers) passedRows |= sniffer.hasPassedRows();
    boolean hasHeader = leader != null && leader.hasHeader();
    boolean spent = line == MOST_LINES || to - from > 4 * longestRow;
    boolean clear = passedRows && (supply == Supply.PAUSED || hasHeader);
    if (supply != Supply.ENDED && !spent && !clear) return null;
    try {
      return (leader != null ? leader : sniffers.get(sniffers.size() - 1)).conclude();
    } catch (IllegalArgumentException noRows) {
      BinaryFiles.refuseUnnamed(bytes, from, to);
      throw noRows;
    }
  }

  private static @Nullable Dialect show(List<Sniffer> sniffers, int start, int end, int line) {
    boolean headed = false;
    for (Sniffer sniffer : sniffers) headed |= sniffer.hasHeader();
    boolean owned = false;
    for (Sniffer sniffer : sniffers) {
      if (sniffer.mimicsHeaders() ? owned : headed && !sniffer.hasHeader()) continue;
      Dialect dialect = sniffer.look(start, end, line);
      if (dialect != null || (sniffer.ownsLine() && sniffer.mimicsHeaders())) return dialect;
      owned |= sniffer.ownsLine();
    }
    return null;
  }

  /** The sniffer with the best evidence: a header outranks rows. Null if none has either. */
  private static @Nullable Sniffer leader(List<Sniffer> sniffers) {
    for (Sniffer sniffer : sniffers) {
      if (sniffer.mimicsHeaders() && sniffer.hasPassedRows()) return sniffer;
    }
    for (Sniffer sniffer : sniffers) if (sniffer.hasHeader()) return sniffer;
    for (Sniffer sniffer : sniffers) if (sniffer.hasPassedRows()) return sniffer;
    return null;
  }
}
