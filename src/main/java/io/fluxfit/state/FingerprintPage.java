package io.fluxfit.state;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The {@link Fingerprints} of some thousand consecutive rows, as one stored value.
 *
 * <p>After a header come entries that each start with a varint. An even one is a row: twice the
 * zigzag change in the step of its time, followed by its values and any key. So a row that comes on
 * the beat takes seven bytes. An odd one is a hole, or names the file of the rows that follow.
 */
public final class FingerprintPage {
  static final int BYTES = 1 << 14;

  /** Its number, its span, its last file, and whether it has rows without a time. */
  private static final int HEADER = 4 * Long.BYTES + 1;

  private static final int LONGEST_ENTRIES = 32;
  private static final int HOLE = 1;
  private static final int FILE = 3;
  private static final int TIMED = 4;
  private static final int KEYED = 8;
  private static final int OPENS = 16;

  /** Takes a page's rows in order. */
  @FunctionalInterface
  public interface Visitor {
    /**
     * Takes one row.
     *
     * @param file the {@link Fingerprints#hash} of its file's name
     * @param opens whether the row before it came from another file
     */
    void row(long values, long moment, long file, boolean opens);
  }

  /** The times of some rows, from the earliest to the latest. */
  public static final class TimeSpan {
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    void add(long time) {
      earliest = Math.min(earliest, time);
      latest = Math.max(latest, time);
    }

    public boolean meets(TimeSpan other) {
      return Math.max(earliest, other.earliest) <= Math.min(latest, other.latest);
    }

    /** Whether all that they share is the other's first or last instant. */
    public boolean touches(TimeSpan other) {
      long from = Math.max(earliest, other.earliest);
      return from == Math.min(latest, other.latest)
          && (from == other.earliest || from == other.latest);
    }
  }

  final long number;
  private final TimeSpan span = new TimeSpan();
  private final byte[] bytes;
  private final int start;
  private final CodedOutputStream output;
  private boolean hasUntimed;
  private long file;

  /** The entry that named the file, or 0 if the next row needs one. */
  private int kind;

  private long time;
  private long step;

  private FingerprintPage(long number, byte[] bytes, int start) {
    this.number = number;
    this.bytes = bytes;
    this.start = start;
    output = CodedOutputStream.newInstance(bytes, start, BYTES - start);
  }

  static FingerprintPage first() {
    return new FingerprintPage(0, new byte[BYTES], HEADER);
  }

  FingerprintPage next() {
    FingerprintPage next = new FingerprintPage(number + 1, new byte[BYTES], HEADER);
    next.file = file;
    return next;
  }

  /** A stored page, which can take more rows. */
  static FingerprintPage of(byte[] saved) {
    ByteBuffer header = ByteBuffer.wrap(saved);
    FingerprintPage page =
        new FingerprintPage(header.getLong(), Arrays.copyOf(saved, BYTES), saved.length);
    page.span.earliest = header.getLong();
    page.span.latest = header.getLong();
    page.file = header.getLong();
    page.hasUntimed = header.get() != 0;
    return page;
  }

  byte[] save() {
    ByteBuffer header = ByteBuffer.wrap(bytes).putLong(number);
    header.putLong(span.earliest).putLong(span.latest).putLong(file);
    header.put((byte) (hasUntimed ? 1 : 0));
    return Arrays.copyOf(bytes, length());
  }

  private int length() {
    return start + output.getTotalBytesWritten();
  }

  /** The span of its rows that have a time. */
  public TimeSpan span() {
    return span;
  }

  public boolean hasUntimedRows() {
    return hasUntimed;
  }

  boolean isFull() {
    return output.spaceLeft() < LONGEST_ENTRIES;
  }

  void add(long rowFile, boolean timed, long values, long rowTime, int key) {
    try {
      int rowKind = FILE | (timed ? TIMED : 0) | (timed && key != 0 ? KEYED : 0);
      if (rowFile != file || (rowKind != kind && (kind == 0 || values != Fingerprints.HOLE))) {
        output.writeUInt64NoTag(rowKind | (rowFile != file ? OPENS : 0));
        output.writeFixed64NoTag(rowFile);
        file = rowFile;
        kind = rowKind;
        time = 0;
        step = 0;
      }
      if (values == Fingerprints.HOLE) output.writeUInt64NoTag(HOLE);
      else addRow(timed, values, rowTime, key);
    } catch (IOException full) {
      throw new UncheckedIOException(full);
    }
  }

  private void addRow(boolean timed, long values, long rowTime, int key) throws IOException {
    output.writeUInt64NoTag(CodedOutputStream.encodeZigZag64(rowTime - time - step) << 1);
    output.writeFixed32NoTag((int) values);
    output.writeRawByte((byte) (values >>> 32));
    output.writeRawByte((byte) (values >>> 40));
    if ((kind & KEYED) != 0) output.writeFixed32NoTag(key);
    step = rowTime - time;
    time = rowTime;
    if (timed) span.add(rowTime);
    else hasUntimed = true;
  }

  /** Visits the rows of files with times, or of those without, or of both. */
  public void visit(boolean timed, boolean untimed, Visitor visitor) {
    CodedInputStream input = CodedInputStream.newInstance(bytes, HEADER, length() - HEADER);
    long rowFile = 0;
    long rowKind = 0;
    long rowTime = 0;
    long rowStep = 0;
    try {
      while (!input.isAtEnd()) {
        long entry = input.readRawVarint64();
        if ((entry & FILE) == FILE) {
          rowKind = entry;
          rowFile = input.readFixed64();
          rowTime = 0;
          rowStep = 0;
          continue;
        }
        long values = Fingerprints.HOLE;
        int key = 0;
        if (entry != HOLE) {
          rowStep += CodedInputStream.decodeZigZag64(entry >>> 1);
          rowTime += rowStep;
          values = Integer.toUnsignedLong(input.readFixed32());
          values |= (input.readRawByte() & 0xFFL) << 32 | (input.readRawByte() & 0xFFL) << 40;
          if ((rowKind & KEYED) != 0) key = input.readFixed32();
        }
        if ((rowKind & TIMED) != 0 ? timed : untimed)
          visitor.row(values, Fingerprints.moment(rowTime, key), rowFile, (rowKind & OPENS) != 0);
        rowKind &= ~OPENS;
      }
    } catch (IOException cut) {
      throw new IllegalArgumentException("the saved state is cut short or damaged", cut);
    }
  }
}
