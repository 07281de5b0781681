package io.fluxfit.read.source;

import io.fluxfit.format.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Remembers files by the bytes that were learned from them, whatever their names.
 *
 * <p>A mark is a format version and then prefixes, longest first, as {@code length:lines:checksum}.
 * The shorter ones are where earlier runs stopped, so that an older copy of a log adds nothing.
 */
public final class FileBookmarks {
  private static final String SOURCE = "file:";
  private static final String VERSION = "1";
  private static final int MOST_EARLIER_STOPS = 32;
  private static final int BLOCK = 1 << 18;

  private record Prefix(String source, long length, long lines, long checksum, boolean latest) {}

  private final Map<String, String> marks;

  public FileBookmarks(Map<String, String> saved) {
    marks = new HashMap<>(saved);
  }

  /**
   * Where a file is read from: at its start, or after the longest prefix that was learned before.
   */
  public FilePosition find(ByteReader file) {
    FilePosition probe = new FilePosition("", List.of());
    Prefix found = null;
    byte[] block = new byte[BLOCK];
    for (Prefix prefix : prefixes()) {
      while (probe.length < prefix.length && !file.hasEnded()) {
        int count = file.fill(block, 0, (int) Math.min(BLOCK, prefix.length - probe.length));
        probe.advance(block, 0, count);
      }
      if (probe.length == prefix.length && probe.checksum() == prefix.checksum) found = prefix;
    }
    FilePosition filePosition;
    if (found != null && found.latest) {
      List<String> stops = List.of(marks.getOrDefault(found.source, "").split(" ", -1));
      int end = Math.min(stops.size(), 1 + MOST_EARLIER_STOPS);
      filePosition = new FilePosition(found.source, stops.subList(1, end));
    } else {
      int number = marks.size() + 1;
      while (marks.containsKey(SOURCE + number)) number++;
      filePosition = new FilePosition(SOURCE + number, List.of());
    }
    filePosition.learned = found;
    return filePosition;
  }

  private List<Prefix> prefixes() {
    List<Prefix> prefixes = new ArrayList<>();
    marks.forEach(
        (source, mark) -> {
          if (!source.startsWith(SOURCE)) return;
          if (!mark.matches(VERSION + "( \\d{1,18}:\\d{1,18}:\\p{XDigit}{1,16})++")) {
            throw new InputException("the saved place of " + source + " is of an unknown version");
          }
          String[] stops = mark.split(" ", -1);
          for (int i = 1; i < stops.length; i++) {
            String[] parts = stops[i].split(":", -1);
            prefixes.add(
                new Prefix(
                    source,
                    Long.parseLong(parts[0]),
                    Long.parseLong(parts[1]),
                    Long.parseUnsignedLong(parts[2], 16),
                    i == 1));
          }
        });
    prefixes.sort(Comparator.comparingLong(Prefix::length).thenComparing(Prefix::latest));
    return prefixes;
  }

  /** Follows the bytes of one file as they are used up. */
  public final class FilePosition {
    private final String source;
    private final List<String> earlierStops;
    private final CRC32 low = new CRC32();
    private final CRC32C high = new CRC32C();
    private long length;
    private @Nullable Prefix learned;

    private FilePosition(String source, List<String> earlierStops) {
      this.source = source;
      this.earlierStops = earlierStops;
    }

    /** How many bytes at the start of the file were learned before. */
    public long learnedBytes() {
      return learned == null ? 0 : learned.length;
    }

    public long learnedLines() {
      return learned == null ? 0 : learned.lines;
    }

    public void advance(byte[] bytes, int from, int to) {
      low.update(bytes, from, to - from);
      high.update(bytes, from, to - from);
      length += to - from;
    }

    private long checksum() {
      return high.getValue() << 32 | low.getValue();
    }

    public Map.Entry<String, String> position(long lines) {
      StringBuilder mark = new StringBuilder(VERSION).append(' ').append(length).append(':');
      mark.append(lines).append(':').append(Long.toHexString(checksum()));
      for (String stop : earlierStops) mark.append(' ').append(stop);
      marks.put(source, mark.toString());
      return Map.entry(source, mark.toString());
    }
  }
}
