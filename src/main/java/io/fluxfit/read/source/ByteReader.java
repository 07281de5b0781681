package io.fluxfit.read.source;

import io.fluxfit.format.InputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads, unzips and decodes a stream: in large blocks while bytes come fast, at once when they
 * pause.
 */
public final class ByteReader implements AutoCloseable {
  /** A writer that has just sent this much is probably about to send more. */
  private static final int BURST = 2048;

  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long NAP_NANOS = TimeUnit.MICROSECONDS.toNanos(20);

  private final InputStream source;
  private final String name;
  private final Decoding decoding;
  private final boolean followed;
  private boolean mayPause;
  private final Counted raw;
  private @Nullable Unzipped zip;
  private @Nullable Counted unzipped;
  private @Nullable InputStream text;
  private boolean paused = true;
  private boolean tellsWhatIsAvailable;
  private boolean ended;
  private @Nullable InputException failure;

  ByteReader(InputStream source, String name, Liveness liveness, Decoding decoding) {
    this.decoding = decoding;
    followed = liveness == Liveness.LIVE;
    this.source = source;
    this.name = name;
    mayPause = liveness != Liveness.RECORDED;
    raw = new Counted(source);
  }

  /** Whether the latest {@link #fill} stopped because the source had no more for now. */
  public boolean isPaused() {
    return paused;
  }

  public boolean hasEnded() {
    return ended;
  }

  public long bytesRead() {
    return raw.count;
  }

  /**
   * Reads until there is no more room, the source ends, or it pauses. It blocks on a pipe or a log
   * only if the call before found that paused.
   */
  public int fill(byte[] into, int offset, int room) {
    if (failure != null) throw failure;
    int filled = 0;
    try {
      if (text == null) text = decode();
      long deadline = System.nanoTime() + 4 * PATIENCE_NANOS;
      boolean mayBlock = paused;
      paused = false;
      while (filled < room && !ended) {
        if (mayPause && !mayBlock && !hasMore(filled == 0 || filled >= BURST, deadline)) {
          paused = true;
          break;
        }
        mayBlock = false;
        int count = text.read(into, offset + filled, room - filled);
        if (count < 0) ended = true;
        else filled += count;
      }
    } catch (IOException broken) {
      // The bytes before the break are still good.
      failure = InputException.unreadable(name, broken);
      if (filled == 0) throw failure;
      paused = true;
    }
    return filled;
  }

  /** Waits up to so long for a paused source to send more, and tells whether it has. */
  public boolean resumesWithin(long millis) {
    if (!tellsWhatIsAvailable) return true;
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    try {
      while (!isReady() && System.nanoTime() < deadline) LockSupport.parkNanos(PATIENCE_NANOS / 4);
      return isReady();
    } catch (IOException broken) {
      throw InputException.unreadable(name, broken);
    }
  }

  private boolean hasMore(boolean worthWaiting, long deadline) throws IOException {
    if (isReady()) return true;
    if (!worthWaiting || !tellsWhatIsAvailable) return false;
    long start = System.nanoTime();
    for (long now = start;
        now - start < PATIENCE_NANOS && now < deadline;
        now = System.nanoTime()) {
      LockSupport.parkNanos(Math.max(NAP_NANOS, (now - start) / 2));
      if (isReady()) return true;
    }
    return false;
  }

  private boolean isReady() throws IOException {
    boolean ready =
        raw.waiting() > 0
            || (zip != null && unzipped != null && (zip.hasInput() || unzipped.holdsBytes()))
            || (text instanceof Decoding.Transcoded decoded && decoded.available() > 0);
    tellsWhatIsAvailable |= ready;
    return ready;
  }

  private InputStream decode() throws IOException {
    Counted bytes = unzip();
    unzipped = bytes;
    InputStream decoded = decoding.text(bytes, followed);
    // A workbook has been read to its end by now.
    mayPause &= decoded instanceof Counted || decoded instanceof Decoding.Transcoded;
    return decoded;
  }

  private Counted unzip() throws IOException {
    int first = raw.read();
    if (first < 0) return raw;
    if (mayPause) isReady();
    raw.unread(first);
    // No text starts with the first byte of gzip's signature.
    if (first != 0x1F) return raw;
    zip = new Unzipped(raw);
    return new Counted(zip);
  }

  @Override
  public void close() {
    // Closing standard input can wait for a read that is under way.
    if (source != System.in) closeQuietly(source);
  }

  static void closeQuietly(Closeable closeable) {
    try {
      closeable.close();
    } catch (IOException ignored) {
      // Nothing was written, so nothing is lost.
    }
  }

  private static final class Counted extends PushbackInputStream {
    volatile long count;

    Counted(InputStream source) {
      super(source, Decoding.SIGNATURE);
    }

    boolean holdsBytes() {
      return pos < buf.length;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread reads.
    public int read(byte[] into, int offset, int length) throws IOException {
      // With a byte in hand, asking for more could block.
      int read = super.read(into, offset, holdsBytes() ? Math.min(1, length) : length);
      if (read > 0) count += read;
      return read;
    }

    int waiting() throws IOException {
      return super.available();
    }

    /** With 0 here, gzip would take a pause between two members for the end. */
    @Override
    public int available() {
      return 1;
    }
  }

  private static final class Unzipped extends GZIPInputStream {
    Unzipped(InputStream source) throws IOException {
      super(source, 1 << 16);
    }

    boolean hasInput() {
      return !inf.needsInput();
    }
  }
}
