package io.fluxfit.read.spi;

import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.text.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one source lays out its rows: its format, with such details as the separator. Immutable. */
public interface Dialect {
  /** The column for a row's {@link #timestampColumn own timestamp}. No field can have this name. */
  String OWN_TIME = " time";

  /** A splitter for one thread. */
  RowSplitter splitter(ColumnSlots names, int longestRow);

  /** The header, or an empty list where each row names its own fields. */
  default List<String> header() {
    return List.of();
  }

  /** How many bytes stand before the first row. */
  default int dataOffset() {
    return 0;
  }

  /** How many lines stand before the first row. */
  default int linesBefore() {
    return 0;
  }

  /** How many of the {@link #linesBefore} are neither blank, comments, the header nor units. */
  default int otherLinesBefore() {
    return 0;
  }

  /** What the user should know about how it is read, or null. */
  default @Nullable String note() {
    return null;
  }

  /** The byte between the values of a table; 0 for other formats. */
  default byte separator() {
    return 0;
  }

  /** The column that shows the timestamp, where the format gives rows one beside their fields. */
  default @Nullable String timestampColumn() {
    return null;
  }

  /** The column with the time that a terminal has put before each line, if it has. */
  default @Nullable String receiptColumn() {
    return null;
  }

  /** Whether rows carry text tags by design, so that leaving those out of a fit needs no note. */
  default boolean hasTags() {
    return false;
  }

  /**
   * The dialect of a rotated log that starts with these bytes; null if it must be detected anew.
   */
  default @Nullable Dialect continuedIn(byte[] bytes, int from, int to, boolean ended) {
    return this;
  }

  /** A guess at where the last whole row ends, or 0. Only parsing from the start can tell. */
  default int likelyRowEnd(byte[] bytes, int length) {
    return Utf8.afterLastLine(bytes, length);
  }
}
