package io.fluxfit.read.workbook;

import io.fluxfit.format.InputException;
import io.fluxfit.read.text.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Locale;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** Opens a workbook once its archive is known to keep within the limits. */
final class WorkbookArchive {
  static final long MOST_UNPACKED = 1L << 30;

  private static final int MOST_PACKED = 128 << 20;

  /** Unlike a sheet, the other parts stay in memory. */
  private static final long MOST_IN_MEMORY = 128 << 20;

  private static final String CELL = "<c r=\"";

  /** The last column is XFD, and a dollar sign may stand before or after it. */
  private static final int LONGEST_COLUMN = 4;

  private WorkbookArchive() {}

  static ReadableWorkbook open(InputStream source) throws IOException {
    byte[] packed = source.readNBytes(MOST_PACKED + 1);
    if (packed.length > MOST_PACKED) throw tooLarge("is larger than 128 MiB");
    boolean isWorkbook = false;
    boolean hasStyles = false;
    long unpacked = 0;
    long inMemory = 0;
    byte[] block = new byte[1 << 16];
    try (ZipFile zip = ZipFile.builder().setByteArray(packed).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        String name = entry.getName().toLowerCase(Locale.ROOT);
        isWorkbook |= name.endsWith("workbook.xml");
        hasStyles |= name.endsWith("styles.xml") && !name.contains("rich");
        // The sizes that an archive declares need not be true.
        try (InputStream part = zip.getInputStream(entry)) {
          for (int count; (count = part.readNBytes(block, 0, block.length)) > 0; ) {
            if (hasFarCell(block, count)) throw tooLarge("has more columns than a sheet can");
            unpacked += count;
            if (!name.contains("worksheets/") && name.endsWith(".xml")) inMemory += count;
            if (unpacked > MOST_UNPACKED) throw tooLarge("unpacks to more than 1 GiB");
            if (inMemory > MOST_IN_MEMORY) throw tooLarge("has more than 128 MiB of text");
          }
        }
      }
    }
    if (!isWorkbook) {
      throw new InputException(
          "this is a zip archive, or a spreadsheet that is not .xlsx; unpack it, or save it as .xlsx or CSV");
    }
    return new ReadableWorkbook(
        new ByteArrayInputStream(packed), new ReadingOptions(hasStyles, true));
  }

  /** The library makes room for every column before a cell, which damage can make billions. */
  private static boolean hasFarCell(byte[] xml, int length) {
    for (int at = 0; at + CELL.length() + LONGEST_COLUMN < length; at++) {
      if (xml[at] != '<' || !Utf8.startsWith(xml, at, length, CELL)) continue;
      int letters = 0;
      while (letters <= LONGEST_COLUMN && !Utf8.isDigit(xml[at + CELL.length() + letters]))
        letters++;
      if (letters > LONGEST_COLUMN) return true;
    }
    return false;
  }

  static InputException tooLarge(String how) {
    return new InputException("the workbook " + how + "; save its sheet as CSV", true);
  }
}
