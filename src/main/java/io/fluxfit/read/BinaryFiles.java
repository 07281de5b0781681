package io.fluxfit.read;

import io.fluxfit.format.InputException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Names the files that are not text, by the bytes that they start with. */
final class BinaryFiles {
  private static final String EXPORT = "; export its table as CSV";
  private static final String UNPACK = "; unpack it first, or into a pipe";
  private static final Map<String, String> SIGNATURES =
      Map.ofEntries(
          Map.entry("PAR1\u0015", "a Parquet file" + EXPORT),
          Map.entry("PAR1\0", "a Parquet file" + EXPORT),
          Map.entry("ARROW1\0", "an Arrow or Feather file" + EXPORT),
          Map.entry("Obj\1", "an Avro file" + EXPORT),
          Map.entry("\211HDF", "an HDF5 file" + EXPORT),
          Map.entry("CDF\1", "a NetCDF file" + EXPORT),
          Map.entry("CDF\2", "a NetCDF file" + EXPORT),
          Map.entry("TDSm", "a TDMS file" + EXPORT),
          Map.entry("\223NUMPY", "an .npy array" + EXPORT),
          Map.entry("SQLite format 3\0", "an SQLite database" + EXPORT),
          Map.entry("%PDF-", "a PDF document" + EXPORT),
          Map.entry("\211PNG", "a PNG picture" + EXPORT),
          Map.entry(
              "\320\317\021\340",
              "an old or encrypted workbook; save it as .xlsx or CSV, with no password"),
          Map.entry(
              "PK\3\4",
              "a workbook or a zip archive, which only a file or a pipe may be; send CSV"),
          Map.entry("(\265/\375", "compressed with zstd" + UNPACK),
          Map.entry("\3757zXZ", "compressed with xz" + UNPACK),
          Map.entry("BZh91AY", "compressed with bzip2" + UNPACK),
          Map.entry("7z\274\257", "a 7z archive" + UNPACK));

  private static final int LONGEST_SIGNATURE = 16;
  private static final int SAMPLED_BYTES = 4096;

  private BinaryFiles() {}

  static void refuse(byte[] bytes, int from, int to) {
    int length = Math.min(to - from, LONGEST_SIGNATURE);
    String start = new String(bytes, from, length, StandardCharsets.ISO_8859_1);
    for (Map.Entry<String, String> known : SIGNATURES.entrySet()) {
      if (start.startsWith(known.getKey())) throw new InputException("this is " + known.getValue());
    }
  }

  /** For input in which no rows were found. Before that, noise on a serial line must not count. */
  static void refuseUnnamed(byte[] bytes, int from, int to) {
    int end = Math.min(to, from + SAMPLED_BYTES);
    int controls = 0;
    for (int at = from; at < end; at++) {
      if (bytes[at] >= 0
          && bytes[at] < ' '
          && !Character.isWhitespace(bytes[at])
          && bytes[at] != '\033') controls++;
    }
    if (20 * controls > end - from) {
      throw new InputException(
          "this is binary data"
              + EXPORT
              + ", or if it is text, name its `encoding`, such as UTF-16LE");
    }
  }
}
